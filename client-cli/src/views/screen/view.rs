//! What the full screen keeps beside the model. It hands drawing and input to the screen on show.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Color;

use super::canvas::{Canvas, Click, Hint, TooSmall};
use super::cursor::Cursor;
use super::foot::{self, Message};
use super::geometry::Geometry;
use super::keys::{Response, common_key, with_control};
use super::menu::Focus;
use super::question::{Question, Reply, Wanted};
use super::{game, game_keys, help, lobby, pages, waiting};
use crate::model::{Action, Deed, LinkState, Model, Need, Note, Page, Scene, Table, Tone};
use crate::{Opponent, Play, SignIn, words};

const SMALLEST: (u16, u16) = (60, 20);
/// The columns of margin, and the rows for messages and hints.
const FRAME: (u16, u16) = (2, 2);
/// How long after a match has moved on by itself a key is taken to be meant for the board before.
const STRAY_TIME: Duration = Duration::from_millis(500);

pub(super) struct View {
    pub cursor: Cursor,
    /// The link of the last frame that ran over the window's edge, with its first row.
    pub long_link: Option<(u16, String)>,
    focus: Focus,
    /// The chosen row of each open page.
    rows: Vec<usize>,
    question: Option<Question>,
    help: bool,
    message: Message,
    clicks: Vec<(Rect, Click)>,
    /// The window is too small to show what a key would do.
    blind: bool,
    colour: bool,
    /// The last frame showed a match's finished game.
    between_games: bool,
    /// Until when the board takes no keys or clicks.
    deaf_until: Option<Instant>,
    /// The lobby's highlight is where the user has put it.
    steered: bool,
}

impl View {
    pub(super) fn new(colour: bool) -> View {
        View {
            cursor: Cursor::default(),
            long_link: None,
            focus: Focus::Menu('p'),
            rows: Vec::new(),
            question: None,
            help: false,
            message: Message::default(),
            clicks: Vec::new(),
            blind: false,
            colour,
            between_games: false,
            deaf_until: None,
            steered: false,
        }
    }

    pub(super) fn note(&mut self, note: Note, now: Instant) {
        self.message.add(note, now);
    }

    /// The terminal keeps the mouse while there is a link to select.
    pub(super) fn wants_mouse(model: &Model) -> bool {
        !matches!(model.pages().last(), Some(Page::Link(_)))
            && model.invitation().is_none()
            && model.new_address().is_none()
    }

    /// When the screen next changes by itself.
    pub(super) fn wake(&self, model: &Model) -> Option<Instant> {
        let now = model.now();
        let second = |at: Instant| (at.saturating_duration_since(now), 1000);
        let counting = match model.scene() {
            Scene::Seeking(seek) => [seek.bot_at.map(second), None],
            Scene::Table(table) => {
                let running = table.game().clock.and_then(|clock| clock.running);
                let left = running.and_then(|mark| table.time_left(mark, now));
                let clock =
                    left.map(|left| (left, if left < game::SHORT_TIME { 100 } else { 1000 }));
                [clock, table.claim_at(now).map(second)]
            }
            Scene::Lobby | Scene::BetweenGames => [None, None],
        };
        let counting = counting.into_iter().flatten().filter(|(left, _)| !left.is_zero());
        let tick = counting
            .map(|(left, unit)| now + Duration::from_millis(left.as_millis() as u64 % unit + 1));
        tick.chain(self.message.ends()).min()
    }

    /// Draws the whole screen, and says where the caret is if something is being typed.
    pub(super) fn draw(&mut self, model: &Model, buffer: &mut Buffer) -> Option<Position> {
        self.catch_up(model);
        let window = buffer.area;
        let mut canvas = Canvas { buffer, clicks: Vec::new(), long_link: None };
        let inside = window.inner(Margin::new(1, 0));
        let body = Rect { height: inside.height.saturating_sub(FRAME.1), ..inside };
        let fits = window.width >= SMALLEST.0 && window.height >= SMALLEST.1;
        let drawn = if fits { self.body(&mut canvas, body, model) } else { Err(least_room(model)) };
        self.blind = drawn.is_err();
        let caret = match drawn {
            Ok(hints) => {
                if self.help {
                    help::draw(&mut canvas, body, model);
                }
                foot::draw(&mut canvas, inside, model, hints, self.question.as_ref(), &self.message)
            }
            Err(TooSmall(width, height)) => {
                let (width, height) =
                    (SMALLEST.0.max(width + FRAME.0), SMALLEST.1.max(height + FRAME.1));
                let text = format!("This window is too small. Make it {width}x{height} or larger.");
                waiting::notice(&mut canvas, window, &text);
                None
            }
        };
        self.clicks = canvas.clicks;
        self.long_link = canvas.long_link.filter(|_| !self.help && self.question.is_none());
        if !self.colour {
            buffer
                .content
                .iter_mut()
                .for_each(|cell| (cell.fg, cell.bg) = (Color::Reset, Color::Reset));
        }
        caret
    }

    fn catch_up(&mut self, model: &Model) {
        if self.message.ends().is_some_and(|ends| ends <= model.now()) {
            self.message.clear();
        }
        self.rows.resize(model.pages().len(), 0);
        if let Some((Page::People(roster), row)) = model.pages().last().zip(self.rows.last_mut()) {
            *row = (*row).min(roster.people.items.len().saturating_sub(1));
        }
        if self.cursor.follow(model.table()) {
            self.question.take_if(|question| !question.outlasts_game());
            self.deaf_until = self.between_games.then(|| model.now() + STRAY_TIME);
        }
        self.between_games = model.table().is_some_and(Table::is_between_games);
        let agenda = model.agenda();
        self.steered &= matches!(model.scene(), Scene::Lobby)
            && (self.focus != Focus::Menu('a') || !agenda.is_empty());
        if !self.steered {
            // Enter must not end a game that was only left for a moment.
            let waits = |table: &&Table| {
                Need::of(table, model.now()) != Need::Nothing || table.is_against_bot()
            };
            self.focus = Focus::Menu(if agenda.iter().any(waits) { 'a' } else { 'p' });
        }
    }

    fn is_deaf(&self, model: &Model) -> bool {
        self.deaf_until.is_some_and(|until| model.now() < until)
    }

    fn body(&self, canvas: &mut Canvas, area: Rect, model: &Model) -> Result<Vec<Hint>, TooSmall> {
        if let Some((page, &row)) = model.pages().last().zip(self.rows.last()) {
            return pages::draw(canvas, area, model, page, row);
        }
        let text = match (model.scene(), model.invitation()) {
            (Scene::Table(table), Some(invitation)) => {
                return Ok(waiting::inviting(canvas, area, model, table, &invitation));
            }
            (Scene::Table(table), None) => {
                game::draw(canvas, area, model, table, self.cursor.cell())?;
                return Ok(game_keys::hints(model, table));
            }
            (Scene::Seeking(seek), _) => return Ok(waiting::seeking(canvas, area, model, seek)),
            (Scene::BetweenGames, _) => words::NO_LIVE_GAME,
            (Scene::Lobby, _)
                if model.link().state() == LinkState::Unused || model.is_starting() =>
            {
                "One moment..."
            }
            (Scene::Lobby, _) => {
                lobby::draw(canvas, area, model, &self.focus);
                return Ok(lobby::hints(model, &self.focus));
            }
        };
        waiting::notice(canvas, area, text);
        Ok(vec![(KeyCode::Esc, "back")])
    }

    pub(super) fn input(&mut self, model: &Model, event: Event) -> Option<Action> {
        match event {
            // Windows reports each key going down and coming up.
            Event::Key(key) if key.kind == KeyEventKind::Release => None,
            Event::Key(key) => match (with_control(&key), &mut self.question) {
                (None, _) => self.key(model, key.code),
                (Some('c'), _) => Some(Action::Quit),
                (Some('j' | 'm'), _) => self.key(model, KeyCode::Enter),
                (Some('h'), _) => self.key(model, KeyCode::Backspace),
                (Some('u'), Some(Question::Text(_, typed))) => {
                    typed.clear();
                    None
                }
                _ => None,
            },
            Event::Mouse(mouse) => self.mouse(model, mouse),
            Event::Paste(text) => {
                let in_lobby = matches!(model.scene(), Scene::Lobby) && model.pages().is_empty();
                if in_lobby || SignIn::find(&text).is_ok_and(|link| link.is_some()) {
                    self.question.get_or_insert(Question::text(Wanted::Invite, ""));
                }
                self.question.as_mut()?.add(&text);
                None
            }
            _ => None,
        }
    }

    fn key(&mut self, model: &Model, code: KeyCode) -> Option<Action> {
        if self.blind {
            return self.follow(model, common_key(code));
        }
        // Someone who is typing looks at the keys, and would miss a call that the next one wiped.
        if self.question.is_none() || !self.message.is_call() {
            self.message.clear();
        }
        if std::mem::take(&mut self.help) {
            return None;
        }
        if let Some(mut question) = self.question.take() {
            match question.key(model, code) {
                Reply::Done(action) => return Some(action),
                Reply::Dropped => return None,
                Reply::Wrong(why) => self.note(Note::new(Tone::Refusal, why), model.now()),
                Reply::Open => {}
            }
            self.question = Some(question);
            return None;
        }
        let code = code.as_char().map_or(code, |letter| KeyCode::Char(letter.to_ascii_lowercase()));
        let is_deaf = self.is_deaf(model);
        let response = match (model.pages().last().zip(self.rows.last_mut()), model.scene()) {
            (Some((page, row)), _) => pages::respond(model, page, row, code),
            (None, Scene::Lobby) => {
                self.steered = true;
                self.focus.respond(model, code)
            }
            (None, Scene::Table(_)) if is_deaf => Response::Nothing,
            (None, Scene::Seeking(_)) => waiting::respond(code),
            (None, Scene::Table(table)) => game_keys::respond(&mut self.cursor, model, table, code),
            (None, Scene::BetweenGames) => common_key(code),
        };
        self.follow(model, response)
    }

    fn follow(&mut self, model: &Model, response: Response) -> Option<Action> {
        match response {
            Response::Nothing => {}
            Response::Act(action @ Action::Play(Play { opponent: Opponent::Bot(_), .. }))
                if model.has_practice() =>
            {
                let question = "End your unfinished game against the bot, for a new one?";
                self.question = Some(Question::Confirm(question, action));
            }
            Response::Act(action) => return Some(action),
            Response::Ask(question) => self.question = Some(question),
            Response::Help => self.help = true,
        }
        None
    }

    fn mouse(&mut self, model: &Model, mouse: MouseEvent) -> Option<Action> {
        let place = (mouse.column, mouse.row).into();
        // The last drawn lies on top.
        let click = self
            .clicks
            .iter()
            .rfind(|(area, _)| area.contains(place))
            .map(|(_, click)| click.clone());
        let on_board = model.pages().is_empty() && model.table().is_some() && !self.is_deaf(model);
        let free = !self.help && self.question.is_none();
        match (mouse.kind, click) {
            (MouseEventKind::Down(MouseButton::Left), Some(Click::Key(code))) => {
                self.key(model, code)
            }
            (MouseEventKind::Down(MouseButton::Left), _) if self.help => {
                self.key(model, KeyCode::Esc)
            }
            (MouseEventKind::Down(MouseButton::Left), Some(Click::Act(action))) if free => {
                self.follow(model, Response::Act(action))
            }
            (MouseEventKind::Down(MouseButton::Left), Some(Click::Cell(cell))) if on_board => {
                self.cursor.point_at(cell);
                self.message.clear();
                self.question.take_if(|question| !question.outlasts_game());
                Some(Action::Deed(Deed::Move(cell)))
            }
            (MouseEventKind::Moved, Some(Click::Cell(cell))) if on_board => {
                self.cursor.point_at(cell);
                None
            }
            (MouseEventKind::ScrollUp, _) if free && !on_board => self.key(model, KeyCode::Up),
            (MouseEventKind::ScrollDown, _) if free && !on_board => self.key(model, KeyCode::Down),
            _ => None,
        }
    }
}

/// What the board on screen needs, if there is one.
fn least_room(model: &Model) -> TooSmall {
    let board = match model.pages().last() {
        Some(Page::Replay(replay)) => Some(replay.exhibit().board()),
        Some(_) => None,
        None => model.table().map(|table| table.board()),
    };
    board.and_then(|board| Geometry::fit(board, Rect::ZERO).err()).unwrap_or(TooSmall(0, 0))
}

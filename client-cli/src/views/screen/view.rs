//! What the full screen keeps beside the model. It hands drawing and input to the screen on show.

use std::time::Instant;

use crossterm::event::{Event, KeyCode, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use noughts_protocol::{GameId, TournamentId};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Color;

use super::canvas::{Canvas, Click, Hint, TooSmall, key};
use super::cursor::Cursor;
use super::dialogue::Dialogue;
use super::geometry::Geometry;
use super::guard::Stroke;
use super::highlight::Highlight;
use super::keys::{Response, common_key, typed_code, with_control};
use super::layouts::latin;
use super::overlay::Overlay;
use super::paste::Ground;
use super::question::{Question, Wanted};
use super::{
    ascii, clocks, foot, form, game, game_keys, hall, hall_keys, lobby, pages, paste, waiting, wall,
};
use crate::model::{Action, Deed, LinkState, Model, Page, Probe, Role, Scene, Sentence, Table};
use crate::{SignIn, words};

const SMALLEST: (u16, u16) = (60, 20);
/// The columns of margin, and the rows for messages and hints.
const FRAME: (u16, u16) = (2, 2);

pub(super) struct View {
    pub cursor: Cursor,
    /// The link of the last frame that ran over the window's edge, with its first row.
    pub long_link: Option<(u16, String)>,
    /// Lines and blocks are drawn in plain characters.
    pub ascii: bool,
    highlight: Highlight,
    dialogue: Dialogue,
    clicks: Vec<(Rect, Click)>,
    /// The window is too small to show what a key would do.
    blind: bool,
    colour: bool,
    /// The user has done something since the last frame.
    touched: bool,
    /// The player's tournament game, or the tournament whose standings are on show.
    station: (Option<GameId>, Option<TournamentId>),
    /// How many boards the wall had room for in the last frame.
    wall_room: Option<usize>,
}

impl View {
    pub(super) fn new(colour: bool) -> View {
        View {
            cursor: Cursor::default(),
            long_link: None,
            highlight: Highlight::default(),
            dialogue: Dialogue::default(),
            ascii: false,
            clicks: Vec::new(),
            blind: false,
            colour,
            touched: false,
            station: (None, None),
            wall_room: None,
        }
    }

    pub(super) fn say(&mut self, sentence: Sentence, now: Instant) {
        self.dialogue.message.add(sentence, now);
    }

    /// Asks about what the command line wanted, as if a key had wanted it.
    pub(super) fn propose(&mut self, model: &Model, action: Action) -> Option<Action> {
        self.dialogue.follow(model, Response::Act(action))
    }

    pub(super) fn take_copy(&mut self) -> Option<String> {
        self.dialogue.to_copy.take()
    }

    /// The action of a key that was held back, once its time has come.
    pub(super) fn due(&mut self, model: &Model) -> Option<Action> {
        self.catch_up(model);
        self.dialogue.due(model)
    }

    /// Tells the model if the last frame had room for more boards or fewer than the wall holds.
    pub(super) fn resized(&mut self, model: &Model) -> Option<Action> {
        let places = model.wall()?.places().len();
        self.wall_room.take().filter(|&room| room != places).map(Action::WallRoom)
    }

    /// The terminal keeps the mouse while there is a link to select.
    pub(super) fn wants_mouse(&self, model: &Model) -> bool {
        !matches!(self.dialogue.overlay, Some(Overlay::Link(_) | Overlay::Invitation(_)))
            && !model.hall().is_some_and(|hall| hall.state().listed.is_waiting())
            && !matches!(model.pages().last(), Some(Page::Link(_)))
            && model.invitation().is_none()
            && model.new_address().is_none()
    }

    /// When the screen next changes by itself.
    pub(super) fn wake(&self, model: &Model) -> Option<Instant> {
        [clocks::next_tick(model), self.dialogue.message.ends(), self.dialogue.typing.deadline()]
            .into_iter()
            .flatten()
            .min()
    }

    /// Draws the whole screen, and says where the caret is if something is being typed.
    pub(super) fn draw(&mut self, model: &Model, buffer: &mut Buffer) -> Option<Position> {
        self.catch_up(model);
        let window = buffer.area;
        let mut canvas = Canvas { buffer, clicks: Vec::new(), long_link: None, ascii: self.ascii };
        let inside = window.inner(Margin::new(1, 0));
        let body = Rect { height: inside.height.saturating_sub(FRAME.1), ..inside };
        let fits = window.width >= SMALLEST.0 && window.height >= SMALLEST.1;
        let drawn = if fits { self.body(&mut canvas, body, model) } else { Err(least_room(model)) };
        self.blind = drawn.is_err();
        let caret = match drawn {
            Ok(hints) => {
                let Dialogue { overlay, question, message, .. } = &self.dialogue;
                if let Some(overlay) = overlay {
                    canvas.long_link = None;
                    overlay.draw(&mut canvas, body, model);
                }
                foot::draw(
                    &mut canvas,
                    inside,
                    model,
                    self.hints(model, hints),
                    question.as_ref(),
                    message,
                )
            }
            Err(TooSmall(width, height)) => {
                let (width, height) =
                    (SMALLEST.0.max(width + FRAME.0), SMALLEST.1.max(height + FRAME.1));
                let text = format!("This window is too small. Make it {width}x{height} or larger.");
                waiting::notice(&mut canvas, window, &text);
                None
            }
        };
        if !std::mem::take(&mut self.touched) && model.pages().is_empty() {
            self.dialogue.guard.note_rows(&self.clicks, &canvas.clicks, model.now());
        }
        self.clicks = canvas.clicks;
        self.long_link = canvas.long_link.filter(|_| self.dialogue.question.is_none());
        if self.ascii {
            ascii::simplify(buffer);
        }
        if !self.colour {
            buffer
                .content
                .iter_mut()
                .for_each(|cell| (cell.fg, cell.bg) = (Color::Reset, Color::Reset));
        }
        caret
    }

    /// The screen's own hints, with those that every screen has.
    fn hints(&self, model: &Model, own: Vec<Hint>) -> Vec<Hint> {
        let close = (KeyCode::Esc, "close");
        match self.dialogue.overlay {
            Some(Overlay::Keys) => {
                let link = model.watch_link().is_ok().then_some(key('w', "watch link"));
                [key('r', "rules")]
                    .into_iter()
                    .chain(link)
                    .chain([close, key('?', "keys")])
                    .collect()
            }
            Some(Overlay::Rules(_) | Overlay::Link(_) | Overlay::Invitation(_)) => vec![close],
            Some(Overlay::Form(_)) => form::HINTS.into(),
            None if self.dialogue.typing.is_confirmed() => {
                vec![(KeyCode::Esc, "stop; this goes ahead in a moment")]
            }
            None => {
                let next = (model.due_elsewhere() > 0).then_some(key('a', "next game"));
                next.into_iter().chain(own).chain([key('q', "quit"), key('?', "keys")]).collect()
            }
        }
    }

    fn catch_up(&mut self, model: &Model) {
        if self.dialogue.message.ends().is_some_and(|ends| ends <= model.now()) {
            self.dialogue.message.clear();
        }
        // A game that starts or ends closes the pages, whose keys would then land on its board.
        if self.highlight.has_pages() && model.pages().is_empty() && !self.touched {
            self.dialogue.guard.deafen(model.now());
        }
        let own = model.table().filter(|table| table.mark().is_some()).map(Table::game);
        let game = own.filter(|game| game.tournament.is_some()).map(|game| game.game);
        let before =
            std::mem::replace(&mut self.station, (game, model.hall().map(|hall| hall.id())));
        if before.0 != game && self.station != (None, None) && !self.touched {
            self.dialogue.interrupt(model.now());
        }
        self.highlight.follow(model);
        self.cursor.follow(model.table());
        self.dialogue.catch_up(model);
        // A digit that began a sentence has picked no board.
        if matches!(self.dialogue.question, Some(Question::Text(Wanted::Chat, _))) {
            self.cursor.unpick();
        }
        if let Some((cell, _)) =
            self.dialogue.question.as_ref().and_then(|question| question.cell(model))
        {
            self.cursor.point_at(cell);
        }
    }

    fn body(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        model: &Model,
    ) -> Result<Vec<Hint>, TooSmall> {
        if let Some((page, row)) = model.pages().last().zip(self.highlight.row()) {
            return pages::draw(canvas, area, model, page, row);
        }
        if let Some(shown) = model.wall() {
            self.wall_room = wall::draw(canvas, area, model, shown)?;
            return Ok(vec![(KeyCode::Esc, "back")]);
        }
        if let Some(shown) = model.hall() {
            let line = self.highlight.line_in(shown);
            hall::draw(canvas, area, model, shown, line);
            return Ok(hall_keys::hints(shown, line));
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
            (Scene::Lobby, _) if model.awaits_name() && model.name_in_question().is_some() => {
                &model
                    .seat_in_question(str::to_owned)
                    .unwrap_or("Before you meet anyone: what are you called?".into())
            }
            (Scene::Lobby, _)
                if model.link().state() == LinkState::Unused
                    || model.is_starting()
                    || model.is_in_hall()
                    || model.awaits_name() =>
            {
                "One moment..."
            }
            (Scene::Lobby, _) => {
                lobby::draw(canvas, area, model, self.highlight.focus());
                return Ok(lobby::hints(model, self.highlight.focus()));
            }
        };
        waiting::notice(canvas, area, text);
        Ok(vec![(KeyCode::Esc, "back")])
    }

    /// The events of a burst, with whatever was pasted as one.
    pub(super) fn gathered(&self, model: &Model, burst: Vec<Event>) -> Vec<Event> {
        let opens_chat = model.table().is_some()
            && burst.first().is_some_and(|first| {
                first.as_key_event().is_some_and(|key| key.code == KeyCode::Char('t'))
            });
        let is_local = model.table().is_some_and(|table| table.role() == Role::Local);
        let ground = match self.dialogue.question {
            Some(Question::Text(..)) => Ground::Line,
            _ if opens_chat => Ground::Chat,
            Some(_) => Ground::Menu,
            None if is_menu(model) => Ground::Menu,
            None if is_local => Ground::SharedBoard,
            None => Ground::Board,
        };
        paste::gather(burst, ground)
    }

    pub(super) fn input(&mut self, model: &Model, event: Event) -> Option<Action> {
        self.catch_up(model);
        self.touched |= event.is_key()
            || event.as_mouse_event().is_some_and(|mouse| mouse.kind != MouseEventKind::Moved);
        let action = self.event(model, event);
        if let Some(Action::Deed(Deed::Move(cell))) = action {
            self.cursor.point_at(cell);
        }
        action
    }

    fn event(&mut self, model: &Model, event: Event) -> Option<Action> {
        match event {
            // Windows reports each key going down and coming up.
            Event::Key(key) if key.kind == KeyEventKind::Release => None,
            Event::Key(key) => match (with_control(&key), &mut self.dialogue.question) {
                (Some('c'), _) => Some(Action::Quit),
                (Some('u'), Some(Question::Text(_, typed))) => {
                    typed.clear();
                    None
                }
                _ => self.key(model, typed_code(&key)?, false),
            },
            Event::Mouse(mouse) => self.mouse(model, mouse),
            Event::Paste(text) if let Some(Overlay::Form(form)) = &mut self.dialogue.overlay => {
                form.add(&text);
                None
            }
            Event::Paste(_)
                if self.station != (None, None) && self.dialogue.guard.is_deaf(model.now()) =>
            {
                None
            }
            Event::Paste(text) => {
                let wanted = match model.scene() {
                    _ if SignIn::find(&text).is_ok_and(|link| link.is_some()) => {
                        Some(Wanted::Invite)
                    }
                    _ if !model.pages().is_empty() => None,
                    Scene::Table(table) => (table.role() != Role::Local).then_some(Wanted::Chat),
                    Scene::Lobby | Scene::Seeking(_) | Scene::BetweenGames => Some(Wanted::Invite),
                };
                let Dialogue { question, typing, overlay, .. } = &mut self.dialogue;
                (_, *overlay) = (typing.end(), None);
                let open = question.take().filter(|open| matches!(open, Question::Text(..)));
                *question = open.or(wanted.map(|wanted| Question::text(wanted, "")));
                question.as_mut()?.add(&text);
                None
            }
            _ => None,
        }
    }

    /// A click on a hint is a key that cannot be the start of a word.
    fn key(&mut self, model: &Model, code: KeyCode, is_click: bool) -> Option<Action> {
        let (now, dialogue) = (model.now(), &mut self.dialogue);
        let plain = code.as_char().map_or(code, |letter| KeyCode::Char(latin(letter)));
        if self.blind {
            return dialogue.follow(model, common_key(plain));
        }
        let stroke = if code == KeyCode::Enter { Stroke::Enter } else { Stroke::Other };
        if !is_click && dialogue.guard.is_echo(stroke, now) && !is_stepping(model) {
            return None;
        }
        // Someone who is typing looks at the keys, and would miss a call that the next one wiped.
        if dialogue.question.is_none() || !dialogue.message.is_call() {
            dialogue.message.clear();
        }
        if let Ok(action) = dialogue.key(model, code, is_click) {
            return action;
        }
        if plain == KeyCode::Char('#') {
            return Some(Action::RowsUp(!model.settings().rows_up));
        }
        let typed = code.as_char().filter(|_| !is_click);
        if typed.is_none() {
            dialogue.typing.break_word();
        }
        let response = match (model.pages().last().zip(self.highlight.row_mut()), model.scene()) {
            (Some((page, row)), _) => pages::respond(model, page, row, plain),
            (None, Scene::Lobby) if model.is_in_hall() && dialogue.guard.is_deaf(now) => {
                Response::Nothing
            }
            (None, _) if let Some(hall) = model.hall() => self.highlight.steer_in(hall, plain),
            (None, _) if model.is_in_hall() || model.wall().is_some() => common_key(plain),
            (None, Scene::Lobby) => self.highlight.steer(model, plain),
            (None, Scene::Table(_)) if dialogue.guard.is_deaf(now) => Response::Nothing,
            (None, Scene::Seeking(_)) => waiting::respond(plain),
            (None, Scene::Table(table)) => {
                let mut as_key = || game_keys::respond(&mut self.cursor, model, table, plain);
                match typed {
                    Some(typed) => dialogue.typing.read(typed, table, now, as_key),
                    None => as_key(),
                }
            }
            (None, Scene::BetweenGames) => common_key(plain),
        };
        if matches!(response, Response::Act(Action::Quit)) && !is_click {
            dialogue.typing.hold(response, now);
            return None;
        }
        dialogue.follow(model, response)
    }

    fn mouse(&mut self, model: &Model, mouse: MouseEvent) -> Option<Action> {
        let (place, now) = ((mouse.column, mouse.row).into(), model.now());
        // The last drawn lies on top.
        let click = self
            .clicks
            .iter()
            .rfind(|(area, _)| area.contains(place))
            .map(|(_, click)| click.clone());
        let dialogue = &mut self.dialogue;
        let on_board =
            model.pages().is_empty() && model.table().is_some() && !dialogue.guard.is_deaf(now);
        let is_press = mouse.kind == MouseEventKind::Down(MouseButton::Left);
        if is_press && dialogue.guard.is_echo(Stroke::Click(place), now) && !is_stepping(model) {
            return None;
        }
        let scrolls = dialogue.is_free() && (!model.pages().is_empty() || model.table().is_none());
        match (mouse.kind, click) {
            (_, Some(Click::Key(code))) if is_press => self.key(model, code, true),
            (_, click) if is_press && let Some(Overlay::Form(form)) = &mut dialogue.overlay => {
                if let Some(Click::Row(row)) = click {
                    form.choose(row);
                }
                None
            }
            _ if is_press && dialogue.overlay.is_some() => self.key(model, KeyCode::Esc, true),
            (_, Some(Click::Act(_))) if model.is_in_hall() && dialogue.guard.is_deaf(now) => None,
            (_, Some(Click::Act(action))) if is_press && dialogue.is_free() => {
                if dialogue.guard.has_just_moved(place, now) {
                    return dialogue.follow(
                        model,
                        Response::Refuse("The list has just changed. Choose again."),
                    );
                }
                dialogue.follow(model, Response::Act(action))
            }
            (_, Some(Click::Row(line))) if is_press && dialogue.is_free() => {
                self.highlight.choose_line(model.hall()?, line);
                None
            }
            (_, Some(Click::Cell(cell))) if is_press && on_board => {
                dialogue.message.clear();
                dialogue.typing.end();
                dialogue.question.take_if(|question| !question.outlasts_game());
                Some(Action::Deed(Deed::Move(cell)))
            }
            (_, Some(Click::Cell(cell)))
                if is_press && is_stepping(model) && dialogue.is_free() =>
            {
                dialogue.message.clear();
                Some(Action::Probe(Probe::Play(cell)))
            }
            (MouseEventKind::Moved, Some(Click::Cell(cell))) if on_board => {
                self.cursor.point_at(cell);
                None
            }
            (MouseEventKind::ScrollUp, _) if scrolls => self.key(model, KeyCode::Up, true),
            (MouseEventKind::ScrollDown, _) if scrolls => self.key(model, KeyCode::Down, true),
            _ => None,
        }
    }
}

/// In a replay a repeated key is deliberate, so it is not dropped as an echo.
fn is_stepping(model: &Model) -> bool {
    matches!(model.pages().last(), Some(Page::Replay(_)))
}

/// Away from a board, single letters start games and no run of them is a move.
fn is_menu(model: &Model) -> bool {
    model.pages().last().map_or(model.table().is_none(), |_| !is_stepping(model))
}

/// What the board on screen needs, if there is one.
fn least_room(model: &Model) -> TooSmall {
    let board = match model.pages().last() {
        Some(Page::Replay(replay)) => Some(replay.exhibit().board()),
        Some(_) => None,
        None if let Some(needed) = model.wall().and_then(wall::least_room) => return needed,
        None => model.table().map(|table| table.board()),
    };
    board.and_then(|board| Geometry::fit(board, Rect::ZERO).err()).unwrap_or(TooSmall(0, 0))
}

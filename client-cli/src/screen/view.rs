//! What the full screen keeps beside the model, and the frame around every screen.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;
use noughts_protocol::GameId;
use noughts_rules::{Cell, Variant};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Color;
use unicode_width::UnicodeWidthStr;

use super::canvas::{ALARM, ASKING, Canvas, Click, Hint, PLAIN, STRONG, TooSmall, key, wrap};
use super::geometry::Geometry;
use super::menu::Focus;
use super::question::Question;
use super::{game, game_keys, help, lobby, pages, waiting};
use crate::model::{LinkState, Model, Note, Page, Scene, Tone};
use crate::words;

const SMALLEST: (u16, u16) = (60, 20);
/// The columns of margin, and the rows for messages and hints.
const FRAME: (u16, u16) = (2, 2);
/// A message stays this long, and longer by the time it takes to read.
const MESSAGE_TIME: Duration = Duration::from_secs(4);
const LETTER_TIME: Duration = Duration::from_millis(60);
/// News that comes this close together is shown together.
const SAME_BREATH: Duration = Duration::from_millis(300);
const MAX_MESSAGE_ROWS: usize = 4;

pub(super) struct View {
    pub cursor: Cell,
    /// The small board that a first digit picked.
    pub picked_board: Option<usize>,
    /// The game, its length and its hint when the cursor was last placed.
    pub followed: Option<(GameId, Variant, usize, Option<Cell>)>,
    pub focus: Focus,
    /// The chosen row of each open page.
    pub rows: Vec<usize>,
    pub question: Option<Question>,
    pub help: bool,
    /// The message, and when it came.
    pub message: Option<(Note, Instant)>,
    pub clicks: Vec<(Rect, Click)>,
    /// The window is too small to show what a key would do.
    pub blind: bool,
    colour: bool,
}

impl View {
    pub(super) fn new(colour: bool) -> View {
        View {
            cursor: Cell(0),
            picked_board: None,
            followed: None,
            focus: Focus::Menu('p'),
            rows: Vec::new(),
            question: None,
            help: false,
            message: None,
            clicks: Vec::new(),
            blind: false,
            colour,
        }
    }

    pub(super) fn note(&mut self, mut note: Note, now: Instant) {
        match &self.message {
            _ if note.tone == Tone::Chat => return,
            Some((before, came)) if now < *came + SAME_BREATH && *before != note => {
                note = Note::new(note.tone, format!("{} {}", before.text, note.text));
            }
            _ => {}
        }
        self.message = Some((note, now));
    }

    /// The terminal keeps the mouse while there is a link to select.
    pub(super) fn wants_mouse(model: &Model) -> bool {
        model.invitation().is_none() && model.new_address().is_none()
    }

    /// When the screen next changes by itself.
    pub(super) fn wake(&self, model: &Model) -> Option<Instant> {
        let left = match &model.scene {
            Scene::Seeking(seek) => {
                seek.bot_at.map(|at| (at.saturating_duration_since(model.now), 1000))
            }
            Scene::Table(table) => {
                let running = table.game.clock.and_then(|clock| clock.running);
                let left = running.and_then(|mark| table.time_left(mark, model.now));
                left.map(|left| (left, if left < game::SHORT_TIME { 100 } else { 1000 }))
            }
            _ => None,
        };
        let tick = left.filter(|(left, _)| !left.is_zero());
        let tick = tick.map(|(left, unit)| {
            model.now + Duration::from_millis(left.as_millis() as u64 % unit + 1)
        });
        tick.into_iter().chain(self.message_ends()).min()
    }

    fn message_ends(&self) -> Option<Instant> {
        self.message
            .as_ref()
            .map(|(note, came)| *came + MESSAGE_TIME + LETTER_TIME * note.text.len() as u32)
    }

    /// Draws the whole screen, and says where the caret is if something is being typed.
    pub(super) fn draw(&mut self, model: &Model, buffer: &mut Buffer) -> Option<Position> {
        self.catch_up(model);
        let window = buffer.area;
        let mut canvas = Canvas { buffer, clicks: Vec::new() };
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
                self.foot(&mut canvas, inside, model, hints)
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
        if !self.colour {
            buffer
                .content
                .iter_mut()
                .for_each(|cell| (cell.fg, cell.bg) = (Color::Reset, Color::Reset));
        }
        caret
    }

    fn catch_up(&mut self, model: &Model) {
        if self.message_ends().is_some_and(|ends| ends <= model.now) {
            self.message = None;
        }
        self.rows.resize(model.pages.len(), 0);
        match model.table() {
            Some(table) => self.follow_game(table),
            None => self.followed = None,
        }
        if !matches!(model.scene, Scene::Lobby)
            || (self.focus == Focus::Menu('a') && model.parked.is_none())
        {
            // Enter must not end a game that was only left for a moment.
            let unfinished =
                model.table().is_some_and(|table| table.mark().is_some() && !table.is_over());
            self.focus = Focus::Menu(if unfinished { 'a' } else { 'p' });
        }
    }

    fn body(&self, canvas: &mut Canvas, area: Rect, model: &Model) -> Result<Vec<Hint>, TooSmall> {
        if let Some((page, &row)) = model.pages.last().zip(self.rows.last()) {
            return pages::draw(canvas, area, page, row);
        }
        let text = match (&model.scene, model.invitation()) {
            (Scene::Table(table), Some(invitation)) => {
                return Ok(waiting::inviting(canvas, area, table, &invitation));
            }
            (Scene::Table(table), None) => {
                game::draw(canvas, area, model, table, self.cursor)?;
                return Ok(game_keys::hints(model, table));
            }
            (Scene::Seeking(seek), _) => return Ok(waiting::seeking(canvas, area, model, seek)),
            (Scene::BetweenGames, _) => words::NO_LIVE_GAME,
            (Scene::Lobby, _) if model.link == LinkState::Unused || model.is_starting() => {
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

    /// The row of hints, and above it the question and the message, which may cover the screen's edge.
    fn foot(
        &self,
        canvas: &mut Canvas,
        area: Rect,
        model: &Model,
        mut hints: Vec<Hint>,
    ) -> Option<Position> {
        let mut row = Rect { y: area.bottom() - 1, height: 1, ..area };
        let mut caret = None;
        let asked = self.question.as_ref().map(Question::shown);
        match asked {
            Some((_, Some(_))) => hints = vec![(KeyCode::Enter, "done"), (KeyCode::Esc, "cancel")],
            Some((_, None)) => hints = vec![key('y', "yes"), key('n', "no")],
            None => hints.extend([key('q', "quit"), key('?', "keys")]),
        }
        canvas.hints(row, &hints);
        if let Some((question, typed)) = asked {
            row.y -= 1;
            canvas.put(row.x, row.y, question, ASKING);
            let x = row.x + question.width() as u16 + 1;
            if let Some(typed) = typed {
                let fits = |tail: &&str| tail.width() < usize::from(row.right() - x);
                let tail =
                    typed.char_indices().map(|(at, _)| &typed[at..]).find(fits).unwrap_or("");
                canvas.put(x, row.y, tail, PLAIN);
                caret = Some(Position::new(x + tail.width() as u16, row.y));
            }
        }
        let down = matches!(model.link, LinkState::Down { .. }) && model.me.is_some();
        let moved = model.new_address().map(words::new_address);
        let (text, style) = match &self.message {
            Some((note, _)) => {
                (note.text.as_str(), if note.tone == Tone::Refusal { ALARM } else { STRONG })
            }
            None if down => ("Not connected. Reconnecting...", ALARM),
            None if let Some(moved) = &moved => (moved.as_str(), STRONG),
            None if model.loading.is_some() => ("Loading...", PLAIN),
            None => return caret,
        };
        for text in wrap(text, row.width).iter().take(MAX_MESSAGE_ROWS).rev() {
            row.y -= 1;
            canvas.wipe(row);
            canvas.put(row.x, row.y, text, style);
        }
        caret
    }
}

/// What the board on screen needs, if there is one.
fn least_room(model: &Model) -> TooSmall {
    let variant = match model.pages.last() {
        Some(Page::Replay(replay)) => Some(replay.record.position.variant()),
        Some(_) => None,
        None => model.table().map(|table| table.position.variant()),
    };
    variant.and_then(|variant| Geometry::fit(variant, Rect::ZERO).err()).unwrap_or(TooSmall(0, 0))
}

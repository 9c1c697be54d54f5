//! Turning keys, clicks and pastes into actions.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::canvas::Click;
use super::question::{Question, Reply, Wanted};
use super::view::View;
use crate::model::{Action, Model, Note, Scene, Tone};
use crate::profile::Settings;

/// Rows down and columns right, for an arrow or one of hjkl.
pub(super) fn direction(code: KeyCode) -> Option<(isize, isize)> {
    match code {
        KeyCode::Up | KeyCode::Char('k') => Some((-1, 0)),
        KeyCode::Down | KeyCode::Char('j') => Some((1, 0)),
        KeyCode::Left | KeyCode::Char('h') => Some((0, -1)),
        KeyCode::Right | KeyCode::Char('l') => Some((0, 1)),
        _ => None,
    }
}

pub(super) fn asks_for_redraw(event: &Event) -> bool {
    event.as_key_press_event().is_some_and(|key| with_control(&key) == Some('l'))
}

/// Windows reports AltGr, which types ordinary characters, as Control with Alt.
fn with_control(key: &KeyEvent) -> Option<char> {
    let held = key.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
    key.code.as_char().filter(|_| held == KeyModifiers::CONTROL)
}

impl View {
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
                if matches!(model.scene, Scene::Lobby) && model.pages.is_empty() {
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
            return self.common_key(model, code);
        }
        self.message = None;
        if std::mem::take(&mut self.help) {
            return None;
        }
        if let Some(mut question) = self.question.take() {
            match question.key(model, code) {
                Reply::Done(action) => return Some(action),
                Reply::Dropped => return None,
                Reply::Wrong(why) => self.note(Note::new(Tone::Refusal, why), model.now),
                Reply::Open => {}
            }
            self.question = Some(question);
            return None;
        }
        let code = code.as_char().map_or(code, |letter| KeyCode::Char(letter.to_ascii_lowercase()));
        match (model.pages.last(), &model.scene, code.as_char()) {
            (Some(page), ..) => self.page_key(model, page, code),
            (_, Scene::Lobby, _) => self.lobby_key(model, code),
            (_, Scene::Seeking(_), Some('b')) => Some(Action::BotNow),
            (_, Scene::Seeking(_), Some('w')) => Some(Action::KeepWaiting),
            (_, Scene::Table(table), _) => self.game_key(model, table, code),
            _ => self.common_key(model, code),
        }
    }

    /// The keys that work on every screen.
    pub(super) fn common_key(&mut self, model: &Model, code: KeyCode) -> Option<Action> {
        match code {
            KeyCode::Esc => Some(Action::Back),
            KeyCode::Char('q') => Some(Action::Quit),
            KeyCode::Char('s') => {
                Some(Action::Configure(Settings { bell: !model.settings.bell, ..model.settings }))
            }
            code => {
                self.help = matches!(code, KeyCode::Char('?') | KeyCode::F(1));
                None
            }
        }
    }

    fn mouse(&mut self, model: &Model, mouse: MouseEvent) -> Option<Action> {
        let place = (mouse.column, mouse.row).into();
        // The last drawn lies on top.
        let click = self
            .clicks
            .iter()
            .rfind(|(area, _)| area.contains(place))
            .map(|(_, click)| click.clone());
        let on_board = model.pages.is_empty() && model.table().is_some();
        let free = !self.help && self.question.is_none();
        match (mouse.kind, click) {
            (MouseEventKind::Down(MouseButton::Left), Some(Click::Key(code))) => {
                self.key(model, code)
            }
            (MouseEventKind::Down(MouseButton::Left), _) if self.help => {
                self.key(model, KeyCode::Esc)
            }
            (MouseEventKind::Down(MouseButton::Left), Some(Click::Act(action))) if free => {
                Some(action)
            }
            (MouseEventKind::Down(MouseButton::Left), Some(Click::Cell(cell))) if on_board => {
                (self.cursor, self.message) = (cell, None);
                self.question.take_if(|question| !question.outlasts_game());
                Some(Action::Move(cell))
            }
            (MouseEventKind::Moved, Some(Click::Cell(cell))) if on_board => {
                self.cursor = cell;
                None
            }
            (MouseEventKind::ScrollUp, _) if free && !on_board => self.key(model, KeyCode::Up),
            (MouseEventKind::ScrollDown, _) if free && !on_board => self.key(model, KeyCode::Down),
            _ => None,
        }
    }
}

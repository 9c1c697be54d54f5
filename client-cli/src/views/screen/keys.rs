//! The keys that several screens share, and what a screen may make of a key.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use super::layouts::latin;
use super::overlay::Topic;
use super::question::Question;
use crate::model::Action;

pub(super) enum Response {
    Nothing,
    Act(Action),
    /// An action that has been asked about.
    Confirmed(Action),
    Ask(Question),
    Show(Topic),
    Refuse(&'static str),
}

impl From<Option<Action>> for Response {
    fn from(action: Option<Action>) -> Response {
        action.map_or(Response::Nothing, Response::Act)
    }
}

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
pub(super) fn with_control(key: &KeyEvent) -> Option<char> {
    let held = key.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
    key.code.as_char().map(latin).filter(|_| held == KeyModifiers::CONTROL)
}

/// What a key types. Some terminals send Enter and Backspace as letters with Control.
pub(super) fn typed_code(key: &KeyEvent) -> Option<KeyCode> {
    match with_control(key) {
        None => Some(key.code),
        Some('j' | 'm') => Some(KeyCode::Enter),
        Some('h') => Some(KeyCode::Backspace),
        Some(_) => None,
    }
}

/// The keys for any game on screen, live or replayed.
pub(super) fn record_key(code: KeyCode) -> Response {
    let save = |question, ending| {
        Response::Ask(Question::Confirm(question, Action::Save { name: None, ending }))
    };
    match code.as_char() {
        Some('v') => Response::Act(Action::Review),
        Some('w') => save("Save a record of this game in the current folder?", "txt"),
        Some('e') => save("Save a picture of this game in the current folder?", "svg"),
        Some('r') => Response::Show(Topic::Rules),
        _ => common_key(code),
    }
}

/// The keys that work on every screen.
pub(super) fn common_key(code: KeyCode) -> Response {
    match code {
        KeyCode::Esc => Response::Act(Action::Back),
        KeyCode::Char('a') => Response::Act(Action::Next),
        KeyCode::Char('q') => Response::Act(Action::Quit),
        KeyCode::Char('s') => Response::Act(Action::ToggleBell),
        KeyCode::Char('?') | KeyCode::F(1) => Response::Show(Topic::Keys),
        KeyCode::F(2) => Response::Show(Topic::Rules),
        _ => Response::Nothing,
    }
}

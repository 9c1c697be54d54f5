//! What is chosen in the lobby and on each open page, kept in place as the lists change.

use crossterm::event::KeyCode;

use super::keys::Response;
use super::menu::Focus;
use crate::model::{Action, Model, Need, Page, Scene, Table};

pub(super) struct Highlight {
    focus: Focus,
    /// The lobby's is where the user has put it.
    steered: bool,
    /// The chosen row of each open page.
    rows: Vec<usize>,
}

impl Default for Highlight {
    fn default() -> Highlight {
        Highlight { focus: Focus::Menu('p'), steered: false, rows: Vec::new() }
    }
}

impl Highlight {
    pub(super) fn focus(&self) -> &Focus {
        &self.focus
    }

    /// Whether a page was open at the last look.
    pub(super) fn has_pages(&self) -> bool {
        !self.rows.is_empty()
    }

    /// The row on the topmost page.
    pub(super) fn row(&self) -> Option<usize> {
        self.rows.last().copied()
    }

    pub(super) fn row_mut(&mut self) -> Option<&mut usize> {
        self.rows.last_mut()
    }

    /// Takes a key in the lobby.
    pub(super) fn steer(&mut self, model: &Model, code: KeyCode) -> Response {
        self.steered = true;
        self.focus.respond(model, code)
    }

    pub(super) fn follow(&mut self, model: &Model) {
        self.rows.resize(model.pages().len(), 0);
        if let Some((Page::People(roster), row)) = model.pages().last().zip(self.rows.last_mut()) {
            *row = (*row).min(roster.people.items.len().saturating_sub(1));
        }
        let agenda = model.agenda();
        // The place of a game that was opened from the list is kept for the way back.
        let in_lobby = matches!(model.scene(), Scene::Lobby);
        self.steered &= match &self.focus {
            Focus::Menu(key) => in_lobby && (*key != 'a' || !agenda.is_empty()),
            Focus::List(Action::Open(_) | Action::Watch(_)) => true,
            Focus::List(_) => in_lobby,
        };
        if !self.steered {
            // Enter must not end a game that was only left for a moment.
            let waits = |table: &&Table| {
                Need::of(table, model.now()) != Need::Nothing || table.is_against_bot()
            };
            self.focus = Focus::Menu(if agenda.iter().any(waits) { 'a' } else { 'p' });
        }
    }
}

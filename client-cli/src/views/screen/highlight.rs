//! What is chosen in the lobby and on each open page, kept in place as the lists change.

use crossterm::event::KeyCode;
use noughts_protocol::PlayerId;

use super::hall_keys;
use super::keys::Response;
use super::menu::Focus;
use crate::model::{Action, Hall, Model, Need, Page, Scene, Sheet, Table};
use crate::wire::Named;

pub(super) struct Highlight {
    focus: Focus,
    /// The lobby's is where the user has put it.
    steered: bool,
    /// The chosen row of each open page.
    rows: Vec<usize>,
    /// The sheet of the results that the row is on.
    sheet: Option<Sheet>,
    /// The chosen entrant, who keeps the highlight as the standings change.
    entrant: Option<Named<PlayerId>>,
}

impl Default for Highlight {
    fn default() -> Highlight {
        Highlight {
            focus: Focus::Menu('p'),
            steered: false,
            rows: Vec::new(),
            sheet: None,
            entrant: None,
        }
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

    /// The chosen line of the standings. It is the player's own until they choose.
    pub(super) fn line_in(&self, hall: &Hall) -> usize {
        let place =
            |id: &Named<PlayerId>| hall.state().standings.iter().position(|it| it.id == *id);
        let own = || place(&hall.own_line()?.id);
        self.entrant.as_ref().and_then(place).or_else(own).unwrap_or(0)
    }

    pub(super) fn choose_line(&mut self, hall: &Hall, line: usize) {
        self.entrant = hall.state().standings.get(line).map(|entrant| entrant.id.clone());
    }

    /// Takes a key at a tournament's standings.
    pub(super) fn steer_in(&mut self, hall: &Hall, code: KeyCode) -> Response {
        let before = self.line_in(hall);
        let mut line = before;
        let response = hall_keys::respond(hall, &mut line, code);
        if line != before {
            self.choose_line(hall, line);
        }
        response
    }

    pub(super) fn follow(&mut self, model: &Model) {
        self.rows.resize(model.pages().len(), 0);
        if let Some((Page::People(roster), row)) = model.pages().last().zip(self.rows.last_mut()) {
            *row = (*row).min(roster.people.items.len().saturating_sub(1));
        }
        if let Some((Page::Results(results), row)) = model.pages().last().zip(self.rows.last_mut())
            && self.sheet.replace(results.sheet.clone()).as_ref() != Some(&results.sheet)
        {
            *row = 0;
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

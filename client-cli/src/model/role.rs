//! What the player is at a table.

use noughts_rules::Mark;

use super::facts::Facts;
use crate::wire::{Game, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Player(Mark),
    /// The empty seat waits for the player's answer.
    Challenged,
    Watcher,
    /// Both sides are at this keyboard.
    Local,
}

impl Role {
    pub(super) fn of(game: &Game, facts: Facts) -> Role {
        let unseated = if facts.is_party_to(game) { Role::Challenged } else { Role::Watcher };
        facts.mark_in(game).map_or(unseated, Role::Player)
    }

    pub(super) fn mark(self) -> Option<Mark> {
        if let Role::Player(mark) = self { Some(mark) } else { None }
    }

    /// Whoever is in the other seat, challenges the player, or is challenged by them.
    pub(super) fn opponent(self, game: &Game) -> Option<&Seat> {
        match self {
            Role::Player(mark) => game.seat(mark.other()).or(game.challenged.as_ref()),
            Role::Challenged => game.x.as_ref().or(game.o.as_ref()),
            Role::Watcher | Role::Local => None,
        }
    }
}

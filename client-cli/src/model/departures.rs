//! Getting up from tables: when the server must know, and which were left.

use noughts_protocol::{ClientMessage, GameId};

use super::cue::Cues;
use super::facts::Facts;
use super::recent::Recent;
use super::role::Role;
use super::table::Table;

/// Games whose late states must not bring them back.
#[derive(Default)]
pub(super) struct Departures(Recent<GameId>);

impl Departures {
    pub(super) fn include(&self, game: GameId) -> bool {
        self.0.contains(&game)
    }

    pub(super) fn returned(&mut self, game: GameId) {
        while self.0.take(|&left| left == game).is_some() {}
    }

    /// Says whether the table is worth keeping. `next` is the role at the one that follows it.
    pub(super) fn get_up(
        &mut self,
        table: &Table,
        next: Option<Role>,
        facts: Facts,
        out: &mut Cues,
    ) -> bool {
        let (game, role) = (table.game(), table.role());
        self.0.push(game.game);
        let leaves = match (role, next) {
            (Role::Local | Role::Challenged, _)
            | (Role::Watcher, Some(Role::Watcher))
            | (Role::Player(_), Some(Role::Player(_) | Role::Challenged)) => false,
            (Role::Watcher, _) => true,
            // To get up would end the player's own offer or proposal of a rematch.
            (Role::Player(_), _) if facts.several => {
                game.is_over() && !game.has_empty_seat() && !table.is_asking()
            }
            (Role::Player(_), _) => game.is_over() || facts.arriving,
        };
        if leaves {
            out.ask(ClientMessage::Leave { game: game.game });
        }
        // Nothing more is heard of a game that was left, but a slow one's proposal stands.
        let is_done = game.is_over() && (!facts.several || (leaves && !game.is_slow()));
        matches!(role, Role::Player(_) | Role::Challenged) && !is_done
    }
}

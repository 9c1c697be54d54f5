//! A seated player's commands during a game.

use noughts_protocol::{GameId, Offer};

use super::Hub;
use super::jobs::Step;
use super::session::Caller;
use crate::game::Move;

#[derive(Clone, Copy)]
pub(super) enum Action {
    Move(Move),
    Resign,
    Claim,
    Offer(Offer),
    Accept(Offer),
    Decline(Offer),
}

impl Hub {
    pub(super) fn act(&mut self, caller: Caller, id: GameId, action: Action) -> Step {
        let _span = tracing::debug_span!("game", %id).entered();
        let (table, mark) = self.seat_of(caller, id)?;
        let (game, moment) = (&table.game, self.moment(table, caller.at));
        let changed = match action {
            Action::Move(asked) if game.has_move(mark, asked) => None,
            Action::Move(asked) => Some(game.play(mark, asked, moment)?),
            Action::Resign => Some(game.resign(mark, moment)?),
            Action::Claim => Some(game.claim(mark, self.is_gone(table, mark.other()), moment)?),
            Action::Offer(what) => game.offer(mark, what, moment)?,
            Action::Accept(what) => Some(game.accept(mark, what, moment)?),
            Action::Decline(what) => Some(game.decline(what, moment)?),
        };
        match changed {
            Some(changed) => {
                tracing::debug!(seq = changed.seq, ply = changed.ply(), "decided");
                self.with_results(changed).map(Some)
            }
            None => {
                self.send_game(caller.socket, id);
                Ok(None)
            }
        }
    }
}

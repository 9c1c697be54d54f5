//! Whether and when the player may claim a game from an opponent who is absent or stalls.

use std::time::Instant;

use super::facts::Facts;
use super::prompt::Prompt;
use crate::wire::Game;

/// What one state says of that.
pub(super) struct Claim {
    /// From when the server lets the player claim.
    from: Option<Instant>,
    can_win: bool,
    /// In a rated game an absence counts only on the absent player's turn.
    needs_their_turn: bool,
}

impl Claim {
    pub(super) fn of(game: &Game, facts: Facts) -> Claim {
        let wait = facts.mark_in(game).and_then(|mine| game.claimable_in_ms.by(mine));
        // A server with several games makes a claim before both have moved an abort.
        let unplayed = facts.several && !game.has_moved(noughts_rules::Mark::O);
        Claim {
            from: wait.filter(|_| game.is_playing()).map(|wait| facts.after_ms(wait)),
            can_win: game.is_playing() && !game.is_slow() && !unplayed,
            needs_their_turn: facts.several && game.stakes.rated,
        }
    }

    pub(super) fn can_win(&self) -> bool {
        self.can_win
    }

    /// The end of the wait, if that is still to come.
    pub(super) fn deadline(&self, now: Instant) -> Option<Instant> {
        self.from.filter(|&from| from > now)
    }

    /// `gone` is said of the opponent.
    pub(super) fn prompt(&self, gone: bool, my_turn: bool, now: Instant) -> Option<Prompt> {
        if !self.can_win {
            None
        } else if gone && !(self.needs_their_turn && my_turn) {
            Some(Prompt::Gone)
        } else {
            self.from.filter(|&from| from <= now).map(|_| Prompt::Stalled)
        }
    }
}

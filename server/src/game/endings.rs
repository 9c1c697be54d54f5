//! The ways a game ends other than on the board.

use std::time::Duration;

use noughts_protocol::{Reason, Refusal, Status};
use noughts_rules::Mark;

use super::{Ending, Game, Moment, game_over};
use crate::base::refusal::not_allowed;
use crate::base::time::{DAY, MINUTE, Time};

/// For each side's first move in a quick match between people.
const FIRST_MOVE_LIMIT: Duration = Duration::from_secs(30);
/// For any move in an untimed quick match, after which the opponent may claim the game.
const STALLING_LIMIT: Duration = MINUTE.saturating_mul(2);
const UNTOUCHED_LIMIT: Duration = DAY;

impl Game {
    pub(crate) fn abort(&self, moment: Moment) -> Game {
        self.end(None, Reason::Aborted, moment)
    }

    pub(crate) fn resign(&self, mark: Mark, moment: Moment) -> Result<Game, Refusal> {
        if self.is_over() {
            return Err(game_over());
        }
        Ok(if self.both_have_moved() {
            self.end(Some(mark.other()), Reason::Resigned, moment)
        } else {
            self.abort(moment)
        })
    }

    pub(crate) fn claim(
        &self,
        mark: Mark,
        opponent_is_gone: bool,
        moment: Moment,
    ) -> Result<Game, Refusal> {
        self.require_playing()?;
        let stalls = self.is_rated()
            && self.terms.clock.is_none()
            && self.position.turn() != mark
            && moment.thinking >= STALLING_LIMIT;
        if !opponent_is_gone && !stalls {
            return Err(not_allowed(
                "You can claim the game only once your opponent is gone, or has stalled an untimed quick match for two minutes.",
            ));
        }
        Ok(self.end(Some(mark), Reason::Abandoned, moment))
    }

    /// How long the current turn may last before it ends the game.
    pub(crate) fn turn_limit(&self, lag: Duration) -> Option<Duration> {
        if self.status() == Status::Playing && self.is_rated() && !self.both_have_moved() {
            return Some(FIRST_MOVE_LIMIT);
        }
        self.running_clock().map(|mark| self.clocks[mark].allowance(lag))
    }

    pub(crate) fn expiry(&self) -> Time {
        self.touched + UNTOUCHED_LIMIT
    }

    /// The game as time has ended it, if it has.
    pub(crate) fn overdue(&self, moment: Moment) -> Option<Game> {
        if self.turn_limit(moment.lag).is_some_and(|limit| moment.thinking >= limit) {
            return Some(match self.running_clock() {
                Some(loser) => self.end(Some(loser.other()), Reason::Timeout, moment),
                None => self.abort(moment),
            });
        }
        (!self.is_over() && moment.now.time >= self.expiry()).then(|| self.abort(moment))
    }

    pub(super) fn end(&self, winner: Option<Mark>, reason: Reason, moment: Moment) -> Game {
        let mut next = self.successor(moment.now);
        next.stop_clock(moment);
        next.clear_offers();
        next.ending = Some(Ending { winner, reason, unix_ms: moment.now.unix_ms });
        next
    }
}

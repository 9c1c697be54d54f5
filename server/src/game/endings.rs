//! The ways a game ends other than on the board.

use std::time::Duration;

use noughts_protocol::{Reason, Refusal, Status};
use noughts_rules::Mark;

use super::{Ending, Game, Moment, game_over};
use crate::base::time::{DAY, MINUTE, Time};

const UNTOUCHED_LIMIT: Duration = DAY;
/// How long a finished game takes chat and rematch offers.
const AFTERMATH: Duration = MINUTE.saturating_mul(5);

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

    /// Whether `mark` may claim depends on who is there, which is for the caller to know.
    pub(crate) fn claimed_by(&self, mark: Mark, moment: Moment) -> Game {
        self.end(Some(mark), Reason::Abandoned, moment)
    }

    /// How long the current turn may last before the opponent may claim the game.
    pub(crate) fn stalling_limit(&self) -> Option<Duration> {
        let applies = self.is_contested() && self.terms.clock.is_none() && self.both_have_moved();
        self.terms.stakes.stalling_limit.filter(|_| applies)
    }

    /// How long the current turn may last before it ends the game.
    pub(crate) fn turn_limit(&self, lag: Duration) -> Option<Duration> {
        if !self.both_have_moved() {
            return self.terms.stakes.first_move_limit.filter(|_| self.is_contested());
        }
        self.running_clock().map(|mark| self.clocks[mark].allowance(lag))
    }

    /// Only then can a slow player keep anyone waiting.
    fn is_contested(&self) -> bool {
        self.status() == Status::Playing && self.is_between_people()
    }

    pub(crate) fn expiry(&self) -> Time {
        self.touched + UNTOUCHED_LIMIT
    }

    /// When a finished game stops taking chat and rematch offers.
    pub(crate) fn closes(&self) -> Time {
        if self.next.is_some() { Time::ZERO } else { self.touched + AFTERMATH }
    }

    /// The earliest time at which an unfinished game can change without anyone asking.
    pub(crate) fn due(&self) -> Time {
        if self.status() == Status::Playing && self.mover().is_none() {
            return self.touched;
        }
        let flag = self.turn_limit(Duration::ZERO).map(|limit| self.turn_began + limit);
        flag.unwrap_or(Time::MAX).min(self.expiry())
    }

    /// This state is the one that ended the game.
    pub(crate) fn has_just_ended(&self) -> bool {
        self.is_over() && self.next.is_none()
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

//! The ways a game ends other than on the board.

use std::time::Duration;

use noughts_protocol::{Reason, Refusal, Status};
use noughts_rules::Mark;

use super::{Ending, Game, Moment, game_over};
use crate::base::time::{DAY, MINUTE, Time};

const UNTOUCHED_LIMIT: Duration = DAY;
const UNTOUCHED_LIMIT_FOR_FRIENDS: Duration = DAY.saturating_mul(14);
/// How long a finished game takes chat and rematch offers.
const AFTERMATH: Duration = MINUTE.saturating_mul(5);
const SLOW_AFTERMATH: Duration = DAY.saturating_mul(7);

impl Game {
    pub(crate) fn abort(&self, moment: Moment) -> Game {
        self.end(None, Reason::Aborted, moment)
    }

    pub(crate) fn resign(&self, mark: Mark, moment: Moment) -> Result<Game, Refusal> {
        if self.is_over() {
            return Err(game_over());
        }
        Ok(self.forfeit(mark, Reason::Resigned, moment))
    }

    /// Only a binding game is won before each side has moved, but a match that has begun is lost by leaving it.
    fn forfeit(&self, loser: Mark, reason: Reason, moment: Moment) -> Game {
        if self.both_have_moved() || self.terms.is_binding() {
            return self.end(Some(loser.other()), reason, moment);
        }
        let mut next = self.abort(moment);
        next.best_of_match.left_by = (self.best_of_match.number > 1).then_some(loser);
        next
    }

    /// Ends a challenge by the word of the one who was challenged.
    pub(crate) fn turned_down(&self, moment: Moment) -> Game {
        let mut next = self.abort(moment);
        if let Some(challenge) = &mut next.challenge {
            challenge.declined = true;
        }
        next
    }

    /// Whether `mark` may claim depends on who is there, which is for the caller to know.
    pub(crate) fn claimed_by(&self, mark: Mark, moment: Moment) -> Game {
        self.forfeit(mark.other(), Reason::Abandoned, moment)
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

    /// The turn's limit, if it is a first move that loses the game by not being made.
    pub(crate) fn forfeit_limit(&self) -> Option<Duration> {
        let applies = self.terms.is_binding() && !self.both_have_moved();
        applies.then(|| self.turn_limit(Duration::ZERO)).flatten()
    }

    /// Whether the player to move can keep anyone waiting.
    fn is_contested(&self) -> bool {
        let holds_up_others = self.terms.is_binding() && self.mover().is_some();
        self.status() == Status::Playing && (self.is_between_people() || holds_up_others)
    }

    /// When the side to move runs out of days, in a slow game or in a rated one that has no other limit. No outage restarts those.
    pub(super) fn turn_deadline(&self) -> Option<Time> {
        let is_unlimited = self.is_rated() && self.terms.clock.is_none() && !self.terms.quick;
        let days = self
            .terms
            .days
            .map(|days| DAY * days.into())
            .or(is_unlimited.then_some(UNTOUCHED_LIMIT_FOR_FRIENDS));
        days.filter(|_| self.status() == Status::Playing).map(|days| self.turn_began + days)
    }

    /// When it ends if nothing happens, whatever its turn clock says.
    pub(crate) fn expiry(&self) -> Time {
        let is_invitation = self.terms.private && self.empty_seat().is_some();
        let is_unhurried = self.terms.clock.is_none() && !self.terms.quick && self.bot().is_none();
        let limit = if is_invitation || is_unhurried {
            UNTOUCHED_LIMIT_FOR_FRIENDS
        } else {
            UNTOUCHED_LIMIT
        };
        self.turn_deadline().unwrap_or(self.touched + limit)
    }

    /// When a finished game stops taking chat and rematch offers.
    pub(crate) fn closes(&self) -> Time {
        let aftermath =
            if self.is_slow() && self.is_between_people() { SLOW_AFTERMATH } else { AFTERMATH };
        if self.next.is_some() { Time::ZERO } else { self.touched + aftermath }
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
        self.ending.is_some_and(|ending| ending.seq == self.seq)
    }

    /// The game as time has ended it, if it has.
    pub(crate) fn overdue(&self, moment: Moment) -> Option<Game> {
        let is_late = self.turn_limit(moment.lag).is_some_and(|limit| moment.thinking >= limit)
            || self.turn_deadline().is_some_and(|deadline| moment.now.time >= deadline);
        if is_late {
            let reason = if self.both_have_moved() { Reason::Timeout } else { Reason::Abandoned };
            return Some(self.forfeit(self.turn(), reason, moment));
        }
        (!self.is_over() && moment.now.time >= self.expiry()).then(|| self.abort(moment))
    }

    pub(super) fn end(&self, winner: Option<Mark>, reason: Reason, moment: Moment) -> Game {
        let mut next = self.successor(moment.now);
        next.stop_clock(moment);
        next.clear_offers();
        next.ending = Some(Ending { winner, reason, unix_ms: moment.now.unix_ms, seq: next.seq });
        if let Some(challenge) = &mut next.challenge {
            challenge.name = None;
        }
        next
    }
}

//! The turn in play: the only code that turns instants into charged time.

use std::time::Duration;

use noughts_protocol::Status;

use crate::base::time::Time;
use crate::game::Game;

/// Time to send a refused move again before the clocks go on.
const PAUSE_AFTER_OUTAGE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::hub) enum TurnClock {
    NotStarted,
    /// Since the turn was shown.
    Running {
        since: Time,
    },
    /// It starts again from the stored time, no sooner than this and once nothing hinders the player.
    Held {
        until: Time,
    },
    /// The bot is charged what it thinks, and nothing for the wait for a thread.
    WithBot,
    Stopped,
}

impl TurnClock {
    pub(super) fn begin(game: &Game, since: Time) -> TurnClock {
        match game.status() {
            Status::Waiting => TurnClock::NotStarted,
            Status::Playing if game.mover().is_none() => TurnClock::WithBot,
            Status::Playing => TurnClock::Running { since },
            Status::Over => TurnClock::Stopped,
        }
    }

    /// What a command that arrived `at` is charged.
    pub(in crate::hub) fn spent(self, at: Time) -> Duration {
        self.running_since().map_or(Duration::ZERO, |since| at.saturating_sub(since))
    }

    /// What is shown as spent; absent while the clock waits.
    pub(super) fn reading(self, now: Time) -> Option<Duration> {
        self.held_until().is_none().then(|| self.spent(now))
    }

    /// When so much will have been spent, if the clock runs.
    pub(super) fn reaches(self, limit: Duration) -> Option<Time> {
        self.running_since().map(|since| since + limit)
    }

    pub(in crate::hub) fn running_since(self) -> Option<Time> {
        if let TurnClock::Running { since } = self { Some(since) } else { None }
    }

    pub(super) fn held_until(self) -> Option<Time> {
        if let TurnClock::Held { until } = self { Some(until) } else { None }
    }

    /// When the turn counts from, or will at the soonest.
    pub(super) fn start(self) -> Option<Time> {
        self.running_since().or(self.held_until())
    }

    /// Holds the clock while its player is `hindered` through no fault of theirs, and lets it go after.
    pub(super) fn keep_up(&mut self, now: Time, hindered: bool) {
        match *self {
            TurnClock::Running { .. } if hindered => *self = TurnClock::Held { until: now },
            TurnClock::Held { until } if !hindered && until <= now => {
                *self = TurnClock::Running { since: now }
            }
            TurnClock::Running { .. }
            | TurnClock::Held { .. }
            | TurnClock::NotStarted
            | TurnClock::WithBot
            | TurnClock::Stopped => {}
        }
    }

    pub(super) fn restart(&mut self, now: Time) {
        if self.is_a_persons() {
            *self = TurnClock::Held { until: now + PAUSE_AFTER_OUTAGE };
        }
    }

    /// Leaves the time from `from` until `now` out of the turn.
    pub(super) fn overlook(&mut self, from: Time, now: Time) {
        if let TurnClock::Running { since: at } | TurnClock::Held { until: at } = self {
            *at += now - from;
        }
    }

    /// Has the turn count from `start` at the soonest. It is never made to count from earlier.
    pub(super) fn postpone(&mut self, start: Time, now: Time) {
        *self = match *self {
            TurnClock::Running { since } if start <= now => {
                TurnClock::Running { since: since.max(start) }
            }
            TurnClock::Running { since: at } | TurnClock::Held { until: at } => {
                TurnClock::Held { until: at.max(start) }
            }
            TurnClock::NotStarted | TurnClock::WithBot | TurnClock::Stopped => *self,
        };
    }

    fn is_a_persons(self) -> bool {
        match self {
            TurnClock::Running { .. } | TurnClock::Held { .. } => true,
            TurnClock::NotStarted | TurnClock::WithBot | TurnClock::Stopped => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn s(seconds: u64) -> Time {
        Time::from_secs(seconds)
    }

    const RUNNING: TurnClock = TurnClock::Running { since: s(10) };

    #[test]
    fn a_command_is_charged_from_the_turn_s_start_to_its_arrival() {
        assert_eq!((RUNNING.spent(s(14)), RUNNING.spent(s(9))), (s(4), s(0)));
        assert_eq!(RUNNING.reaches(s(60)), Some(s(70)));
        let bot = TurnClock::WithBot;
        assert_eq!((bot.reading(s(99)), bot.reaches(s(60))), (Some(s(0)), None));
    }

    #[test]
    fn a_restart_waits_out_its_pause_and_whatever_hinders_the_player() {
        let mut clock = RUNNING;
        clock.restart(s(20));
        for (now, hindered) in [(22, false), (30, true)] {
            clock.keep_up(s(now), hindered);
            assert_eq!((clock.reading(s(now)), clock.reaches(s(1))), (None, None));
        }
        clock.keep_up(s(31), false);
        assert_eq!(clock.spent(s(33)), s(2));
    }

    #[test]
    fn a_stand_still_is_left_out() {
        let mut clock = RUNNING;
        clock.overlook(s(12), s(14));
        assert_eq!(clock.spent(s(15)), s(3));
    }

    #[test]
    fn a_start_can_be_put_off_and_never_brought_forward() {
        let spent = [3, 12, 25].map(|start| {
            let mut clock = RUNNING;
            clock.postpone(s(start), s(20));
            clock.reading(s(20))
        });
        assert_eq!(spent, [Some(s(10)), Some(s(8)), None]);
    }
}

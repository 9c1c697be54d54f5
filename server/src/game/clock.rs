//! Chess clocks with increment, and credit for lag.

use std::time::Duration;

use noughts_protocol::{Status, TimeControl};
use noughts_rules::Mark;

use super::{Game, Moment};

const MOST_CREDIT_A_MOVE: Duration = Duration::from_secs(1);
/// Bounds what a client gains by answering pings late on purpose.
const LAG_BANK: Duration = Duration::from_secs(3);
const LAG_BANK_GAIN_A_MOVE: Duration = Duration::from_millis(100);

/// A takeback does not cut a clock below this.
const LEAST_AFTER_TAKEBACK: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clock {
    pub left: Duration,
    pub lag_bank: Duration,
}

impl Clock {
    pub(super) fn new(control: Option<TimeControl>) -> Clock {
        control.map_or_else(Clock::default, |control| Clock {
            left: Duration::from_millis(control.initial_ms().into()),
            lag_bank: LAG_BANK,
        })
    }

    fn credit(self, lag: Duration) -> Duration {
        lag.min(MOST_CREDIT_A_MOVE).min(self.lag_bank)
    }

    /// How long its owner may think before the flag falls.
    pub(super) fn allowance(self, lag: Duration) -> Duration {
        self.left + self.credit(lag)
    }
}

impl Game {
    /// The side whose clock runs, if one does.
    pub(crate) fn running_clock(&self) -> Option<Mark> {
        let runs = self.terms.clock.is_some()
            && self.status() == Status::Playing
            && self.both_have_moved();
        runs.then(|| self.turn())
    }

    pub(crate) fn increment(&self) -> Duration {
        Duration::from_millis(self.terms.clock.map_or(0, TimeControl::increment_ms).into())
    }

    /// Charges a turn that ends in a move.
    pub(super) fn press_clock(&mut self, moment: Moment) {
        let Some(mark) = self.running_clock() else { return };
        let increment = self.increment();
        let clock = &mut self.clocks[mark];
        let credit = whole_millis(clock.credit(moment.lag).min(moment.thinking));
        clock.left = clock.left.saturating_sub(whole_millis(moment.thinking) - credit) + increment;
        clock.lag_bank = (clock.lag_bank - credit + LAG_BANK_GAIN_A_MOVE).min(LAG_BANK);
    }

    /// Takes back what the move that has just been undone had earned.
    pub(super) fn return_increment(&mut self) {
        if let Some(mark) = self.running_clock() {
            let left = self.clocks[mark].left;
            self.clocks[mark].left =
                left.saturating_sub(self.increment()).max(left.min(LEAST_AFTER_TAKEBACK));
        }
    }

    /// Charges a turn that ends in any other way.
    pub(super) fn stop_clock(&mut self, moment: Moment) {
        if let Some(mark) = self.running_clock() {
            self.clocks[mark].left =
                self.clocks[mark].left.saturating_sub(whole_millis(moment.thinking));
        }
    }
}

/// Clocks are stored in milliseconds, and a game in memory equals the one stored.
fn whole_millis(duration: Duration) -> Duration {
    Duration::from_millis(crate::base::time::millis(duration))
}

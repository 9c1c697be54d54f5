//! When a search must stop.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// Tells the time since some fixed moment.
pub(crate) type TimeSource = fn() -> Duration;

const STEPS_BETWEEN_CLOCK_READS: u32 = 64;

pub(crate) fn wall_clock() -> Duration {
    static FIRST_READ: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST_READ.elapsed()
}

#[derive(Clone, Debug)]
pub(crate) struct Deadline {
    clock: TimeSource,
    end: Duration,
    steps: u32,
}

impl Deadline {
    /// Falls a little short of the budget, which leaves time to unwind the search and answer.
    pub(crate) fn after(budget: Duration, clock: TimeSource) -> Deadline {
        Deadline { clock, end: clock().saturating_add(budget - budget / 50), steps: 0 }
    }

    /// The deadline that falls after one of `parts` equal parts of the time left.
    pub(crate) fn part(&self, parts: u32) -> Deadline {
        let now = (self.clock)();
        Deadline { end: now + self.end.saturating_sub(now) / parts, ..*self }
    }

    /// Counts one step of a search. Absent once time is up, so that `?` unwinds the search.
    pub(crate) fn step(&mut self) -> Option<()> {
        self.steps = self.steps.wrapping_add(1);
        let late =
            self.steps.is_multiple_of(STEPS_BETWEEN_CLOCK_READS) && (self.clock)() >= self.end;
        (!late).then_some(())
    }
}

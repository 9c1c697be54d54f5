//! When a search must stop: after some time, or after some work.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

/// Tells the time since some fixed moment.
pub(crate) type TimeSource = fn() -> Duration;

const STEPS_BETWEEN_CLOCK_READS: u32 = 64;

pub(crate) fn wall_clock() -> Duration {
    static FIRST_READ: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST_READ.elapsed()
}

/// What budgets are measured by. Its clones share one count.
#[derive(Clone, Debug)]
pub(crate) struct Meter {
    clock: TimeSource,
    /// If present, time is only what these steps stand for, so a search ends at the same step on any machine.
    steps: Option<Arc<AtomicU32>>,
    /// About what a step takes, so that work too can be given as a time.
    step: Duration,
}

impl Meter {
    pub(crate) fn of_time(clock: TimeSource) -> Meter {
        Meter { clock, steps: None, step: Duration::ZERO }
    }

    pub(crate) fn of_work(clock: TimeSource) -> Meter {
        Meter { clock, steps: Some(Arc::default()), step: Duration::from_micros(1) }
    }

    pub(crate) fn with_steps_of(self, step: Duration) -> Meter {
        Meter { step, ..self }
    }

    pub(crate) fn now(&self) -> Duration {
        self.after_steps(0)
    }

    /// Falls a little short of the budget, which leaves time to unwind the search and answer.
    pub(crate) fn deadline(&self, budget: Duration) -> Deadline {
        let end = self.now().saturating_add(budget - budget / 50);
        Deadline { meter: self.clone(), end, steps: 0 }
    }

    fn after_steps(&self, more: u32) -> Duration {
        // The clock is read either way, since that is when a server's bot gives way to other threads.
        let time = (self.clock)();
        let work =
            |steps: &Arc<AtomicU32>| steps.fetch_add(more, Ordering::Relaxed).saturating_add(more);
        self.steps.as_ref().map_or(time, |steps| self.step * work(steps))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Deadline {
    meter: Meter,
    end: Duration,
    steps: u32,
}

impl Deadline {
    /// The deadline that falls after one of `parts` equal parts of the time left.
    pub(crate) fn part(&self, parts: u32) -> Deadline {
        let now = self.meter.now();
        Deadline { end: now + self.end.saturating_sub(now) / parts, ..self.clone() }
    }

    pub(crate) fn has_passed(&self) -> bool {
        self.meter.now() >= self.end
    }

    /// Counts one step of a search. Absent once time is up, so that `?` unwinds the search.
    pub(crate) fn step(&mut self) -> Option<()> {
        self.steps = self.steps.wrapping_add(1);
        let late = self.steps.is_multiple_of(STEPS_BETWEEN_CLOCK_READS)
            && self.meter.after_steps(STEPS_BETWEEN_CLOCK_READS) >= self.end;
        (!late).then_some(())
    }
}

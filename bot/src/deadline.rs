//! When a search must stop.

use std::time::{Duration, Instant};

/// A budget that started to run when it was made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline {
    start: Instant,
    budget: Duration,
}

impl Deadline {
    pub(crate) fn after(budget: Duration) -> Deadline {
        Deadline { start: Instant::now(), budget }
    }

    pub(crate) fn passed(self) -> bool {
        self.start.elapsed() >= self.budget
    }
}

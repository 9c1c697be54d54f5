//! How long moves gather for the next commit. A sync costs as much CPU as a move, and they can share one.

use std::ops::Range;
use std::time::{Duration, Instant};

/// With commits further apart than this, too few moves would gather to be worth a wait.
const BUSY: Duration = Duration::from_millis(3);
/// From one commit's start to the next, in commits' lengths, so that a fast disk is not held back.
const SPACING: u32 = 6;
/// A longer sleep saves no more: the processor's caches go cold in it.
const LONGEST: Duration = Duration::from_millis(1);

#[derive(Default)]
pub(super) struct Window {
    last_start: Option<Instant>,
}

impl Window {
    /// When the next commit may start.
    pub(super) fn after(&mut self, Range { start, end }: Range<Instant>) -> Instant {
        match self.last_start.replace(start) {
            Some(last) if start - last < BUSY => start + (SPACING * (end - start)).min(LONGEST),
            _ => end,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_frequent_commits_are_spaced_and_never_by_much() {
        let (mut window, zero) = (Window::default(), Instant::now());
        let at = |micros| zero + Duration::from_micros(micros);
        assert_eq!(window.after(at(0)..at(100)), at(100));
        assert_eq!(window.after(at(1000)..at(1100)), at(1600));
        assert_eq!(window.after(at(2000)..at(2500)), at(3000));
        assert_eq!(window.after(at(5000)..at(5100)), at(5100));
    }
}

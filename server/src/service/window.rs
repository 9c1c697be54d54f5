//! How long moves gather for the next commit. A sync costs as much CPU as a move, and they can share one.

use std::ops::Range;
use std::time::{Duration, Instant};

/// With commits further apart than this, too few moves would gather to be worth a wait.
const BUSY: Duration = Duration::from_millis(3);
fn tune(name: &str, us: u64) -> u64 {
    std::env::var(name).map_or(us, |v| v.parse().unwrap())
}
/// From one commit's start to the next, in commits' lengths, so that a fast disk is not held back.
static SPACING: std::sync::LazyLock<u32> = std::sync::LazyLock::new(|| tune("T_K", 6) as u32);
static LONGEST: std::sync::LazyLock<Duration> =
    std::sync::LazyLock::new(|| Duration::from_micros(tune("T_REST", 1500)));

#[derive(Default)]
pub(super) struct Window {
    last_start: Option<Instant>,
}

impl Window {
    /// When the next commit may start.
    pub(super) fn after(&mut self, Range { start, end }: Range<Instant>) -> Instant {
        match self.last_start.replace(start) {
            Some(last) if start - last < BUSY => start + (*SPACING * (end - start)).min(*LONGEST),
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
        assert_eq!(window.after(at(2000)..at(3000)), at(3500));
        assert_eq!(window.after(at(5000)..at(5100)), at(5100));
    }
}

//! The two clocks that game logic is handed.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant, SystemTime};

/// How long the service has run, over all its starts. Every deadline is in this time, so neither
/// an outage nor a change of the system clock decides anything.
pub(crate) type Time = Duration;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Now {
    pub time: Time,
    /// The calendar, for dating finished games.
    pub unix_ms: u64,
}

pub(crate) const MINUTE: Duration = Duration::from_secs(60);
pub(crate) const DAY: Duration = Duration::from_secs(24 * 60 * 60);

pub(crate) fn millis(duration: Duration) -> u64 {
    u64::try_from(duration.as_millis()).unwrap_or(u64::MAX)
}

/// The source of [`Now`]: the machine's monotonic clock, counted on from where the store left off.
pub(crate) struct Timekeeper {
    started: Instant,
    time_at_start_ms: AtomicU64,
    /// The date at `started` by the database's clock, or 0 to go by this machine's.
    date_at_start_ms: AtomicU64,
}

impl Timekeeper {
    pub(crate) fn new() -> Timekeeper {
        Timekeeper {
            started: Instant::now(),
            time_at_start_ms: AtomicU64::new(0),
            date_at_start_ms: AtomicU64::new(0),
        }
    }

    pub(crate) fn now(&self) -> Now {
        let elapsed = self.started.elapsed();
        let unix_ms = match self.date_at_start_ms.load(Relaxed) {
            0 => SystemTime::UNIX_EPOCH.elapsed().map_or(0, millis),
            date => date + millis(elapsed),
        };
        Now { time: Duration::from_millis(self.time_at_start_ms.load(Relaxed)) + elapsed, unix_ms }
    }

    /// Never turns it back.
    pub(crate) fn advance_to(&self, time: Time) {
        let at_start = time.saturating_sub(self.started.elapsed());
        self.time_at_start_ms.fetch_max(at_start.as_micros().div_ceil(1000) as u64, Relaxed);
    }

    pub(crate) fn set_date(&self, unix_ms: u64) {
        self.date_at_start_ms
            .store(unix_ms.saturating_sub(millis(self.started.elapsed())), Relaxed);
    }
}

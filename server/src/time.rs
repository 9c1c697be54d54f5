//! The two clocks that game logic is handed.

use std::time::Duration;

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

//! Time that an arena has lost through the server's fault, until it has been given back.

use std::time::Duration;

use crate::base::time::Time;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outage(Option<(Time, Time)>);

impl Outage {
    pub(super) fn add(&mut self, from: Time, to: Time) {
        self.0 = Some((self.0.map_or(from, |(earlier, _)| earlier.min(from)), to));
    }

    /// The arena went on until then: on another node, or with that time given back.
    pub(super) fn settle_until(&mut self, at: Time) {
        self.0 = self.0.map(|(from, to)| (from.max(at), to)).filter(|(from, to)| from < to);
    }

    /// For an arena that was to end at `until`.
    pub(super) fn owed(self, until: Time) -> Option<Duration> {
        self.0.filter(|&(from, _)| from < until).map(|(from, to)| to - from)
    }
}

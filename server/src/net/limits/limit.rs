//! A rate with a name, which words its own refusal and counts it.

use std::hash::Hash;
use std::sync::Arc;
use std::time::Instant;

use crate::Network;
use crate::base::metrics::Metrics;
use crate::net::failure::Failure;
use crate::net::rate::{Buckets, Rate};

/// One rate, kept for each address or player.
pub(in crate::net) struct Limit<K> {
    /// The label in the metrics.
    name: &'static str,
    /// Completes "Too many ...".
    what: &'static str,
    /// `None` when rates are off.
    buckets: Option<Buckets<K>>,
    metrics: Arc<Metrics>,
}

impl<K: Copy + Eq + Hash> Limit<K> {
    pub(in crate::net) fn take(&self, key: K, now: Instant) -> Result<(), Failure> {
        let taken = self.buckets.as_ref().map_or(Ok(()), |buckets| buckets.take(key, now));
        taken.map_err(|wait| {
            self.metrics.limited(self.name);
            Failure::too_many(self.what, wait)
        })
    }

    pub(in crate::net) fn give_back(&self, key: K) {
        if let Some(buckets) = &self.buckets {
            buckets.give_back(key);
        }
    }

    pub(super) fn sweep(&self, now: Instant) {
        if let Some(buckets) = &self.buckets {
            buckets.sweep(now);
        }
    }
}

/// Makes the limits of one configuration.
pub(super) struct Maker<'a> {
    pub on: bool,
    pub people: u32,
    pub metrics: &'a Arc<Metrics>,
}

impl Maker<'_> {
    pub(super) fn own<K: Copy + Eq + Hash>(
        &self,
        name: &'static str,
        what: &'static str,
        rate: Rate,
    ) -> Limit<K> {
        let buckets = self.on.then(|| Buckets::new(rate));
        Limit { name, what, buckets, metrics: self.metrics.clone() }
    }

    pub(super) fn shared(
        &self,
        name: &'static str,
        what: &'static str,
        each: Rate,
    ) -> Limit<Network> {
        self.own(name, what, each.times(self.people))
    }
}

//! Paces the editions of a list: for each subscriber, and for all of them together.

use std::collections::BTreeSet;
use std::time::Duration;

use foldhash::HashMap;

use crate::base::time::Time;
use crate::hub::effect::SocketId;

#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// Between two editions for one subscriber.
    pub each: Duration,
    /// So many are served at once, and no more until the interval is over.
    pub burst: usize,
    pub burst_interval: Duration,
}

/// The edition that a subscriber holds, and when it was sent.
type Served = (u64, Time);

#[derive(Default)]
pub(super) struct Subscribers {
    served: HashMap<SocketId, Served>,
    stalest_first: BTreeSet<(Served, SocketId)>,
    next_burst: Time,
}

impl Subscribers {
    pub(super) fn count(&self) -> usize {
        self.served.len()
    }

    /// Notes that `id` subscribes and was just sent this edition.
    pub(super) fn mark_served(&mut self, id: SocketId, edition: u64, now: Time) {
        self.remove(id);
        self.served.insert(id, (edition, now));
        self.stalest_first.insert(((edition, now), id));
    }

    pub(super) fn remove(&mut self, id: SocketId) {
        if let Some(served) = self.served.remove(&id) {
            self.stalest_first.remove(&(served, id));
        }
    }

    /// When someone is next owed `edition`.
    pub(super) fn deadline(&self, edition: u64, pace: Pace) -> Option<Time> {
        let &((held, sent), _) = self.stalest_first.first()?;
        (held < edition).then(|| self.next_burst.max(sent + pace.each))
    }

    /// Those to send `edition` to now.
    pub(super) fn take_due(&mut self, edition: u64, pace: Pace, now: Time) -> Vec<SocketId> {
        let mut due = Vec::new();
        while due.len() < pace.burst && self.deadline(edition, pace).is_some_and(|at| at <= now) {
            let Some(&(_, id)) = self.stalest_first.first() else { break };
            self.mark_served(id, edition, now);
            due.push(id);
        }
        if !due.is_empty() {
            self.next_burst = now + pace.burst_interval;
        }
        due
    }
}

//! The hub's side of the store: gathering the next batch, and acting on what became of the last.

use std::mem::take;
use std::time::Duration;

use foldhash::HashMap;
use noughts_protocol::{PlayerId, Refusal};

use super::Hub;
use super::jobs::{Job, Step, Stop};
use super::timers::Timer;
use crate::refusal::store_unavailable;
use crate::store::{Batch, Key, Receipt, Transaction, Written};
use crate::time::{DAY, MINUTE, Time};

pub(super) const HOUSEKEEPING_INTERVAL: Duration = MINUTE.saturating_mul(10);

/// The job behind a transaction, and whether it is run again once that is stored.
struct Origin {
    job: Job,
    again: bool,
}

/// One batch is with the store at a time, while the next gathers here.
#[derive(Default)]
pub(super) struct Storage {
    next: Batch,
    next_origins: Vec<Origin>,
    oldest_staged: Time,
    sent_origins: Option<Vec<Origin>>,
    loads: HashMap<Key, Load>,
    down: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Load {
    Asked,
    Missing,
    Failed,
}

impl Storage {
    pub(super) fn is_down(&self) -> bool {
        self.down
    }

    /// Why a handler stops for something that is not in memory.
    pub(super) fn fetch(&self, key: Key, missing: fn() -> Refusal) -> Stop {
        match self.loads.get(&key) {
            Some(Load::Missing) => missing().into(),
            Some(Load::Failed) => store_unavailable().into(),
            Some(Load::Asked) | None => Stop::Load(key),
        }
    }

    pub(super) fn request(&mut self, key: Key) {
        if self.loads.insert(key, Load::Asked).is_none() {
            self.next.loads.push(key);
        }
    }

    pub(super) fn probe(&mut self) {
        self.next.probe = true;
    }
}

impl Hub {
    pub(crate) fn is_healthy(&self) -> bool {
        !self.storage.down
    }

    pub(crate) fn has_batch(&self) -> bool {
        self.storage.sent_origins.is_none() && !self.storage.next.is_empty()
    }

    /// The work that has gathered for the store. Its [`Receipt`] goes to [`Hub::stored`].
    pub(crate) fn take_batch(&mut self) -> Option<Batch> {
        if !self.has_batch() {
            return None;
        }
        let storage = &mut self.storage;
        if !storage.next_origins.is_empty() {
            self.metrics
                .queue_wait_seconds
                .observe((self.now.time - storage.oldest_staged).as_secs_f64());
        }
        storage.sent_origins = Some(take(&mut storage.next_origins));
        Some(Batch { time: self.now.time, ..take(&mut storage.next) })
    }

    pub(crate) fn stored(&mut self, receipt: Receipt) {
        let origins = self.storage.sent_origins.take().unwrap_or_default();
        match receipt.written {
            Written::Nothing => {}
            Written::All => self.set_store_down(false),
            Written::Failed => self.set_store_down(true),
        }
        // Jobs that waited come before the requests behind those that committed.
        let mut resumed = take(&mut self.parked);
        for (transaction, Origin { job, again }) in receipt.transactions.into_iter().zip(origins) {
            let stored = receipt.written == Written::All;
            self.contained(job, |hub| hub.conclude(transaction, stored, job));
            if stored && again
                || self.finish(job, if stored { Ok(()) } else { Err(store_unavailable()) })
            {
                resumed.push(job);
            }
        }
        let mut absent = Vec::new();
        for (key, found) in receipt.loaded {
            self.storage.loads.remove(&key);
            match found {
                Ok(Some(loaded)) => self.cache(loaded),
                Ok(None) => absent.push((key, Load::Missing)),
                Err(_) => absent.push((key, Load::Failed)),
            }
        }
        self.storage.loads.extend(absent.iter().copied());
        resumed.into_iter().for_each(|job| self.run(job));
        for (key, _) in absent {
            self.storage.loads.remove(&key);
        }
    }

    pub(super) fn stage(&mut self, transaction: Transaction, job: Job, again: bool) {
        self.set_locks(&transaction, true);
        let storage = &mut self.storage;
        if storage.next_origins.is_empty() {
            storage.oldest_staged = self.now.time;
        }
        storage.next.transactions.push(transaction);
        storage.next_origins.push(Origin { job, again });
    }

    fn set_store_down(&mut self, down: bool) {
        if std::mem::replace(&mut self.storage.down, down) != down {
            if down { self.suspend_play() } else { self.resume_play() }
        }
    }

    /// Keeps a player from being pruned. Nothing waits for this to be stored.
    pub(super) fn note_seen(&mut self, id: PlayerId) {
        let Some(identity) = self.players.get_mut(&id).map(|player| &mut player.account.identity)
        else {
            return;
        };
        if identity.seen + DAY <= self.now.time {
            identity.seen = self.now.time;
            self.storage.next.seen.push(id);
        }
    }

    pub(super) fn housekeeping_falls_due(&mut self) -> Step {
        let mut present: Vec<PlayerId> = self.players.keys().copied().collect();
        present.sort_unstable();
        present.into_iter().for_each(|id| self.note_seen(id));
        self.storage.next.housekeeping = true;
        self.timers.arm(Timer::Housekeeping, self.now.time + HOUSEKEEPING_INTERVAL);
        Ok(None)
    }
}

//! The hub's side of the store: gathering the next batch, and acting on what became of the last.

use std::mem::take;
use std::time::Duration;

use foldhash::HashMap;
use noughts_protocol::{PlayerId, Refusal};

use super::Hub;
use super::announce::Subject;
use super::jobs::{Job, Step, Stop};
use super::timers::Timer;
use crate::base::refusal::store_unavailable;
use crate::base::time::{DAY, MINUTE, Time};
use crate::store::{Batch, Key, News, Outdated, Reads, Receipt, Transaction, Written};

pub(super) const HOUSEKEEPING_INTERVAL: Duration = MINUTE.saturating_mul(10);

/// Why a transaction was made.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// The job ends with it.
    Last(Job),
    /// The job is run again once it is stored.
    First(Job),
    /// It tells other nodes what this one already holds.
    Announcement(Subject),
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Stored,
    Conflict,
    Failed,
}

/// One batch is with the store at a time, while the next gathers here.
#[derive(Default)]
pub(super) struct Storage {
    next: Batch,
    next_origins: Vec<Origin>,
    oldest_staged: Time,
    sent_origins: Option<Vec<Origin>>,
    in_doubt: Vec<(Transaction, Origin)>,
    loads: HashMap<Key, Load>,
    batches_taken: u64,
    receipts: u64,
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

    /// While so, a lock may stand for as long as the store is out of reach.
    pub(super) fn is_in_doubt(&self) -> bool {
        !self.in_doubt.is_empty()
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

    /// The number of the first receipt that will hold everything committed so far.
    pub(super) fn fresh_receipt(&self) -> u64 {
        self.batches_taken + 1
    }
}

impl Hub {
    pub(crate) fn is_healthy(&self) -> bool {
        !self.storage.down
    }

    pub(crate) fn has_batch(&self) -> bool {
        self.storage.sent_origins.is_none()
            && (!self.storage.next.is_empty() || self.has_announcements())
    }

    /// The work that has gathered for the store. Its [`Receipt`] goes to [`Hub::stored`].
    pub(crate) fn take_batch(&mut self) -> Option<Batch> {
        if !self.has_batch() {
            return None;
        }
        let (told, subjects): (Vec<_>, Vec<_>) = self.take_announcements().into_iter().unzip();
        let storage = &mut self.storage;
        if !storage.next_origins.is_empty() {
            self.metrics
                .queue_wait_seconds
                .observe((self.now.time - storage.oldest_staged).as_secs_f64());
        }
        storage.next.transactions.splice(..0, told);
        storage.next_origins.splice(..0, subjects.into_iter().map(Origin::Announcement));
        storage.sent_origins = Some(take(&mut storage.next_origins));
        storage.batches_taken += 1;
        Some(Batch { time: self.now.time, ..take(&mut storage.next) })
    }

    /// Asks for what other nodes have committed. Gives the receipt to wait for, if there is a point in waiting.
    pub(crate) fn catch_up(&mut self) -> Option<u64> {
        let wanted = self.storage.fresh_receipt();
        self.is_behind(wanted).then_some(wanted)
    }

    pub(crate) fn receipts(&self) -> u64 {
        self.storage.receipts
    }

    /// Says whether that receipt is still to come, and if so makes sure that it does.
    pub(super) fn is_behind(&mut self, receipt: u64) -> bool {
        let behind =
            self.cluster.is_some() && !self.storage.down && self.storage.receipts < receipt;
        self.storage.next.catch_up |= behind && self.storage.batches_taken < receipt;
        behind
    }

    pub(crate) fn stored(&mut self, receipt: Receipt) {
        let Receipt { news, written, transactions, loaded } = receipt;
        let origins = self.storage.sent_origins.take().unwrap_or_default();
        self.storage.receipts += 1;
        if written != Written::Nothing {
            self.set_store_down(written != Written::All);
        }
        // Jobs that waited come before the requests behind those that committed.
        let mut resumed = take(&mut self.parked);
        let outdated = Outdated::by(&news, self.node);
        news.into_iter().for_each(|news| self.take_news(news, &mut resumed));
        for (transaction, origin) in transactions.into_iter().zip(origins) {
            match written {
                _ if outdated.covers(&transaction) => {
                    self.settle(transaction, origin, Verdict::Conflict, &mut resumed)
                }
                Written::All => self.settle(transaction, origin, Verdict::Stored, &mut resumed),
                Written::InDoubt => self.storage.in_doubt.push((transaction, origin)),
                Written::Failed | Written::Nothing => {
                    self.settle(transaction, origin, Verdict::Failed, &mut resumed)
                }
            }
        }
        if !outdated.is_nothing() {
            let staged = take(&mut self.storage.next.transactions)
                .into_iter()
                .zip(take(&mut self.storage.next_origins));
            let (void, kept): (Vec<_>, Vec<_>) =
                staged.partition(|(staged, _)| outdated.covers(staged));
            (self.storage.next.transactions, self.storage.next_origins) = kept.into_iter().unzip();
            void.into_iter().for_each(|(staged, origin)| {
                self.settle(staged, origin, Verdict::Conflict, &mut resumed)
            });
        }
        self.resume_with(loaded, resumed);
    }

    fn take_news(&mut self, news: News, resumed: &mut Vec<Job>) {
        match news {
            News::Commit(node, transactions) => {
                self.heard_from(node);
                for transaction in transactions {
                    self.contained("another node's commit", |hub| hub.install(transaction, node));
                }
            }
            News::Settled { stored } => {
                let verdict = if stored { Verdict::Stored } else { Verdict::Failed };
                take(&mut self.storage.in_doubt)
                    .into_iter()
                    .for_each(|(sent, origin)| self.settle(sent, origin, verdict, resumed));
            }
        }
    }

    fn settle(
        &mut self,
        transaction: Transaction,
        origin: Origin,
        verdict: Verdict,
        resumed: &mut Vec<Job>,
    ) {
        let job = match origin {
            Origin::Last(job) | Origin::First(job) => job,
            Origin::Announcement(_) if verdict == Verdict::Stored => return,
            Origin::Announcement(subject) => return self.announce(subject),
        };
        self.contained(job, |hub| hub.conclude(transaction, verdict == Verdict::Stored, job));
        let goes_on = match (verdict, origin) {
            (Verdict::Failed, _) => self.finish(job, Err(store_unavailable())),
            (Verdict::Stored, Origin::Last(_)) => self.finish(job, Ok(())),
            _ => true,
        };
        resumed.extend(goes_on.then_some(job));
    }

    /// What a read did not find is remembered only while the jobs that waited for it run.
    fn resume_with(&mut self, loaded: Reads, resumed: Vec<Job>) {
        let mut absent = Vec::new();
        for (key, found) in loaded {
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

    pub(super) fn stage(&mut self, transaction: Transaction, origin: Origin) {
        self.set_locks(&transaction, true);
        let storage = &mut self.storage;
        if storage.next_origins.is_empty() {
            storage.oldest_staged = self.now.time;
        }
        storage.next.transactions.push(transaction);
        storage.next_origins.push(origin);
    }

    fn set_store_down(&mut self, down: bool) {
        if std::mem::replace(&mut self.storage.down, down) != down {
            if down { self.suspend_play() } else { self.resume_play() }
        }
    }

    /// Keeps a player from being pruned. Nothing waits for this to be stored.
    pub(super) fn note_seen(&mut self, id: PlayerId) {
        if let Some(player) =
            self.players.get_mut(&id).filter(|player| player.seen + DAY <= self.now.time)
        {
            player.seen = self.now.time;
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

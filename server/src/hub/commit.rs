//! Owns the transactions in flight, their locks, the jobs that wait for them, and the store's health.

mod health;
mod loads;
#[cfg(test)]
mod tests;

use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashSet;
use noughts_protocol::{GameId, Refusal};

use self::health::Health;
use self::loads::Loads;
use super::agenda::{Agenda, Dirty, Timer};
use super::event::{Event, Fact, PlayerEvent, ServiceEvent};
use super::job::{Course, Decided, Decision, Job, Sequel, Stop};
use super::rare::Rare;
use crate::base::metrics::Metrics;
use crate::base::refusal::store_unavailable;
use crate::base::time::{MINUTE, Time};
use crate::store::{
    Batch, GameIds, Key, Loaded, News, NodeId, Note, Outdated, Receipt, Transaction, Written,
};

const HOUSEKEEPING_INTERVAL: Duration = MINUTE.saturating_mul(10);

/// One batch is with the store at a time, while the next gathers here.
pub(super) struct Commit {
    next: Batch,
    next_origins: Vec<Origin>,
    oldest_staged: Time,
    sent_origins: Option<Vec<Origin>>,
    in_doubt: Vec<(Transaction, Origin)>,
    /// A lock stands from a transaction's decision until its receipt, which is what makes it
    /// free of conflicts within this process.
    locks: HashSet<Key>,
    /// Jobs that need a commit or a load to finish first.
    parked: Vec<Job>,
    loads: Loads,
    health: Health,
    batches_taken: u64,
    receipts: u64,
    game_ids: GameIds,
    /// This node, if others can write to the store too.
    shared_as: Option<NodeId>,
    metrics: Arc<Metrics>,
}

/// Why a transaction was made.
enum Origin {
    Job {
        job: Job,
        sequel: Sequel,
        move_arrived: Option<Time>,
    },
    /// Its job has been refused meanwhile.
    GivenUp,
    /// It tells other nodes what this one already holds.
    Announcement(Fact),
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Stored,
    Conflict,
    Failed,
}

/// What the store's answer calls for: each step in order, and then the jobs again.
#[derive(Debug, Default)]
pub(super) struct Round {
    pub steps: Vec<Step>,
    pub resumed: Vec<Job>,
}

#[derive(Debug)]
pub(super) enum Step {
    /// Another node has committed, so it lives.
    Heard(NodeId),
    Foreign(NodeId, Transaction),
    Stored(Transaction),
    Dropped(Transaction),
    Concluded(Job, Sequel),
    Loaded(Loaded),
}

impl Commit {
    pub(super) fn new(
        metrics: Arc<Metrics>,
        game_ids: GameIds,
        shared_as: Option<NodeId>,
    ) -> Commit {
        Commit {
            next: Batch::default(),
            next_origins: Vec::new(),
            oldest_staged: Time::ZERO,
            sent_origins: None,
            in_doubt: Vec::new(),
            locks: HashSet::default(),
            parked: Vec::new(),
            loads: Loads::default(),
            health: Health::default(),
            batches_taken: 0,
            receipts: 0,
            game_ids,
            shared_as,
            metrics,
        }
    }

    pub(super) fn is_locked(&self, key: Key) -> bool {
        self.locks.contains(&key)
    }

    pub(super) fn is_down(&self) -> bool {
        self.health.is_down()
    }

    pub(super) fn hangs(&self) -> bool {
        self.health.hangs()
    }

    /// While so, a lock may stand for as long as the store is out of reach.
    pub(super) fn is_stuck(&self) -> bool {
        self.hangs() || !self.in_doubt.is_empty()
    }

    /// The id for a game that is opened by the decision in hand.
    pub(super) fn next_game_id(&self) -> GameId {
        self.game_ids.next()
    }

    /// Why a decision stops for something that is not in memory.
    pub(super) fn fetch(&self, key: Key, missing: fn() -> Refusal) -> Stop {
        self.loads.stop_for(key, missing)
    }

    pub(super) fn receipts(&self) -> u64 {
        self.receipts
    }

    /// The number of the first receipt that will hold everything committed so far.
    pub(super) fn fresh_receipt(&self) -> u64 {
        self.batches_taken + 1
    }

    /// Whether that receipt is still to come, and worth waiting for.
    pub(super) fn is_behind(&self, receipt: u64) -> bool {
        self.shared_as.is_some() && !self.is_down() && self.receipts < receipt
    }

    pub(super) fn catch_up(&mut self) -> Option<u64> {
        let wanted = Some(self.fresh_receipt()).filter(|&wanted| self.is_behind(wanted));
        self.next.catch_up |= wanted.is_some();
        wanted
    }

    pub(super) fn check_health(&mut self, now: Time) -> bool {
        self.next.probe |= self.health.is_untested(now);
        !self.is_down()
    }

    /// Keeps a job that has to wait for the store. Of any other it gives back what is to be done now.
    pub(super) fn admit(
        &mut self,
        job: Job,
        decided: Decided,
        agenda: &mut Agenda,
    ) -> Option<(Course, Sequel)> {
        let refuse = |refusal| Some((Course::NOTHING, Sequel::Answer(Err(refusal))));
        let Decision { course, sequel, move_arrived } = match decided {
            Ok(decision) => decision,
            Err(Stop::First(first)) => {
                Decision { sequel: Sequel::Again, ..Decision::store(*first) }
            }
            Err(Stop::Refuse(refusal)) => return refuse(refusal),
            Err(Stop::Locked) if self.is_stuck() => return refuse(store_unavailable()),
            Err(Stop::Load(_)) if self.hangs() => return refuse(store_unavailable()),
            Err(Stop::Locked) => return self.park(job),
            Err(Stop::Behind(receipt)) => {
                self.next.catch_up |= self.batches_taken < receipt;
                return self.park(job);
            }
            Err(Stop::Load(key)) => {
                self.next.loads.extend(self.loads.ask(key).then_some(key));
                return self.park(job);
            }
        };
        match course {
            // With no other node to tell, a note needs no trip to the store.
            Course::Store(transaction) if transaction.is_durable() || self.shared_as.is_some() => {
                if self.hangs() {
                    return refuse(store_unavailable());
                }
                self.stage(transaction, Origin::Job { job, sequel, move_arrived }, agenda);
                None
            }
            Course::Store(_) | Course::Tell { .. } => Some((course, sequel)),
        }
    }

    fn park(&mut self, job: Job) -> Option<(Course, Sequel)> {
        self.parked.push(job);
        None
    }

    fn stage(&mut self, transaction: Transaction, origin: Origin, agenda: &mut Agenda) {
        for key in transaction.keys() {
            self.locks.insert(key);
            // Their seek leaves its pool meanwhile.
            if let Key::Player(id) = key {
                agenda.touch(Dirty::Player(id));
            }
        }
        if transaction.games.iter().any(|game| game.seq == 1) {
            self.game_ids.take();
        }
        if self.next_origins.is_empty() {
            self.oldest_staged = agenda.time();
        }
        self.next.transactions.push(transaction);
        self.next_origins.push(origin);
    }

    pub(super) fn unlock(&mut self, transaction: &Transaction, agenda: &mut Agenda) {
        for key in transaction.keys() {
            self.locks.remove(&key);
            match key {
                Key::Game(id) => agenda.touch(Dirty::Game(id)),
                Key::Player(id) => agenda.touch(Dirty::Player(id)),
                Key::Invite(_) => {}
            }
        }
    }

    /// While the store is down announcements wait, and go with the next probe.
    pub(super) fn has_batch(&self, has_announcements: bool) -> bool {
        self.sent_origins.is_none()
            && (!self.next.is_empty() || has_announcements && !self.is_down())
    }

    pub(super) fn take_batch(
        &mut self,
        announcements: Vec<(Note, Fact)>,
        agenda: &mut Agenda,
    ) -> Batch {
        let now = agenda.time();
        if !self.next_origins.is_empty() {
            self.metrics.queue_wait_seconds.observe((now - self.oldest_staged).as_secs_f64());
        }
        let (notes, facts): (Vec<_>, Vec<_>) = announcements.into_iter().unzip();
        self.next.transactions.splice(..0, notes.into_iter().map(Transaction::of_note));
        self.next_origins.splice(..0, facts.into_iter().map(Origin::Announcement));
        self.sent_origins = Some(take(&mut self.next_origins));
        self.batches_taken += 1;
        self.health.batch_left(agenda);
        Batch { time: now, ..take(&mut self.next) }
    }

    pub(super) fn receive(&mut self, receipt: Receipt, agenda: &mut Agenda) -> Round {
        let Receipt { news, written, transactions, loaded } = receipt;
        let origins = self.sent_origins.take().unwrap_or_default();
        self.receipts += 1;
        self.health.batch_returned(written, agenda);
        let outdated = self.shared_as.map(|node| Outdated::by(&news, node)).unwrap_or_default();
        let mut steps = Vec::with_capacity(2 * transactions.len());
        news.into_iter().for_each(|news| self.take_news(news, &mut steps, agenda));
        for (transaction, origin) in transactions.into_iter().zip(origins) {
            let fate = match written {
                _ if outdated.covers(&transaction) => Fate::Conflict,
                Written::All => Fate::Stored,
                Written::Failed | Written::Nothing => Fate::Failed,
                Written::InDoubt => {
                    self.in_doubt.push((transaction, origin));
                    continue;
                }
            };
            self.seal(transaction, origin, fate, &mut steps, agenda);
        }
        if !outdated.is_nothing() {
            for (transaction, origin) in self.unstage(|staged| outdated.covers(staged)) {
                self.seal(transaction, origin, Fate::Conflict, &mut steps, agenda);
            }
        }
        steps.extend(self.loads.take_in(loaded).into_iter().map(Step::Loaded));
        Round { steps, resumed: take(&mut self.parked) }
    }

    /// What a read did not find is remembered only while the jobs that waited for it run.
    pub(super) fn end_round(&mut self) {
        self.loads.forget_absences();
    }

    /// Probes a store that fails, and refuses all that it can for one that has begun to hang.
    pub(super) fn look_after_store(&mut self, agenda: &mut Agenda) -> Round {
        let hung_before = self.hangs();
        self.next.probe |= self.health.look_after(agenda);
        if hung_before || !self.hangs() {
            return Round::default();
        }
        let mut steps = Vec::new();
        for (transaction, origin) in self.unstage(|_| true) {
            self.seal(transaction, origin, Fate::Failed, &mut steps, agenda);
        }
        // What is with the store may yet be written, so a request that ends with it must wait.
        for origin in self.sent_origins.iter_mut().flatten() {
            if let Origin::Job { job, sequel: Sequel::Again | Sequel::AgainAs(_), .. } = *origin {
                Rare::FirstStepGivenUp.reached();
                steps.push(Step::Concluded(job, Sequel::Answer(Err(store_unavailable()))));
                *origin = Origin::GivenUp;
            }
        }
        Round { steps, resumed: take(&mut self.parked) }
    }

    fn take_news(&mut self, news: News, steps: &mut Vec<Step>, agenda: &mut Agenda) {
        match news {
            News::Commit(node, transactions) => {
                steps.push(Step::Heard(node));
                steps.extend(transactions.into_iter().map(|one| Step::Foreign(node, one)));
            }
            News::Settled { stored } => {
                let (fate, path) = match stored {
                    true => (Fate::Stored, Rare::CommitInDoubtWasStored),
                    false => (Fate::Failed, Rare::CommitInDoubtWasLost),
                };
                for (transaction, origin) in take(&mut self.in_doubt) {
                    path.reached();
                    self.seal(transaction, origin, fate, steps, agenda);
                }
            }
        }
    }

    fn unstage(&mut self, is_void: impl Fn(&Transaction) -> bool) -> Vec<(Transaction, Origin)> {
        let staged =
            take(&mut self.next.transactions).into_iter().zip(take(&mut self.next_origins));
        let (void, kept): (Vec<_>, Vec<_>) = staged.partition(|(staged, _)| is_void(staged));
        (self.next.transactions, self.next_origins) = kept.into_iter().unzip();
        void
    }

    fn seal(
        &self,
        transaction: Transaction,
        origin: Origin,
        fate: Fate,
        steps: &mut Vec<Step>,
        agenda: &mut Agenda,
    ) {
        if let Origin::Announcement(fact) = origin {
            if fate != Fate::Stored {
                agenda.emit(Event::Service(ServiceEvent::Untold(fact)));
            }
            return;
        }
        steps.push(match fate {
            Fate::Stored => Step::Stored(transaction),
            Fate::Conflict | Fate::Failed => Step::Dropped(transaction),
        });
        let Origin::Job { job, sequel, move_arrived } = origin else { return };
        let sequel = match fate {
            Fate::Stored => {
                move_arrived.into_iter().for_each(|at| self.metrics.count_move(agenda.time() - at));
                sequel
            }
            Fate::Conflict => {
                Rare::CommitConflicted.reached();
                Sequel::Again
            }
            Fate::Failed => {
                Rare::CommitFailed.reached();
                Sequel::Answer(Err(store_unavailable()))
            }
        };
        steps.push(Step::Concluded(job, sequel));
    }

    pub(super) fn hear(&mut self, event: &Event, agenda: &mut Agenda) {
        match *event {
            // Nothing waits for this to be stored.
            Event::Player(id, PlayerEvent::Seen) => self.next.seen.push(id),
            Event::Service(ServiceEvent::StoodStill { since }) => {
                self.health.overlook(agenda.time() - since)
            }
            Event::Service(ServiceEvent::Started) => {
                self.health = Health::sound_at(agenda.time());
                agenda.arm(Timer::Housekeeping, agenda.time() + HOUSEKEEPING_INTERVAL);
            }
            Event::Service(ServiceEvent::Housekeeping) => {
                self.next.housekeeping = true;
                agenda.arm(Timer::Housekeeping, agenda.time() + HOUSEKEEPING_INTERVAL);
            }
            Event::Game(_)
            | Event::Table(..)
            | Event::Player(..)
            | Event::Socket(..)
            | Event::Service(_) => {}
        }
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.locks.is_empty() && self.parked.is_empty() && self.loads.is_empty()
    }
}

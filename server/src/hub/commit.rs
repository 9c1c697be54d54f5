//! Owns the transactions in flight, their locks, the jobs that wait for them, and the store's health.

mod busy;
mod health;
mod loads;
mod queue;
#[cfg(test)]
mod tests;

use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashSet;
use noughts_protocol::{GameId, Refusal};

use self::health::Health;
use self::loads::Loads;
pub(super) use self::loads::Read;
use self::queue::{Origin, Queue, Staged};
use super::agenda::{Agenda, Dirty, Timer};
use super::event::{Debt, Event, PlayerEvent, ServiceEvent, TableEvent};
use super::job::{Course, Decided, Decision, Job, Sequel, Stop};
use super::rare::Rare;
use crate::base::metrics::Metrics;
use crate::base::refusal::store_unavailable;
use crate::base::time::{MINUTE, Time};
use crate::game::Game;
use crate::store::{
    Batch, Chore, Curiosity, GameIds, Key, Listed, News, NodeId, Rank, Receipt, Transaction,
    Verdict, Written,
};

const HOUSEKEEPING_INTERVAL: Duration = MINUTE.saturating_mul(10);
/// A batch for a shared store has at most this many each of transactions, reports, loads and chores,
/// which keeps a trip well under a second.
pub(super) const MOST_A_BATCH: usize = 1000;

/// One batch is with the store at a time, while the next gathers here.
pub(super) struct Commit {
    queue: Queue,
    sent_origins: Option<Vec<Origin>>,
    in_doubt: Vec<Staged>,
    /// A lock stands from a transaction's decision until its receipt, which is what makes it
    /// free of conflicts within this process.
    locks: HashSet<Key>,
    /// Jobs that need a commit or a load to finish first.
    parked: Vec<Job>,
    loads: Loads,
    health: Health,
    batches_taken: u64,
    receipts: u64,
    /// The last receipt that held the lobby's lists.
    listed_by: u64,
    game_ids: GameIds,
    is_shared: bool,
    metrics: Arc<Metrics>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Stored,
    Conflict,
    Busy,
    /// It was decided while this node was out of touch, so it is decided again.
    Void,
    Failed,
}

impl Fate {
    fn of(verdict: Option<Verdict>) -> Fate {
        match verdict {
            None | Some(Verdict::Stored) => Fate::Stored,
            Some(Verdict::Conflict) => Fate::Conflict,
            Some(Verdict::Busy) => Fate::Busy,
        }
    }
}

/// What the store's answer calls for: each step in order, and then the jobs again.
#[derive(Debug, Default)]
pub(super) struct Round {
    pub steps: Vec<Step>,
    pub resumed: Vec<Job>,
}

#[derive(Debug)]
pub(super) enum Step {
    Foreign { node: NodeId, transaction: Box<Transaction>, followed: bool },
    NodeDown(NodeId),
    Stored(Transaction),
    Dropped { transaction: Transaction, lost_race: bool },
    Concluded(Job, Sequel),
    Read(Key, Read),
    Undone(Chore),
    Listed(Vec<Listed>),
}

impl Commit {
    pub(super) fn new(metrics: Arc<Metrics>, game_ids: GameIds, is_shared: bool) -> Commit {
        Commit {
            queue: Queue::default(),
            sent_origins: None,
            in_doubt: Vec::new(),
            locks: HashSet::default(),
            parked: Vec::new(),
            loads: Loads::default(),
            health: Health::default(),
            batches_taken: 0,
            receipts: 0,
            listed_by: 0,
            game_ids,
            is_shared,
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

    /// Whether a lock may stand for as long as the store is out of reach.
    pub(super) fn is_stuck(&self) -> bool {
        self.hangs() || !self.in_doubt.is_empty()
    }

    /// The id for a game that is opened by the decision in hand.
    pub(super) fn next_game_id(&self) -> GameId {
        self.game_ids.ahead(0)
    }

    /// As `next_game_id`, for a decision that opens several.
    pub(super) fn next_game_ids(&self) -> impl Iterator<Item = GameId> {
        (0..).map(|by| self.game_ids.ahead(by))
    }

    /// Why a decision stops for something that is not in memory.
    pub(super) fn fetch(&self, key: Key, missing: fn() -> Refusal) -> Stop {
        self.loads.stop_for(key, missing)
    }

    /// Whether a read has just found it missing or damaged, so that asking again would not help.
    pub(super) fn is_lost(&self, key: Key) -> bool {
        self.loads.is_lost(key)
    }

    pub(super) fn load(&mut self, key: Key, now: Time) {
        self.queue.next.loads.extend(self.loads.ask(key, now).then_some(key));
    }

    pub(super) fn receipts(&self) -> u64 {
        self.receipts
    }

    /// The number of the first receipt that will hold everything committed so far.
    pub(super) fn fresh_receipt(&self) -> u64 {
        self.batches_taken + 1
    }

    /// Whether that receipt, or one after it with the lobby's lists, is still to come and worth waiting for.
    pub(super) fn is_behind(&self, receipt: u64, curiosity: Curiosity) -> bool {
        let latest = if curiosity == Curiosity::Listing { self.listed_by } else { self.receipts };
        self.is_shared && !self.is_down() && latest < receipt
    }

    /// Gives the receipt that will hold the answer, if there is a point in asking.
    pub(super) fn ask(&mut self, curiosity: Curiosity) -> Option<u64> {
        let wanted =
            Some(self.fresh_receipt()).filter(|&wanted| self.is_behind(wanted, curiosity))?;
        self.queue.next.curiosity = self.queue.next.curiosity.max(curiosity);
        Some(wanted)
    }

    pub(super) fn check_health(&mut self, now: Time) -> bool {
        self.queue.next.probe |= self.health.is_untested(now);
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
            Err(Stop::Load(_) | Stop::LoadAll(_)) if self.hangs() => {
                return refuse(store_unavailable());
            }
            Err(Stop::Locked) => return self.park(job),
            Err(Stop::Behind(receipt, curiosity)) => {
                if self.batches_taken < receipt || curiosity == Curiosity::Listing {
                    self.ask(curiosity);
                }
                return self.park(job);
            }
            Err(Stop::LoadAll(keys)) => {
                keys.into_iter().for_each(|key| self.load(key, agenda.time()));
                return self.park(job);
            }
            Err(Stop::Load(key)) => {
                self.load(key, agenda.time());
                return self.park(job);
            }
        };
        match course {
            // With no other node to tell, a note needs no trip to the store.
            Course::Store(mut transaction) if transaction.is_durable() || self.is_shared => {
                if self.hangs() {
                    return refuse(store_unavailable());
                }
                transaction.rank = move_arrived.map_or(Rank::Ordinary, |_| Rank::Move);
                let origin = Origin::Job { job, sequel, move_arrived, decided: agenda.time() };
                self.stage(transaction, origin, agenda);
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
        for _ in transaction.games.iter().filter(|game| game.seq == 1) {
            self.game_ids.take();
        }
        self.queue.staged.push((transaction, origin));
    }

    pub(super) fn unlock(&mut self, transaction: &Transaction, agenda: &mut Agenda) {
        for key in transaction.keys() {
            self.locks.remove(&key);
            // A new game has no table until its event, and a review before that would let its row go.
            if !matches!(key, Key::Game(_)) || transaction.new_keys().all(|new| new != key) {
                agenda.touch_key(key);
            }
        }
    }

    /// While the store is down, what other parts have to send waits for the next probe.
    pub(super) fn has_batch(&self, others_need_trip: bool) -> bool {
        self.sent_origins.is_none()
            && (!self.queue.is_empty() || others_need_trip && !self.is_down())
    }

    pub(super) fn take_batch(
        &mut self,
        reports: Vec<(Transaction, Debt)>,
        agenda: &mut Agenda,
    ) -> Batch {
        let now = agenda.time();
        if let Some((_, Origin::Job { decided, .. })) = self.queue.staged.first() {
            self.metrics.queue_wait_seconds.observe((now - *decided).as_secs_f64());
        }
        let (batch, origins) =
            self.queue.take(reports, if self.is_shared { MOST_A_BATCH } else { usize::MAX });
        self.sent_origins = Some(origins);
        self.batches_taken += 1;
        self.health.batch_left(agenda);
        Batch { time: now, unix_ms: agenda.now().unix_ms, ..batch }
    }

    pub(super) fn receive(&mut self, receipt: Receipt, agenda: &mut Agenda) -> Round {
        let Receipt { news, written, transactions, verdicts, loaded, undone, census, listing } =
            receipt;
        let sent = transactions.into_iter().zip(self.sent_origins.take().unwrap_or_default());
        self.receipts += 1;
        self.health.batch_returned(written, agenda);
        if let Some(census) = census {
            agenda.emit(Event::Service(ServiceEvent::Counted(census)));
        }
        let mut steps = Vec::with_capacity(2 * sent.len());
        news.into_iter().for_each(|news| self.take_news(news, &mut steps, agenda));
        match written {
            Written::All => self.judge(sent, &verdicts, &mut steps, agenda),
            Written::InDoubt => self.in_doubt.extend(sent),
            Written::Failed | Written::Nothing => {
                sent.for_each(|staged| self.seal(staged, Fate::Failed, &mut steps, agenda))
            }
            Written::Void => {
                let void = sent.chain(self.queue.unstage());
                void.for_each(|staged| self.seal(staged, Fate::Void, &mut steps, agenda));
            }
        }
        for (key, read) in loaded {
            match self.loads.take_in(key, read, agenda.time()) {
                Ok(read) => steps.push(Step::Read(key, read)),
                Err(since) => {
                    self.queue.resting_loads.push(key);
                    busy::try_again(since, agenda);
                }
            }
        }
        steps.extend(undone.into_iter().map(Step::Undone));
        if let Some(listing) = listing {
            self.listed_by = self.receipts;
            steps.push(Step::Listed(listing));
        }
        Round { steps, resumed: take(&mut self.parked) }
    }

    /// What a read did not find is remembered only while the jobs that waited for it run.
    pub(super) fn end_round(&mut self) {
        self.loads.forget_absences();
    }

    /// Sends again whatever found its row busy.
    pub(super) fn wake(&mut self, agenda: &mut Agenda) {
        for debt in self.queue.wake() {
            agenda.emit(Event::Service(ServiceEvent::Untold(debt)));
        }
    }

    /// Probes a store that fails, and refuses all that it can for one that has begun to hang.
    pub(super) fn look_after_store(&mut self, agenda: &mut Agenda) -> Round {
        let hung_before = self.hangs();
        self.queue.next.probe |= self.health.look_after(agenda);
        if hung_before || !self.hangs() {
            return Round::default();
        }
        let mut steps = Vec::new();
        for staged in self.queue.unstage() {
            self.seal(staged, Fate::Failed, &mut steps, agenda);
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
            News::Commit { node, transaction, followed } => {
                steps.push(Step::Foreign { node, transaction, followed })
            }
            News::NodeDown(node) => steps.push(Step::NodeDown(node)),
            News::Due(game) => {
                Rare::UnattendedGameWasDue.reached();
                self.load(Key::Game(game), agenda.time());
            }
            News::Settled(Some(verdicts)) => {
                let in_doubt = take(&mut self.in_doubt);
                in_doubt.iter().for_each(|_| Rare::CommitInDoubtWasStored.reached());
                self.judge(in_doubt.into_iter(), &verdicts, steps, agenda);
            }
            News::Settled(None) => {
                for staged in take(&mut self.in_doubt) {
                    Rare::CommitInDoubtWasLost.reached();
                    self.seal(staged, Fate::Failed, steps, agenda);
                }
            }
        }
    }

    /// A lone server's store gives no verdicts, since nothing can come between.
    fn judge(
        &mut self,
        sent: impl Iterator<Item = Staged>,
        verdicts: &[Verdict],
        steps: &mut Vec<Step>,
        agenda: &mut Agenda,
    ) {
        for (place, staged) in sent.enumerate() {
            self.seal(staged, Fate::of(verdicts.get(place).copied()), steps, agenda);
        }
    }

    fn seal(&mut self, staged: Staged, fate: Fate, steps: &mut Vec<Step>, agenda: &mut Agenda) {
        let ((transaction, origin), now) = (staged, agenda.time());
        match (&origin, fate) {
            (Origin::Report(_), Fate::Stored) => return,
            (&Origin::Report(debt), Fate::Busy) => {
                self.queue.resting_debts.push(debt);
                return busy::report_again(agenda);
            }
            (&Origin::Report(debt), _) => {
                return agenda.emit(Event::Service(ServiceEvent::Untold(debt)));
            }
            (&Origin::Job { decided, .. }, Fate::Busy) if !busy::gives_up(decided, now) => {
                Rare::RowWasBusy.reached();
                self.queue.resting.push((transaction, origin));
                return busy::try_again(decided, agenda);
            }
            (Origin::Job { .. }, Fate::Busy) => {
                Rare::RowStayedBusy.reached();
                let rows = Vec::from_iter(transaction.keys());
                tracing::warn!(
                    ?rows,
                    "a change is refused: another connection keeps its row locked"
                );
                let restart = |game: &Game| Event::Table(game.id, TableEvent::TurnRestarted);
                transaction.games.iter().map(restart).for_each(|event| agenda.emit(event));
            }
            (Origin::Job { .. } | Origin::GivenUp, _) => {}
        }
        steps.push(match fate {
            Fate::Stored => Step::Stored(transaction),
            Fate::Conflict | Fate::Busy | Fate::Void | Fate::Failed => {
                Step::Dropped { transaction, lost_race: fate == Fate::Conflict }
            }
        });
        let Origin::Job { job, sequel, move_arrived, .. } = origin else { return };
        let sequel = match fate {
            Fate::Stored => {
                if let Some(at) = move_arrived {
                    self.metrics.count_move(now - at);
                }
                sequel
            }
            Fate::Conflict | Fate::Void => {
                Rare::CommitConflicted.reached();
                Sequel::Again
            }
            Fate::Busy | Fate::Failed => {
                Rare::CommitFailed.reached();
                Sequel::Answer(Err(store_unavailable()))
            }
        };
        steps.push(Step::Concluded(job, sequel));
    }

    pub(super) fn hear(&mut self, event: &Event, agenda: &mut Agenda) {
        match *event {
            // Nothing waits for this to be stored.
            Event::Player(id, PlayerEvent::Seen) => self.queue.next.seen.push(id),
            Event::Service(ServiceEvent::StoodStill { since }) => {
                self.health.overlook(agenda.time() - since)
            }
            Event::Service(ServiceEvent::Started) => {
                self.health = Health::sound_at(agenda.time());
                agenda.arm(Timer::Housekeeping, agenda.time() + HOUSEKEEPING_INTERVAL);
            }
            Event::Service(ServiceEvent::Housekeeping) => {
                self.queue.next.housekeeping = true;
                agenda.arm(Timer::Housekeeping, agenda.time() + HOUSEKEEPING_INTERVAL);
            }
            Event::Service(ServiceEvent::ListingDue) => _ = self.ask(Curiosity::Listing),
            Event::Game(_)
            | Event::Table(..)
            | Event::Player(..)
            | Event::Socket(..)
            | Event::Tournament(..)
            | Event::Service(_) => {}
        }
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.locks.is_empty() && self.parked.is_empty() && self.loads.is_empty()
    }
}

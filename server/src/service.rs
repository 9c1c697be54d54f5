//! The hub at work: wired to the real clock, the store, the bot's threads and the sockets' outboxes.

mod background_bot;
mod coach;
mod guests;
mod inquiries;
mod link;
mod orders;
mod outbox;
mod queries;
mod ssh_keys;
mod thinkers;
mod window;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use dashmap::DashMap;
use noughts_protocol::{PlayerId, Refusal};
use parking_lot::Mutex;
use rand::SeedableRng;
use rand::rngs::StdRng;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::task::JoinHandle;

use self::coach::Coach;
pub(crate) use self::coach::{Ask, Progress, Question};
pub use self::guests::Guests;
use self::inquiries::Inquiry;
pub(crate) use self::link::Link;
use self::outbox::Outbox;
pub(crate) use self::outbox::{Outgoing, Writer};
use self::thinkers::{Answer, Thinkers};
use self::window::Window;

use crate::account::Hash;
use crate::base::crew::Haste;
use crate::base::metrics::Metrics;
use crate::base::reactor::Reactor;
use crate::base::refusal::store_unavailable;
use crate::base::task::{boxed_vital, vital};
use crate::base::time::{Time, Timekeeper};
use crate::hub::{Effect, Frame, Hub, Line, Settings, SocketId};
use crate::push::{Push, PushSettings};
use crate::store::{DatabaseUrl, Exchange, OpenError, Restored, Store, StoreError};

/// After this an HTTP request is answered from what this node holds.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(2);
/// A read that takes longer is refused.
const LONGEST_READ: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) struct Service(Arc<Shared>);

struct Shared {
    /// Held for one input of the hub, and never across an `await`.
    core: Mutex<Core>,
    /// Taken before the hub is let go, and held while its effects are carried out.
    order_of_effects: Mutex<()>,
    outboxes: DashMap<SocketId, Arc<Outbox>, foldhash::fast::RandomState>,
    reactor: Reactor,
    sockets_opened: AtomicU64,
    clock: Arc<Timekeeper>,
    store: Store,
    settings: Settings,
    thinkers: Thinkers,
    coach: Coach,
    push: Push,
    /// It needs no bound, since each socket has one inquiry at most.
    inquiries: mpsc::UnboundedSender<Inquiry>,
    /// Who waits for each of the operator's orders to be carried out.
    awaited_orders: DashMap<Hash, oneshot::Sender<Result<(), Refusal>>>,
    metrics: Arc<Metrics>,
    batch_ready: Notify,
    deadline_moved: Notify,
    receipt_came: Notify,
    stopping: AtomicBool,
    tasks: Mutex<Option<Tasks>>,
}

struct Core {
    hub: Hub,
    /// The deadline that the timer task sleeps until.
    alarm: Time,
    store_is_awake: bool,
}

struct Tasks {
    store: async_task::Task<()>,
    others: [JoinHandle<()>; 5],
}

impl Service {
    pub(crate) async fn open(
        data: &Path,
        database: Option<&DatabaseUrl>,
        settings: Settings,
        push: PushSettings,
        metrics: Arc<Metrics>,
        reactor: Reactor,
    ) -> Result<Service, OpenError> {
        let clock = Arc::new(Timekeeper::new());
        let (store, restored) = Store::open(data, database, &clock).await?;
        let hub = new_hub(settings.clone(), &metrics, restored, &clock);
        let (answer, answers) = mpsc::unbounded_channel();
        let (inquiries, questions) = mpsc::unbounded_channel();
        let shared = Arc::new(Shared {
            core: Mutex::new(Core { hub, alarm: Time::MAX, store_is_awake: true }),
            order_of_effects: Mutex::default(),
            outboxes: DashMap::default(),
            reactor,
            sockets_opened: AtomicU64::new(1),
            clock,
            push: Push::new(push, store.seed("noughts web push"), metrics.clone()),
            store,
            thinkers: Thinkers::new(answer),
            coach: Coach::default(),
            settings,
            inquiries,
            awaited_orders: DashMap::new(),
            metrics,
            batch_ready: Notify::new(),
            deadline_moved: Notify::new(),
            receipt_came: Notify::new(),
            stopping: AtomicBool::new(false),
            tasks: Mutex::new(None),
        });
        *shared.tasks.lock() = Some(Tasks {
            // Among the sockets' stints, so that a batch is taken after all that has arrived is read.
            store: shared.reactor.crew().spawn(vital("store", shared.clone().drive_store())),
            others: [
                tokio::spawn(boxed_vital("timer", shared.clone().drive_timers())),
                tokio::spawn(boxed_vital("bot", shared.clone().take_answers(answers))),
                tokio::spawn(boxed_vital("inquiry", inquiries::answer(shared.clone(), questions))),
                tokio::spawn(boxed_vital("node", shared.clone().follow_other_nodes())),
                tokio::spawn(boxed_vital("push", shared.clone().send_pushes())),
            ],
        });
        Ok(Service(shared))
    }

    /// Takes no more requests, shows what was already decided, and closes every link and the store.
    pub(crate) async fn shutdown(&self) {
        let shared = &self.0;
        let Some(tasks) = shared.tasks.lock().take() else { return };
        shared.stopping.store(true, Ordering::SeqCst);
        tasks.others.iter().for_each(JoinHandle::abort);
        shared.batch_ready.notify_one();
        tasks.store.await;
        shared.outboxes.iter().for_each(|outbox| outbox.close_for_restart());
        shared.awaited_orders.clear();
        shared.store.close(shared.clock.now().time).await;
    }

    pub(crate) fn healthy(&self) -> bool {
        !self.0.is_stopping() && self.0.with_hub(Hub::check_health)
    }

    pub(crate) fn reactor(&self) -> &Reactor {
        &self.0.reactor
    }

    pub(crate) fn push(&self) -> &Push {
        &self.0.push
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.0.store.is_shared()
    }

    /// Only the games that this process holds count.
    pub(crate) fn is_playing(&self, player: PlayerId) -> bool {
        self.0.core.lock().hub.is_playing(player)
    }

    async fn read<T>(
        &self,
        query: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, Refusal> {
        self.0.read_within(query, LONGEST_READ).await
    }
}

fn new_hub(
    settings: Settings,
    metrics: &Arc<Metrics>,
    restored: Restored,
    clock: &Timekeeper,
) -> Hub {
    Hub::new(settings, metrics.clone(), StdRng::from_rng(&mut rand::rng()), restored, clock.now())
}

impl Shared {
    fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::SeqCst)
    }

    /// Calls the hub at the present time and carries out what it asks.
    fn with_hub<T>(&self, call: impl FnOnce(&mut Hub) -> T) -> T {
        let mut core = self.core.lock();
        let entered = Instant::now();
        let answer = core.hub.at(self.clock.now(), call);
        if !core.store_is_awake && core.hub.has_batch() {
            core.store_is_awake = true;
            self.batch_ready.notify_one();
        }
        if let Some(sooner) = core.hub.next_deadline().filter(|&deadline| deadline < core.alarm) {
            core.alarm = sooner;
            self.deadline_moved.notify_one();
        }
        let effects = Vec::from_iter(core.hub.take_effects());
        let _in_order = (!effects.is_empty()).then(|| self.order_of_effects.lock());
        self.metrics.hub_busy_seconds.inc_by(entered.elapsed().as_secs_f64());
        drop(core);
        effects.into_iter().for_each(|effect| self.carry_out(effect));
        answer
    }

    fn carry_out(&self, effect: Effect) {
        let tell = |socket, change: &dyn Fn(&Outbox)| {
            if let Some(outbox) = self.outboxes.get(&socket) {
                change(&outbox);
            }
        };
        match effect {
            Effect::Send(socket, frame) => self.send(socket, frame),
            Effect::Close(socket, code, reason) => {
                tell(socket, &|outbox| outbox.close(code, reason))
            }
            Effect::Resume(socket) => tell(socket, &|outbox| outbox.set_paused(false)),
            Effect::Think(thought) => self.thinkers.ask(*thought),
            // This fails only once the service is stopping.
            Effect::Inquire(socket, question) => {
                _ = self.inquiries.send(Inquiry::new(socket, *question))
            }
            Effect::Obeyed(code, outcome) => {
                _ = self.awaited_orders.remove(&code).map(|(_, waiter)| waiter.send(outcome))
            }
            Effect::Call(call) => self.push.call(call),
        }
    }

    fn send(&self, socket: SocketId, frame: Frame) {
        let line = frame.line;
        let Some(outbox) = self.outboxes.get(&socket).filter(|outbox| outbox.push(frame)) else {
            return;
        };
        let haste = if line == Line::Players { Haste::Now } else { Haste::CanWait };
        let outbox = outbox.clone();
        self.reactor.crew().run(haste, move || outbox.write_queued(line));
    }

    /// While one batch is with the store the next one gathers, so a commit's cost is shared by all in it.
    async fn drive_store(self: Arc<Self>) {
        let mut window = Window::default();
        loop {
            let Some(batch) = self.with_hub(Hub::take_batch) else {
                if self.is_stopping() {
                    return;
                }
                self.sleep_until_batch().await;
                continue;
            };
            let (started, writes) = (Instant::now(), batch.writes());
            let outcome = self.store.exchange(batch, &self.reactor).await;
            let ended = Instant::now();
            if writes {
                self.metrics.commit_seconds.observe((ended - started).as_secs_f64());
            }
            match outcome {
                Exchange::Done(receipt) => self.with_hub(|hub| hub.stored(receipt)),
                Exchange::StartedAfresh(restored) => self.with_hub(|hub| {
                    tracing::warn!(
                        "what this node holds is out of date for good, so it starts afresh"
                    );
                    self.outboxes.iter().for_each(|outbox| outbox.close_for_restart());
                    *hub = new_hub(self.settings.clone(), &self.metrics, restored, &self.clock);
                }),
            }
            self.receipt_came.notify_waiters();
            if writes {
                self.reactor.crew().rest(window.after(started..ended)).await;
            }
        }
    }

    /// Refuses at once while the store hangs, so that no queue grows behind it.
    async fn read_within<T>(
        &self,
        query: impl Future<Output = Result<T, StoreError>>,
        longest: Duration,
    ) -> Result<T, Refusal> {
        if longest.is_zero() || self.core.lock().hub.store_hangs() {
            return Err(store_unavailable());
        }
        let answer = tokio::time::timeout(longest, query).await.unwrap_or_else(|_| {
            self.with_hub(Hub::check_health);
            Err(StoreError::Unreachable)
        });
        answer.map_err(|error| {
            tracing::error!(%error, "a read failed");
            store_unavailable()
        })
    }

    async fn send_pushes(self: Arc<Self>) {
        self.push.run(&self.store).await;
    }

    async fn follow_other_nodes(self: Arc<Self>) {
        self.store
            .attend(|| {
                self.with_hub(Hub::catch_up);
            })
            .await;
    }

    /// As `await_receipts`, for one receipt at most.
    async fn await_receipt(&self, ask: impl FnOnce(&mut Hub) -> Option<u64>) -> bool {
        let mut ask = Some(ask);
        self.await_receipts(|hub| ask.take()?(hub)).await
    }

    /// Waits for the receipt that `ask` names, for as long as it names one, and for two seconds at most.
    /// Says whether the hub has then caught up.
    async fn await_receipts(&self, mut ask: impl FnMut(&mut Hub) -> Option<u64>) -> bool {
        let arrivals = async {
            while let Some(wanted) = self.with_hub(&mut ask) {
                loop {
                    let receipt = self.receipt_came.notified();
                    if self.core.lock().hub.receipts() >= wanted {
                        break;
                    }
                    receipt.await;
                }
            }
        };
        tokio::time::timeout(LONGEST_CATCH_UP, arrivals).await.is_ok()
            && self.with_hub(Hub::check_health)
    }

    async fn sleep_until_batch(&self) {
        let awake = {
            let core = &mut *self.core.lock();
            core.store_is_awake = core.hub.has_batch();
            core.store_is_awake
        };
        if !awake {
            self.batch_ready.notified().await;
        }
    }

    async fn drive_timers(self: Arc<Self>) {
        loop {
            self.with_hub(|_| {});
            let alarm = {
                let core = &mut *self.core.lock();
                core.alarm = core.hub.next_deadline().unwrap_or(Time::MAX);
                core.alarm
            };
            let _ = tokio::time::timeout(
                alarm.saturating_sub(self.clock.now().time),
                self.deadline_moved.notified(),
            )
            .await;
        }
    }

    async fn take_answers(self: Arc<Self>, mut answers: mpsc::UnboundedReceiver<Answer>) {
        while let Some(Answer { thought, step, took }) = answers.recv().await {
            self.with_hub(|hub| hub.thought(thought, step, took));
        }
    }
}

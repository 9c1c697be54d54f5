//! Nodes, their store and the time, moved one small step at a time.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use noughts_protocol::{Request, ServerMessage};
use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::checker::{Checker, answered};
use super::fairness::Fairness;
use super::promise::{Judge, Promise};
use super::{at_rest, sabotage, standings};
use crate::base::metrics::Metrics;
use crate::base::refusal::store_unavailable;
use crate::base::time::{DAY, Now, Time};
use crate::game::Game;
use crate::hub::agenda::Timer;
use crate::hub::effect::Call;
use crate::hub::{Effect, Hub, Settings, SocketId, Thought};
use crate::store::simulated::{Fault, SimulatedStore};
use crate::store::{Batch, Key, Loaded, NodeId, Question, Receipt, Written};

/// What docs/operating.md promises for a store that does not answer.
const HANG_NOTICED_WITHIN: Duration = Duration::from_secs(4);

pub(super) struct Node {
    pub hub: Hub,
    /// The store keeps the batch that it has or next gets.
    pub store_hangs: bool,
    id: NodeId,
    /// A lone server's time stands still while it is down.
    behind: Duration,
    trip: Option<Trip>,
    /// How long the node has waited for it.
    trip_took: Duration,
    thoughts: VecDeque<Thought>,
    questions: VecDeque<(SocketId, Question)>,
    frozen_since: Option<Time>,
    /// Sockets that closed while it was frozen.
    closed: Vec<SocketId>,
}

enum Trip {
    Sent(Batch),
    Answered(Receipt),
}

pub(super) struct Socket {
    node: usize,
    /// What it has been sent.
    pub inbox: VecDeque<ServerMessage>,
    /// What has reached its node and is not yet read, with when it came.
    unread: VecDeque<(String, Time)>,
    paused: bool,
}

pub(super) struct World {
    pub rng: StdRng,
    pub time: Time,
    pub unix_ms: u64,
    pub store: SimulatedStore,
    pub fault: Fault,
    pub nodes: Vec<Option<Node>>,
    pub checker: Checker,
    pub metrics: Arc<Metrics>,
    pub calls: Vec<Call>,
    /// Those that are open.
    pub sockets: BTreeMap<SocketId, Socket>,
    fairness: Fairness,
    judge: Judge,
    sockets_opened: u64,
    settings: Settings,
}

impl World {
    pub(super) fn new(seed: u64, nodes: usize, settings: Settings, judge: Judge) -> World {
        let mut world = World {
            rng: StdRng::seed_from_u64(seed),
            time: Time::ZERO,
            unix_ms: 1_800_000_000_000,
            store: SimulatedStore::new(nodes > 1),
            fault: Fault::None,
            nodes: (0..nodes).map(|_| None).collect(),
            checker: Checker::new(judge, settings.vocabulary),
            metrics: Arc::default(),
            calls: Vec::new(),
            sockets: BTreeMap::new(),
            fairness: Fairness::new(judge, nodes),
            judge,
            sockets_opened: 0,
            settings: sabotage::settings(judge, settings),
        };
        (0..nodes).for_each(|node| world.start(node));
        world
    }

    pub(super) fn start(&mut self, index: usize) {
        let restored = self.store.start_node(self.time);
        let id = restored.shared_as.unwrap_or_default();
        let behind = if self.nodes.len() == 1 { self.time - restored.time } else { Duration::ZERO };
        if self.nodes.len() == 1 {
            self.fairness.is_out(index, self.time);
        }
        let now = Now { time: self.time - behind, unix_ms: self.unix_ms };
        let rng = StdRng::from_rng(&mut self.rng);
        let hub = Hub::new(self.settings.clone(), self.metrics.clone(), rng, restored, now);
        let (store_hangs, trip, trip_took, thoughts, questions, frozen_since, closed) =
            Default::default();
        self.nodes[index] = Some(Node {
            hub,
            store_hangs,
            id,
            behind,
            trip,
            trip_took,
            questions,
            thoughts,
            frozen_since,
            closed,
        });
        self.call(index, |_| {});
    }

    /// `kill -9`. Gives the id that the other nodes have yet to find dead.
    pub(super) fn crash(&mut self, index: usize) -> Option<NodeId> {
        self.sockets.retain(|_, socket| socket.node != index);
        self.fairness.crashed(index);
        self.nodes[index].take().map(|node| node.id)
    }

    /// `SIGSTOP`: the node does nothing until it is thawed, while the store and the time go on.
    pub(super) fn freeze(&mut self, index: usize) {
        self.nodes[index]
            .iter_mut()
            .for_each(|node| _ = node.frozen_since.get_or_insert(self.time));
    }

    pub(super) fn thaw(&mut self, index: usize) {
        let Some(node) = &mut self.nodes[index] else { return };
        let Some(since) = node.frozen_since.take() else { return };
        let closed = std::mem::take(&mut node.closed);
        self.fairness.stood_still(index, since, self.time);
        if self.judge.planted == Some(Promise::AStandStillIsFree) {
            stay_awake(node, self.time);
        }
        for socket in self.sockets.values_mut().filter(|socket| socket.node == index) {
            socket.unread.iter_mut().for_each(|(_, at)| *at = self.time);
        }
        self.call(index, |_| {});
        Vec::from_iter(self.sockets.keys().copied())
            .into_iter()
            .for_each(|socket| self.read(socket));
        closed.into_iter().for_each(|socket| _ = self.call(index, |hub| hub.disconnect(socket)));
    }

    pub(super) fn node_id(&self, index: usize) -> Option<NodeId> {
        self.nodes[index].as_ref().map(|node| node.id)
    }

    /// Does nothing if the node is dead or frozen.
    pub(super) fn call<T>(&mut self, index: usize, call: impl FnOnce(&mut Hub) -> T) -> Option<T> {
        let node = self.nodes[index].as_mut().filter(|node| node.frozen_since.is_none())?;
        let was_down = node.hub.parts.commit.is_down();
        let answer =
            node.hub.at(Now { time: self.time - node.behind, unix_ms: self.unix_ms }, call);
        let is_down = node.hub.parts.commit.is_down();
        let hangs = node.trip_took >= HANG_NOTICED_WITHIN;
        self.judge.require(Promise::AHangIsNoticed, is_down || !hangs, &node.trip_took);
        let effects = Vec::from_iter(node.hub.take_effects());
        if was_down || is_down {
            self.fairness.is_out(index, self.time);
            let here = self.sockets.iter().filter(|(_, socket)| socket.node == index);
            here.for_each(|(&socket, _)| self.checker.is_cut_off(socket));
        }
        self.carry_out(index, effects);
        Some(answer)
    }

    fn carry_out(&mut self, index: usize, effects: Vec<Effect>) {
        let (mut closed, mut resumed) = (Vec::new(), Vec::new());
        let mut last: Option<(crate::hub::Text, Option<ServerMessage>)> = None;
        for effect in effects {
            match effect {
                Effect::Send(socket, frame) => {
                    if last.as_ref().is_none_or(|(text, _)| **text != *frame.text) {
                        let message = ServerMessage::from_json(&frame.text).unwrap();
                        let message = sabotage::message(self.judge, message, &mut self.rng);
                        message
                            .iter()
                            .for_each(|message| self.checker.shown(message, &mut self.store));
                        last = Some((frame.text, message));
                    }
                    let Some((_, Some(message))) = &last else { continue };
                    self.checker.sent(socket, message);
                    answered(message)
                        .into_iter()
                        .for_each(|_| self.fairness.answered(index, socket));
                    self.sockets
                        .entry(socket)
                        .and_modify(|open| open.inbox.push_back(message.clone()));
                }
                Effect::Close(socket, ..) => closed.push(socket),
                Effect::Resume(socket) => resumed.push(socket),
                Effect::Inquire(socket, question) => {
                    self.nodes[index].as_mut().unwrap().questions.push_back((socket, *question))
                }
                Effect::Call(call) => self.calls.push(call),
                Effect::Obeyed(..) => {}
                Effect::Think(thought) => {
                    self.nodes[index].as_mut().unwrap().thoughts.push_back(*thought)
                }
            }
        }
        closed.into_iter().for_each(|socket| self.disconnect(socket));
        for socket in resumed {
            self.sockets.entry(socket).and_modify(|open| open.paused = false);
            self.read(socket);
        }
    }

    pub(super) fn connect(&mut self, node: usize) -> Option<SocketId> {
        self.sockets_opened += 1;
        let socket = SocketId(self.sockets_opened);
        self.call(node, |hub| hub.connect(socket, "http://test".into()))?;
        self.sockets.insert(
            socket,
            Socket { node, inbox: VecDeque::new(), unread: VecDeque::new(), paused: false },
        );
        Some(socket)
    }

    pub(super) fn disconnect(&mut self, socket: SocketId) {
        let Some(Socket { node, .. }) = self.sockets.remove(&socket) else { return };
        self.checker.is_cut_off(socket);
        if self.call(node, |hub| hub.disconnect(socket)).is_none() {
            self.nodes[node].iter_mut().for_each(|frozen| frozen.closed.push(socket));
        }
    }

    pub(super) fn send(&mut self, socket: SocketId, text: &str) {
        self.sockets
            .entry(socket)
            .and_modify(|open| open.unread.push_back((text.into(), self.time)));
        self.read(socket);
    }

    /// Hands the hub what has come on a socket, for as long as it will take it.
    fn read(&mut self, id: SocketId) {
        while let Some(socket) = self.sockets.get_mut(&id).filter(|socket| !socket.paused)
            && self.nodes[socket.node].as_ref().is_some_and(|node| node.frozen_since.is_none())
            && let Some((text, arrived)) = socket.unread.pop_front()
        {
            let (node, request) = (socket.node, Request::parse(&text));
            self.checker.asked(id, &request);
            self.fairness.asked(node, id, self.checker.player_on(id), &request, arrived);
            if !sabotage::loses(self.judge, &request)
                && self.call(node, |hub| hub.receive(id, request)) == Some(false)
                && let Some(socket) = self.sockets.get_mut(&id)
            {
                // What waits through a second pause counts from the start of that.
                socket.paused = true;
                socket.unread.iter_mut().for_each(|(_, at)| *at = self.time);
            }
        }
    }

    /// Moves a node's trip to the store on by one stage, and says whether there was anything to do.
    pub(super) fn step_store(&mut self, index: usize) -> bool {
        let Some(node) = &mut self.nodes[index] else { return false };
        // A question goes beside the batches, so either may be answered first.
        let takes_question =
            node.frozen_since.is_none() && !node.questions.is_empty() && self.rng.random();
        if let Some((socket, question)) = node.questions.pop_front_if(|_| takes_question) {
            let works = self.fault == Fault::None && !node.store_hangs;
            let answer = works.then(|| self.store.database().answer(&question).unwrap());
            return self
                .call(index, |hub| hub.answered(socket, answer.ok_or_else(store_unavailable)))
                .is_some();
        }
        let is_asking = node.frozen_since.is_none() && !node.questions.is_empty();
        let trip = match node.trip.take() {
            Some(Trip::Sent(batch)) if !node.store_hangs => {
                Trip::Answered(self.exchange(index, batch))
            }
            Some(Trip::Answered(receipt)) if node.frozen_since.is_none() => {
                node.trip_took = Duration::ZERO;
                if self.nodes.len() == 1 && receipt.written == Written::All {
                    let games = receipt.transactions.iter().flat_map(|stored| &stored.games);
                    games.for_each(|game| self.fairness.shown(game, self.time));
                }
                for (key, read) in &receipt.loaded {
                    let is_known =
                        self.nodes[index].as_ref().unwrap().hub.parts.following.knows(*key);
                    if let (Key::Game(game), Ok(Some(Loaded::FollowedGame(_))), false) =
                        (*key, read, is_known)
                    {
                        self.fairness.took_up(index, game, self.time);
                    }
                }
                return self.call(index, |hub| hub.stored(receipt)).is_some();
            }
            Some(stuck) => {
                node.trip = Some(stuck);
                return is_asking;
            }
            None => {
                if self.store.next_stir(node.id).is_some_and(|at| at <= self.time) {
                    self.call(index, Hub::catch_up);
                }
                let Some(batch) = self.call(index, Hub::take_batch).flatten() else {
                    return is_asking;
                };
                Trip::Sent(batch)
            }
        };
        self.nodes[index].as_mut().unwrap().trip = Some(trip);
        true
    }

    fn exchange(&mut self, index: usize, mut batch: Batch) -> Receipt {
        let fault = sabotage::batch(self.judge, &mut batch).unwrap_or(self.fault);
        let games = batch.transactions.iter().flat_map(|staged| &staged.games);
        let is_new = |game: &&Game| self.store.game(game.id).is_none_or(|old| old.seq < game.seq);
        let games = Vec::from_iter(games.filter(is_new).cloned());
        let node = self.nodes[index].as_mut().unwrap();
        let receipt = self.store.exchange(node.id, batch, fault, self.time);
        for game in games {
            if self.store.game(game.id).is_some_and(|stored| stored.seq == game.seq) {
                let decided = game.touched + node.behind;
                self.fairness.committed(index, game, decided, self.time);
            }
        }
        receipt
    }

    /// The bot answers its oldest question, with any legal move, and says that it took up to a second.
    pub(super) fn step_bot(&mut self, index: usize) -> bool {
        let awake = self.nodes[index].as_mut().filter(|node| node.frozen_since.is_none());
        let Some(thought) = awake.and_then(|node| node.thoughts.pop_front()) else { return false };
        let cell = thought.position.legal_moves().choose(&mut self.rng).unwrap();
        let took = Duration::from_millis(self.rng.random_range(0..1000));
        self.call(index, |hub| hub.thought(thought, noughts_bot::Step::Lay(cell), took));
        true
    }

    /// Lets every store finish, without time passing.
    pub(super) fn settle(&mut self) {
        for _ in 0..100_000 {
            if (0..self.nodes.len()).filter(|&index| self.step_store(index)).count() == 0 {
                return;
            }
        }
        panic!("the nodes never come to rest");
    }

    /// Stops at every deadline on the way, and with `settle` lets the stores finish at each.
    pub(super) fn pass(&mut self, span: Duration, settle: bool) {
        let until = self.time + span;
        while self.time < until {
            let awake = || self.nodes.iter().flatten().filter(|node| node.frozen_since.is_none());
            let deadlines =
                awake().filter_map(|node| Some(node.hub.agenda.next_deadline()? + node.behind));
            let stirs = awake()
                .filter_map(|node| self.store.next_stir(node.id))
                .filter(|&at| at > self.time);
            let next = deadlines.chain(stirs).fold(until, Time::min).max(self.time);
            let step = next - self.time;
            self.unix_ms += step.as_millis() as u64;
            self.time = next;
            for node in self.nodes.iter_mut().flatten().filter(|node| node.frozen_since.is_none()) {
                node.trip_took += if node.trip.is_some() { step } else { Duration::ZERO };
                stay_awake(node, next);
                sabotage::hub(self.judge, &mut node.hub);
            }
            (0..self.nodes.len()).for_each(|index| _ = self.call(index, |_| {}));
            if settle {
                self.settle();
            }
        }
    }

    pub(super) fn any_node(&mut self) -> usize {
        self.rng.random_range(0..self.nodes.len())
    }

    pub(super) fn mend_store(&mut self) {
        (self.fault, self.store.loses_bells) = (Fault::None, false);
        self.store.unlock_rows();
        self.nodes.iter_mut().flatten().for_each(|node| node.store_hangs = false);
    }

    /// Everyone leaves. Thirty days later every game must have ended, and memory must be empty.
    pub(super) fn finish(&mut self) {
        self.mend_store();
        (0..self.nodes.len()).for_each(|index| self.thaw(index));
        self.pass(Duration::from_secs(4), true);
        self.settle();
        self.sockets.keys().for_each(|&socket| self.checker.require_all_answered(socket));
        at_rest::require_agreement(self, self.judge);
        standings::require_true(self, self.judge);
        if !sabotage::cuts_the_end_short(self.judge) {
            Vec::from_iter(self.sockets.keys().copied())
                .into_iter()
                .for_each(|id| self.disconnect(id));
            self.settle();
            self.pass_a_month();
        }
        for Node { hub: Hub { parts, .. }, id, .. } in self.nodes.iter().flatten() {
            let empty = [
                ("sessions", parts.sessions.is_empty()),
                ("players", parts.players.is_empty()),
                ("tables", parts.tables.is_empty()),
                ("lobby", parts.lobby.is_empty()),
                ("tournaments", parts.tournaments.is_empty()),
                ("commit", parts.commit.is_empty()),
                ("following", parts.following.is_empty()),
                ("rows", self.store.followed_by(*id).is_empty()),
            ];
            self.judge.require(Promise::MemoryIsFreed, empty.iter().all(|&(_, is)| is), &empty);
        }
        sabotage::store(self.judge, &mut self.store);
        self.checker.require_everything_kept(&mut self.store);
        let panics = self.metrics.panics.get();
        self.judge.require(Promise::NothingPanics, panics == 0, &panics);
    }

    /// Here all that housekeeping does is to wake the slow games that are due. So on a day with
    /// none, it is left out but for once.
    fn pass_a_month(&mut self) {
        let mut next_due = self.time;
        for _ in 0..30 {
            let tomorrow = self.time + DAY;
            let is_idle = next_due > tomorrow + DAY;
            for node in self.nodes.iter_mut().flatten().filter(|_| is_idle) {
                node.hub.agenda.disarm(Timer::Housekeeping);
                node.hub.agenda.arm(Timer::Housekeeping, tomorrow - node.behind);
            }
            self.pass(DAY, true);
            if !is_idle {
                let games = self.store.database().all_games();
                let slow = games.iter().filter(|game| game.is_slow() && !game.is_over());
                next_due = slow.map(Game::due).min().unwrap_or(Time::MAX);
            }
        }
    }
}

/// Stands for the calls at each beat of the pulse until `now`, of which two days hold too many.
fn stay_awake(node: &mut Node, now: Time) {
    let pulse = &mut node.hub.pulse;
    pulse.beat(now - node.behind, pulse.due().is_some());
}

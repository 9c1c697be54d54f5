//! Nodes, their store and the time, moved one small step at a time.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use noughts_protocol::{Attendance, GameId, Request, ServerMessage};
use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::checker::Checker;
use crate::base::metrics::Metrics;
use crate::base::time::{Now, Time};
use crate::hub::{Effect, Hub, Settings, SocketId, Thought};
use crate::store::simulated::{Fault, Reader, SimulatedStore};
use crate::store::{Batch, NodeId, Receipt};

pub(super) struct Node {
    pub hub: Hub,
    reader: Reader,
    /// A lone server's time stands still while it is down.
    behind: Duration,
    trip: Option<Trip>,
    pub thoughts: VecDeque<Thought>,
}

enum Trip {
    Sent(Batch),
    Answered(Receipt),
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
    /// The open sockets: the node of each, and what it has been sent.
    pub sockets: BTreeMap<SocketId, (usize, VecDeque<ServerMessage>)>,
    sockets_opened: u64,
    settings: Settings,
}

impl World {
    pub(super) fn new(seed: u64, nodes: usize, settings: Settings) -> World {
        let mut world = World {
            rng: StdRng::seed_from_u64(seed),
            time: Time::ZERO,
            unix_ms: 1_800_000_000_000,
            store: SimulatedStore::new(nodes > 1),
            fault: Fault::None,
            nodes: (0..nodes).map(|_| None).collect(),
            checker: Checker::default(),
            metrics: Arc::default(),
            sockets: BTreeMap::new(),
            sockets_opened: 0,
            settings,
        };
        (0..nodes).for_each(|node| world.start(node));
        world
    }

    pub(super) fn start(&mut self, index: usize) {
        let (reader, restored) = self.store.start_node();
        let behind = if self.nodes.len() == 1 { self.time - restored.time } else { Duration::ZERO };
        if self.nodes.len() == 1 {
            self.checker.outage_ended(self.time, &mut self.store);
        }
        let now = Now { time: self.time - behind, unix_ms: self.unix_ms };
        let hub = Hub::new(
            self.settings,
            self.metrics.clone(),
            StdRng::from_rng(&mut self.rng),
            restored,
            now,
        );
        self.nodes[index] =
            Some(Node { hub, reader, behind, trip: None, thoughts: VecDeque::new() });
        self.call(index, |_| {});
    }

    /// `kill -9`. Gives the id that the other nodes have yet to find dead.
    pub(super) fn crash(&mut self, index: usize) -> Option<NodeId> {
        self.sockets.retain(|_, (node, _)| *node != index);
        self.nodes[index].take().map(|node| node.reader.node())
    }

    pub(super) fn node_id(&self, index: usize) -> Option<NodeId> {
        self.nodes[index].as_ref().map(|node| node.reader.node())
    }

    pub(super) fn call<T>(&mut self, index: usize, call: impl FnOnce(&mut Hub) -> T) -> Option<T> {
        let node = self.nodes[index].as_mut()?;
        let answer =
            node.hub.at(Now { time: self.time - node.behind, unix_ms: self.unix_ms }, call);
        let mut closed = Vec::new();
        let mut last: Option<(_, ServerMessage)> = None;
        for effect in node.hub.take_effects() {
            match effect {
                Effect::Send(socket, frame) => {
                    if last.as_ref().is_none_or(|(text, _)| *text != frame.text) {
                        let message = serde_json::from_str(&frame.text).unwrap();
                        self.checker.shown(&message, self.time, &mut self.store);
                        last = Some((frame.text, message));
                    }
                    if let (Some((_, inbox)), Some((_, message))) =
                        (self.sockets.get_mut(&socket), &last)
                    {
                        self.checker.sent(socket, message);
                        inbox.push_back(message.clone());
                    }
                }
                Effect::Close(socket, ..) => closed.push(socket),
                Effect::Resume(_) => {}
                Effect::Think(thought) => node.thoughts.push_back(*thought),
            }
        }
        closed.into_iter().for_each(|socket| self.disconnect(socket));
        Some(answer)
    }

    pub(super) fn connect(&mut self, index: usize) -> Option<SocketId> {
        self.sockets_opened += 1;
        let socket = SocketId(self.sockets_opened);
        self.call(index, |hub| hub.connect(socket, "http://test".into()))?;
        self.sockets.insert(socket, (index, VecDeque::new()));
        Some(socket)
    }

    pub(super) fn disconnect(&mut self, socket: SocketId) {
        if let Some((index, _)) = self.sockets.remove(&socket) {
            self.call(index, |hub| hub.disconnect(socket));
        }
    }

    pub(super) fn send(&mut self, socket: SocketId, text: &str) {
        if let Some(&(index, _)) = self.sockets.get(&socket) {
            let request = Request::parse(text);
            self.checker.asked(socket, &request);
            self.call(index, |hub| hub.receive(socket, request));
        }
    }

    /// Moves a node's trip to the store on by one stage, and says whether there was anything to do.
    pub(super) fn step_store(&mut self, index: usize) -> bool {
        let Some(node) = &mut self.nodes[index] else { return false };
        let trip = match node.trip.take() {
            Some(Trip::Sent(batch)) => {
                Some(Trip::Answered(self.store.exchange(&mut node.reader, batch, self.fault)))
            }
            Some(Trip::Answered(receipt)) => {
                let games = receipt.transactions.iter().flat_map(|staged| &staged.games);
                let games: Vec<GameId> = games.map(|game| game.id).collect();
                self.call(index, |hub| hub.stored(receipt));
                games.into_iter().for_each(|id| self.start_unseen_turn(index, id));
                return true;
            }
            None => {
                if self.store.has_news(&node.reader) {
                    self.call(index, Hub::catch_up);
                }
                self.call(index, Hub::take_batch).flatten().map(Trip::Sent)
            }
        };
        self.nodes[index].as_mut().is_some_and(|node| {
            node.trip = trip;
            node.trip.is_some()
        })
    }

    /// A clock runs for a player who is away, as far as the node that stored their turn knows.
    fn start_unseen_turn(&mut self, index: usize, id: GameId) {
        let Some(Node { hub, .. }) = &self.nodes[index] else { return };
        if let Some(table) = hub.tables.get(&id)
            && let Some(mover) = table.game.running_clock()
            && hub.attendance(table, mover) != Some(Attendance::Here)
        {
            self.checker.check_clock(&hub.view(table), self.time);
        }
    }

    /// The bot answers its oldest question, with any legal move.
    pub(super) fn step_bot(&mut self, index: usize) -> bool {
        let Some(thought) = self.nodes[index].as_mut().and_then(|node| node.thoughts.pop_front())
        else {
            return false;
        };
        let cell = thought.position.legal_moves().choose(&mut self.rng).unwrap();
        self.call(index, |hub| hub.thought(&thought, cell));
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
            let deadlines = self
                .nodes
                .iter()
                .flatten()
                .filter_map(|node| Some(node.hub.next_deadline()? + node.behind));
            let next = deadlines.fold(until, Time::min).max(self.time);
            self.unix_ms += (next - self.time).as_millis() as u64;
            self.time = next;
            (0..self.nodes.len()).for_each(|index| self.call(index, |_| {}).unwrap_or_default());
            if settle {
                self.settle();
            }
        }
    }

    pub(super) fn any_node(&mut self) -> usize {
        self.rng.random_range(0..self.nodes.len())
    }

    /// Everyone leaves. Two days later every game must have ended, and memory must be empty.
    pub(super) fn finish(&mut self) {
        self.fault = Fault::None;
        self.pass(Duration::from_secs(1), true);
        self.settle();
        self.sockets.keys().for_each(|&socket| self.checker.assert_all_answered(socket));
        self.sockets.clone().into_keys().for_each(|socket| self.disconnect(socket));
        self.settle();
        self.pass(crate::base::time::DAY * 2, true);
        for Node { hub, .. } in self.nodes.iter().flatten() {
            let held = [
                hub.sessions.len(),
                hub.players.len(),
                hub.tables.len(),
                hub.invites.len(),
                hub.parked.len(),
            ];
            let counted = [
                hub.census.online,
                hub.census.games,
                hub.census.bot_games,
                hub.pools.counts().count(),
            ];
            assert_eq!((held, counted), ([0; 5], [0; 4]), "something is left in memory");
        }
        self.checker.assert_everything_kept(&mut self.store);
        assert_eq!(self.metrics.panics.get(), 0, "the hub panicked");
    }
}

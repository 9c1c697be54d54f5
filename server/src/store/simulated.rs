//! A store for simulations: real SQLite in memory, and for several nodes a model of what PostgreSQL adds.

mod rows;

use std::collections::BTreeMap;
use std::mem::take;
use std::time::Duration;

use noughts_protocol::GameId;
use rusqlite::Connection;

use self::rows::Rows;
use super::order::{followed, invites, orders};
use super::sqlite::{Database, Logged, Memory};
use super::{
    Batch, Curiosity, GameIds, Key, Loaded, News, NodeId, Receipt, Restored, StoreError, Verdict,
    Written, letter,
};
use crate::base::time::Time;
use crate::game::Game;

const HEARTBEAT: Duration = Duration::from_secs(1);

/// What goes wrong with one trip.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fault {
    None,
    Fails,
    /// Shared only: the answer to the commit is lost, whether or not it was stored.
    LosesAnswer {
        stored: bool,
    },
    /// A planted bug: it says that it stored what it did not.
    Lies,
    /// A planted bug: no other node is told.
    LosesMail,
}

pub(crate) struct SimulatedStore {
    /// No node is woken for its mail, and each finds it at its next heartbeat.
    pub loses_bells: bool,
    database: Option<Database>,
    move_log: Memory,
    rows: Option<Rows>,
    nodes: BTreeMap<NodeId, Mailbox>,
    has_failed: bool,
}

#[derive(Default)]
struct Mailbox {
    unread: Vec<News>,
    bell_rang: bool,
    next_heartbeat: Time,
    is_cut_off: bool,
}

impl SimulatedStore {
    pub(crate) fn new(shared: bool) -> SimulatedStore {
        let (connection, move_log) = (Connection::open_in_memory().unwrap(), Memory::default());
        let (database, _) =
            Database::start(connection, [1; 16], Box::new(move_log.clone()), None).unwrap();
        SimulatedStore {
            loses_bells: false,
            database: Some(database),
            move_log,
            rows: shared.then(Rows::default),
            nodes: BTreeMap::new(),
            has_failed: false,
        }
    }

    pub(crate) fn database(&mut self) -> &mut Database {
        let database = self.database.as_mut().unwrap();
        database.catch_up();
        database
    }

    pub(crate) fn game(&mut self, id: GameId) -> Option<Game> {
        let Loaded::Game(game) = self.database().load(Key::Game(id)).unwrap()? else { return None };
        Some(*game)
    }

    /// Reads the database anew, as after a crash.
    pub(crate) fn start_node(&mut self, now: Time) -> Restored {
        let connection = self.database.take().unwrap().into_connection();
        let (medium, left) = (Box::new(self.move_log.clone()), self.move_log.bytes.lock().clone());
        let (mut database, mut restored) =
            Database::start(connection, [0; 16], medium, left.as_deref()).unwrap();
        database.keep_up();
        if let Some(rows) = &mut self.rows {
            let node = NodeId(self.nodes.len() as u32 + 1);
            restored.game_ids = GameIds::new(database.key(), i64::from(node.0) << 36);
            (restored.shared_as, restored.games) = (Some(node), Vec::new());
            rows.enlist(node, now);
            self.nodes.insert(node, Mailbox::default());
        }
        self.database = Some(database);
        restored
    }

    pub(crate) fn declare_dead(&mut self, node: NodeId, now: Time) {
        if self.rows.as_mut().is_some_and(|rows| rows.bury(node, now)) {
            self.nodes.entry(node).and_modify(|mailbox| mailbox.is_cut_off = true);
            for reader in Vec::from_iter(self.nodes.keys().copied()) {
                self.post(reader, News::NodeDown(node));
            }
        }
    }

    /// As another connection would, until [`SimulatedStore::unlock_rows`].
    pub(crate) fn lock_row(&mut self, key: Key) {
        self.rows.iter_mut().for_each(|rows| _ = rows.locked.insert(key));
    }

    pub(crate) fn unlock_rows(&mut self) {
        self.rows.iter_mut().for_each(|rows| rows.locked.clear());
    }

    pub(crate) fn followed_by(&self, node: NodeId) -> Vec<Key> {
        self.rows.iter().flat_map(|rows| rows.followed_by(node)).collect()
    }

    pub(crate) fn unread(&self, node: NodeId) -> usize {
        self.nodes[&node].unread.len()
    }

    /// When the node next makes a trip that finds anything. Idle heartbeats are left out, being too many.
    pub(crate) fn next_stir(&self, node: NodeId) -> Option<Time> {
        let (rows, mailbox) = (self.rows.as_ref()?, &self.nodes[&node]);
        if mailbox.bell_rang {
            return Some(Time::ZERO);
        }
        let has_news = mailbox.is_cut_off || !mailbox.unread.is_empty();
        let needed = if has_news { Some(Time::ZERO) } else { rows.next_due() };
        needed.map(|at| at.max(mailbox.next_heartbeat))
    }

    pub(crate) fn exchange(
        &mut self,
        node: NodeId,
        batch: Batch,
        fault: Fault,
        now: Time,
    ) -> Receipt {
        let Some(mailbox) = self.nodes.get_mut(&node) else {
            return self.exchange_alone(batch, fault);
        };
        let keeps_up = mailbox.next_heartbeat <= now;
        mailbox.bell_rang = false;
        if keeps_up {
            mailbox.next_heartbeat = now + HEARTBEAT;
        }
        if fault == Fault::Fails {
            (mailbox.is_cut_off, self.has_failed) = (true, true);
            return Receipt::undone(batch, Written::Failed);
        }
        let rows = self.rows.as_mut().unwrap();
        if take(&mut self.has_failed) {
            rows.resumed = now;
        }
        if take(&mut mailbox.is_cut_off) {
            rows.revive(node, now);
            return Receipt {
                news: take(&mut mailbox.unread),
                ..Receipt::undone(batch, Written::Void)
            };
        }
        if let Fault::LosesAnswer { stored } = fault {
            let verdicts = stored.then(|| self.commit(node, &batch, fault, now));
            self.post(node, News::Settled(verdicts));
            self.nodes.entry(node).and_modify(|mailbox| mailbox.is_cut_off = true);
            return Receipt::undone(batch, Written::InDoubt);
        }
        let mut receipt = self.answer(node, batch, fault, now);
        if keeps_up {
            receipt
                .news
                .extend(self.rows.as_mut().unwrap().take_due(now).into_iter().map(News::Due));
        }
        receipt
    }

    fn exchange_alone(&mut self, batch: Batch, fault: Fault) -> Receipt {
        if fault == Fault::Fails {
            return Receipt::undone(batch, Written::Failed);
        }
        let move_log = self.database.as_ref().unwrap().move_log();
        if fault != Fault::Lies && move_log.commit(&batch) != Logged::No {
            return Receipt::of_logged(batch);
        }
        let reads_only = Batch { loads: batch.loads.clone(), ..Batch::default() };
        let (_, loaded) =
            self.database().exchange(if fault == Fault::Lies { &reads_only } else { &batch });
        let written = if batch.writes() { Written::All } else { Written::Nothing };
        Receipt { written, transactions: batch.transactions, loaded, ..Receipt::default() }
    }

    fn answer(&mut self, node: NodeId, batch: Batch, fault: Fault, now: Time) -> Receipt {
        let mut loaded =
            Vec::from_iter(invites(&batch).map(|key| (key, self.database().load(key))));
        let mut verdicts = self.commit(node, &batch, fault, now);
        let mut others = verdicts.split_off(batch.transactions.len()).into_iter();
        let chores = batch.chores.iter().zip(others.by_ref());
        let undone = Vec::from_iter(
            chores.filter(|&(_, got)| got == Verdict::Busy).map(|(&chore, _)| chore),
        );
        let (rows, database) = (self.rows.as_ref().unwrap(), self.database.as_ref().unwrap());
        loaded.extend(followed(&batch).zip(others).map(|(key, verdict)| match verdict {
            Verdict::Busy => (key, Err(StoreError::Busy)),
            Verdict::Stored | Verdict::Conflict => (key, Ok(rows.read(database, key, node))),
        }));
        Receipt {
            news: take(&mut self.nodes.get_mut(&node).unwrap().unread),
            written: Written::All,
            census: (batch.curiosity >= Curiosity::Census).then(|| rows.census(node)),
            listing: (batch.curiosity >= Curiosity::Listing).then(|| rows.listing()),
            transactions: batch.transactions,
            verdicts,
            loaded,
            undone,
        }
    }

    /// Gives a verdict for each of the batch's orders.
    fn commit(&mut self, node: NodeId, batch: &Batch, fault: Fault, now: Time) -> Vec<Verdict> {
        let (mut verdicts, mut transactions) = (Vec::new(), Vec::new());
        for order in orders(batch) {
            let (verdict, told) = self.rows.as_mut().unwrap().carry_out(&order, node, now);
            verdicts.push(verdict);
            let Some(transaction) = order.transaction.filter(|_| verdict == Verdict::Stored) else {
                continue;
            };
            transactions.extend((fault != Fault::Lies).then(|| transaction.clone()));
            for (reader, followed) in told.into_iter().filter(|_| fault != Fault::LosesMail) {
                let transaction = Box::new(letter::decode(&letter::encode(transaction)).unwrap());
                self.post(reader, News::Commit { node, transaction, followed });
            }
        }
        self.rows.as_mut().unwrap().count_online(node, batch.online);
        let (time, seen) = (batch.time, batch.seen.clone());
        self.database().exchange(&Batch { time, transactions, seen, ..Batch::default() });
        verdicts
    }

    fn post(&mut self, reader: NodeId, news: News) {
        let mailbox = self.nodes.get_mut(&reader).unwrap();
        mailbox.unread.push(news);
        mailbox.bell_rang |= !self.loses_bells;
    }
}

//! A store for simulations: real SQLite in memory, and for several nodes a model of the shared journal.

use noughts_protocol::GameId;
use rusqlite::Connection;

use super::sqlite::Database;
use super::{
    Batch, GameIds, Key, Loaded, News, NodeId, Note, Outdated, Receipt, Restored, Transaction,
    Written, entry,
};
use crate::game::Game;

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
}

pub(crate) struct SimulatedStore {
    database: Option<Database>,
    journal: Option<Vec<(NodeId, Vec<u8>)>>,
    alive: Vec<NodeId>,
    nodes_started: u32,
}

/// One node's place in the journal.
pub(crate) struct Reader {
    node: NodeId,
    position: usize,
    /// A commit that went unanswered, and its place if it was stored.
    doubt: Option<Option<usize>>,
}

impl SimulatedStore {
    pub(crate) fn new(shared: bool) -> SimulatedStore {
        let (database, _) =
            Database::start(Connection::open_in_memory().unwrap(), [1; 16]).unwrap();
        SimulatedStore {
            database: Some(database),
            journal: shared.then(Vec::new),
            alive: Vec::new(),
            nodes_started: 0,
        }
    }

    pub(crate) fn database(&mut self) -> &mut Database {
        self.database.as_mut().unwrap()
    }

    pub(crate) fn game(&mut self, id: GameId) -> Option<Game> {
        match self.database().load(Key::Game(id)).unwrap()? {
            Loaded::Game(game) => Some(*game),
            Loaded::Player(_) => None,
        }
    }

    /// Reads the database anew, as after a crash.
    pub(crate) fn start_node(&mut self) -> (Reader, Restored) {
        let (database, mut restored) =
            Database::start(self.database.take().unwrap().into_connection(), [0; 16]).unwrap();
        if self.journal.is_some() {
            self.nodes_started += 1;
            restored.node = NodeId(self.nodes_started);
            restored.game_ids = GameIds::new(database.key(), i64::from(self.nodes_started) << 36);
            restored.peers = Some(self.alive.clone());
            self.alive.push(restored.node);
        }
        self.database = Some(database);
        (
            Reader {
                node: restored.node,
                position: self.journal.as_ref().map_or(0, Vec::len),
                doubt: None,
            },
            restored,
        )
    }

    pub(crate) fn declare_dead(&mut self, node: NodeId, witness: NodeId) {
        if let Some(journal) = self.journal.as_mut().filter(|_| self.alive.contains(&node)) {
            self.alive.retain(|&other| other != node);
            journal.push((witness, entry::encode([&Transaction::of_note(Note::NodeDown(node))])));
        }
    }

    pub(crate) fn has_news(&self, reader: &Reader) -> bool {
        self.journal.as_ref().is_some_and(|journal| journal.len() > reader.position)
    }

    pub(crate) fn exchange(&mut self, reader: &mut Reader, batch: Batch, fault: Fault) -> Receipt {
        if fault == Fault::Fails {
            return Receipt::failed(batch);
        }
        let news = self.read_news(reader);
        let outdated = Outdated::by(&news, reader.node);
        let mut accepted = batch.clone();
        accepted.transactions.retain(|transaction| !outdated.covers(transaction));
        let in_doubt = batch.writes() && matches!(fault, Fault::LosesAnswer { .. });
        if matches!(fault, Fault::Lies | Fault::LosesAnswer { stored: false }) {
            accepted = Batch { loads: accepted.loads, ..Batch::default() };
        }
        let (_, loaded) = self.database().exchange(&accepted);
        if let Some(journal) = &mut self.journal {
            reader.doubt = in_doubt.then(|| accepted.writes().then_some(journal.len()));
            if accepted.writes() {
                journal.push((reader.node, entry::encode(&accepted.transactions)));
                reader.position += usize::from(!in_doubt);
                self.alive.extend(Some(reader.node).filter(|node| !self.alive.contains(node)));
            }
        }
        let (written, loaded) = match (in_doubt, batch.writes()) {
            (true, _) => (Written::InDoubt, batch.failed_reads()),
            (false, true) => (Written::All, loaded),
            (false, false) => (Written::Nothing, loaded),
        };
        Receipt { news, written, transactions: batch.transactions, loaded }
    }

    fn read_news(&self, reader: &mut Reader) -> Vec<News> {
        let Some(journal) = &self.journal else { return Vec::new() };
        let doubt = reader.doubt.take();
        let own = doubt.flatten();
        let lost = (doubt == Some(None)).then_some(News::Settled { stored: false });
        let entries =
            (std::mem::replace(&mut reader.position, journal.len())..journal.len()).map(|at| {
                let (node, bytes) = &journal[at];
                if own == Some(at) {
                    News::Settled { stored: true }
                } else {
                    News::Commit(*node, entry::decode(bytes).unwrap())
                }
            });
        lost.into_iter().chain(entries).collect()
    }
}

impl Reader {
    pub(crate) fn node(&self) -> NodeId {
        self.node
    }
}

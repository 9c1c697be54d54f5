//! What is handed to the store, and what comes back.

use foldhash::HashSet;
use noughts_protocol::PlayerId;

use super::{Key, Loaded, NodeId, Note, StoreError};
use crate::account::{Identity, Standing};
use crate::base::time::Time;
use crate::game::Game;

/// Changes that happen together or not at all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Transaction {
    /// Each follows the state whose `seq` is one less. Their seats say who is seated and freed.
    pub games: Vec<Game>,
    pub players: Vec<PlayerChange>,
    pub note: Option<Note>,
    /// Players whose seat this decides.
    pub seated: Vec<PlayerId>,
    /// It comes of a player asking for a new game, in place of what they had.
    pub replaces: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum PlayerChange {
    Enrol(Identity),
    Update(Identity),
    Rate(PlayerId, Standing),
    Forget(PlayerId),
}

impl PlayerChange {
    pub(crate) fn player(&self) -> PlayerId {
        match self {
            PlayerChange::Enrol(identity) | PlayerChange::Update(identity) => identity.id,
            PlayerChange::Rate(id, _) | PlayerChange::Forget(id) => *id,
        }
    }
}

impl Transaction {
    pub(crate) fn of_game(game: Game) -> Transaction {
        Transaction { games: vec![game], ..Transaction::default() }
    }

    pub(crate) fn of_player(change: PlayerChange) -> Transaction {
        Transaction { players: vec![change], ..Transaction::default() }
    }

    pub(crate) fn of_note(note: Note) -> Transaction {
        Transaction { note: Some(note), ..Transaction::default() }
    }

    pub(crate) fn is_durable(&self) -> bool {
        !self.games.is_empty() || !self.players.is_empty()
    }

    /// The games and players that it was decided on. Two transactions conflict if they share one.
    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        let players =
            self.seated.iter().copied().chain(self.players.iter().map(PlayerChange::player));
        let games = self.games.iter().map(|game| Key::Game(game.id));
        games.chain(players.map(Key::Player)).chain(self.note.as_ref().and_then(Note::key))
    }
}

/// One trip to the store: catching up, a group commit, then reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    pub time: Time,
    pub transactions: Vec<Transaction>,
    pub seen: Vec<PlayerId>,
    /// Finds out whether a failing store can write again.
    pub probe: bool,
    pub housekeeping: bool,
    /// Wanted for the news alone.
    pub catch_up: bool,
    pub loads: Vec<Key>,
}

impl Batch {
    pub(crate) fn writes(&self) -> bool {
        !self.transactions.is_empty() || !self.seen.is_empty() || self.probe || self.housekeeping
    }

    pub(super) fn forgets(&self) -> bool {
        self.transactions
            .iter()
            .flat_map(|transaction| &transaction.players)
            .any(|change| matches!(change, PlayerChange::Forget(_)))
    }

    pub(crate) fn failed_reads(&self) -> Reads {
        self.loads.iter().map(|&key| (key, Err(StoreError::Unreachable))).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.writes() && !self.catch_up && self.loads.is_empty()
    }
}

#[derive(Debug)]
pub(crate) struct Receipt {
    /// What was committed since the last receipt and before this batch, in order.
    pub news: Vec<News>,
    /// What became of the transactions that conflict with none of the news. The others were left out.
    pub written: Written,
    pub transactions: Vec<Transaction>,
    pub loaded: Reads,
}

pub(crate) type Reads = Vec<(Key, Result<Option<Loaded>, StoreError>)>;

impl Receipt {
    pub(crate) fn failed(batch: Batch) -> Receipt {
        let loaded = batch.failed_reads();
        Receipt {
            news: Vec::new(),
            written: Written::Failed,
            transactions: batch.transactions,
            loaded,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum News {
    Commit(NodeId, Vec<Transaction>),
    /// The commit that was in doubt has been looked up.
    Settled {
        stored: bool,
    },
}

/// The decisions of a node that were made without knowing the news, and so must be made again.
#[derive(Default)]
pub(crate) struct Outdated {
    keys: HashSet<Key>,
    /// Then all are, since the other nodes have started its players' turns again.
    pub taken_for_dead: bool,
}

impl Outdated {
    pub(crate) fn by(news: &[News], node: NodeId) -> Outdated {
        let mut outdated = Outdated::default();
        for news in news {
            let News::Commit(_, transactions) = news else { continue };
            for transaction in transactions {
                outdated.keys.extend(transaction.keys());
                outdated.taken_for_dead |= transaction.note == Some(Note::NodeDown(node));
            }
        }
        outdated
    }

    pub(crate) fn is_nothing(&self) -> bool {
        self.keys.is_empty() && !self.taken_for_dead
    }

    pub(crate) fn covers(&self, transaction: &Transaction) -> bool {
        self.taken_for_dead
            || !self.keys.is_empty() && transaction.keys().any(|key| self.keys.contains(&key))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Written {
    Nothing,
    All,
    Failed,
    /// The connection broke during the commit. [`News::Settled`] will tell.
    InDoubt,
}

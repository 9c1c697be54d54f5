//! What is handed to the store, and what comes back.

use noughts_protocol::{GameId, PlayerId};

use super::{Census, Chore, Filing, Key, Listed, Loaded, NodeId, Note, Revision, StoreError};
use crate::account::{Identity, Standing};
use crate::base::time::Time;
use crate::game::Game;
use crate::tournament::Amendment;

/// Changes that happen together or not at all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Transaction {
    /// Each follows the state whose `seq` is one less. Their seats say who is seated and freed.
    pub games: Vec<Game>,
    pub players: Vec<PlayerChange>,
    pub note: Option<Note>,
    pub filing: Option<Box<Filing>>,
    pub amendment: Option<Box<Amendment>>,
    /// Players whose seat this decides, and any others who must hear of it wherever they are.
    pub seated: Vec<PlayerId>,
    /// It comes of a client without `games` asking for a new game, in place of what it had.
    pub replaces: bool,
    /// In a shared store: its keys as they stood when it was decided, but for those that it makes.
    pub grounds: Vec<(Key, Revision)>,
    pub rank: Rank,
}

/// Which of two transactions goes first, once one has lost a race to the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// It tells other nodes what this one already holds, and so makes no new revision.
    Report,
    #[default]
    Ordinary,
    Move,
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

    pub(crate) fn of_filing(filing: Filing) -> Transaction {
        Transaction { filing: Some(Box::new(filing)), ..Transaction::default() }
    }

    pub(crate) fn of_amendment(amendment: Amendment) -> Transaction {
        Transaction { amendment: Some(Box::new(amendment)), ..Transaction::default() }
    }

    pub(crate) fn is_durable(&self) -> bool {
        !self.games.is_empty()
            || !self.players.is_empty()
            || self.filing.is_some()
            || self.amendment.is_some()
    }

    /// Whether those whom it seats in this game give up their seek and their finished games for it.
    pub(crate) fn moves_on_to(&self, game: &Game) -> bool {
        let ends_seek = matches!(self.note, Some(Note::Seek { seek: None, .. }));
        self.replaces || ends_seek || game.terms.quick && game.seq == 1
    }

    /// The rows that it was decided on. Two transactions conflict if they share one.
    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        let players =
            self.seated.iter().copied().chain(self.players.iter().map(PlayerChange::player));
        let players = players.chain(self.filing.as_deref().and_then(Filing::owner));
        let games = self.games.iter().map(|game| Key::Game(game.id));
        let tournament = self.amendment.as_ref().map(|made| Key::Tournament(made.tournament()));
        let others = self.note.as_ref().and_then(Note::key).into_iter().chain(tournament);
        games.chain(players.map(Key::Player)).chain(others)
    }

    /// Those of its keys that did not exist before.
    pub(crate) fn new_keys(&self) -> impl Iterator<Item = Key> {
        let games = self.games.iter().filter(|game| game.seq == 1).map(|game| Key::Game(game.id));
        let players = self.players.iter().filter(|change| matches!(change, PlayerChange::Enrol(_)));
        let opened = self.amendment.as_deref().filter(|made| matches!(made, Amendment::Opened(_)));
        let tournament = opened.map(|opened| Key::Tournament(opened.tournament()));
        games.chain(players.map(|change| Key::Player(change.player()))).chain(tournament)
    }

    pub(super) fn forgets(&self) -> bool {
        self.players.iter().any(|change| matches!(change, PlayerChange::Forget(_)))
    }
}

/// One trip to the store: a group commit, then reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    pub time: Time,
    pub unix_ms: u64,
    pub transactions: Vec<Transaction>,
    pub seen: Vec<PlayerId>,
    /// Finds out whether a failing store can write again.
    pub probe: bool,
    pub housekeeping: bool,
    /// A shared store also has this node follow the games and players among them.
    pub loads: Vec<Key>,
    pub curiosity: Curiosity,
    pub chores: Vec<Chore>,
    /// This node's share of the players who are online.
    pub online: usize,
}

/// What is wanted from a shared store besides the loads. Each includes the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Curiosity {
    #[default]
    None,
    News,
    /// It also finds out which nodes have died.
    Census,
    Listing,
}

impl Batch {
    pub(crate) fn writes(&self) -> bool {
        !self.transactions.is_empty() || !self.seen.is_empty() || self.probe || self.housekeeping
    }

    pub(super) fn forgets(&self) -> bool {
        self.transactions.iter().any(Transaction::forgets)
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.writes() && self.curiosity == Curiosity::None && self.loads.is_empty()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Receipt {
    /// What other nodes did to this one's games and players before this batch, in order.
    pub news: Vec<News>,
    pub written: Written,
    pub transactions: Vec<Transaction>,
    /// One for each transaction, from a shared store that has written.
    pub verdicts: Vec<Verdict>,
    pub loaded: Reads,
    /// To be sent again.
    pub undone: Vec<Chore>,
    pub census: Option<Census>,
    pub listing: Option<Vec<Listed>>,
}

pub(crate) type Reads = Vec<(Key, Result<Option<Loaded>, StoreError>)>;

impl Receipt {
    /// For a batch that only writes, and has been written.
    pub(super) fn of_logged(batch: Batch) -> Receipt {
        Receipt { written: Written::All, transactions: batch.transactions, ..Receipt::default() }
    }

    /// For a batch of which nothing is known to have been done.
    pub(crate) fn undone(batch: Batch, written: Written) -> Receipt {
        let why =
            || if written == Written::Void { StoreError::Busy } else { StoreError::Unreachable };
        Receipt {
            written,
            transactions: batch.transactions,
            loaded: batch.loads.iter().map(|&key| (key, Err(why()))).collect(),
            undone: batch.chores,
            ..Receipt::default()
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum News {
    Commit {
        node: NodeId,
        transaction: Box<Transaction>,
        /// This node follows the games that it opens.
        followed: bool,
    },
    NodeDown(NodeId),
    /// The commit that was in doubt has been looked up. It has verdicts if it was made.
    Settled(Option<Vec<Verdict>>),
    /// No node follows this game, and it needs one.
    Due(GameId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Stored,
    /// One of its grounds has changed.
    Conflict,
    /// One of its rows is locked, or promised to another node. It may be sent again as it is.
    Busy,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Written {
    #[default]
    Nothing,
    All,
    Failed,
    /// The connection broke during the commit. [`News::Settled`] will tell.
    InDoubt,
    /// The store works, but this node has been out of touch, so all that it had decided is void.
    Void,
}

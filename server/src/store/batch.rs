//! What is handed to the store, and what comes back.

use noughts_protocol::PlayerId;

use super::{Key, Loaded, StoreError};
use crate::account::{Identity, Standing};
use crate::game::Game;
use crate::time::Time;

/// Changes that happen together or not at all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Transaction {
    /// At most two, each following the state whose `seq` is one less. Their seats say who is seated and freed.
    pub games: Vec<Game>,
    pub players: Vec<PlayerChange>,
    /// Players whose seat or seek this decides.
    pub seated: Vec<PlayerId>,
    /// It comes of a player asking for a new game, in place of what they had.
    pub replaces: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum PlayerChange {
    Save(Identity),
    Rate(PlayerId, Standing),
    Forget(PlayerId),
}

impl PlayerChange {
    pub(crate) fn player(&self) -> PlayerId {
        match self {
            PlayerChange::Save(identity) => identity.id,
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

    pub(crate) fn locked_players(&self) -> impl Iterator<Item = PlayerId> {
        self.seated.iter().copied().chain(self.players.iter().map(PlayerChange::player))
    }
}

/// One trip to the store: a group commit, then reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    pub time: Time,
    pub transactions: Vec<Transaction>,
    pub seen: Vec<PlayerId>,
    /// Finds out whether a failing store can write again.
    pub probe: bool,
    pub housekeeping: bool,
    pub loads: Vec<Key>,
}

impl Batch {
    pub(crate) fn writes(&self) -> bool {
        !self.transactions.is_empty() || !self.seen.is_empty() || self.probe || self.housekeeping
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.writes() && self.loads.is_empty()
    }
}

#[derive(Debug)]
pub(crate) struct Receipt {
    pub written: Written,
    pub transactions: Vec<Transaction>,
    pub loaded: Reads,
}

pub(crate) type Reads = Vec<(Key, Result<Option<Loaded>, StoreError>)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Written {
    Nothing,
    All,
    Failed,
}

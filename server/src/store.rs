//! The truth about games and players. Its one write is an atomic commit of a batch.

pub(crate) mod admin;
mod batch;
mod error;
mod game_ids;
mod history;
mod note;
mod record;
mod sqlite;

use std::time::Duration;

use noughts_protocol::{GameId, Invite, PlayerId};

pub(crate) use self::batch::{Batch, News, PlayerChange, Reads, Receipt, Transaction, Written};
pub(crate) use self::error::{OpenError, StoreError};
pub(crate) use self::game_ids::GameIds;
pub(crate) use self::history::{Cursor, Page};
pub(crate) use self::note::{NodeId, Note};
#[cfg(test)]
pub(crate) use self::sqlite::Database;
pub(crate) use self::sqlite::Sqlite;
use crate::account::{Account, Identity};
use crate::game::Game;
use crate::rating::Rating;
use crate::time::{DAY, Time};

const ABORTED_GAMES_KEPT: Duration = DAY.saturating_mul(7);
/// For those who never finished a game; the others are kept for good.
const UNSEEN_PLAYERS_KEPT: Duration = DAY.saturating_mul(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Game(GameId),
    Invite(Invite),
    Player(PlayerId),
}

#[derive(Debug)]
pub(crate) enum Loaded {
    Game(Box<Game>),
    Player(StoredPlayer),
}

#[derive(Debug)]
pub(crate) struct StoredPlayer {
    pub account: Account,
    pub last_game: Option<GameId>,
}

/// A line of the leaderboard.
pub(crate) type Ranked = (Identity, Rating);

/// What a start begins from.
pub(crate) struct Restored {
    pub time: Time,
    pub game_ids: GameIds,
    /// The unfinished ones.
    pub games: Vec<Game>,
    pub node: NodeId,
    /// The other nodes, if the store can be shared.
    pub peers: Option<Vec<NodeId>>,
}

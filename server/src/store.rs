//! The truth about games and players. Its one write is an atomic commit of a batch.

pub(crate) mod admin;
mod batch;
mod columns;
mod entry;
mod error;
mod game_ids;
mod handle;
mod history;
mod note;
mod notice;
mod numbered;
mod postgres;
mod record;
#[cfg(test)]
pub(crate) mod simulated;
mod sqlite;
mod subject;

use std::time::Duration;

use noughts_protocol::{GameId, Invite, PlayerId};

pub(crate) use self::batch::{
    Batch, News, Outdated, PlayerChange, Reads, Receipt, Transaction, Written,
};
pub(crate) use self::error::{OpenError, StoreError};
pub(crate) use self::game_ids::GameIds;
pub(crate) use self::handle::Store;
pub(crate) use self::history::{Page, PageQuery};
pub(crate) use self::note::{Note, Seek, SeekKind};
pub use self::notice::running_at;
pub(crate) use self::notice::{Notice, ring_bell};
pub use self::postgres::{BadDatabaseUrl, DatabaseUrl};
pub use self::subject::{BadSubject, Subject};

use crate::account::Rating;
use crate::account::{Account, Identity};
pub(crate) use crate::base::node::NodeId;
use crate::base::time::{DAY, Time, millis};
use crate::game::Game;

const ABORTED_GAMES_KEPT: Duration = DAY.saturating_mul(7);
/// For those who never finished a game; the others are kept for good.
const UNSEEN_PLAYERS_KEPT: Duration = DAY.saturating_mul(30);

/// Pruning works in steps short enough not to hold up a move.
const ROWS_A_STEP: usize = 200;

/// The service times, in milliseconds, up to which things are pruned.
struct Cutoffs {
    aborted_games: i64,
    unseen_players: i64,
}

impl Cutoffs {
    fn at(now: Time) -> Cutoffs {
        let ago = |age| millis(now) as i64 - millis(age) as i64;
        // When a player was seen is noted only once a day.
        Cutoffs {
            aborted_games: ago(ABORTED_GAMES_KEPT),
            unseen_players: ago(UNSEEN_PLAYERS_KEPT + DAY),
        }
    }
}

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

pub(crate) enum Exchange {
    Done(Receipt),
    /// The journal no longer reaches back to where this node was, so all that it holds is void.
    StartedAfresh(Restored),
}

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

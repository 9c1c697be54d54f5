//! The truth about games and players. Its one write is an atomic commit of a batch.

pub(crate) mod admin;
mod batch;
mod columns;
mod error;
mod filing;
mod game_ids;
mod handle;
mod history;
mod inquiry;
mod letter;
mod name_resets;
mod note;
mod notice;
mod numbered;
mod order;
mod particulars;
mod postgres;
mod record;
mod rivals;
mod rows;
#[cfg(test)]
pub(crate) mod simulated;
mod sqlite;
mod ssh_keys;
mod standing;
mod subject;
mod tournament;

use std::time::Duration;

use noughts_protocol::{GameId, Invite, PlayerId, TournamentId};
use noughts_rules::Variant;

pub(crate) use self::batch::{
    Batch, Curiosity, News, PlayerChange, Rank, Reads, Receipt, Transaction, Verdict, Written,
};
pub(crate) use self::error::{OpenError, StoreError};
pub(crate) use self::filing::{ChatLine, Filing, Report, Said};
pub(crate) use self::game_ids::GameIds;
pub(crate) use self::handle::Store;
pub(crate) use self::history::{Page, PageQuery};
pub(crate) use self::inquiry::{
    Acquaintance, Answer, MOST_PEOPLE, MOST_SEARCHED, Question, Search,
};
pub(crate) use self::note::{Note, Seek, SeekKind};
pub use self::notice::running_at;
pub(crate) use self::notice::{Notice, ring_bell, tell_who_is_online};
pub use self::postgres::{BadDatabaseUrl, DatabaseUrl};
pub(crate) use self::rows::{
    Aside, Census, Chore, FIRST_REVISION, FollowedGame, FollowedPlayer, Listed, MOST_LINGERING,
    MOST_LISTED, Revision,
};
pub(crate) use self::ssh_keys::{KeyClaim, Keyholder};
pub use self::subject::{BadSubject, Subject};

use crate::account::Rating;
use crate::account::{Account, Identity};
pub(crate) use crate::base::node::NodeId;
use crate::base::time::{DAY, MINUTE, Time, millis};
use crate::game::{Game, Role};
use crate::tournament::Tournament;

/// Tournaments that never began are kept for as long.
const ABORTED_GAMES_KEPT: Duration = DAY.saturating_mul(7);
/// For those who never finished a game and have none; the others are kept for good.
const UNSEEN_PLAYERS_KEPT: Duration = DAY.saturating_mul(30);

/// Pruning works in steps short enough not to hold up a move.
const ROWS_A_STEP: usize = 200;
/// A lone server's store hands over the slow games that are due this soon, at a start and with each housekeeping.
pub(crate) const SLOW_GAMES_WAKE_AHEAD: Duration = MINUTE.saturating_mul(11);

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
    Tournament(TournamentId),
}

/// Any order will do: it is there so that a simulation repeats exactly.
impl Ord for Key {
    fn cmp(&self, other: &Key) -> std::cmp::Ordering {
        let place = |key: &Key| match key {
            Key::Game(id) => (0, id.bits()),
            Key::Invite(invite) => (1, invite.bits()),
            Key::Player(id) => (2, id.bits()),
            Key::Tournament(id) => (3, id.bits()),
        };
        place(self).cmp(&place(other))
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Key) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Debug)]
pub(crate) enum Loaded {
    Game(Box<Game>),
    Player(Box<StoredPlayer>),
    FollowedGame(Box<FollowedGame>),
    FollowedPlayer(Box<FollowedPlayer>),
    /// With a revision, if this node follows it from now on.
    Tournament(Box<Tournament>, Option<Revision>),
}

impl Loaded {
    /// Of a row that this node now follows.
    pub(crate) fn revision(&self) -> Option<Revision> {
        match self {
            Loaded::Game(_) | Loaded::Player(_) => None,
            Loaded::FollowedGame(followed) => Some(followed.revision),
            Loaded::FollowedPlayer(followed) => Some(followed.revision),
            Loaded::Tournament(_, revision) => *revision,
        }
    }
}

#[derive(Debug)]
pub(crate) struct StoredPlayer {
    pub account: Account,
    pub last_game: Option<GameId>,
    /// Their unfinished games, oldest first. A lone server's store leaves out the live ones, which are always in memory.
    pub games: Vec<(GameId, Role)>,
}

/// A line of the leaderboard.
pub(crate) type Ranked = (Identity, Rating);

/// Which lines of a leaderboard are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Ladder {
    pub variant: Variant,
    pub ranked: bool,
    /// Whoever has had no rated game since this date is left out.
    pub active_since_ms: u64,
    pub limit: usize,
}

pub(crate) enum Exchange {
    Done(Receipt),
    /// This node has missed news for good, so all that it holds is void.
    StartedAfresh(Restored),
}

/// What a start begins from.
pub(crate) struct Restored {
    pub time: Time,
    pub game_ids: GameIds,
    /// The unfinished ones, unless the store is shared. Of the slow ones, only those that are due soon.
    pub games: Vec<Game>,
    /// The open ones.
    pub tournaments: Vec<Tournament>,
    /// This node, if other nodes can use the store too.
    pub shared_as: Option<NodeId>,
}

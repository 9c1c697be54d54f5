//! What a shared store keeps around games and players, so that any node can take one up at any time.

use noughts_protocol::GameId;
use noughts_rules::Mark;

use super::{Key, NodeId, Seek, StoredPlayer};
use crate::base::time::Time;
use crate::game::Game;

/// Counts the changes of a row. A new row has the first.
pub(crate) type Revision = i64;
pub(crate) const FIRST_REVISION: Revision = 1;

/// A game that this node follows from now on.
#[derive(Debug)]
pub(crate) struct FollowedGame {
    pub game: Game,
    pub revision: Revision,
    pub aside: Aside,
    /// On other nodes.
    pub watchers: Vec<(NodeId, u32)>,
}

/// What is known of a game beside its record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aside {
    pub turn_started: Time,
    /// Its maker, and when it lapses.
    pub rematch_offer: Option<(Mark, Time)>,
    /// False for a waiting game whose creator is gone.
    pub is_listed: bool,
}

/// A player whom this node follows from now on.
#[derive(Debug)]
pub(crate) struct FollowedPlayer {
    pub stored: StoredPlayer,
    pub revision: Revision,
    /// The finished games that they have not got up from, oldest first, with when each closes.
    pub lingering: Vec<(GameId, Time)>,
    pub seek: Option<Seek>,
    /// The live ones on which they have a socket.
    pub nodes: Vec<NodeId>,
    /// When they last left a node.
    pub left: Time,
    /// When a server last lost them, or the whole service came back.
    pub cut_off: Time,
}

/// A change to a row that no other node needs to hear of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Chore {
    /// Stop following it.
    Release(Key),
    /// Give up the dibs that a lost race has earned this node.
    Concede(Key),
}

/// How many there are in the whole service.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Census {
    pub online_elsewhere: usize,
    pub games: usize,
    pub bot_games: usize,
}

/// A game near the top of one of the lobby's lists.
#[derive(Debug)]
pub(crate) struct Listed {
    pub game: Game,
    pub watchers: u32,
}

/// The length of each list in the lobby.
pub(crate) const MOST_LISTED: usize = 50;
/// A player who sits at more finished games gets up from the oldest.
pub(crate) const MOST_LINGERING: usize = 8;

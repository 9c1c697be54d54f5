//! What happens in the hub. Every part hears every event, and takes from it what concerns itself.

use std::cmp::Reverse;
use std::time::Duration;

use noughts_protocol::{self as wire, ChatText, Features, GameId, PlayerId};
use noughts_rules::{Cell, Mark, Position};

use super::effect::SocketId;
use crate::account::{Identity, Standing};
use crate::base::time::Time;
use crate::game::{Change, Game};
use crate::store::{NodeId, Seek, StoredPlayer};

#[derive(Debug)]
#[expect(
    clippy::large_enum_variant,
    reason = "the large one is the common one, and a box costs a move an allocation"
)]
pub(super) enum Event {
    Game(GameEvent),
    Table(GameId, TableEvent),
    Player(PlayerId, PlayerEvent),
    Socket(SocketId, SocketEvent),
    Service(ServiceEvent),
}

/// A stored state of a game.
#[derive(Debug)]
pub(super) struct GameEvent {
    pub change: Change,
    pub game: Game,
    /// It comes of a player asking for a new game, in place of what they had.
    pub replaces: bool,
}

/// What happens around a game and is not stored.
#[derive(Debug)]
pub(super) enum TableEvent {
    Chat {
        from: wire::Player,
        text: ChatText,
        spectator: bool,
    },
    /// With its maker and when it lapses, or declined.
    RematchOffered(Option<(Mark, Time)>),
    HintAsked(SocketId),
    HintFound {
        socket: SocketId,
        position: Position,
        cell: Cell,
    },
    /// The bot's move could not be stored.
    BotMoveLost,
    /// Those on this node.
    WatchersChanged,
    WatchedElsewhere {
        node: NodeId,
        count: u32,
    },
    /// The player to move was cut off through no fault of theirs.
    TurnRestarted,
    /// Another node saw the turn start that this one had to guess at.
    TurnLearnt {
        started: Time,
        mover: Option<PlayerId>,
    },
    BillingChanged {
        old: Option<Billing>,
        new: Option<Billing>,
    },
}

#[derive(Debug)]
pub(super) enum PlayerEvent {
    /// From the store, or new.
    Loaded(Box<StoredPlayer>),
    Updated(Identity),
    Rated(Standing),
    Forgotten,
    BeganSeeking(Seek),
    StoppedSeeking,
    /// Their waiting game ended unplayed.
    Withdrew {
        game: GameId,
        replaced: bool,
    },
    GotUp(GameId),
    /// Whether they have a socket on another node, and where they sit.
    ReportedBy {
        node: NodeId,
        online: bool,
        table: Option<GameId>,
    },
    /// If they have no socket, that is a server's fault.
    Excused,
    /// They came online, or went offline.
    PresenceChanged,
    /// The store should know that they still come here.
    Seen,
}

#[derive(Debug)]
pub(super) enum SocketEvent {
    Welcomed {
        player: PlayerId,
        features: Features,
        lag: Duration,
        game: Option<GameId>,
    },
    /// It stops watching any other game. A player who sits at this one is no `spectator`.
    CameTo {
        game: GameId,
        spectator: Option<PlayerId>,
    },
    StoppedWatching,
    Subscribed(Features),
    Unsubscribed,
    LagMeasured {
        player: PlayerId,
        round_trip: Duration,
    },
    /// Its player was deleted.
    Dismissed(PlayerId),
    Closed(Option<PlayerId>),
}

#[derive(Debug, PartialEq)]
pub(super) enum ServiceEvent {
    Started,
    StoodStill {
        since: Time,
    },
    StoreFailed,
    StoreRecovered {
        since: Time,
    },
    Housekeeping,
    NodeHeard(NodeId),
    /// Another node is new or back, and asks what this one holds.
    NodeJoined,
    NodeLeft(NodeId),
    /// The other nodes took this one for dead.
    Rejoined,
    /// The other nodes were to be told this, and were not.
    Untold(Fact),
}

/// Something whose present value the other nodes must know. They are told in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fact {
    Node,
    Presence(PlayerId),
    Seek(PlayerId),
    Watchers(GameId),
    /// The running turn, or the rematch offer.
    Table(GameId),
}

/// A public game's entry in the lobby. The fields are in the order that sorts the lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Billing {
    /// Only clients with the feature `variants` can be told of it.
    pub novel: bool,
    pub order: Order,
    pub game: GameId,
    pub watchers: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    Open { since: Time },
    Live { watchers: Reverse<u32>, against_bot: bool },
}

//! What happens in the hub. Every part hears every event, and takes from it what concerns itself.

use std::time::Duration;

use noughts_protocol::{
    self as wire, ChatText, Features, GameId, ListedGame, PlayerId, ServerMessage, TournamentId,
};
use noughts_rules::{Cell, Mark, Position};

use super::agenda::Party;
use super::billing::{Billing, Vacancy};
use super::effect::SocketId;
use crate::account::{Identity, Standing};
use crate::base::time::Time;
use crate::game::{Change, Game};
use crate::store::{Aside, Census, FollowedPlayer, NodeId, Said, Seek, StoredPlayer};
use crate::tournament::{Amendment, Tournament};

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
    Tournament(TournamentId, TournamentEvent),
    Service(ServiceEvent),
}

/// A stored state of a game.
#[derive(Debug)]
pub(super) struct GameEvent {
    pub change: Change,
    pub game: Game,
    /// Those who have sat down by it, if it opens or starts a game.
    pub seated: Vec<PlayerId>,
    /// They give up their seek and their finished games for it.
    pub moves_on: bool,
    /// They asked for it in place of those.
    pub replaces: bool,
    /// This node stored it.
    pub is_ours: bool,
}

impl GameEvent {
    pub(super) fn of(change: Change, game: Game) -> GameEvent {
        GameEvent {
            change,
            game,
            seated: Vec::new(),
            moves_on: false,
            replaces: false,
            is_ours: false,
        }
    }

    /// Whether a seek has taken the free seat of an open game.
    pub(super) fn fills_vacancy(&self) -> bool {
        self.change == Change::Started && self.moves_on && !self.replaces && self.game.seq > 1
    }
}

/// What happens around a game and is not stored.
#[derive(Debug)]
pub(super) enum TableEvent {
    /// A spectator's line.
    Chat {
        from: wire::Player,
        text: ChatText,
    },
    /// A player's line, which is heard even where the game is not in memory.
    Said(Box<Said>),
    /// The waiting game ended unplayed. That too is heard without it.
    Withdrawn {
        party: Party,
        declined: bool,
        replaced: bool,
    },
    /// It holds the maker and when the offer lapses, or nothing if it was declined.
    RematchOffered(Option<(Mark, Time)>),
    HintAsked(SocketId),
    HintFound {
        socket: SocketId,
        position: Position,
        cell: Cell,
    },
    /// The bot's move could not be stored.
    BotMoveLost,
    /// The socket is shown it, beside whatever else it watches. A player who sits at it is no `spectator`.
    ShownTo {
        socket: SocketId,
        spectator: Option<PlayerId>,
    },
    LeftBy(SocketId),
    /// This node's spectators have changed.
    WatchersChanged,
    WatchedElsewhere {
        node: NodeId,
        count: u32,
    },
    /// The player to move was cut off through no fault of theirs.
    TurnRestarted,
    /// The turn counts from then, by the word of its steward.
    TurnPostponed(Time),
    /// A shared store has noted whether the waiting game is in the lobby.
    Listed(bool),
    /// What a shared store held around the game when this node began to follow it.
    Followed {
        aside: Aside,
        watchers: Vec<(NodeId, u32)>,
    },
    BillingChanged {
        old: Option<Billing>,
        new: Option<Billing>,
    },
    VacancyChanged {
        old: Option<Vacancy>,
        new: Option<Vacancy>,
    },
}

#[derive(Debug)]
pub(super) enum PlayerEvent {
    /// From the store, or new.
    Loaded(Box<StoredPlayer>),
    /// From a shared store. It replaces whatever was known of them.
    Followed(Box<FollowedPlayer>),
    Updated(Identity),
    Rated(Standing),
    Forgotten,
    BeganSeeking(Seek),
    StoppedSeeking,
    /// The other nodes have dropped their seek, since they took this node for dead.
    SeekDropped,
    /// Their seek cannot be paired with this player.
    Shuns(PlayerId),
    GotUp(GameId),
    /// Whether they have a socket on another node, and look at one there.
    ReportedBy {
        node: NodeId,
        online: bool,
        is_looking: bool,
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
        games: Vec<GameId>,
    },
    /// It is to be sent this stored chat.
    Recapped(Vec<ServerMessage>),
    LookedAt {
        player: PlayerId,
        on: bool,
    },
    /// It stops watching any other game. A player who sits at this one is no `spectator`.
    CameTo {
        game: GameId,
        spectator: Option<PlayerId>,
    },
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

#[derive(Debug)]
pub(super) enum TournamentEvent {
    /// From the store. It replaces whatever was held of it.
    Found(Box<Tournament>),
    Amended(Box<Amendment>),
    FollowedBy {
        socket: SocketId,
        player: PlayerId,
    },
    LeftBy(SocketId),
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
    NodeLeft(NodeId),
    Counted(Census),
    /// The lobby's lists are to be read from a shared store.
    ListingDue,
    Listed {
        games: Vec<(Billing, ListedGame)>,
        online: usize,
    },
    /// The other nodes were to be told this, and were not.
    Untold(Debt),
}

/// Something whose present value this node owes the others. They are told in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Debt {
    Node,
    Presence(PlayerId),
    Seek(PlayerId),
    Watchers(GameId),
}

/// Where a player is, as far as this node knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sighting {
    OnThisNode,
    OnAnother,
    Nowhere,
    Unknown,
}

impl Sighting {
    pub(super) fn is_online(self) -> bool {
        matches!(self, Sighting::OnThisNode | Sighting::OnAnother)
    }
}

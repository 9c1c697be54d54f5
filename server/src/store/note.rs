//! State that a lone server does not keep, but that nodes must tell each other, in one order with the rest.

use noughts_protocol::{ChatText, GameId, Player, PlayerId, TimeControl};
use noughts_rules::{Level, Mark, Opening, Variant};

use super::Key;
use crate::base::node::NodeId;
use crate::base::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Note {
    Seek {
        player: PlayerId,
        seek: Option<Seek>,
    },
    /// With its maker and when it lapses.
    RematchOffer {
        game: GameId,
        offer: Option<(Mark, Time)>,
    },
    GotUp {
        player: PlayerId,
        game: GameId,
    },
    /// A spectator's line.
    Chat {
        game: GameId,
        from: Player,
        text: ChatText,
    },
    /// Whether the player has a socket on the writer's node and looks at it, and if they have none, whether that is its fault.
    Presence {
        player: PlayerId,
        online: bool,
        is_looking: bool,
        excused: bool,
    },
    /// How many watch on the writer's node.
    Watchers {
        game: GameId,
        count: u32,
    },
    /// The turn in play counts from later than it was stored.
    Turn {
        game: GameId,
        started: Time,
    },
    /// Whether a waiting game is to be in the lobby.
    Listed {
        game: GameId,
        listed: bool,
    },
    /// The writer is new, and asks the others for their seeks.
    NodeUp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seek {
    pub player: PlayerId,
    pub kind: SeekKind,
    pub rating: i32,
    pub since: Time,
    /// The bot that takes the other seat, and when.
    pub bot: Option<(Level, Time)>,
    /// The node that looks after it, and the socket there that it ends with.
    pub node: NodeId,
    pub socket: u64,
}

/// Seeks of one kind can be paired.
pub(crate) type SeekKind = (Variant, Option<TimeControl>, Option<Opening>);

impl Note {
    /// What the note decides, and so must not have changed meanwhile.
    pub(super) fn key(&self) -> Option<Key> {
        match *self {
            Note::Seek { player, .. } | Note::GotUp { player, .. } => Some(Key::Player(player)),
            Note::RematchOffer { game, .. }
            | Note::Turn { game, .. }
            | Note::Listed { game, .. } => Some(Key::Game(game)),
            Note::Chat { .. } | Note::Presence { .. } | Note::Watchers { .. } | Note::NodeUp => {
                None
            }
        }
    }

    /// Whose followers are to hear it.
    pub(super) fn subject(&self) -> Option<Key> {
        match *self {
            Note::Chat { game, .. } | Note::Watchers { game, .. } => Some(Key::Game(game)),
            Note::Presence { player, .. } => Some(Key::Player(player)),
            _ => self.key(),
        }
    }
}

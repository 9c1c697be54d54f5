//! State that is not kept, but that every node must know, in one order with the changes that are.

use noughts_protocol::{ChatText, GameId, Player, PlayerId, TimeControl};
use noughts_rules::{Level, Mark, Variant};

use super::Key;
use crate::base::node::NodeId;
use crate::base::time::Time;
use crate::game::Game;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Note {
    Seek {
        player: PlayerId,
        seek: Option<Seek>,
    },
    /// With its maker and when it lapses. The game comes along for a node that no longer holds it.
    RematchOffer {
        game: Box<Game>,
        offer: Option<(Mark, Time)>,
    },
    GotUp {
        player: PlayerId,
        game: GameId,
    },
    Chat {
        game: GameId,
        from: Player,
        text: ChatText,
        spectator: bool,
    },
    /// Whether the player has a socket on the writer's node, and where they sit.
    Presence {
        player: PlayerId,
        online: bool,
        table: Option<GameId>,
    },
    /// How many watch on the writer's node.
    Watchers {
        game: GameId,
        count: u32,
    },
    /// When the turn at `seq` started, for a node that was not there.
    Turn {
        game: GameId,
        seq: u64,
        started: Time,
    },
    /// The writer is new, or back, and asks the others for their notes.
    NodeUp,
    NodeDown(NodeId),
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
pub(crate) type SeekKind = (Variant, Option<TimeControl>);

impl Note {
    /// What the note decides, and so must not have changed meanwhile.
    pub(super) fn key(&self) -> Option<Key> {
        match self {
            Note::Seek { player, .. } | Note::GotUp { player, .. } => Some(Key::Player(*player)),
            Note::RematchOffer { game, .. } => Some(Key::Game(game.id)),
            _ => None,
        }
    }
}

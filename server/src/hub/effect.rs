//! What the hub asks of the world.

use std::time::Duration;

use noughts_bot::Skill;
use noughts_protocol::{GameId, ServerMessage};
use noughts_rules::Position;
use tokio_tungstenite::tungstenite::Utf8Bytes;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SocketId(pub u64);

#[derive(Debug)]
pub(crate) enum Effect {
    Send(SocketId, Frame),
    Close(SocketId, u16, &'static str),
    /// The socket's backlog of requests is cleared, so it may be read again.
    Resume(SocketId),
    Think(Box<Thought>),
}

/// A position for the bot to think about. The answer goes to `Hub::thought`.
#[derive(Clone, Debug)]
pub(crate) struct Thought {
    pub game: GameId,
    pub seq: u64,
    pub purpose: Purpose,
    pub position: Position,
    pub skill: Skill,
    pub budget: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Move,
    Hint(SocketId),
}

/// A message serialised once, for any number of sockets.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub text: Utf8Bytes,
    pub topic: Topic,
    pub line: Line,
}

/// Players are served first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Line {
    Players,
    Spectators,
}

/// What a frame is about, which decides what a reader who falls behind may miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Game(GameId),
    Presence(GameId),
    Lobby,
    Chat,
    /// Never missed.
    Answer,
}

impl Frame {
    pub(crate) fn of(message: &ServerMessage) -> Frame {
        #[expect(
            clippy::wildcard_enum_match_arm,
            reason = "never to be missed is the safe default"
        )]
        let topic = match message {
            ServerMessage::Game(game) => Topic::Game(game.game),
            ServerMessage::Presence(presence) => Topic::Presence(presence.game),
            ServerMessage::Lobby(_) => Topic::Lobby,
            ServerMessage::Chat { .. } => Topic::Chat,
            _ => Topic::Answer,
        };
        let json = message.to_json();
        Frame { text: json.try_into().expect("JSON is UTF-8"), topic, line: Line::Players }
    }
}

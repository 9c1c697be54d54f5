//! What the hub asks of the world.

use std::ops::Deref;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use noughts_bot::Skill;
use noughts_protocol::{GameId, PlayerId, Refusal, ServerMessage, TournamentId};
use noughts_rules::{Position, Stage};

use crate::account::Hash;
use crate::store::Question;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SocketId(pub u64);

#[derive(Debug)]
pub(crate) enum Effect {
    Send(SocketId, Frame),
    Close(SocketId, u16, &'static str),
    /// The socket's backlog of requests is cleared, so it may be read again.
    Resume(SocketId),
    Think(Box<Thought>),
    /// The socket's request waits until `Hub::answered` is called.
    Inquire(SocketId, Box<Question>),
    Call(Call),
    Obeyed(Hash, Result<(), Refusal>),
}

/// Something that a player who is not looking should be told by Web Push.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub player: PlayerId,
    pub game: GameId,
    /// The JSON to send.
    pub payload: String,
}

/// A position for the bot to think about. The answer goes to `Hub::thought`.
#[derive(Clone, Debug)]
pub(crate) struct Thought {
    pub game: GameId,
    pub seq: u64,
    pub purpose: Purpose,
    pub position: Position,
    pub stage: Option<Stage>,
    pub skill: Skill,
    pub budget: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Move,
    Hint(SocketId),
}

/// A message for any number of sockets.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub text: Text,
    pub topic: Topic,
    pub line: Line,
}

/// It is serialised once, by whoever first reads it, and so not under the hub's lock.
#[derive(Clone, Debug)]
pub(crate) struct Text(Arc<LazyLock<String, Box<dyn FnOnce() -> String + Send>>>);

impl Text {
    pub(crate) fn from_fn(write: impl FnOnce() -> String + Send + 'static) -> Text {
        Text(Arc::new(LazyLock::new(Box::new(write))))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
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
    Tournament(TournamentId),
    Chat,
    /// Stored chat, which comes in bulk and is never missed.
    Recap,
    /// Never missed.
    Answer,
}

impl Frame {
    pub(crate) fn of(message: ServerMessage) -> Frame {
        #[expect(
            clippy::wildcard_enum_match_arm,
            reason = "never to be missed is the safe default"
        )]
        let topic = match &message {
            ServerMessage::Game(game) => Topic::Game(game.game),
            ServerMessage::Presence(presence) => Topic::Presence(presence.game),
            ServerMessage::Lobby(_) => Topic::Lobby,
            ServerMessage::Tournament(state) => Topic::Tournament(state.listed.tournament),
            ServerMessage::Chat { .. } | ServerMessage::KeptChat { .. } => Topic::Chat,
            _ => Topic::Answer,
        };
        let text = Text::from_fn(move || message.to_json().try_into().expect("JSON is UTF-8"));
        Frame { text, topic, line: Line::Players }
    }
}

//! What a server may say.

use noughts_rules::{Cell, Mark, Variant};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    ChatText, Game, GameId, Invite, Lobby, Name, PlayerId, Ref, Refusal, TimeControl, Token,
    is_false,
};

/// A message from server to client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    /// The answer to `hello`.
    Welcome {
        protocol: u32,
        player: Player,
        token: Token,
        /// The player's unfinished game, whose state follows.
        #[serde(skip_serializing_if = "Option::is_none")]
        game: Option<GameId>,
        /// The latest game that ended for the player.
        #[serde(skip_serializing_if = "Option::is_none")]
        last_game: Option<GameId>,
        /// The server has chat turned off.
        #[serde(default, skip_serializing_if = "is_false")]
        no_chat: bool,
    },
    /// Who is online, and what there is to join or watch.
    Lobby(Lobby),
    /// The player has a seek.
    Seeking {
        variant: Variant,
        #[serde(skip_serializing_if = "Option::is_none")]
        clock: Option<TimeControl>,
        /// When the bot takes the other seat; absent if it never does.
        #[serde(skip_serializing_if = "Option::is_none")]
        bot_in_ms: Option<u64>,
    },
    /// The seek or waiting game ended unplayed.
    Cancelled {
        /// The waiting game; absent for a seek.
        #[serde(skip_serializing_if = "Option::is_none")]
        game: Option<GameId>,
        /// The player's own `seek`, `create` or `join` ended it, and its answer follows.
        #[serde(default, skip_serializing_if = "is_false")]
        replaced: bool,
    },
    /// How a friend can take the other seat. Sent to the creator only.
    Created { game: GameId, invite: Invite, url: String },
    /// The whole state of a game. It replaces the one held unless its `seq` is lower.
    Game(Box<Game>),
    /// Who is at a game.
    Presence(Presence),
    /// A line of chat.
    Chat { game: GameId, from: Player, text: ChatText, spectator: bool },
    /// The answer to `hint`: a good move once `ply` moves are made.
    Hint { game: GameId, ply: u64, cell: Cell },
    /// The player has a new name.
    Renamed { player: Player },
    /// The player is deleted, and the socket is about to close.
    Forgotten,
    /// The message with this `ref` was carried out.
    Ok {
        #[serde(rename = "ref")]
        reference: Ref,
    },
    /// The answer to `ping`.
    Pong,
    /// A message was refused and changed nothing.
    Error {
        #[serde(flatten)]
        refusal: Refusal,
        #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
        reference: Option<Ref>,
    },
    /// A message from a newer server, to be ignored. Never sent.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// Someone's identity and current name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Player {
    pub id: PlayerId,
    pub name: Name,
}

/// Who is at a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Presence {
    pub game: GameId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<Attendance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub o: Option<Attendance>,
    pub watchers: u32,
}

impl Presence {
    pub const fn of(&self, mark: Mark) -> Option<Attendance> {
        match mark {
            Mark::X => self.x,
            Mark::O => self.o,
        }
    }
}

/// Whether a seat's player is connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Attendance {
    /// Has a socket, or is a bot.
    Here,
    /// Has no socket.
    Away,
    /// Away for longer than the grace period, or got up from a finished game.
    Gone,
}

//! What a server may say.

use noughts_rules::{Cell, Mark, Opening, Variant};
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    ChatText, Features, Game, GameId, HandoverCode, Invite, Lobby, Name, Person, PlayerId, Ref,
    Refusal, TimeControl, Token, Tournament, TournamentId, VERSION, is_false,
};

/// A message from server to client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    /// The answer to `hello`.
    #[non_exhaustive]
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
        /// All that the server has.
        #[serde(default, skip_serializing_if = "Features::is_empty")]
        features: Features,
        /// With the feature `games`: the unfinished games and the challenges, whose states follow.
        #[serde(skip_serializing_if = "Option::is_none")]
        games: Option<Vec<GameId>>,
        /// The player is kept out of strangers' lists.
        #[serde(default, skip_serializing_if = "is_false")]
        hidden: bool,
        /// Whom the player has blocked.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        blocked: Vec<PlayerId>,
        /// The player's name is one that the server made up.
        #[serde(default, skip_serializing_if = "is_false")]
        unnamed: bool,
        /// With the feature `games`: the open tournaments that the player organises or takes part in.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tournaments: Vec<TournamentId>,
        /// With the feature `games`: the address that the server's links begin with.
        #[serde(skip_serializing_if = "Option::is_none")]
        url: Option<String>,
        /// With the feature `games`: where the server takes ssh, if it does.
        #[serde(skip_serializing_if = "Option::is_none")]
        ssh: Option<Box<crate::SshAddress>>,
    },
    /// Who is online, and what there is to join or watch.
    Lobby(Lobby),
    /// The player has a seek.
    #[non_exhaustive]
    Seeking {
        variant: Variant,
        #[serde(skip_serializing_if = "Option::is_none")]
        clock: Option<TimeControl>,
        /// When the bot takes the other seat; absent if it never does.
        #[serde(skip_serializing_if = "Option::is_none")]
        bot_in_ms: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        opening: Option<Opening>,
    },
    /// The seek or waiting game ended unplayed.
    #[schemars(transform = with_declined, transform = with_found)]
    Cancelled {
        /// The waiting game; absent for a seek.
        #[serde(skip_serializing_if = "Option::is_none")]
        game: Option<GameId>,
        /// The player's own `seek`, `create` or `join` ended it, and its answer follows.
        #[serde(default, skip_serializing_if = "is_false")]
        replaced: bool,
    },
    /// How a friend can take the other seat. Sent to the creator only.
    #[non_exhaustive]
    Created { game: GameId, invite: Invite, url: String },
    /// The whole state of a game. It replaces the one held unless its `seq` is lower.
    Game(Box<Game>),
    /// Who is at a game.
    Presence(Presence),
    /// A line of chat.
    #[schemars(transform = with_at_ms)]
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
    /// A message was refused.
    Error {
        #[serde(flatten)]
        refusal: Refusal,
        #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
        reference: Option<Ref>,
    },
    /// The answer to `who`: up to 50, past opponents first.
    #[non_exhaustive]
    Players { players: Vec<Person> },
    /// The answer to `handover`.
    #[non_exhaustive]
    Handover { code: HandoverCode, url: String, expires_in_ms: u64 },
    /// The whole state of a tournament that the socket follows.
    Tournament(Box<Tournament>),
    /// A `chat` that is stored, with when it was said, in milliseconds since 1970.
    #[serde(rename = "chat", skip_deserializing)]
    #[schemars(skip)]
    #[non_exhaustive]
    KeptChat { game: GameId, from: Player, text: ChatText, spectator: bool, at_ms: u64 },
    /// A `cancelled` for a challenge that was turned down.
    #[serde(rename = "cancelled", skip_deserializing)]
    #[schemars(skip)]
    #[non_exhaustive]
    Declined { game: GameId, declined: bool },
    /// A `cancelled` for a seek that has taken the seat of this open game, whose state follows.
    #[serde(rename = "cancelled", skip_deserializing)]
    #[schemars(skip)]
    #[non_exhaustive]
    Found { found: GameId },
    /// A message from a newer server, to be ignored. Never sent.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl ServerMessage {
    /// A `welcome` in this crate's version of the protocol.
    pub fn welcome(
        player: Player,
        token: Token,
        game: Option<GameId>,
        last_game: Option<GameId>,
        no_chat: bool,
    ) -> ServerMessage {
        let (protocol, features) = (VERSION, Features::NONE);
        let (games, hidden, blocked, unnamed, tournaments, url) = Default::default();
        ServerMessage::Welcome {
            protocol,
            player,
            token,
            game,
            last_game,
            no_chat,
            features,
            games,
            hidden,
            blocked,
            unnamed,
            tournaments,
            url,
            ssh: None,
        }
    }

    /// Names these features, if this is a `welcome`.
    pub fn with_features(mut self, named: Features) -> ServerMessage {
        if let ServerMessage::Welcome { features, .. } = &mut self {
            *features = named;
        }
        self
    }

    pub fn seeking(
        variant: Variant,
        clock: Option<TimeControl>,
        bot_in_ms: Option<u64>,
    ) -> ServerMessage {
        ServerMessage::Seeking { variant, clock, bot_in_ms, opening: None }
    }

    /// Names this opening, if the message is `seeking`.
    pub fn with_opening(mut self, sought: Option<Opening>) -> ServerMessage {
        if let ServerMessage::Seeking { opening, .. } = &mut self {
            *opening = sought;
        }
        self
    }

    pub fn created(game: GameId, invite: Invite, url: String) -> ServerMessage {
        ServerMessage::Created { game, invite, url }
    }

    pub fn handover(code: HandoverCode, url: String, expires_in_ms: u64) -> ServerMessage {
        ServerMessage::Handover { code, url, expires_in_ms }
    }

    pub fn players(players: Vec<Person>) -> ServerMessage {
        ServerMessage::Players { players }
    }

    /// A stored line, which is always a player's.
    pub fn kept_chat(game: GameId, from: Player, text: ChatText, at_ms: u64) -> ServerMessage {
        ServerMessage::KeptChat { game, from, text, spectator: false, at_ms }
    }

    pub fn declined(game: GameId) -> ServerMessage {
        ServerMessage::Declined { game, declined: true }
    }

    pub fn found(game: GameId) -> ServerMessage {
        ServerMessage::Found { found: game }
    }
}

// Variants with one `type` are one message in the schema.
fn with_declined(schema: &mut Schema) {
    let field = json!({ "description": "The challenge was turned down.", "type": "boolean" });
    schema.ensure_object()["properties"]["declined"] = field;
}

fn with_found(schema: &mut Schema) {
    let mut field = schema.ensure_object()["properties"]["game"].clone();
    field["description"] =
        json!("The open game whose seat the seek has taken; its state follows. Only with `games`.");
    schema.ensure_object()["properties"]["found"] = field;
}

fn with_at_ms(schema: &mut Schema) {
    let description = "When a stored line was said, in milliseconds since 1970. Only with `games`.";
    let field = json!({ "description": description, "type": "integer", "minimum": 0 });
    schema.ensure_object()["properties"]["at_ms"] = field;
}

/// Someone's identity and current name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Player {
    pub id: PlayerId,
    pub name: Name,
    /// The start of the id, present where the name could be taken for another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
}

impl Player {
    pub fn new(id: PlayerId, name: Name) -> Player {
        Player { id, name, tag: None }
    }
}

/// Who is at a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Presence {
    pub game: GameId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<Attendance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub o: Option<Attendance>,
    pub watchers: u32,
}

impl Presence {
    pub fn new(
        game: GameId,
        x: Option<Attendance>,
        o: Option<Attendance>,
        watchers: u32,
    ) -> Presence {
        Presence { game, x, o, watchers }
    }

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

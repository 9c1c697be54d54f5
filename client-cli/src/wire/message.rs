//! What the server says on the socket.

use std::fmt;

use noughts_protocol::{Attendance, ErrorCode, GameId, Invite, Name, Player, Refusal, Token};
use noughts_rules::{ByMark, Cell};
use serde_json::Value;

use super::game::{Game, Terms};
use super::listing::Listing;
use super::value::{Named, flag, name, read, text};

const UNREADABLE: &str = "The server sent something that this version of Noughts cannot read.";

pub(crate) enum Message {
    Welcome(Welcome),
    Lobby(Listing),
    Seeking {
        terms: Terms,
        bot_in_ms: Option<u64>,
    },
    Cancelled {
        game: Option<GameId>,
        replaced: bool,
    },
    Created {
        game: GameId,
        invite: Invite,
        url: String,
    },
    Game(Box<Game>),
    Presence(Presence),
    Chat(GameId, ChatLine),
    Hint {
        game: GameId,
        ply: usize,
        cell: Cell,
    },
    Renamed(Player),
    Forgotten,
    Ok(i64),
    Error(Refusal, Option<i64>),
    /// Nothing that this version has a use for.
    Other,
}

impl Message {
    /// A frame that lacks what its type cannot do without becomes an error that says so.
    pub(crate) fn parse(frame: &str) -> Message {
        let message = serde_json::from_str(frame).ok().and_then(|value| Message::read(&value));
        message.unwrap_or(Message::Error(Refusal::new(ErrorCode::Unknown, UNREADABLE), None))
    }

    fn read(value: &Value) -> Option<Message> {
        let game = read(&value["game"]);
        Some(match value["type"].as_str()? {
            "welcome" => Message::Welcome(Welcome {
                player: player(&value["player"])?,
                token: read(&value["token"])?,
                games: Vec::from_iter(game),
            }),
            "lobby" => Message::Lobby(Listing::read(value)),
            "seeking" => Message::Seeking {
                terms: Terms::read(value)?,
                bot_in_ms: read(&value["bot_in_ms"]),
            },
            "cancelled" => Message::Cancelled { game, replaced: flag(&value["replaced"]) },
            "created" => Message::Created {
                game: game?,
                invite: read(&value["invite"])?,
                url: text(&value["url"])?,
            },
            "game" => Message::Game(Box::new(Game::read(value)?)),
            "presence" => Message::Presence(Presence {
                game: game?,
                seats: ByMark { x: Named::read(&value["x"]), o: Named::read(&value["o"]) },
                watchers: read(&value["watchers"]).unwrap_or(0),
            }),
            "chat" => Message::Chat(game?, ChatLine::read(value)?),
            "hint" => Message::Hint {
                game: game?,
                ply: read(&value["ply"])?,
                cell: read(&value["cell"])?,
            },
            "renamed" => Message::Renamed(player(&value["player"])?),
            "forgotten" => Message::Forgotten,
            "ok" => Message::Ok(read(&value["ref"])?),
            "error" => Message::Error(refusal(value)?, read(&value["ref"])),
            _ => Message::Other,
        })
    }
}

/// An `error`, from the socket or over HTTP.
pub(crate) fn refusal(value: &Value) -> Option<Refusal> {
    let code = Named::read(&value["code"])?;
    let sentence = text(&value["message"]).unwrap_or_else(|| format!("The server says {code}."));
    Some(Refusal::new(code.known().unwrap_or(ErrorCode::Unknown), sentence))
}

fn player(value: &Value) -> Option<Player> {
    Some(Player::new(read(&value["id"])?, name(&value["name"])?))
}

/// The server's answer to `hello`.
pub(crate) struct Welcome {
    pub player: Player,
    pub token: Token,
    /// The player's unfinished games, whose states follow.
    pub games: Vec<GameId>,
}

pub(crate) struct Presence {
    pub game: GameId,
    pub seats: ByMark<Option<Named<Attendance>>>,
    pub watchers: u32,
}

pub(crate) struct ChatLine {
    from: Name,
    text: String,
    spectator: bool,
}

impl ChatLine {
    fn read(value: &Value) -> Option<ChatLine> {
        let (from, text) = (name(&value["from"]["name"])?, text(&value["text"])?);
        Some(ChatLine { from, text, spectator: flag(&value["spectator"]) })
    }
}

impl fmt::Display for ChatLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let watching = if self.spectator { ", watching" } else { "" };
        write!(f, "<{}{watching}> {}", self.from, self.text)
    }
}

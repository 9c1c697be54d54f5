//! What the server says on the socket.

use std::fmt;

use noughts_protocol::{
    Attendance, ErrorCode, Feature, Features, GameId, HandoverCode, Invite, Player, PlayerId,
    Refusal, Token, TournamentId,
};
use noughts_rules::{ByMark, Cell};
use serde_json::Value;

use super::game::{Game, id_tag, likeness};
use super::listing::Listing;
use super::players::Person;
use super::terms::Terms;
use super::tournament::Tournament;
use super::value::{List, Named, flag, label, name, read, text};

const UNREADABLE: &str = "The server sent something that this version of Noughts cannot read.";
/// Whatever a server advises, a request is neither repeated at once nor put off for good.
const SHORTEST_WAIT_MS: u64 = 200;
const LONGEST_WAIT_MS: u64 = 600_000;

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
        declined: bool,
        /// The open game whose free seat ended the seek.
        found: Option<GameId>,
    },
    Created {
        game: GameId,
        invite: Invite,
        url: String,
    },
    Game(Box<Game>),
    Tournament(Box<Tournament>),
    Presence(Presence),
    Chat(GameId, ChatLine),
    Hint {
        game: GameId,
        ply: usize,
        cell: Cell,
    },
    Players(List<Person>),
    Handover {
        code: HandoverCode,
        url: String,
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
                account: Account::read(value)?,
                token: read(&value["token"])?,
            }),
            "lobby" => Message::Lobby(Listing::read(value)),
            "seeking" => Message::Seeking {
                terms: Terms::read(value)?,
                bot_in_ms: read(&value["bot_in_ms"]),
            },
            "cancelled" => Message::Cancelled {
                game,
                replaced: flag(&value["replaced"]),
                declined: flag(&value["declined"]),
                found: read(&value["found"]),
            },
            "created" => Message::Created {
                game: game?,
                invite: read(&value["invite"])?,
                url: text(&value["url"])?,
            },
            "game" => Message::Game(Box::new(Game::read(value)?)),
            "tournament" => Message::Tournament(Box::new(Tournament::read(value)?)),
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
            "players" => Message::Players(List::read(&value["players"], |it, _| Person::read(it))),
            "handover" => {
                Message::Handover { code: read(&value["code"])?, url: text(&value["url"])? }
            }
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
    let mut refusal = Refusal::new(code.known().unwrap_or(ErrorCode::Unknown), sentence);
    let advised = |usual| read(&value["retry_after_ms"]).unwrap_or(usual);
    refusal.retry_after_ms =
        refusal.retry_after_ms.map(advised).map(|ms| ms.clamp(SHORTEST_WAIT_MS, LONGEST_WAIT_MS));
    Some(refusal)
}

fn player(value: &Value) -> Option<Player> {
    Some(Player::new(read(&value["id"])?, name(&value["name"])?))
}

/// The server's answer to `hello`.
pub(crate) struct Welcome {
    pub account: Account,
    pub token: Token,
}

/// All of a welcome that is no secret.
#[derive(Clone)]
pub(crate) struct Account {
    pub player: Player,
    /// The server has the feature `games`.
    pub several: bool,
    /// The player's unfinished games and challenges, whose states follow.
    pub games: Vec<GameId>,
    /// The latest of them that is not slow.
    pub current: Option<GameId>,
    pub hidden: bool,
    /// The server made the name up.
    pub unnamed: bool,
    pub blocked: Vec<PlayerId>,
    /// The open ones that the player organises or takes part in.
    pub tournaments: Vec<TournamentId>,
    /// Such as `ssh -t -p 2222 example.org`.
    pub ssh: Option<String>,
}

impl Account {
    fn read(value: &Value) -> Option<Account> {
        let several =
            read::<Features>(&value["features"]).is_some_and(|all| all.has(Feature::Games));
        let current = read(&value["game"]);
        let games = List::read(&value["games"], |id, _| read(id)).items;
        Some(Account {
            player: player(&value["player"])?,
            several,
            games: if several { games } else { Vec::from_iter(current) },
            current,
            hidden: flag(&value["hidden"]),
            ssh: super::ssh::command(&value["ssh"]),
            unnamed: flag(&value["unnamed"]),
            blocked: List::read(&value["blocked"], |id, _| read(id)).items,
            tournaments: List::read(&value["tournaments"], |id, _| read(id)).items,
        })
    }
}

#[derive(Clone)]
pub(crate) struct Presence {
    pub game: GameId,
    pub seats: ByMark<Option<Named<Attendance>>>,
    pub watchers: u32,
}

#[derive(Clone)]
pub(crate) struct ChatLine {
    author: Option<Named<PlayerId>>,
    from: String,
    text: String,
    spectator: bool,
    /// Present on a line that the server stores, and so may send again.
    at_ms: Option<u64>,
}

impl ChatLine {
    fn read(value: &Value) -> Option<ChatLine> {
        Some(ChatLine {
            author: Named::read(&value["from"]["id"]),
            from: label(&value["from"])?,
            text: text(&value["text"])?,
            spectator: flag(&value["spectator"]),
            at_ms: read(&value["at_ms"]),
        })
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn is_spectators(&self) -> bool {
        self.spectator
    }

    /// The author's name, with the start of their id if another in this chat has one like it.
    pub(crate) fn author_among<'a>(&self, chat: impl IntoIterator<Item = &'a ChatLine>) -> String {
        let look = likeness(&self.from);
        let is_namesake =
            |line: &ChatLine| line.author != self.author && likeness(&line.from) == look;
        match &self.author {
            Some(id) if chat.into_iter().any(is_namesake) => {
                format!("{} #{}", self.from, id_tag(id))
            }
            _ => self.from.clone(),
        }
    }

    pub(crate) fn is_by(&self, player: &Named<PlayerId>) -> bool {
        self.author.as_ref() == Some(player)
    }

    pub(crate) fn repeats(&self, other: &ChatLine) -> bool {
        self.at_ms.is_some()
            && (self.at_ms, &self.author, &self.text) == (other.at_ms, &other.author, &other.text)
    }
}

impl fmt::Display for ChatLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let watching = if self.spectator { ", watching" } else { "" };
        write!(f, "<{}{watching}> {}", self.from, self.text)
    }
}

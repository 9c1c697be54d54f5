//! The bodies of the HTTP routes.

use noughts_rules::{Opened, Variant};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Board, Game, Name, PlayerId, is_false};

/// `GET /api/players/ID`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Profile {
    pub id: PlayerId,
    pub name: Name,
    #[serde(default, skip_serializing_if = "is_false")]
    pub program: bool,
    /// One for each variant in which the player has finished a rated game.
    pub ratings: Vec<Rating>,
}

impl Profile {
    pub fn new(id: PlayerId, name: Name, ratings: Vec<Rating>) -> Profile {
        Profile { id, name, program: false, ratings }
    }
}

/// A Glicko-2 rating in one variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rating {
    pub variant: Variant,
    pub rating: i32,
    pub deviation: i32,
    #[serde(default, skip_serializing_if = "is_false")]
    pub provisional: bool,
    /// Rated games finished.
    pub games: u32,
    /// Why the player is not among this variant's ranked, unless `provisional` says it all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlisted: Option<Unlisted>,
}

impl Rating {
    pub fn new(variant: Variant, rating: i32, deviation: i32, games: u32) -> Rating {
        Rating { variant, rating, deviation, provisional: false, games, unlisted: None }
    }
}

/// What keeps a player from being ranked. Where several hold, the server gives the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unlisted {
    /// No rated game for 90 days.
    Inactive,
    /// Fewer than three different opponents.
    FewOpponents,
    /// A reason from a newer server. Never sent.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// `GET /api/players/ID/games?before=CURSOR&limit=N`: finished games, newest first.
/// With the player's own token in `Authorization: Bearer`, private games too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct History {
    pub games: Vec<Game>,
    /// The `before` of the next page; absent on the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

impl History {
    pub fn new(games: Vec<Game>, next: Option<String>) -> History {
        History { games, next }
    }
}

/// `GET /api/leaderboard?variant=V`: up to 50 of each kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Leaderboard {
    pub variant: Variant,
    pub players: Vec<Rank>,
    /// Those who are not yet ranked, best first.
    #[serde(default)]
    pub provisional: Vec<Rank>,
}

impl Leaderboard {
    pub fn new(variant: Variant, players: Vec<Rank>) -> Leaderboard {
        Leaderboard { variant, players, provisional: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rank {
    pub id: PlayerId,
    pub name: Name,
    /// The start of the id, present where the name could be taken for another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub program: bool,
    pub rating: i32,
    pub games: u32,
}

impl Rank {
    pub fn new(id: PlayerId, name: Name, rating: i32, games: u32) -> Rank {
        Rank { id, name, tag: None, program: false, rating, games }
    }
}

/// `POST /api/records`: the game in an uploaded record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Replay {
    #[serde(flatten)]
    pub board: Board,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub o: Option<String>,
    /// The result in words.
    #[serde(default)]
    pub result_text: String,
    /// The file gives a result and no reason, so `result` has the nearest one: `resigned` or `agreed`.
    #[serde(default, skip_serializing_if = "is_false")]
    pub unexplained: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opened: Option<Opened>,
    /// Rules that the server does not know, such as `renju`. The moves can be shown, but not judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unjudged: Option<String>,
    /// If the file holds several games, a line about each. `?game=N`, from 1, asks for one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub games: Vec<String>,
}

//! The bodies of the HTTP routes.

use noughts_rules::{Cell, Variant};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Board, Game, Name, PlayerId, is_false};

/// `GET /api/players/ID`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Profile {
    pub id: PlayerId,
    pub name: Name,
    #[serde(default, skip_serializing_if = "is_false")]
    pub program: bool,
    /// One for each variant in which the player has finished a rated game.
    pub ratings: Vec<Rating>,
}

/// A Glicko-2 rating in one variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rating {
    pub variant: Variant,
    pub rating: i32,
    pub deviation: i32,
    #[serde(default, skip_serializing_if = "is_false")]
    pub provisional: bool,
    /// Rated games finished.
    pub games: u32,
}

/// `GET /api/players/ID/games?before=CURSOR&limit=N`: finished games, newest first.
/// With the player's own token in `Authorization: Bearer`, private games too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct History {
    pub games: Vec<Game>,
    /// The `before` of the next page; absent on the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

/// `GET /api/leaderboard?variant=V`: the best ratings that are no longer provisional.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Leaderboard {
    pub variant: Variant,
    pub players: Vec<Rank>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rank {
    pub id: PlayerId,
    pub name: Name,
    /// The start of the id, present where another player listed has the same name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub program: bool,
    pub rating: i32,
    pub games: u32,
}

/// `GET /api/games/ID/review`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    pub moves: Vec<ReviewedMove>,
    /// The verdicts come from perfect play, not from the engine's estimate.
    pub exact: bool,
    /// The index in `moves` of the move that decided the game, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turning_point: Option<usize>,
    /// The turning point in a sentence.
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReviewedMove {
    pub cell: Cell,
    pub verdict: Verdict,
    /// Where the game is solved, every move that keeps the result; elsewhere the engine's choice.
    pub best: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Best,
    Good,
    Mistake,
    Blunder,
}

/// `GET /api/games/ID/review?wait=false`, with status 202, while the engine is at work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ReviewProgress {
    pub done: usize,
    pub total: usize,
}

/// `POST /api/records`: the game in an uploaded record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Replay {
    #[serde(flatten)]
    pub board: Board,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub o: Option<String>,
}

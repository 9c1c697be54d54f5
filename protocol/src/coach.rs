//! What the coach says over HTTP.

use noughts_rules::Cell;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::is_false;

/// `GET /api/games/ID/review`, and `GET /api/review`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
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

impl Review {
    pub fn new(
        moves: Vec<ReviewedMove>,
        exact: bool,
        turning_point: Option<usize>,
        summary: String,
    ) -> Review {
        Review { moves, exact, turning_point, summary }
    }
}

/// One move of a review, and the body of `GET /api/verdict`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ReviewedMove {
    pub cell: Cell,
    pub verdict: Verdict,
    /// Where the game is solved, every move that keeps the result; elsewhere the engine's choice.
    pub best: Vec<Cell>,
    /// Every move would have lost, so the verdict is no praise.
    #[serde(default, skip_serializing_if = "is_false")]
    pub lost: bool,
    /// It is a stone of the opening, which is not judged.
    #[serde(default, skip_serializing_if = "is_false")]
    pub opening: bool,
    /// How the game then stands for X, from -1 (lost) to 1 (won). An estimate stays within 0.9 of zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    /// What was missed, in sentences.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// After an error, how the other side makes use of it: the next moves of both.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub line: Vec<Cell>,
}

impl ReviewedMove {
    pub fn new(cell: Cell, verdict: Verdict, best: Vec<Cell>) -> ReviewedMove {
        let (lost, opening, value, note, line) = Default::default();
        ReviewedMove { cell, verdict, best, lost, opening, value, note, line }
    }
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

/// `GET /api/analysis?variant=V&moves=4,0`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Analysis {
    /// Every legal cell is listed, each with -1, 0 or 1.
    pub exact: bool,
    /// The best first. On a wide board, only the most promising.
    pub cells: Vec<CellValue>,
}

impl Analysis {
    pub fn new(exact: bool, cells: Vec<CellValue>) -> Analysis {
        Analysis { exact, cells }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CellValue {
    pub cell: Cell,
    /// For the side to move, from -1 (lost) to 1 (won).
    pub value: f64,
    /// The value is no estimate.
    #[serde(default, skip_serializing_if = "is_false")]
    pub proven: bool,
    /// In a forced win or loss, the moves of both sides to the end, with this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<u32>,
}

impl CellValue {
    pub fn new(cell: Cell, value: f64) -> CellValue {
        CellValue { cell, value, proven: false, moves: None }
    }
}

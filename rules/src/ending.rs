//! How a game ended, on the board or off it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::listed::listed;
use crate::{Cell, Mark};

listed! {
    /// Why a game ended.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Reason {
        Line,
        Full,
        Resigned,
        Timeout,
        Abandoned,
        Agreed,
        Aborted,
    }
}

/// The result that a game record states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ending {
    /// Absent in a drawn or aborted game.
    pub winner: Option<Mark>,
    /// Absent where a record gives the result of an unfinished board without saying why.
    pub reason: Option<Reason>,
}

/// How a game ended on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Absent in a draw.
    pub winner: Option<Mark>,
    /// Every cell of the line or lines just made, ascending; in ultimate, board numbers.
    pub line: Vec<Cell>,
}

impl Outcome {
    pub(crate) fn draw() -> Outcome {
        Outcome { winner: None, line: Vec::new() }
    }

    pub fn reason(&self) -> Reason {
        if self.line.is_empty() { Reason::Full } else { Reason::Line }
    }
}

impl From<&Outcome> for Ending {
    fn from(outcome: &Outcome) -> Ending {
        Ending { winner: outcome.winner, reason: Some(outcome.reason()) }
    }
}

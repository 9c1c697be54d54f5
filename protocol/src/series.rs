//! Playing on: a best-of match, and a rematch on other terms.

use noughts_rules::{Mark, Opening, Starter, Variant};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{PlayerId, Score, TimeControl, is_false};

/// A game's place in a best-of match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Series {
    pub best_of: u8,
    /// From 1.
    pub number: u8,
    /// This match alone, by this game's marks, and with this game once it is over.
    #[serde(default)]
    pub score: Score,
    #[serde(default, skip_serializing_if = "is_false")]
    pub over: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<PlayerId>,
}

impl Series {
    pub fn new(best_of: u8, number: u8, score: Score) -> Series {
        Series { best_of, number, score, over: false, winner: None }
    }
}

/// A rematch on these terms, which waits for the opponent's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Proposal {
    pub by: Mark,
    pub variant: Variant,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<u8>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub rated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_of: Option<u8>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub private: bool,
    pub starter: Starter,
    /// How long it still stands, from when the message was made.
    pub expires_in_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opening>,
}

impl Proposal {
    pub fn new(by: Mark, variant: Variant, starter: Starter, expires_in_ms: u64) -> Proposal {
        let (clock, days, rated, best_of, private) = Default::default();
        Proposal {
            by,
            variant,
            clock,
            days,
            rated,
            best_of,
            private,
            starter,
            expires_in_ms,
            opening: None,
        }
    }
}

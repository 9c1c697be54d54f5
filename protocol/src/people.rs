//! Other players: who is around, and how one has done against them.

use noughts_rules::Variant;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{GameId, Name, PlayerId, is_false};

/// One line of the answer to `who`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Person {
    pub id: PlayerId,
    pub name: Name,
    /// The start of the id, present where the name could be taken for another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    pub online: bool,
    /// The asker has played them.
    #[serde(default, skip_serializing_if = "is_false")]
    pub met: bool,
    /// The asker has blocked them.
    #[serde(default, skip_serializing_if = "is_false")]
    pub blocked: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub program: bool,
    /// A public game that they are playing now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<GameId>,
}

impl Person {
    pub fn new(id: PlayerId, name: Name, online: bool) -> Person {
        Person {
            id,
            name,
            tag: None,
            online,
            met: false,
            blocked: false,
            program: false,
            game: None,
        }
    }
}

/// Results from one player's side. A game has no fourth, so this will gain no field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

/// `GET /api/players/ID/versus/OTHER`. Private games count only with the token of one of the two.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Versus {
    #[serde(flatten)]
    pub total: Tally,
    /// Most played first.
    pub variants: Vec<VariantTally>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct VariantTally {
    pub variant: Variant,
    #[serde(flatten)]
    pub tally: Tally,
}

impl VariantTally {
    pub fn new(variant: Variant, tally: Tally) -> VariantTally {
        VariantTally { variant, tally }
    }
}

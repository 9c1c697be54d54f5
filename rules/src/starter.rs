//! Who starts a rematch.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Mark;
use crate::listed::listed;

listed! {
    /// The rule for who plays X in a rematch.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Starter {
        /// The winner plays X; after a draw X stays X.
        #[default]
        Winner,
        /// The marks swap.
        Alternate,
    }
}

impl Starter {
    /// Whether the players change marks after a game that `winner` won.
    pub fn swaps_marks(self, winner: Option<Mark>) -> bool {
        match self {
            Starter::Winner => winner == Some(Mark::O),
            Starter::Alternate => true,
        }
    }
}

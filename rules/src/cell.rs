//! A place on the board.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `row * cols + col`, from 0 at the top left. Ultimate is one 9x9 grid.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(transparent)]
pub struct Cell(pub u16);

impl Cell {
    /// The cell's place in a slice that holds the board in reading order.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

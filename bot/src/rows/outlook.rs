//! What the threats on a board settle without any search.

use noughts_rules::Cell;

use super::board::Board;
use super::board::Side::{Other, Own};
use super::cell_set::CellSet;
use super::tally::Threat;
use super::threats::defences;
use crate::alpha_beta::WON;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outlook {
    /// The score of the side to move.
    Settled(i16),
    /// The one cell that stops a row.
    Forced(Cell),
    /// The other side has an open three, or its like.
    Threatened,
    Quiet,
}

impl Outlook {
    pub(super) fn of(board: &Board) -> Outlook {
        if board.has(Own, Threat::Five) {
            return Outlook::Settled(WON - 1);
        }
        if board.has(Other, Threat::Five) {
            let block = board.cells(Other, Threat::Five).only();
            return block.map_or(Outlook::Settled(2 - WON), Outlook::Forced);
        }
        if board.has(Own, Threat::Unstoppable) {
            Outlook::Settled(WON - 3)
        } else if board.is_dead() {
            Outlook::Settled(0)
        } else if board.has(Other, Threat::Unstoppable) {
            Outlook::Threatened
        } else {
            Outlook::Quiet
        }
    }

    /// The moves that need trying; any other loses at once.
    pub(super) fn moves(self, board: &Board) -> CellSet {
        match self {
            Outlook::Forced(_) => board.cells(Other, Threat::Five),
            Outlook::Threatened => defences(board),
            Outlook::Settled(_) | Outlook::Quiet => board.free(),
        }
    }
}

//! What a search is told of a position before it looks: how it stands, and which moves are likely.

use noughts_rules::Cell;

use super::appraiser::Appraiser;
use super::board::Board;
use super::board::Side::{Other, Own};
use super::cell_set::CellSet;
use crate::alpha_beta::SUREST_LEAD;
use crate::network::{UNIT, vectorised};

/// What having the move is worth, in points.
const TEMPO: i32 = 250;
const POINTS_A_LEAD: f32 = 500.0;
/// Without a network, a prior is the root of a move's promise, times this.
const PRIOR_A_ROOT: f32 = 10.0;
/// Priors differ by this much where one move is `e` times as likely as another.
pub(super) const E_FOLD: i32 = 32;

/// A move, with its prior above its cell's number, so that the greatest is the likeliest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate(i32);

impl Candidate {
    #[inline(always)]
    pub(super) fn new(cell: Cell, prior: i32) -> Candidate {
        Candidate(prior << 9 | i32::from(cell.0))
    }

    pub(super) fn cell(self) -> Cell {
        Cell((self.0 & 511) as u16)
    }

    pub(super) fn prior(self) -> i32 {
        self.0 >> 9
    }
}

pub(super) enum Judge<'a> {
    /// By the shapes' points, which serve any length of row.
    Points,
    Learned(Box<Appraiser<'a>>),
}

impl Judge<'_> {
    /// In points, for the side to move.
    pub(super) fn guess(&mut self, board: &Board) -> i16 {
        let points = match self {
            Judge::Points => {
                // The side to move gets to its chances first, so they count for more.
                let (own, other) = (board.total(Own), board.total(Other));
                own + own / 2 - other + TEMPO
            }
            Judge::Learned(appraiser) => {
                let lead = vectorised(
                    #[inline(always)]
                    || appraiser.lead(board),
                );
                (POINTS_A_LEAD * lead) as i32
            }
        };
        points.clamp((-SUREST_LEAD).into(), SUREST_LEAD.into()) as i16
    }

    /// The board must be the one last guessed at.
    pub(super) fn rank(&self, board: &Board, cells: CellSet) -> Vec<Candidate> {
        let mut moves = Vec::with_capacity(256);
        match self {
            Judge::Points => {
                let prior = |cell| PRIOR_A_ROOT * (board.promise(cell) as f32).sqrt();
                moves.extend(cells.map(|cell| Candidate::new(cell, prior(cell) as i32)));
            }
            Judge::Learned(appraiser) => vectorised(
                #[inline(always)]
                || {
                    appraiser.rank(board, cells, |cell, odds| {
                        moves.push(Candidate::new(cell, odds / (UNIT / E_FOLD)));
                    });
                },
            ),
        }
        moves
    }
}

/// The reverse of what `guess` does to a network's lead.
#[cfg(test)]
pub(super) fn lead(points: i16) -> f32 {
    f32::from(points) / POINTS_A_LEAD
}

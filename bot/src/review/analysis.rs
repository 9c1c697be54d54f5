//! What each cell is worth in one position.

use std::time::Duration;

use noughts_rules::{Cell, Position, Variant};

use super::finding::Examiner;
use crate::estimate::{Estimate, is_won, moves_to_the_end, one_move_earlier, percent, win_in};
use crate::rows::{self, Reach};
use crate::stones::Stones;

/// For the solver, for the best move, and for all the cells together.
const WORK_A_PART: Duration = Duration::from_millis(200);
/// On a wide board, only so many of the most promising cells are searched.
const MOST_CELLS: usize = 16;

/// What the bot makes of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// Every legal cell is listed, and none is an estimate.
    pub exact: bool,
    /// The best first. Empty once the game is over.
    pub cells: Vec<Worth>,
}

/// What one move is worth to the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Worth {
    pub cell: Cell,
    /// From -100 (lost) to 100 (won). An estimate stays within 90 of zero.
    pub value: i8,
    pub proven: bool,
    /// In a forced win or loss, the moves of both sides to the end, with this one.
    pub moves: Option<u32>,
}

pub(super) fn analyse(examiner: &mut Examiner, position: &Position) -> Analysis {
    if position.outcome().is_some() {
        return Analysis { exact: true, cells: Vec::new() };
    }
    let mut values =
        examiner.solve(position, WORK_A_PART).unwrap_or_else(|| estimates(examiner, position));
    values.sort_by(|a, b| b.value.total_cmp(&a.value));
    let exact =
        values.len() == position.legal_moves().count() && values.iter().all(|each| each.proven);
    let worth = |Estimate { cell, value, proven }| {
        let moves = is_won(f32::abs(value)).then(|| moves_to_the_end(value));
        Worth { cell, value: percent(value), proven, moves }
    };
    Analysis { exact, cells: values.into_iter().map(worth).collect() }
}

fn estimates(examiner: &mut Examiner, position: &Position) -> Vec<Estimate> {
    let best = examiner.guess(position, &[], Reach::Thorough, WORK_A_PART);
    let mut cells = Vec::from_iter(position.legal_moves());
    if position.variant() != Variant::ULTIMATE {
        cells = rows::by_promise(&Stones::of(position));
        cells.sort_by_key(|&cell| Some(cell) != best.map(|best| best.cell));
        cells.truncate(MOST_CELLS);
    }
    let share = 2 * WORK_A_PART / cells.len().max(1) as u32;
    let mut value_of = |cell| {
        let mut next = position.clone();
        next.play(cell).ok()?;
        let (value, proven) = match next.outcome() {
            Some(outcome) => (outcome.winner.map_or(0.0, |_| win_in(1)), true),
            None => {
                let reply = examiner.guess(&next, &[], Reach::Full, share)?;
                (one_move_earlier(reply.value), reply.proven)
            }
        };
        let own = Estimate { cell, value, proven };
        // The longer search knows more of its own choice, and that no move is better than a proven best.
        Some(match best.filter(|_| !proven) {
            Some(best) if best.cell == cell => best,
            Some(best) if best.proven && is_won(-best.value) => Estimate { cell, ..best },
            Some(best) => Estimate { value: value.min(best.value - 0.01), ..own },
            None => own,
        })
    };
    cells.into_iter().filter_map(&mut value_of).collect()
}

//! The bots for k in a row on boards larger than 3x3.

mod appraiser;
mod board;
mod cell_set;
#[cfg(test)]
mod course;
mod judge;
mod kinds;
mod outlook;
mod quest;
mod search;
mod shape;
mod short;
mod sieve;
mod tally;
mod threats;

use noughts_rules::Cell;
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use self::board::Board;
use self::board::Side::{Other, Own};
use self::quest::Quest;
pub(crate) use self::quest::Reach;
use self::tally::Threat;
use crate::alpha_beta::{self, Table};
use crate::deadline::Deadline;
use crate::estimate::{Estimate, SUREST_GUESS};
use crate::skill::Rung;
use crate::stones::Stones;

/// How often `easy` plays without any plan.
const EASY_DRIFT: f64 = 0.3;
/// How often, otherwise, it looks at the other side's marks before it moves.
const EASY_ATTENTION: f64 = 0.5;
/// By what share of its worth `easy` and `medium` may underrate a cell.
const MISJUDGEMENT: f32 = 0.9;
/// How many rows or columns from a mark is still near the action.
const NEAR: usize = 2;
/// The lead in points that is worth about three wins in four.
const CLEAR_LEAD: f32 = 700.0;

pub(crate) fn choose(
    table: &mut Table,
    stones: &Stones,
    rung: Rung,
    deadline: Deadline,
    rng: &mut dyn Rng,
) -> Option<Cell> {
    let board = Board::new(stones);
    let any = |side, rng: &mut _| board.cells(side, Threat::Five).choose(rng);
    let reach = match rung {
        Rung::Easy if !rng.random_bool(EASY_DRIFT) => {
            let attention = i32::from(rng.random_bool(EASY_ATTENTION));
            return glance(&board, stones, attention, rng);
        }
        Rung::Aimless | Rung::Easy => {
            return near_the_action(&board, stones).into_iter().choose(rng);
        }
        Rung::Medium => {
            return any(Other, rng).or_else(|| glance(&board, stones, 1, rng));
        }
        Rung::Hard => Reach::Short,
        Rung::Master => Reach::Full,
    };
    if stones.count() == 0 {
        return near_the_action(&board, stones).into_iter().choose(rng);
    }
    any(Own, rng).or_else(|| any(Other, rng)).or_else(|| {
        estimate(table, stones, &[], reach, deadline, rng).map(|estimate| estimate.cell)
    })
}

/// The best move but for `without`, and its value.
pub(crate) fn estimate(
    table: &mut Table,
    stones: &Stones,
    without: &[Cell],
    reach: Reach,
    deadline: Deadline,
    rng: &mut dyn Rng,
) -> Option<Estimate> {
    let quest = Quest { table, network: &appraiser::LEARNED, deadline, reach };
    let worth = |points: f32| SUREST_GUESS * points / (points.abs() + CLEAR_LEAD);
    quest.best(stones, without, rng).map(|best| alpha_beta::estimate(best, worth))
}

/// The free cells, those that look best without any search first.
pub(crate) fn by_promise(stones: &Stones) -> Vec<Cell> {
    let board = Board::new(stones);
    board.by_promise(board.free())
}

/// The cell that looks best without any search; `attention` weighs the other side's plans.
fn glance(board: &Board, stones: &Stones, attention: i32, rng: &mut dyn Rng) -> Option<Cell> {
    let seen = |cell| {
        let worth = 1 + board.points(Own, cell) + attention * board.points(Other, cell);
        (cell, worth as f32 * (1.0 - rng.random_range(0.0..MISJUDGEMENT)))
    };
    let seen = near_the_action(board, stones).into_iter().map(seen);
    seen.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(cell, _)| cell)
}

/// The free cells near a mark; on an empty board, those in the middle.
fn near_the_action(board: &Board, stones: &Stones) -> Vec<Cell> {
    let (variant, is_near_a_mark) = (stones.variant, stones.near(NEAR));
    let is_near = |&cell: &Cell| {
        if stones.count() > 0 {
            return is_near_a_mark(cell);
        }
        let (row, col) = variant.row_col(cell);
        (2 * row + 1).abs_diff(variant.rows()) <= 1 && (2 * col + 1).abs_diff(variant.cols()) <= 1
    };
    board.free().filter(is_near).collect()
}

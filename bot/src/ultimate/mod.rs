//! The bots for ultimate.

mod board;
mod evaluation;
mod playout;
mod tables;
mod tree;

use noughts_rules::Cell;
use rand::{Rng, RngExt};

use self::board::{Board, Move};
pub(crate) use self::tree::{Style, Tree};
use crate::deadline::Deadline;
use crate::skill::Rung;
use crate::stones::Stones;

/// How often `easy` looks at the board before it moves.
const EASY_ATTENTION: f64 = 0.35;
/// How far `medium` may misjudge a move, on the scale from -1 (lost) to 1 (won).
const MEDIUM_ERROR: f32 = 0.1;
const HARD_SIMULATIONS: u32 = 100;

pub(crate) fn choose(
    tree: &mut Tree,
    stones: &Stones,
    rung: Rung,
    deadline: Deadline,
    rng: &mut impl Rng,
) -> Option<Cell> {
    let simulations = match rung {
        Rung::Aimless => return glance(stones, rng, |_| 0.0),
        Rung::Easy => {
            let attention = f32::from(rng.random_bool(EASY_ATTENTION));
            return glance(stones, rng, |next| -attention * evaluation::guess(next));
        }
        Rung::Medium => return glance(stones, rng, |next| -evaluation::judge(next).0),
        Rung::Hard => HARD_SIMULATIONS,
        Rung::Master => u32::MAX,
    };
    tree.plant(stones, &[], Style::Judged, rng);
    if tree.has_choice() {
        tree.grow(simulations, deadline);
    }
    tree.best().map(|estimate| estimate.cell)
}

/// None once the game is over.
pub(crate) fn legal_moves(stones: &Stones) -> Vec<Cell> {
    let board = Board::of(stones);
    let over = board.won.iter().any(|&won| tables::facts(won).has_line);
    board.moves().filter(|_| !over).map(Move::cell).collect()
}

/// The move whose resulting board looks best, give or take an error.
fn glance(stones: &Stones, rng: &mut impl Rng, value: impl Fn(&Board) -> f32) -> Option<Cell> {
    let board = Board::of(stones);
    let seen = |step: Move| {
        let error = rng.random_range(0.0..MEDIUM_ERROR);
        (step.cell(), value(&board.after(step)) + error)
    };
    board.moves().map(seen).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(cell, _)| cell)
}

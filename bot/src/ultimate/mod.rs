//! The bots for ultimate.

mod appraiser;
mod board;
#[cfg(test)]
mod course;
mod evaluation;
mod features;
mod playout;
mod search;
mod tables;
mod tree;

use noughts_rules::Cell;
use rand::{Rng, RngExt};

use self::appraiser::Appraiser;
use self::board::{Board, Move};
use self::search::Search;
use self::tree::{Style, Tree};
use crate::alpha_beta::Table;
use crate::deadline::Deadline;
use crate::estimate::Estimate;
use crate::skill::Rung;
use crate::stones::Stones;

/// How often `easy` looks at the board before it moves.
const EASY_ATTENTION: f64 = 0.35;
/// How far `medium` may misjudge a move, on the scale from -1 (lost) to 1 (won).
const MEDIUM_ERROR: f32 = 0.1;
const HARD_SIMULATIONS: u32 = 100;

/// The memory of ultimate's searches, each part taken when first needed.
#[derive(Default)]
pub(crate) struct Mind {
    tree: Tree,
    appraiser: Option<Appraiser>,
}

impl Mind {
    /// `master` keeps what the table holds, since much of its last search still applies.
    pub(crate) fn choose(
        &mut self,
        table: &mut Table,
        stones: &Stones,
        rung: Rung,
        deadline: Deadline,
        rng: &mut dyn Rng,
    ) -> Option<Cell> {
        match rung {
            Rung::Aimless => glance(stones, rng, |_| 0.0),
            Rung::Easy => {
                let attention = f32::from(rng.random_bool(EASY_ATTENTION));
                glance(stones, rng, |next| -attention * evaluation::guess(next))
            }
            Rung::Medium => glance(stones, rng, |next| -evaluation::judge(next).0),
            Rung::Hard => {
                self.tree.plant(stones, Style::Judged, rng);
                if self.tree.has_choice() {
                    self.tree.grow(HARD_SIMULATIONS, deadline);
                }
                self.tree.best()
            }
            Rung::Master => match legal_moves(stones)[..] {
                [only] => Some(only),
                _ => self.estimate(table, stones, &[], deadline, rng).map(|estimate| estimate.cell),
            },
        }
    }

    /// The best move but for `without`, and its value.
    pub(crate) fn estimate(
        &mut self,
        table: &mut Table,
        stones: &Stones,
        without: &[Cell],
        deadline: Deadline,
        rng: &mut dyn Rng,
    ) -> Option<Estimate> {
        let appraiser = self.appraiser.get_or_insert_default();
        Search::new(appraiser, table, deadline, rng).best(&Board::of(stones), without)
    }

    /// Says how many simulations ran.
    pub(crate) fn search_plainly(
        &mut self,
        stones: &Stones,
        simulations: u32,
        deadline: Deadline,
        rng: &mut dyn Rng,
    ) -> u32 {
        self.tree.plant(stones, Style::Plain, rng);
        self.tree.grow(simulations, deadline)
    }
}

/// None once the game is over.
pub(crate) fn legal_moves(stones: &Stones) -> Vec<Cell> {
    let board = Board::of(stones);
    let over = board.won.iter().any(|&won| tables::facts(won).has_line);
    board.moves().filter(|_| !over).map(Move::cell).collect()
}

/// The move whose resulting board looks best, give or take an error.
fn glance(stones: &Stones, rng: &mut dyn Rng, value: impl Fn(&Board) -> f32) -> Option<Cell> {
    let board = Board::of(stones);
    let seen = |step: Move| {
        let error = rng.random_range(0.0..MEDIUM_ERROR);
        (step.cell(), value(&board.after(step)) + error)
    };
    board.moves().map(seen).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(cell, _)| cell)
}

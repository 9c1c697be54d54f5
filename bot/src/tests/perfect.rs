//! The solver, held against plain minimax and against the published results.

use noughts_rules::{Cell, Level, Position, Variant};
use rand::seq::IteratorRandom;

use super::minimax::{Minimax, unfinished};
use super::{Player, ms, names};
use crate::Skill;
use crate::solver::{Marks, Solver};
use crate::stones::Stones;

fn solver(position: &Position) -> (Solver, Marks) {
    (Solver::new(position.variant()).unwrap(), Marks::of(&Stones::of(position)))
}

/// Every move that `master` might make, ascending.
pub(super) fn master_choices(position: &Position) -> Vec<Cell> {
    let (mut solver, marks) = solver(position);
    let mut cells: Vec<Cell> =
        solver.best_moves(marks).unwrap().iter().map(|best| best.0).collect();
    cells.sort();
    cells
}

fn assert_perfect(position: &Position, minimax: &mut Minimax) -> Vec<Cell> {
    let value = minimax.value(position);
    let best: Vec<Cell> =
        position.legal_moves().filter(|&cell| minimax.score(position, cell) == value).collect();
    assert_eq!(master_choices(position), best, "{position:?}");
    best
}

#[test]
fn master_takes_the_quickest_win_or_the_slowest_loss_in_every_position() {
    for variant in ["classic", "misere", "3x4x3"] {
        let mut minimax = Minimax::default();
        for position in unfinished(variant.parse().unwrap()) {
            assert_perfect(&position, &mut minimax);
        }
    }
}

#[test]
fn master_is_perfect_on_four_by_four_even_with_no_time() {
    let mut player = Player::new(ms(0));
    for variant in ["4x4x3", "4x4x4", "3x5x4"] {
        let mut minimax = Minimax::default();
        for _ in 0..4 {
            let mut position = Position::new(variant.parse().unwrap());
            while let Some(cell) = position.legal_moves().choose(&mut player.rng) {
                // Plain minimax is too slow for the first moves.
                if position.moves().len() >= 6 {
                    let best = assert_perfect(&position, &mut minimax);
                    assert!(best.contains(&player.choose(&position, Skill::Level(Level::Master))));
                }
                position.play(cell).unwrap();
            }
        }
    }
}

#[test]
fn the_published_results_hold() {
    let wins = ["3x4x3", "4x4x3", "5x6x4"].map(|variant| (variant, 1));
    let draws = ["classic", "misere", "4x4x4", "4x5x4", "4x6x4", "5x5x4", "5x5x5"]
        .map(|variant| (variant, 0));
    for (name, expected) in wins.into_iter().chain(draws) {
        let variant: Variant = name.parse().unwrap();
        let (mut solver, marks) = solver(&Position::new(variant));
        // From the middle on, so that a win is met before the slow proofs that the edges draw.
        let middle = variant.cell_at(variant.rows() / 2, variant.cols() / 2).unwrap();
        let mut reaches = |result| {
            let mut cells = std::iter::once(middle).chain(variant.cells());
            cells.any(|cell| solver.score_move(marks, cell, result - 1, result).unwrap() >= result)
        };
        assert!(reaches(expected) && (expected == 1 || !reaches(1)), "{name}");
    }
}

#[test]
fn only_the_centre_draws_in_misere() {
    let empty = Position::new(Variant::MISERE);
    assert_eq!(names(&empty, &master_choices(&empty)), "b2");
}

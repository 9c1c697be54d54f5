//! The rules and the game records, through the crate's public items.

mod exact;
mod figures;
mod forms;
mod fuzz;
mod notation;
mod picture;
mod play;
mod psq;
mod records;

use noughts_rules::{Position, Variant};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The position after moves written as `a1 b2`.
fn position(variant: &str, moves: &str) -> Position {
    let variant: Variant = variant.parse().unwrap();
    let cell = |name| variant.parse_cell(name).unwrap();
    Position::from_moves(variant, &moves.split_whitespace().map(cell).collect::<Vec<_>>()).unwrap()
}

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

fn any_variant() -> impl Strategy<Value = Variant> {
    let named = vec![
        Variant::CLASSIC,
        Variant::MISERE,
        Variant::ULTIMATE,
        Variant::GOMOKU,
        Variant::EXACT5,
    ];
    let sized = (3..=20usize, 3..=20usize, 3..=7usize).prop_map(|(rows, cols, k)| {
        Variant::k_in_a_row(rows, cols, k.min(rows.max(cols))).unwrap()
    });
    prop_oneof![prop::sample::select(named), sized]
}

/// A game of random moves, finished or not.
fn any_position() -> impl Strategy<Value = Position> {
    let picks = prop::collection::vec(any::<prop::sample::Index>(), 0..100);
    (any_variant(), picks).prop_map(|(variant, picks)| {
        let mut position = Position::new(variant);
        for pick in picks {
            let legal: Vec<_> = position.legal_moves().collect();
            if !legal.is_empty() {
                position.play(*pick.get(&legal)).unwrap();
            }
        }
        position
    })
}

/// X takes the left column of small boards.
const ULTIMATE_WIN: &str = "b8 d6 b9 d8 b5 d5 b6 d7 b1 d2 b4 d1 b2 d4 b3 d9 b7";

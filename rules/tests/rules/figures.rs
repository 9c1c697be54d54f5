//! Walking whole game trees gives the figures that others have published.

use std::collections::HashMap;

use noughts_rules::{Cell, Mark, Position, Variant};

fn after_each_move(position: &mut Position, mut visit: impl FnMut(&mut Position)) {
    for cell in position.legal_moves().collect::<Vec<Cell>>() {
        position.play(cell).unwrap();
        visit(position);
        position.undo();
    }
}

fn walk(position: &mut Position, visit: &mut impl FnMut(&Position)) {
    visit(position);
    after_each_move(position, |next| walk(next, visit));
}

/// Wins for X, wins for O, and draws.
fn tally(winners: impl IntoIterator<Item = Option<Mark>>) -> [usize; 3] {
    let mut tally = [0; 3];
    for winner in winners {
        tally[winner.map_or(2, |mark| mark as usize)] += 1;
    }
    tally
}

fn results_of_all_games(variant: Variant) -> [usize; 3] {
    let mut winners = Vec::new();
    walk(&mut Position::new(variant), &mut |position| {
        winners.extend(position.outcome().map(|outcome| outcome.winner));
    });
    tally(winners)
}

/// 1 if the side to move wins under perfect play, 0 for a draw, -1 for a loss.
fn value(position: &mut Position, known: &mut HashMap<Vec<Option<Mark>>, i8>) -> i8 {
    if let Some(outcome) = position.outcome() {
        return outcome.winner.map_or(0, |winner| if winner == position.turn() { 1 } else { -1 });
    }
    if let Some(&value) = known.get(position.cells()) {
        return value;
    }
    let mut best = -1;
    after_each_move(position, |next| {
        if best < 1 {
            best = best.max(-value(next, known));
        }
    });
    known.insert(position.cells().to_vec(), best);
    best
}

fn sequences(position: &mut Position, depth: u32) -> usize {
    if depth == 1 {
        return position.legal_moves().count();
    }
    let mut count = 0;
    after_each_move(position, |next| count += sequences(next, depth - 1));
    count
}

#[test]
fn classic_has_255_168_games() {
    assert_eq!(results_of_all_games(Variant::CLASSIC), [131_184, 77_904, 46_080]);
}

#[test]
fn classic_has_5_478_positions_of_which_958_are_final() {
    let mut results = HashMap::new();
    walk(&mut Position::new(Variant::CLASSIC), &mut |position| {
        results.insert(position.cells().to_vec(), position.outcome().map(|outcome| outcome.winner));
    });
    assert_eq!(results.len(), 5_478);
    assert_eq!(tally(results.into_values().flatten()), [626, 316, 16]);
}

#[test]
fn misere_has_the_same_games_with_the_winners_swapped() {
    assert_eq!(results_of_all_games(Variant::MISERE), [77_904, 131_184, 46_080]);
}

#[test]
fn only_the_centre_opening_draws_in_misere() {
    let (mut values, mut known) = (Vec::new(), HashMap::new());
    after_each_move(&mut Position::new(Variant::MISERE), |next| {
        values.push(-value(next, &mut known))
    });
    assert_eq!(values, [-1, -1, -1, -1, 0, -1, -1, -1, -1]);
}

#[test]
fn classic_is_drawn_and_wider_boards_are_won_by_the_first_player() {
    for (variant, expected) in [("classic", 0), ("3x4x3", 1), ("4x3x3", 1), ("4x4x3", 1)] {
        let mut start = Position::new(variant.parse().unwrap());
        assert_eq!(value(&mut start, &mut HashMap::new()), expected, "{variant}");
    }
}

#[test]
fn ultimate_move_sequences_to_depth_7() {
    let counts =
        [1, 2, 3, 4, 5, 6, 7].map(|depth| sequences(&mut Position::new(Variant::ULTIMATE), depth));
    assert_eq!(counts, [81, 720, 6_336, 55_080, 473_256, 4_020_960, 33_782_544]);
}

//! Exactly five, against a rule that is written as plainly as can be.

use noughts_rules::{Cell, Mark, Position, Variant};
use rand::prelude::*;

/// Every run on the board, by reading each row, column and diagonal from edge to edge.
fn runs(position: &Position) -> Vec<(Mark, Vec<Cell>)> {
    let mut runs = Vec::new();
    for line_of in [|row, _| row, |_, col| col, |row, col| row + col, |row, col| 14 + row - col]
        as [fn(u16, u16) -> u16; 4]
    {
        for line in 0..29 {
            let cells =
                Vec::from_iter((0..225).filter(|at| line_of(at / 15, at % 15) == line).map(Cell));
            let mark = |cell: &Cell| position.cells()[cell.index()];
            let same = cells.chunk_by(|a, b| mark(a) == mark(b));
            runs.extend(same.filter_map(|run| Some((mark(&run[0])?, run.to_vec()))));
        }
    }
    runs
}

#[test]
fn random_games_end_as_the_plain_rule_says() {
    let rng = &mut StdRng::seed_from_u64(5);
    let (mut overlines, mut at_an_edge) = (0, 0);
    for _ in 0..300 {
        let mut position = Position::new(Variant::EXACT5);
        // Each side keeps to bands of its own, which makes long runs common.
        let (band, by_column) = (rng.random_range(1..5), rng.random_bool(0.5));
        while position.outcome().is_none() {
            let side = position.moves().len() % 2;
            let is_own = |cell: &Cell| {
                (if by_column { cell.index() % 15 } else { cell.index() / 15 }) / band % 2 == side
            };
            let cell = position
                .legal_moves()
                .filter(is_own)
                .choose(rng)
                .or_else(|| position.legal_moves().choose(rng))
                .unwrap();
            position.play(cell).unwrap();
            let runs = runs(&position);
            let fives = runs.iter().filter(|(_, run)| run.len() == 5);
            let mut line = Vec::from_iter(fives.clone().flat_map(|(_, run)| run.clone()));
            line.sort();
            line.dedup();
            let won = position
                .outcome()
                .and_then(|outcome| Some((outcome.winner?, outcome.line.clone())));
            assert_eq!(won, fives.map(|(mark, _)| (*mark, line.clone())).next());
            let is_overline = runs.iter().any(|(_, run)| run.len() > 5 && run.contains(&cell));
            overlines += usize::from(is_overline);
            at_an_edge += usize::from(line.iter().any(|cell| [0, 14].contains(&(cell.0 % 15))));
        }
    }
    assert!(overlines > 50 && at_an_edge > 20, "{overlines} {at_an_edge}");
}

#[test]
fn five_wins_though_the_same_stone_makes_six_another_way() {
    let game =
        crate::position("exact5", "a1 o1 b1 o3 c1 o5 e1 o7 f1 o9 d2 m1 d3 m3 d4 m5 d5 m7 d1");
    assert_eq!(game.outcome().unwrap().line, [3, 18, 33, 48, 63].map(Cell));
}

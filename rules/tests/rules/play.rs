//! Moves, lines, ultimate's boards, and taking moves back.

use std::collections::BTreeSet;

use noughts_rules::{Cell, IllegalMove, Mark, Position, SmallBoard, Starter, Variant};
use proptest::prelude::*;

use crate::{ULTIMATE_WIN, any_position, position, seeded};

fn ending(variant: &str, moves: &str) -> Option<(Option<Mark>, Vec<u16>)> {
    let outcome = position(variant, moves).outcome()?.clone();
    Some((outcome.winner, outcome.line.iter().map(|cell| cell.0).collect()))
}

#[test]
fn a_line_made_by_the_ninth_move_wins_and_both_of_two_lines_count() {
    assert_eq!(ending("classic", "2 5 3 6 4 8 7 9 1"), Some((Some(Mark::X), vec![0, 1, 2, 3, 6])));
    assert_eq!(ending("classic", "1 2 3 5 4 6 8 7 9"), Some((None, vec![])));
}

#[test]
fn whoever_makes_a_line_loses_in_misere() {
    assert_eq!(ending("misere", "1 4 2 5 3"), Some((Some(Mark::O), vec![0, 1, 2])));
}

#[test]
fn an_overline_wins_with_the_whole_run() {
    let moves = "a1 a3 b1 c3 c1 e3 e1 g3 f1 i3 d1";
    assert_eq!(ending("gomoku", moves), Some((Some(Mark::X), vec![0, 1, 2, 3, 4, 5])));
}

#[test]
fn a_line_does_not_wrap_round_the_edge() {
    assert_eq!(ending("4x5x4", "d1 a4 e1 c4 a2 e4 b2"), None);
}

#[test]
fn ultimate_sends_the_opponent_to_the_board_of_the_cell() {
    let game = position("ultimate", "f4");
    assert_eq!(game.target(), Some(2));
    assert_eq!(game.check(Cell(0)), Err(IllegalMove::WrongBoard));
    assert_eq!(game.check(Cell(32)), Err(IllegalMove::Occupied));
    assert_eq!(game.check(Cell(81)), Err(IllegalMove::OffBoard));
    assert_eq!(
        game.legal_moves().map(|cell| cell.0).collect::<Vec<_>>(),
        [6, 7, 8, 15, 16, 17, 24, 25, 26]
    );
}

#[test]
fn being_sent_to_the_board_just_won_gives_a_free_choice() {
    let game = position("ultimate", "b1 d1 c1 g1 a1");
    assert_eq!((game.boards().unwrap()[0], game.target()), (SmallBoard::Won(Mark::X), None));
    assert_eq!(game.check(Cell(9)), Err(IllegalMove::ClosedBoard));
    assert_eq!(game.legal_moves().count(), 81 - 9 - 2);
}

#[test]
fn three_boards_in_a_line_win_ultimate() {
    assert_eq!(ending("ultimate", ULTIMATE_WIN), Some((Some(Mark::X), vec![0, 3, 6])));
}

#[test]
fn the_starter_rule_says_when_marks_swap() {
    let winners = [Some(Mark::X), Some(Mark::O), None];
    assert_eq!(winners.map(|winner| Starter::Winner.swaps_marks(winner)), [false, true, false]);
    assert_eq!(winners.map(|winner| Starter::Alternate.swaps_marks(winner)), [true; 3]);
}

/// Every cell in any `k` equal marks in a row, found by trying each place on the board.
fn cells_in_lines(variant: Variant, mark_at: impl Fn(Cell) -> Option<Mark>) -> Vec<Cell> {
    let mut found = BTreeSet::new();
    for start in variant.cells().filter(|&cell| mark_at(cell).is_some()) {
        let (row, col) = variant.row_col(start);
        for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
            let window: Option<Vec<Cell>> = (0..variant.k())
                .map(|n| {
                    variant.cell_at(row + n * down, col.checked_add_signed(n as isize * right)?)
                })
                .collect();
            let is_line = |cells: &Vec<Cell>| cells.iter().all(|&c| mark_at(c) == mark_at(start));
            found.extend(window.filter(is_line).into_iter().flatten());
        }
    }
    found.into_iter().collect()
}

fn small_board(game: &Position, board: usize) -> SmallBoard {
    let mark_at = |cell: Cell| {
        game.cells()[(board / 3 * 3 + cell.index() / 3) * 9 + board % 3 * 3 + cell.index() % 3]
    };
    match cells_in_lines(Variant::CLASSIC, mark_at).first() {
        Some(&cell) => SmallBoard::Won(mark_at(cell).unwrap()),
        None if Variant::CLASSIC.cells().all(|cell| mark_at(cell).is_some()) => SmallBoard::Drawn,
        None => SmallBoard::Open,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn the_outcome_agrees_with_a_scan_of_the_whole_board(game in any_position()) {
        // It has a scan of its own.
        prop_assume!(game.variant() != Variant::EXACT5);
        let (line, full) = match game.boards() {
            Some(boards) => {
                prop_assert_eq!(*boards, std::array::from_fn(|board| small_board(&game, board)));
                let owner = |board: Cell| match boards[board.index()] {
                    SmallBoard::Won(mark) => Some(mark),
                    _ => None,
                };
                (cells_in_lines(Variant::CLASSIC, owner), !boards.contains(&SmallBoard::Open))
            }
            None => {
                let line = cells_in_lines(game.variant(), |cell| game.cells()[cell.index()]);
                (line, !game.cells().contains(&None))
            }
        };
        let expected = (full || !line.is_empty()).then_some(&line);
        prop_assert_eq!(game.outcome().map(|outcome| &outcome.line), expected);
        prop_assert_eq!(game.legal_moves().next().is_none(), expected.is_some());
    }

    #[test]
    fn undo_restores_the_position_before(mut game in any_position()) {
        let mut moves = game.moves().to_vec();
        for _ in 0..3 {
            prop_assert_eq!(game.undo(), moves.pop());
            prop_assert_eq!(&game, &Position::from_moves(game.variant(), &moves).unwrap());
        }
    }

    #[test]
    fn a_refused_move_changes_nothing(game in any_position(), cell in 0..100u16) {
        let mut tried = game.clone();
        prop_assert_eq!(tried.play(Cell(cell)).is_err(), tried == game);
    }
}

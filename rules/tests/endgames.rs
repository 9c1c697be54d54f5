//! Judges the UCI "Tic-Tac-Toe Endgame" boards in the file that `ENDGAMES` names.

use std::collections::HashSet;

use noughts_rules::{Mark, Position, Variant};

/// Some legal order of play that ends on exactly this board.
fn reach(position: &Position, board: &[Option<Mark>]) -> Option<Position> {
    if position.cells() == board {
        return Some(position.clone());
    }
    position.legal_moves().filter(|cell| board[cell.index()] == Some(position.turn())).find_map(
        |cell| {
            let mut next = position.clone();
            next.play(cell).unwrap();
            reach(&next, board)
        },
    )
}

#[test]
fn all_958_boards_are_final_and_won_by_x_exactly_where_labelled_so() {
    let path = std::env::var("ENDGAMES").expect("ENDGAMES names the data file");
    let mut boards = HashSet::new();
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let (cells, label) = line.trim().rsplit_once(',').unwrap();
        let mark = |cell| match cell {
            "x" => Some(Mark::X),
            "o" => Some(Mark::O),
            "b" => None,
            _ => panic!("not a board: {line}"),
        };
        let board: Vec<_> = cells.split(',').map(mark).collect();
        let end = reach(&Position::new(Variant::CLASSIC), &board).expect(line);
        let x_wins = end.outcome().expect(line).winner == Some(Mark::X);
        assert_eq!(label, if x_wins { "positive" } else { "negative" }, "{line}");
        boards.insert(board);
    }
    assert_eq!(boards.len(), 958);
}

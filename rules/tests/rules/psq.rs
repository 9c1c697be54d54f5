//! Gomocup's `.psq` files.

use noughts_rules::{Record, Variant};
use proptest::prelude::*;

use crate::records::{as_saved, assert_refused};
use crate::{any_position, position, seeded};

pub(crate) const GAME: &str = "Piskvorky 20x15, 11:11, 0\n16,2,0\n1,1,31\n17,2,15\n1,2,0\n18,2,7\n\
    1,3,1200\n19,2,0\n1,4,0\n20,2,4\nfirst.zip\nsecond.zip\n-1\n";

#[test]
fn a_game_is_read_however_it_was_saved() {
    let expected = Record::new(position("15x20x5", "p2 a1 q2 a2 r2 a3 s2 a4 t2"));
    assert_eq!(expected.result_text(), "X wins by a line");
    let retyped =
        [GAME.into(), GAME.to_uppercase(), GAME.replace(',', "; "), format!("Final\n{GAME}")];
    for file in retyped.iter().flat_map(|text| as_saved(text)) {
        assert_eq!(Record::parse(&file).as_ref(), Ok(&expected), "{file:?}");
    }
}

/// As Gomocup's judge writes it, with moves such as `a1`.
fn judged(moves: &str, verdict: &str) -> Record {
    let point = |name| {
        let (row, col) = Variant::GOMOKU.row_col(Variant::GOMOKU.parse_cell(name).unwrap());
        format!("{},{},30\r\n", col + 1, row + 1)
    };
    let moves = String::from_iter(moves.split(' ').map(point));
    let file = format!(
        "Piskvorky 15x15, 11:11, 0\r\n{moves}ONE.zip\r\nPISKVORKY7.zip\r\n-1\r\n{verdict}\r\n"
    );
    Record::parse(file.as_bytes()).unwrap()
}

#[test]
fn the_league_gives_the_rule_and_the_board_gives_the_winner() {
    const SIX: &str = "a1 a3 b1 b3 c1 c3 e1 e3 f1 h8 d1";
    let on_after_six = format!("{SIX} d3");
    for (moves, verdict, variant, result) in [
        (SIX, "2,Freestyle15_1", "gomoku", "X wins by a line"),
        (&on_after_six, "1,Standard1", "exact5", "O wins by a line"),
        (&on_after_six, "", "exact5", "O wins by a line"),
        (SIX, "1,Renju", "exact5", "No result (renju, not judged)"),
        ("h8 i9 h8", "1,Standard2", "exact5", "O wins"),
        ("h8 i9 j9 j9", "2,Fastgame", "gomoku", "X wins"),
        ("h8 i9", "1,Freestyle1", "gomoku", "O wins"),
        ("h8 i9", "0,Freestyle1", "gomoku", "Draw"),
        ("h8 i9", "", "gomoku", "Unfinished"),
    ] {
        let record = judged(moves, verdict);
        assert_eq!(
            (record.position.variant().to_string(), record.result_text()),
            (variant.into(), result.into()),
            "{moves} {verdict}"
        );
    }
}

#[test]
fn a_move_without_its_time_is_read_and_a_damaged_one_is_an_error() {
    let record = Record::parse(b"Piskvorky 15x15, 0:0, 0\n8,8,0\n9,9\n1,1,5\n").unwrap();
    assert_eq!(record.position, position("gomoku", "h8 i9 a1"));
    for rest in ["engine\n9,9,0", "9,x,0\na\nb\n-1", "9,", "9,9,0,0", "?,9,0\n1,1,0"] {
        assert_refused(&format!("Piskvorky 15x15, 0:0, 0\n8,8,0\n{rest}"), 3, "is damaged");
    }
}

#[test]
fn an_error_names_its_line_and_cause() {
    assert_refused("Piskvorky\n1,1,0", 1, "the board's size");
    assert_refused("Piskvorky 30x30, 0:0, 0", 1, "3 to 20 cells");
    assert_refused("Piskvorky 15x15, 0:0, 0\n8,8,0\n\n8,8,0", 4, "already taken");
    for outside in ["0,1", "1,16", "-1,-1", "70000,1"] {
        assert_refused(&format!("Piskvorky 15x15, 0:0, 0\n{outside},0"), 2, "not on the board");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_game_of_five_in_a_row_reads_back(source in any_position()) {
        let (rows, cols) = (source.variant().rows(), source.variant().cols());
        let variant = Variant::k_in_a_row(rows, cols, rows.max(cols).min(5)).unwrap();
        let mut game = position(&variant.to_string(), "");
        let mut file = format!("Piskvorky {cols}x{rows}, 11:11, 0\r\n");
        for &cell in source.moves().iter().take_while(|&&cell| game.play(cell).is_ok()) {
            let (row, col) = variant.row_col(cell);
            file += &format!("{},{},25\r\n", col + 1, row + 1);
        }
        prop_assert_eq!(Record::parse(file.as_bytes()), Ok(Record::new(game)));
    }
}

//! SGF, RenjuNet's XML and pasted runs, and the forms that are only named.

use noughts_rules::{ByMark, Ending, Mark, Opened, Opening, Reason, Record, Variant};
use proptest::prelude::*;

use crate::records::as_saved;
use crate::{any_position, position, seeded};

pub(crate) const SGF: &str = "(;FF[4]GM[4]SZ[15]RU[Swap2]PB[Zoë]PW[B\\]ob]RE[W+Resign]C[a ) remark]\n\
    ;B[hh];W[ig](;B[jf]C[main])(;B[aa]))\n";
pub(crate) const RIF: &str = r#"<?xml version="1.0"?>
<database><!-- &copy; -->
<rules><rule id="1" name="Yamaguchi" category="1"/><rule id="7" name="Swap 2" category="2"><info>x</info></rule></rules>
<players><player id="1" name="Zoë" surname="A &amp; B"/><player id="2" name="Bob"/></players>
<games>
<game id="1" rule="7" black="1" white="2" bresult="0"><move>h8 i9 j10</move><info>a1</info></game>
<game id="2" rule="1" black="2" white="1" bresult="0.5"><move>h8 h9</move></game>
<game id="3" rule="1" black="2" white="1" bresult="1"><move>h8 h8</move></game>
</games></database>
"#;

fn read(text: &str) -> Record {
    Record::parse(text.as_bytes()).unwrap()
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    Record::parse(file.as_ref()).unwrap_err().to_string()
}

#[test]
fn sgf_gives_its_main_line_however_it_was_saved() {
    let mut expected = Record::new(position("exact5", "h8 i7 j6"));
    expected.names = ByMark { x: Some("Zoë".into()), o: Some("B]ob".into()) };
    expected.ending = Some(Ending { winner: Some(Mark::O), reason: Some(Reason::Resigned) });
    expected.opened = Some(Opened::new(Opening::Swap2, false));
    for file in
        [SGF.into(), format!("My game\n{SGF}")].iter().flat_map(|text: &String| as_saved(text))
    {
        assert_eq!(Record::parse(&file).as_ref(), Ok(&expected), "{file:?}");
    }
    assert_eq!(
        read("(;GM[4]SZ[20:9]AB[aa][bb]AW[cc];W[ti];B[])").position,
        position("9x20x5", "a1 c3 b2 t9")
    );
    assert_eq!(
        read("(;GM[4]RU[Renju]RE[B+T];B[hh])").result_text(),
        "X wins on time (renju, not judged)"
    );
}

#[test]
fn a_faulty_sgf_is_refused_with_its_cause() {
    let deep = format!("(;GM[4]{}", ";".repeat(500_000));
    for (file, cause) in [
        ("(;GM[1]SZ[19];B[pd])", "of Go or another game"),
        ("(;GM[4];B[hh];W[", "damaged or cut short"),
        (
            "\n(;GM[4];B[hh];W[hh])",
            "Line 2: Move 2, \"hh\", cannot be played. That cell is already taken.",
        ),
        ("(;GM[4];B[hh];B[ii])", "Move 2 is a pass or out of turn"),
        ("(;GM[4];B[zz])", "not on the board"),
        ("(;GM[4]SZ[big];B[aa])", "SZ"),
        ("(;GM[4]RE[maybe];B[aa])", "not an SGF result"),
        (&deep, "at most 2,000 nodes"),
    ] {
        assert!(refusal(file).contains(cause), "{}", refusal(file));
    }
    assert!(read(&format!("(;GM[4]{})", ";".repeat(1990))).position.moves().is_empty());
}

#[test]
fn a_file_of_many_games_gives_each_and_a_faulty_one_spoils_no_other() {
    let games = Record::parse_all(RIF.as_bytes()).unwrap();
    let [Ok(gomoku), Ok(renju), Err(fault)] = &games[..] else { panic!("{games:?}") };
    assert_eq!(gomoku.position, position("exact5", "h8 i7 j6"));
    assert_eq!(
        (gomoku.names.x.as_deref(), gomoku.result_text().as_str()),
        (Some("Zoë A & B"), "O wins")
    );
    assert!(gomoku.opened.is_some() && gomoku.unjudged.is_none());
    assert_eq!(renju.result_text(), "Draw (renju, not judged)");
    assert_eq!(read(&renju.to_string()), *renju);
    assert_eq!(fault.line(), Some(8));
    assert_eq!(refusal(RIF), "The file holds 3 games, not one.");
    assert!(refusal(&RIF[..RIF.len() - 20]).contains("cut short"));

    for (one, other) in [(SGF, "(;GM[1])"), (crate::psq::GAME, "Piskvorky 2x2\n")] {
        let games = Record::parse_all([one, other, one].concat().as_bytes()).unwrap();
        assert_eq!(
            Vec::from_iter(games.into_iter().map(Result::ok)),
            [Some(read(one)), None, Some(read(one))]
        );
    }
    assert!(refusal("(;GM[4])".repeat(5001)).contains("at most 5,000 games"));
}

#[test]
fn a_run_counts_rows_from_the_bottom() {
    for typed in
        ["h8i9j10", "H8I9J10\n", "h8 i9 j10", "1. h8 i9 2. j10", "h8i9\nj10", "h8, i9, j10."]
    {
        assert_eq!(read(typed).position, position("gomoku", "h8 i7 j6"), "{typed}");
    }
    assert_eq!(read("a1t20").position, position("20x20x5", "a20 t1"));
    assert_eq!(read("a1a5b1b5c1c5e1e5f1f5d1h8h9").position.variant(), Variant::EXACT5);
    assert_eq!(read("b2a1c3").position, position("classic", "b2 a1 c3"));
    assert!(refusal("h8i9h8").contains("Move 3, \"h8\", cannot be played"));
    assert!(refusal("h8i9z99").contains("\"z99\" is not a cell of a gomoku board"));
    assert!(refusal("e5 e4 e2").contains("ultimate or gomoku"));
}

#[test]
fn any_other_form_is_named_and_never_taken_for_a_classic_game() {
    let picture = read("b2").to_svg();
    for (file, name) in [
        (picture.as_bytes(), "an SVG picture"),
        (b"<!DOCTYPE html><p>hi", "a web page"),
        (b"<notes/>", "XML, but not"),
        (
            b"[Event \"?\"]\n[Result \"1-0\"]\n[GameType \"61,15\"]\n\n1. d11 e13 2. e14 white",
            "a PlayOK record",
        ),
        (b"[Event \"Cup\"]\n[Black \"Ada\"]\n\n1. h8 i9", "a PGN or UPGN record"),
        (b"first\nsecond\n10 10\n11 10\n", ".rec"),
        (b"8,8\n9,9\n", ".rec"),
        (b"{\"moves\": [4, 0]}", "JSON"),
        (b"\xffRenLib\xff\x03\x00", "a RenLib library"),
        (b"PK\x03\x04\0", "a zip archive"),
        (b"Dear Ada,\nsee you on Friday.", "not a game record"),
        (b"Shopping: milk\n2 loaves of bread", "not a game record"),
    ] {
        let said = refusal(file);
        assert!(said.contains(name) && !said.contains("classic"), "{said}");
    }
}

#[test]
fn format_2_is_written_only_for_what_format_1_cannot_hold() {
    let mut record = Record::new(position("gomoku", "h8 i7 j6"));
    assert!(record.to_string().starts_with("Format: 1\n"));
    record.opened = Some(Opened::new(Opening::Swap2, true));
    assert!(
        record.to_string().starts_with("Format: 2\nVariant: gomoku\nOpening: swap2, 5 stones\n")
    );
    assert_eq!(
        (read(&record.to_string()), read(&record.to_sgf().unwrap())),
        (record.clone(), record.clone())
    );
    assert_eq!(record.to_svg().matches("stroke-dasharray").count(), 3);
    assert!(Record::new(position("exact5", "")).to_string().starts_with("Format: 2\n"));
    assert_eq!(read("Variant: classic\nOpening: swap2\nRules: renju\nb2"), read("b2"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_game_of_five_is_written_in_both_forms_and_reads_back(position in any_position(), resigns: bool) {
        let mut record = Record::new(position);
        let resigned = Ending { winner: Some(record.position.turn().other()), reason: None };
        record.ending = record.ending.or(resigns.then_some(resigned));
        for written in [record.to_sgf(), record.to_psq()] {
            match written {
                Ok(file) => prop_assert_eq!(&read(&file), &record),
                Err(why) => prop_assert!(record.position.variant().k() != 5 && why.to_string().contains("five in a row")),
            }
        }
    }
}

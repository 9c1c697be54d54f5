//! The engine as a manager meets it.

use std::time::Duration;

use noughts_rules::{Level, Mark, Position, Variant};
use proptest::prelude::*;

use super::{Player, counting_clock, ms};
use crate::{Engine, Skill};

const UNKNOWN_RULE: &str =
    "ERROR The rules played are 0, freestyle, and on a board of size 15 also 1, exactly five.";

fn talk_for(think: Duration, variant: Option<&str>, input: impl AsRef<[u8]>) -> Vec<String> {
    let Player { bot, mut rng, .. } = Player::new(think);
    let engine = Engine::new(
        bot,
        variant.map(|name| name.parse().unwrap()),
        Skill::Level(Level::Master),
        think,
    );
    let mut output = Vec::new();
    engine.serve(input.as_ref(), &mut output, &mut rng).unwrap();
    String::from_utf8(output).unwrap().lines().map(String::from).collect()
}

fn talk(variant: Option<&str>, input: impl AsRef<[u8]>) -> Vec<String> {
    talk_for(ms(1), variant, input)
}

#[test]
fn a_session_reads_the_same_however_it_is_typed() {
    let clean = talk(
        None,
        "ABOUT\nSTART 15\nINFO folder /tmp\nBEGIN\nTURN 8,8\nRESTART\nYXBOARD\nEND\nABOUT\n",
    );
    assert!(clean[0].starts_with(r#"name="Noughts", version=""#));
    assert_eq!([&clean[1..3], &clean[4..]].concat(), ["OK", "7,7", "OK", "UNKNOWN"]);
    let messy = "\u{feff}about\r\n\r\n Start\t15 \r\ninfo x\r\nbegin\r\nturn 8 , 8\r\nrestart\r\n\u{0}\r\nend";
    assert_eq!(talk(None, messy), clean);
}

#[test]
fn x_is_the_column_and_any_set_up_is_played() {
    let four = "BOARD\n15,2,1\n16,2,1\n17,2,1\n18,2,1\n14,2,2\nDONE\n";
    assert_eq!(
        talk(None, format!("RECTSTART 20,6\n{four}TURN 0,0\n")),
        ["OK", "19,2", "ERROR The game is over."]
    );
    assert_eq!(talk(None, "START 20\nBOARD\n0,0,2\n0,1,2\n0,2,2\n0,3,2\nDONE\n"), ["OK", "0,4"]);
}

#[test]
fn the_row_comes_from_the_variant_or_the_size() {
    let two = "BOARD\n0,0,1\n1,0,1\n0,2,2\n1,2,2\nDONE\nTURN 2,2\n";
    let won = ["OK", "2,0", "ERROR The game is over."];
    assert_eq!(talk(None, format!("START 3\n{two}")), won);
    assert_eq!(talk(Some("4x4x3"), format!("START 9\n{two}")), won);
    assert_eq!(
        talk(Some("misere"), "START 4\nSTART 3\nBEGIN\n"),
        ["ERROR misere is played on a board of size 3.", "OK", "1,1"]
    );
}

#[test]
fn a_refused_command_says_why_and_changes_nothing() {
    let long = format!("{}BEGIN", "?".repeat(4096));
    let (input, expected): (Vec<&str>, Vec<&str>) = [
        ("BEGIN", "ERROR Send START first."),
        ("BOARD\n1,1,1\nDONE", "ERROR Send START first."),
        ("START 21", "ERROR Each side of the board must be 3 to 20 cells long."),
        ("START", "ERROR Write it as START size."),
        ("START 15", "OK"),
        ("BEGIN", "7,7"),
        ("TURN 7,7", "ERROR That cell is already taken."),
        ("TURN 15,0", "ERROR That cell is not on the board."),
        ("TURN -1,0", "ERROR Write it as TURN x,y."),
        ("BOARD\n1,1,1\n1,1,2\n2,2,2\nDONE", "ERROR That cell is already taken."),
        ("BOARD\n1,1,3\nDONE", "ERROR Write it as x,y,who, where who is 1 (own) or 2 (opponent)."),
        (&long, "UNKNOWN"),
        ("TAKEBACK 1,1", "ERROR That cell is empty."),
        ("TAKEBACK 7,7", "OK"),
        ("INFO rule 4\nBEGIN", UNKNOWN_RULE),
        ("INFO rule 0\nBEGIN", "7,7"),
        ("INFO rule 9\nTURN 0,0", UNKNOWN_RULE),
        ("TAKEBACK 0,0", "ERROR That cell is empty."),
    ]
    .into_iter()
    .unzip();
    assert_eq!(talk(None, input.join("\n")), expected);
}

#[test]
fn in_ultimate_only_the_last_line_of_a_board_need_be_in_order() {
    let (mut player, easy) = (Player::new(ms(0)), Skill::Level(Level::Easy));
    let mut game = player.finish(Position::new(Variant::ULTIMATE), Mark::X, easy, easy);
    while game.undo().is_some() {
        let mut cells = game.moves().to_vec();
        cells[..game.moves().len().saturating_sub(1)].sort();
        let line = |cell: &noughts_rules::Cell| {
            let who = if game.cells()[cell.index()] == Some(game.turn()) { 1 } else { 2 };
            format!("{},{},{who}\n", cell.0 % 9, cell.0 / 9)
        };
        let answers = talk(
            Some("ultimate"),
            format!("START 9\nBOARD\n{}DONE\n", String::from_iter(cells.iter().map(line))),
        );
        assert!(
            game.legal_moves().any(|cell| answers[1] == format!("{},{}", cell.0 % 9, cell.0 / 9)),
            "{answers:?}"
        );
    }
    let answers = talk(Some("ultimate"), "START 9\nBOARD\n0,0,2\nDONE\nTURN 8,8\n");
    assert_eq!(answers[2], "ERROR The last move sends you to another small board.");
}

#[test]
fn a_move_keeps_to_the_tightest_limit() {
    for (info, least, most) in [
        ("", 50, 61),
        ("INFO timeout_turn 5000", 50, 61),
        ("INFO timeout_turn 40", 10, 25),
        ("INFO timeout_turn 0", 0, 1),
        ("INFO timeout_match 200", 5, 10),
        ("INFO timeout_match 90000\nINFO time_left -5", 0, 1),
        ("INFO timeout_match 0\nINFO time_left 0", 50, 61),
    ] {
        let start = counting_clock();
        assert_eq!(talk_for(ms(60), None, format!("START 20\n{info}\nTURN 9,9\n")).len(), 2);
        let taken = counting_clock() - start;
        assert!((ms(least)..=ms(most)).contains(&taken), "{info}: {taken:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_command_gets_exactly_one_answer(
        (variant, size) in prop::sample::select(vec![("ultimate", 9), ("misere", 3), ("classic", 3), ("4x4x3", 4), ("5x5x4", 6)]),
        commands in prop::collection::vec("BEGIN|(TURN|TAKEBACK) [0-5],[0-5]|BOARD\n([0-3],[0-3],[12]\n){0,7}DONE|[?-~]{5,9},", 0..30),
    ) {
        let answers = talk_for(ms(0), Some(variant), format!("START {size}\n{}", commands.join("\n")));
        prop_assert_eq!(answers.len(), 1 + commands.len());
    }
}

#[test]
fn under_rule_1_six_in_a_row_is_no_win() {
    // 3,0 would make six of the engine's own, and the opponent has four in the column.
    let board =
        "BOARD\n0,0,1\n1,0,1\n2,0,1\n4,0,1\n5,0,1\n9,0,2\n9,1,2\n9,2,2\n9,3,2\n14,14,2\nDONE";
    assert_eq!(talk(None, format!("START 15\n{board}")), ["OK", "3,0"]);
    for start in ["INFO rule 1\nSTART 15", "START 15\nINFO rule 1"] {
        assert_eq!(talk(None, format!("{start}\n{board}")), ["OK", "9,4"]);
    }
    assert_eq!(talk(None, "INFO rule 1\nSTART 20\nBEGIN"), ["OK", UNKNOWN_RULE]);
}

#[test]
fn swap2_is_laid_or_answered_by_taking_the_better_side() {
    let answer = |stones: &str| {
        let stones = stones.replace(' ', "\n");
        talk_for(ms(20), None, format!("START 15\nINFO rule 1\nSWAP2BOARD\n{stones}\nDONE"))
            .remove(1)
    };
    let points = |answer: String| {
        std::collections::BTreeSet::from_iter(answer.split(' ').map(String::from)).len()
    };
    assert_eq!(points(answer("")), 3);
    assert_eq!(answer("7,7 0,0 8,7"), "SWAP");
    assert_eq!(answer("7,7 0,0 8,7 14,14 8,8"), "SWAP");
    for good_for_o in ["0,0 7,7 14,14", "0,0 7,7 14,14 8,7 0,14"] {
        assert!(
            answer(good_for_o).split(',').flat_map(str::parse::<u8>).count() == 2,
            "{good_for_o}"
        );
    }
    assert!(answer("7,7").starts_with("ERROR SWAP2BOARD takes"));
}

#[test]
fn about_names_rules_that_the_protocol_cannot() {
    assert!(talk(Some("ultimate"), "ABOUT\n")[0].ends_with(r#", variant="ultimate""#));
    assert!(!talk(None, "ABOUT\n")[0].contains("variant"));
}

#[test]
fn it_takes_the_managers_time_only_if_told_to_and_ends_lines_as_the_manager_does() {
    for (limit, is_told, least, most) in [
        ("timeout_turn 50", true, 20, 30),
        ("timeout_turn 50", false, 1, 4),
        ("timeout_match 400", true, 15, 20),
        ("time_left 2147483647", true, 1, 4),
    ] {
        let Player { bot, mut rng, .. } = Player::new(ms(2));
        let engine = Engine::new(bot, None, Skill::Level(Level::Master), ms(2));
        let engine = if is_told { engine.using_all_time() } else { engine };
        let (input, start) =
            (format!("START 15\r\nINFO {limit}\r\nTURN 1,1\r\n"), counting_clock());
        let mut output = Vec::new();
        engine.serve(input.as_bytes(), &mut output, &mut rng).unwrap();
        let taken = counting_clock() - start;
        assert!((ms(least)..ms(most)).contains(&taken), "{limit}: {taken:?}");
        assert!(output.starts_with(b"OK\r\n") && output.ends_with(b"\r\n"));
    }
}

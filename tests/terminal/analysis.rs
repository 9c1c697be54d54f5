//! The analysis board, trying a mistake again, and the files that people bring.

use std::fs;

use crate::lines::{Computer, pair};
use crate::pty::Terminal;
use crate::support::TestServer;

fn with_file(name: &str, text: &str) -> Computer {
    let computer = Computer::alone();
    fs::write(computer.home.path().join(name), text).unwrap();
    computer
}

const LOST: &str = "a1 b2 c3 c1 a3 a2 b3";

#[test]
fn a_side_line_is_played_for_both_sides_or_against_the_bot_and_then_left() {
    with_file("game.txt", LOST)
        .run("replay game.txt", "3\nb1\nb3\nundo\nbot\nb3\nback\nnext")
        .shows(&[
            "Side line after move 3: O b1.",
            "X to move: b3 draws, ",
            "Exact: W wins",
            "Side line after move 3: O b1, X b3.",
            "The bot plays O.",
            "O b1, X b3, O a3.",
            "Move 3 of 7",
            "Move 4 of 7",
        ]);
    Computer::alone().run("analyse --variant gomoku", "h8").shows(&[
        "An empty board.",
        "X h8.",
        "Numbers are estimates",
    ]);
}

#[test]
fn a_mistake_is_explained_and_tried_again_until_a_move_holds() {
    with_file("game.txt", LOST).run("review game.txt", "try\na3\ntry\na2").shows(&[
        "6. O a2: already lost",
        "It misses X's threat to fork with a3",
        "Try again: find a better move for O than c1.",
        "a3 does not hold.",
        "a2 holds!",
    ]);
}

#[test]
fn the_full_screen_shows_values_and_takes_a_try_by_its_keys() {
    let computer = with_file("game.txt", LOST);
    let mut screen = Terminal::start(&computer, "review game.txt");
    screen.sees("X's chances");
    screen.press("t").sees("Try again: find a better");
    screen.press("4").sees("a2 holds!");
    screen.sees("X to move: c2 draws");
    screen.press("c2\r").sees("O to move: c1 draws");
    screen.press("x").sees("Move 3 of 7");
}

#[test]
fn a_link_opens_a_side_line_but_nothing_leads_there_from_a_game_in_play() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let (mut ada, mut bob) = pair(&one, &other);
    ada.send("b2");
    bob.send("b1").expect("Last move: O b1.");
    ada.send("a1");
    bob.expect("Last move: X a1.");
    bob.send("explore\ntry\nanalyse classic\nresign\nreplay\n1\na1\nshare");
    let link = format!("{}/replay/{}", server.url(), bob.expect("/replay/"));
    assert!(link.ends_with("?ply=1&line=0"), "{link}");
    let refusals = bob.finish().err;
    assert_eq!(refusals.matches("in play between people").count(), 3, "{refusals}");
    Computer::alone().run(&format!("replay {link}"), "").shows(&["Side line after move 1: O a1."]);
    let board = format!("{}/analysis/classic?line=4,1", server.url());
    Computer::alone().run(&format!("analyse {board}"), "").shows(&["X b2, O b1.", "wins in"]);
    Computer::alone().run(&format!("replay {board} --save a.txt"), "").fails("an analysis board");
}

#[test]
fn a_file_of_many_games_lists_them_and_each_can_be_saved_in_another_form() {
    let computer = with_file(
        "cup.sgf",
        "(;GM[4]PB[Ada]RE[B+R];B[hh];W[ii])(;GM[4]RU[Renju];B[aa])(;GM[4];B[zz])",
    );
    let listed = computer.run("replay cup.sgf", "2\nreview\nback\n3").shows(&[
        "3 games in this file:",
        "1  Ada v O, gomoku, 2 moves. X wins by resignation",
        "(renju, not judged)",
        "not on the board",
    ]);
    assert!(listed.err.contains("does not know the rules of renju"), "{}", listed.err);
    computer.run("replay cup.sgf --save one.psq", "").fails("Pick one with --game");
    computer.run("replay cup.sgf --game 1 --save one.psq", "").shows(&[]);
    computer.run("replay one.psq", "last").shows(&["O i9"]);
    computer.run("replay h8i9 --rows-from bottom", "last").shows(&["15  .", "O i9"]);
    computer.run("replay one.psq", "last").shows(&["O i7"]);
    computer.run("replay h8i9h8", "").fails("Move 3");
    computer.run("analyse cup.sgf --game 1", "").shows(&["after move 2 of 2"]);
    computer.run("replay one.psq", "").shows(&["Ada"]);
    computer.run("replay b2a1 --save classic.sgf", "").fails("only games of five in a row");
}

//! Line mode at a terminal, where a person is asked and told more than a script.

use crate::lines::Computer;
use crate::pty::Terminal;
use crate::support::TestServer;

#[test]
fn a_listener_is_asked_before_resigning_and_told_of_leaving() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let mut ada = one.start("play --private --clock 5+2 --name Ada");
    let mut bob = Terminal::start(&other, &format!("join {} --spoken --name Bob", ada.link()));
    bob.sees("A game of classic, 5 minutes each plus 2 seconds a move.");
    bob.sees("X is Ada. You play O, as Bob.");
    ada.send("b2");
    bob.sees("Your move (O).");
    bob.press("a1\rresign\r").sees("Resign this game? Type `yes` or `no`.");
    bob.press("no\r").sees("Nothing was done.");
    ada.expect("Last move: O a1.");
    bob.press("resign\ryes\r").sees("Another game?");
    bob.press("no\r").sees("No other game, so you have left Noughts.");
    bob.ends_with(0);
}

#[test]
fn a_second_window_asks_before_it_ends_the_first_ones_game_which_then_says_why() {
    let server = TestServer::start();
    let computer = Computer::using(&server);
    let mut first = Terminal::start(&computer, "play --bot easy --plain");
    first.sees("Your move (X).");
    first.press("b2\r").sees("Last move: O");
    let mut second = Terminal::start(&computer, "play --bot easy --plain");
    second.sees("End your unfinished game against the bot, for a new one?");
    second.press("yes\r").sees("Your move (X).");
    first.sees("A new game of yours, in another window");
}

#[test]
fn a_taken_invite_tells_a_person_how_to_watch() {
    let server = TestServer::start();
    let computers = [(); 3].map(|()| Computer::using(&server));
    let mut ada = computers[0].start("play --private --name Ada");
    let link = ada.link();
    let mut bob = computers[1].start(&format!("join {link} --name Bob"));
    bob.expect("to move");
    let join = format!("join {link} --plain");
    assert!(computers[2].run(&join, "").err.ends_with("Both seats in this game are taken.\n"));
    let mut late = Terminal::start(&computers[2], &join);
    late.sees("To watch it");
    let advice = late.output.until(|bytes| {
        let text = String::from_utf8_lossy(bytes);
        Some(text.split_once("run `noughts ")?.1.split_once('`')?.0.to_owned())
    });
    let mut watcher = Terminal::start(&computers[2], &format!("{} --plain", advice.unwrap()));
    watcher.sees("Only spectators read what you say here.");
}

//! Whole games by keys and mouse, and every way of ending.

use std::io::Read;

use portable_pty::native_pty_system;
use rustix::process::{Pid, Signal, kill_process};

use crate::lines::Computer;
use crate::pty::{Terminal, command, size};
use crate::support::TestServer;
use crate::transcript::until_exit;

const UP: &str = "\x1b[A";
const LEFT: &str = "\x1b[D";

#[test]
fn lines_that_a_terminal_pastes_as_keys_are_one_line_of_chat() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let mut ada = one.start("play --private --mark o --name Ada");
    let mut bob = Terminal::start(&other, &format!("join {} --name Bob", ada.link()));
    bob.sees("Your move (X).");
    bob.press("t").sees("Say:");
    bob.press("\rhello there\rb2\rq").sees("hello there b2 q");
    bob.press("\r");
    assert_eq!(ada.expect("<Bob> "), "hello there b2 q");
}

#[test]
fn one_plays_by_keys_and_the_other_by_mouse() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let (mut ada, mut bob) =
        (Terminal::start(&one, "--name Ada"), Terminal::start(&other, "--name Bob"));
    ada.sees("Quick match");
    ada.press("o").sees("Listed in the lobby");
    bob.click("Ada is waiting").sees("Ada (X) to move.");

    ada.sees("Your move (X).");
    ada.press(&format!("{UP}{LEFT}\r"));
    for (cell, seen, keys) in [("     4      ", "X a1", "l "), ("     5      ", "X b1", "")] {
        bob.sees(seen);
        bob.click(cell);
        ada.sees(&format!("Last move: O {}", if keys.is_empty() { "b2" } else { "a2" }));
        ada.press(keys);
    }
    ada.press("5").sees("That cell is already taken.");
    ada.press("twell played\r3").sees("You win!");
    bob.sees("<Ada> well played");
    bob.sees("Ada wins.");
    bob.output
        .until(|bytes| (bytes.iter().filter(|&&byte| byte == 7).count() == 1).then_some(()))
        .unwrap();

    bob.click("r rematch");
    ada.sees("Bob offers a rematch.");
    ada.press("r").sees("Your move (X).");
    ada.press("5");
    bob.sees("Last move: X b2");
    bob.press("1").sees("Ada (X) to move.");
    bob.press("x").sees("Resign this game?");
    bob.press("y");
    ada.sees("Score: X 2, O 0");
    ada.press("v").sees("By perfect play.");
    ada.press("q").ends_with(0);
    bob.sees("Ada has left.");
}

#[test]
fn one_key_starts_a_game_and_the_choices_are_remembered() {
    let computer = Computer::alone();
    let mut first = Terminal::start(&computer, "");
    first.sees("‹ classic ›");
    first.press("v").sees("‹ ultimate ›");
    first.press("m").sees("‹ 0.5+1 ›");
    first.press("s").sees("bell is off");
    first.press("\r").sees("bot steps in after");
    first.press("w").sees("Waiting until a person comes.");
    first.press("b").sees("Medium bot");
    first.sees("sends");
    first.press("x").sees("Resign this game?");
    first.press("y").sees("Another game?");
    first.press("\x03").ends_with(0);
    assert!(!first.output.text().contains('\x07'));

    let mut second = Terminal::start(&computer, "");
    second.sees("‹ ultimate ›");
    second.sees("‹ 0.5+1 ›");
}

#[test]
fn the_board_follows_the_window() {
    let computer = Computer::alone();
    let mut terminal = Terminal::start(&computer, "local");
    terminal.sees("╭────────────┬");
    terminal.resize(50, 12).sees("too small");
    terminal.resize(140, 45).sees("╭────────────────────────┬");
    terminal.press("14253").sees("Player 1 wins.");
    terminal.press("q").ends_with(0);
}

#[test]
fn no_key_waits_for_the_next_behind_a_resize_or_much_other_input() {
    let computer = Computer::alone();
    let mut terminal = Terminal::start(&computer, "local");
    terminal.sees("Player 1 (X) to move.");
    // More than is read at once.
    let mouse_moves = "\x1b[<35;1;1M".repeat(200);
    terminal.resize(140, 45).press(&(mouse_moves + "14253")).sees("Player 1 wins.");
}

#[test]
fn colours_are_the_basic_sixteen_or_none() {
    let computer = Computer::alone();
    for no_color in ["", "1"] {
        let mut command = command(&computer, "local");
        command.env("NO_COLOR", no_color);
        let mut terminal = Terminal::run(command);
        terminal.sees("? keys");
        let coloured = terminal.until("the screen", |screen| {
            let mut cells =
                (0..24).flat_map(|row| (0..80).filter_map(move |col| screen.cell(row, col)));
            Some(cells.any(|cell| cell.fgcolor() != vt100::Color::Default))
        });
        assert_eq!(coloured, no_color.is_empty());
        assert!(!terminal.output.text().contains("8;5;"));
    }
}

#[test]
fn plain_on_a_terminal_answers_at_once_and_sends_no_escape_codes() {
    let computer = Computer::alone();
    let mut terminal = Terminal::start(&computer, "play --private --plain --name Ada");
    terminal.sees("this computer only");
    terminal.press("b2\r").sees("The game has not begun.");
    terminal.press("\x04").ends_with(0);
    let output = terminal.output.text();
    assert!(output.contains('█') && !output.contains('\x1b'));
}

#[test]
fn signals_and_failures_restore_the_terminal() {
    let computer = Computer::alone();
    for signal in [Signal::TERM, Signal::INT, Signal::HUP, Signal::QUIT] {
        let mut terminal = Terminal::start(&computer, "play --bot easy");
        terminal.sees("Your move");
        kill_process(Pid::from_raw(terminal.child.process_id().unwrap() as i32).unwrap(), signal)
            .unwrap();
        terminal.ends_with(0);
    }
    let mut terminal = Terminal::start(&computer, "join K7M2-QX9A");
    terminal.sees("noughts: ");
    terminal.ends_with(1);
}

#[test]
fn a_client_whose_terminal_closes_exits_even_without_a_signal() {
    let computer = Computer::alone();
    for controlling in [true, false] {
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let mut command = command(&computer, "play --bot easy");
        command.set_controlling_tty(controlling);
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let (mut reader, mut seen) = (pair.master.try_clone_reader().unwrap(), Vec::new());
        while !String::from_utf8_lossy(&seen).contains("Easy") {
            let mut chunk = [0; 4096];
            let count = reader.read(&mut chunk).unwrap();
            assert!(count > 0, "the client ended early");
            seen.extend(&chunk[..count]);
        }
        drop((reader, pair.master));
        assert!(until_exit(|| child.try_wait().unwrap()).success());
    }
}

#[test]
fn a_typed_line_asks_before_it_ends_a_game_against_the_bot() {
    let computer = Computer::alone();
    let mut terminal = Terminal::start(&computer, "play --bot easy --plain");
    terminal.press("b2\r").sees("Last move: O");
    terminal.press("play\r").sees("If the bot steps in");
    terminal.press("no\r").sees("Nothing was done.");
    terminal.press("bot gomoku\r").sees("for a new one?");
    terminal.press("yes\r").sees("Type `rules`.");
}

#[test]
fn an_east_asian_locale_gets_a_board_of_plain_characters() {
    let computer = Computer::alone();
    let mut command = command(&computer, "local --clock 1+2 --mark o");
    command.env("LC_ALL", "ja_JP.UTF-8");
    let mut terminal = Terminal::run(command);
    terminal.sees("+------------+");
    assert!(terminal.sees("X Player 2").contains("1:00"));
    terminal.press("b2").sees("Last move: X b2");
    assert!(terminal.output.text().is_ascii());
}

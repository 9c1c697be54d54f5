//! The question for a name, which only a person at a terminal gets.

use crate::lines::Computer;
use crate::pty::Terminal;
use crate::support::TestServer;

const QUESTION: &str = "Your name, for your friend to see:";

#[test]
fn host_and_guest_are_asked_before_the_other_sees_them() {
    let (home, away) = (Computer::alone(), Computer::alone());
    let mut ada = Terminal::start(&home, "host --listen 127.0.0.1:0");
    ada.sees(QUESTION);
    assert!(!ada.output.text().contains("/join/"));
    ada.press("Ada\r").sees("Invite code");
    let link = format!("http://{}", ada.sees("http://").trim());
    let mut bob = Terminal::start(&away, &format!("join {link} --plain"));
    bob.sees("Type your name");
    bob.sees("Ada is waiting for you: classic. You play O, they start");
    assert!(!bob.output.text().contains("to move"));
    bob.press("Bob\r").sees("Ada (X) to move.");
    ada.sees("O Bob");

    ada.press("w").sees("Whoever has this link can watch");
    let watch = format!("{}/game/", link.split_once("/join/").unwrap().0);
    ada.sees(&watch);
    let asks_to_copy =
        |bytes: &[u8]| bytes.windows(7).any(|part| part == b"\x1b]52;c;").then_some(());
    assert_eq!(ada.output.until(asks_to_copy), Some(()));
}

#[test]
fn a_skipped_question_is_not_asked_again_and_a_script_is_never_asked() {
    let server = TestServer::start();
    let computer = Computer::using(&server);
    assert!(!computer.run("play --open", "").shows(&["Invite code"]).out.contains("your name"));
    let mut first = Terminal::start(&computer, "play --open --variant misere");
    first.sees(QUESTION);
    first.press("\r").sees("Listed in the lobby");
    first.press("\x03").ends_with(0);
    let mut second = Terminal::start(&computer, "play --open --variant gomoku");
    second.sees("Listed in the lobby");
    assert!(!second.output.text().contains("skip"));
}

#[test]
fn a_name_that_is_refused_is_asked_for_again() {
    let server = TestServer::start();
    let computer = Computer::using(&server);
    let mut terminal = Terminal::start(&computer, "play --open --plain");
    terminal.sees("Type your name");
    let asked = |times| {
        move |bytes: &[u8]| {
            (String::from_utf8_lossy(bytes).matches("Type your name").count() == times)
                .then_some(())
        }
    };
    terminal.press("Easy bot\r").output.until(asked(2)).unwrap();
    terminal.press("Ada\r").sees("this computer only");
    assert!(terminal.output.text().contains("X: Ada (you)"));
}

#[test]
fn in_line_mode_too_an_invite_comes_only_after_the_name() {
    let server = TestServer::start();
    let computer = Computer::using(&server);
    let mut terminal = Terminal::start(&computer, "play --private --plain");
    terminal.sees("Type your name");
    assert!(!terminal.output.text().contains("Invite code"));
    terminal.press("Ada\r").sees("this computer only");
    assert!(terminal.output.text().contains("X: Ada (you)"));
}

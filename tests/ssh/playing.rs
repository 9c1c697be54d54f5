//! The one client, on a terminal and on pipes that are elsewhere.

use crate::lines::Computer;
use crate::support::{Proxy, TestServer};
use crate::visitor::{FLAGS, Visitor, serve};

#[test]
fn a_pipe_plays_and_gets_what_the_installed_client_prints() {
    let server = serve();
    let ada = Visitor::new(&server, "Ada");
    ada.run("play --bot easy --mark x", "b2").shows(&["You are Ada", "Last move: X b2"]);

    let moves = "a1\r\n\n b1 \na2\na2\nb2\na3";
    let board = |out: &str| out[out.find("Last move: X a1").unwrap()..].to_owned();
    let over_ssh = Visitor::new(&server, "Cy").run("local", moves).shows(&["Player 1 wins"]);
    let installed = Computer::using(&server).run("local --name Cy", moves).shows(&[]);
    assert_eq!((board(&over_ssh.out), &over_ssh.err), (board(&installed.out), &installed.err));
    assert!(over_ssh.err.contains("already taken"), "{over_ssh:?}");
}

#[test]
fn a_visitor_meets_an_installed_client_by_mouse_keys_and_paste() {
    let server = serve();
    let (computer, visitor) = (Computer::using(&server), Visitor::new(&server, "Bob"));
    let mut ada = computer.start("play --open --name Ada");
    let mut bob = visitor.terminal("");
    bob.click("Ada is waiting").sees("Ada (X) to move.");
    ada.expect("Your move (X).");
    ada.send("a1");
    bob.sees("Last move: X a1");
    bob.click("     5      ");
    ada.expect("Last move: O b2");
    bob.press("t").press("\x1b[200~quite a café\x1b[201~").sees("quite a café");
    bob.press("\r");
    assert_eq!(ada.expect("<Bob> "), "quite a café");

    bob.resize(50, 12).sees("too small");
    bob.resize(140, 45).sees("╭────────────────────────┬");
    ada.send("resign");
    bob.sees("You win");
    bob.press("q").ends_with(0);
}

#[test]
fn a_huge_window_is_drawn_in_its_corner() {
    let server = serve();
    let visitor = Visitor::new(&server, "Ada");
    let mut ada = visitor.terminal("local");
    ada.sees("╭────────────┬");
    ada.resize(1000, 400).sees("╭───────────────────");
    ada.press("14253").sees("Player 1 wins.");
    let outside = ada.until("the screen", |screen| {
        let (right, below) = (screen.rows(300, 700), screen.rows(0, 1000).skip(100));
        Some(String::from_iter(right.chain(below)))
    });
    assert_eq!(outside.trim(), "");
}

#[test]
fn the_ssh_line_of_an_invite_takes_its_seat() {
    let server = serve();
    let (computer, bob) = (Computer::using(&server), Visitor::new(&server, "Bob"));
    let mut ada = computer.start("play --private --name Ada");
    let line = ada.expect("with nothing installed:\n");
    let command = line.strip_prefix(&format!("ssh -t -p {} 127.0.0.1 ", bob.port.port())).unwrap();
    bob.terminal(command).sees("Ada (X) to move.");
    let late = Visitor::new(&server, "Di");
    late.terminal(command).sees("To watch it, run `ssh -t");
    Visitor::keyless(&server, "guest").terminal("watch").sees("No game is in play.");

    let named = TestServer::with(&[&FLAGS[..], &["--ssh-address", "play.example:22"]].concat());
    let invited = Visitor::new(&named, "Ada").run("play --private", "");
    let code = invited.shows(&["\nssh -t play.example join "]).word_after("Invite code: ");
    let long =
        TestServer::with(&[&FLAGS[..], &["--ssh-address", "games.play.example:2222"]].concat());
    let cy = Visitor::new(&long, "Cy");
    let rest = cy.terminal("play --private").sees("ssh -t -p 2222 games.play.example join ");
    assert_eq!(rest.trim().len(), code.len(), "it has a row to itself");
}

#[test]
fn after_a_dropped_link_the_same_key_goes_on_with_its_game() {
    let server = serve();
    let (computer, mut visitor) = (Computer::using(&server), Visitor::new(&server, "Bob"));
    let proxy = Proxy::to(visitor.port);
    visitor.port = proxy.addr;
    let mut ada = computer.start("play --private --name Ada");
    let mut bob = visitor.terminal(&format!("join {}", ada.expect("Invite code: ")));
    ada.expect("Your move (X).");
    ada.send("b2");
    bob.sees("Last move: X b2");
    proxy.cut();
    ada.expect("Bob is away");

    let mut bob = visitor.terminal("");
    bob.sees("Your move (O).");
    bob.press("1");
    ada.expect("Last move: O a1");
    // Nothing closes this time, as when a laptop's lid does.
    proxy.stall();
    ada.expect("Bob is away");
}

#[test]
fn plain_on_a_terminal_echoes_and_corrects_a_line() {
    let server = serve();
    let visitor = Visitor::new(&server, "Ada");
    let mut ada = visitor.terminal("local --plain");
    ada.sees("to move");
    ada.press("b3\x7f2\r").sees("Last move: X b2");
    ada.press("\x04").ends_with(0);
    assert!(!ada.output.text().contains('\x1b'));
}

#[test]
fn a_stopping_server_gives_the_terminal_back_and_says_why() {
    let mut server = serve();
    let visitor = Visitor::new(&server, "Ada");
    let mut ada = visitor.terminal("play --bot easy --mark x");
    ada.sees("Your move");
    server.terminate();
    ada.sees("The server has stopped.");
    ada.ends_with(1);
    assert!(server.wait_for_exit().success());
}

#[test]
fn rows_are_counted_as_a_visitor_asks_and_their_key_remembers_it() {
    let server = serve();
    let ada = Visitor::new(&server, "Ada");
    ada.run("replay h8i9", "last").shows(&["O i7"]);
    ada.run("--rows-from bottom", "").shows(&["You are Ada"]);
    ada.run("replay h8i9", "last").shows(&["O i9"]);
}

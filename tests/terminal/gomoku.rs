//! Exactly five and swap2, in both views.

use crate::lines::Computer;
use crate::pty::Terminal;
use crate::support::TestServer;

#[test]
fn two_people_are_talked_through_the_opening() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let mut ada = one.start("play --private --variant exact5 --opening swap2 --name Ada");
    let code = ada.expect("Invite code: ");
    let mut bob = Terminal::start(&other, &format!("join {code} --name Bob"));
    bob.sees("Ada lays three stones");
    ada.expect("lay stone 1 of 3, an X. Bob then picks a side");
    ada.send("h8 h9 i10\ntake x").expect("Bob is picking a side.");
    bob.sees("3 lay two more");
    bob.press("3").sees("lay stone 4 of 5");
    bob.press(":a1\r").sees("lay stone 5 of 5");
    bob.press(":a3\r");
    ada.expect("Your choice: take X, or take O");
    // The line that waited for its turn has taken X.
    ada.expect("The sides are chosen: you play X, and Bob plays O.");
    bob.sees("Your move (O).");
}

#[test]
fn an_opening_is_refused_where_it_does_not_apply() {
    let server = TestServer::start();
    let computer = Computer::using(&server);
    computer.run("play --bot --opening swap2", "").fails("is for gomoku and exact5");
    let told = computer.run("lobby", "bot ultimate swap2\nlocal gomoku swap2").err;
    assert!(
        told.contains("is for gomoku and exact5") && told.contains("needs no referee"),
        "{told}"
    );
}

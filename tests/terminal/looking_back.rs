//! History, replay, review, records and the identity.

use std::fs;

use crate::lines::{Computer, pair};
use crate::support::TestServer;

#[test]
fn a_game_is_reviewed_and_saved_once_it_is_over() {
    let server = TestServer::start();
    let (one, other, stranger) =
        (Computer::using(&server), Computer::using(&server), Computer::alone());
    let (mut ada, mut bob) = pair(&one, &other);
    let game = ada.send("show").expect("Game ").split(':').next().unwrap().to_owned();
    let link = format!("{}/game/{game}", server.url());
    stranger.run(&format!("review {link}"), "").fails("in play between people");

    ada.send("b2\na1\na3\nc1");
    bob.send("b1\nc3\na2");
    ada.expect("You win!");
    let verdicts = ["2. O b1: blunder, better a1", "7. X c1: best", "b1 lost"];
    stranger.run(&format!("review {link}"), "").shows(&verdicts);
    stranger.run(&format!("replay {link}"), "").shows(&[
        "X Ada v O Bob",
        "Move 1 of 7",
        "Move 7 of 7",
    ]);

    assert_eq!(ada.send("save").expect("Saved as "), format!("noughts-{game}.txt."));
    assert_eq!(ada.send("save").expect("Saved as "), format!("noughts-{game}-2.txt."));
    one.run(&format!("review noughts-{game}.txt"), "").shows(&verdicts);
    one.run(&format!("replay {game} --save game.svg"), "").shows(&[]);
    assert!(fs::read_to_string(one.home.path().join("game.svg")).unwrap().contains("<svg"));
}

#[test]
fn records_open_without_a_server_and_a_bad_one_names_its_line() {
    let computer = Computer::alone();
    let write = |name, text: &str| fs::write(computer.home.path().join(name), text).unwrap();
    write("game.psq", "Piskvorky 20x20, 11:11, 0\r\n10,10,0\r\n11,10,5\r\n10,11,9\r\n-1\r\n");
    let stepped = computer
        .run("replay game.psq", "last\nprev\n")
        .shows(&["Move 3 of 3: X j11", "Move 2 of 3"]);
    assert!(!stepped.out.contains("Move 1 of 3"));
    computer.run("review game.psq", "").shows(&["Judging", "3. X j11", "estimate"]);
    write("bad.txt", "1. a1 b2\n2. b2\n");
    computer.run("replay bad.txt", "").fails("Line 2");
    write("huge.txt", &" ".repeat((1 << 20) + 1));
    computer.run("review huge.txt", "").fails("1 MiB");
    assert!(!computer.home.path().join("server").exists());
}

#[test]
fn history_is_paged_and_opens_a_replay() {
    let server = TestServer::start();
    let computer = Computer::using(&server);
    let games = "bot easy\nb2\nresign\n".repeat(11);
    let first = computer.run("--name Ada", games).shows(&[]).word_after("Game ");
    let newest = computer.run("profile", "").shows(&["Ada", " 10  ", "`older`"]);
    assert!(!newest.out.contains(&first));
    computer.run("profile", "older\n1\nlast\n").shows(&[&first, "lost", "Move 2 of 2"]);
    computer.run("leaderboard --variant gomoku", "").shows(&["Leaderboard, gomoku", "Nobody"]);
}

#[test]
fn an_identity_moves_to_another_device_and_can_be_deleted() {
    let server = TestServer::start();
    let (desk, laptop) = (Computer::using(&server), Computer::using(&server));
    desk.run("identity export", "").fails("You have no player on");
    let game = desk
        .run("play --bot easy --name Ada", "b2\nname Ada L\n")
        .shows(&["Ada L"])
        .word_after("Game ");
    let key = desk.run("identity export", "").shows(&[]).out;

    laptop.run("--name Old", "").shows(&[]);
    laptop.run("identity import", "nonsense\n").fails("36 letters");
    Computer::alone().run("identity import", &key).fails("gave it, so name that one with --server");
    let elsewhere = TestServer::start();
    let refusal = format!("{} does not know that key", elsewhere.url());
    Computer::using(&elsewhere).run("identity import", &key).fails(&refusal);
    Computer::alone().run("identity link --name Zed", "").fails("no player called Zed on");
    laptop
        .run("identity import", format!(" \"{}\"\r\n", key.trim().to_uppercase()))
        .shows(&["now Ada L"]);
    laptop.run("", "").shows(&[&game]);

    laptop.run("identity delete", "no\n").fails("Nothing was deleted");
    laptop.run("identity delete", "yes\n").shows(&["Ada L is deleted"]);
    laptop.run("", "").shows(&["You are Old"]);
    let after = desk.run("", "").shows(&["no longer knows you", "Lobby:"]);
    assert!(!after.out.contains(key.trim()));
    assert!(!desk.run("", "").out.contains("no longer knows you"));
}

//! Whole games in line mode.

use crate::lines::{Computer, Lines, pair};
use crate::support::TestServer;

#[test]
fn two_people_meet_in_the_lobby_and_a_third_watches_through_a_rematch() {
    let server = TestServer::start();
    let computers = [(); 3].map(|()| Computer::using(&server));
    let (mut ada, mut bob) =
        (computers[0].start("--name Ada"), computers[1].start("lobby --name Bob"));
    bob.expect("Lobby:");
    ada.send("open");
    assert!(bob.expect("  1  join").contains("Ada is waiting"));
    bob.send("1").expect("X: Ada   O: Bob (you)");
    let mut cy = computers[2].start("--name Cy");
    let listed = cy.expect("watch  classic");
    assert!(listed.contains("Ada v Bob"), "{listed}");
    cy.send("watch").expect("Watching game");

    cy.send("b2\nsay psst").expect("<Cy, watching> psst");
    ada.send("say hello\nA1\n1b\n3");
    bob.send("a2\nb 2");
    for client in [&mut ada, &mut bob, &mut cy] {
        client.expect("<Ada> hello");
        client.expect(" 1 *X**X**X*");
        assert_eq!(client.expect("Line: "), "a1, b1, c1.");
        assert_eq!(client.expect("Score: "), "Ada 1, Bob 0, drawn 0.");
    }
    bob.send("again");
    ada.expect("Bob offers a rematch.");
    ada.send("yes\nb2");
    cy.expect("Last move: X b2.");
    bob.send("a1").expect("Last move: O a1.");
    bob.send("draw");
    ada.expect("Bob offers a draw.");
    ada.send("yes");
    cy.expect("Ada 1, Bob 0, drawn 1.");
    assert_eq!(cy.finish().shows(&[]).err, "b2: You are watching this game.\n");
    assert!(!ada.finish().shows(&["You win!"]).out.contains("psst"));
}

#[test]
fn two_scripts_play_a_rated_quick_match() {
    let server = TestServer::with(&["--bot-after", "1h"]);
    let computers = [(); 2].map(|()| Computer::using(&server));
    let mut clients = computers.each_ref().map(|computer| computer.start("play --variant misere"));
    clients[0].send("a1\nb1\nc1");
    clients[1].send("a3\nb3\nc3");
    for client in &mut clients {
        client.expect("misere, rated");
        client.expect("made a line.");
        assert!(client.expect("Score: ").contains("(1500? "));
    }
    computers[0].run("profile", "").shows(&["misere", "(provisional) after 1 game"]);
}

#[test]
fn piped_moves_wait_their_turn_and_the_game_resumes() {
    let server = TestServer::start();
    let computer = Computer::using(&server);
    let first =
        computer.run("play --bot easy --mark o --variant gomoku", "a1\na1\nz99\nflip table\na15\n");
    let first = first.shows(&["Last move: O a1.", "Last move: O a15."]);
    let refusals: Vec<_> = first.err.lines().collect();
    assert_eq!(refusals.len(), 3, "{refusals:?}");
    assert_eq!(refusals[0], "a1: That cell is already taken.");
    assert!(refusals[1].contains("from a1 to o15") && refusals[2].contains("`help`"));

    let game = first.word_after("Game ");
    computer.run("play", "hint\nhelp\n").shows(&[&game, "Your move (O).", "Hint: try", "takeback"]);
    let anew = computer
        .run("play --bot easy --variant ultimate", "e5\n")
        .shows(&[" + ", "Your move (X), in"]);
    assert!(!anew.out.contains(&game));
}

#[test]
fn a_file_of_moves_plays_the_same_however_it_was_saved() {
    let computer = Computer::alone();
    let play =
        |input: &[u8]| computer.run("local --variant 4x5x3", input).shows(&["Player 1 wins."]).out;
    let clean = play(b"a1\na2\nb1\nb2\nc1\n");
    let messy = "\u{feff}A1\r\n\r\n  2a \r\nb1, b2\r\nC1";
    assert_eq!(play(messy.as_bytes()), clean);
    assert_eq!(play(&messy.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
}

#[test]
fn someone_playing_the_stand_in_bot_can_switch_to_a_person() {
    let server = TestServer::with(&["--bot-after", "1h"]);
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let mut ada = one.start("play --name Ada");
    ada.send("bot").expect("Medium bot");
    let mut bob = other.start("play --name Bob");
    bob.send("wait").expect("Type `bot` to play the bot");
    ada.expect("A person is looking for this same game.");
    ada.send("switch").expect("Bob");
    bob.expect("Ada");
}

#[test]
fn a_person_left_waiting_can_claim_the_game() {
    let server = TestServer::with(&["--grace", "200ms"]);
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let (mut ada, mut bob) = pair(&one, &other);
    ada.send("b2");
    bob.send("a1");
    bob.finish().shows(&["Last move: O a1."]);
    ada.expect("Bob is gone. Type `claim`");
    ada.send("claim").expect("You win! Bob left");
    other.run("", "").shows(&["ended while you were away. Ada wins. You left the game."]);
    assert!(!other.run("", "").out.contains("while you were away"));
}

#[test]
fn the_servers_grace_period_is_told_when_the_opponent_leaves() {
    let server = TestServer::with(&["--grace", "10m30s"]);
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let (mut ada, mut bob) = pair(&one, &other);
    ada.send("b2");
    bob.send("a1");
    bob.finish().shows(&["Last move: O a1."]);
    assert!(ada.expect("You can claim the win in 10:").ends_with("if nothing comes from Bob."));
}

#[test]
fn a_link_from_a_messenger_leads_to_its_server_for_good() {
    let server = TestServer::start();
    let (one, other, third) = (Computer::using(&server), Computer::alone(), Computer::alone());
    let mut ada = one.start("play --private --name Ada");
    let code = ada.expect("Invite code: ").to_lowercase();
    let link = format!(" <{}/join/{code}/?utm_source=chat#x>. ", server.url());
    Lines::start(other.home.path(), &["join", &link]).finish().shows(&["X: Ada", "(you)"]);
    other.run("", "").shows(&[&server.url(), "Ada (X) to move."]);
    third.start(&format!("watch {link}")).expect("Watching game");
    third.start("--server local").send(&format!("watch {link}")).expect("Watching game");
    third.run(&format!("join {link}"), "").fails("seat");
}

#[test]
fn mistakes_get_one_clear_line_and_the_right_status() {
    let mut server = TestServer::start();
    let computer = Computer::using(&server);
    computer.run("join K7M2-QX9A", "").fails("invite");
    computer.run("join hello", "").fails("not an invite");
    computer.run("replay missing.txt", "").fails("Cannot read missing.txt");
    Computer::alone()
        .run(&format!("--server {}/nowhere", server.url()), "")
        .fails("nothing at this address");
    for usage in
        ["play --variant chess", "play --clock soon", "play --bot easy --open", "join", "dance"]
    {
        assert_eq!(computer.run(usage, "").code, Some(2), "{usage}");
    }
    let misplaced = Computer::alone().run("--rows-from bottom play", "");
    assert!(misplaced.err.contains("put the command first"), "{misplaced:?}");
    server.kill();
    computer.run("play", "").fails("Cannot reach");
}

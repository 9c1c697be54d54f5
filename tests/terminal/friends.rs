//! Friends who are not there at the same time.

use serde_json::json;

use crate::lines::{Computer, Lines, pair};
use crate::stand_in::{ADA, StandIn};
use crate::support::TestServer;

/// The fields of each line of `noughts games`.
fn due(computer: &Computer) -> Vec<Vec<String>> {
    let listed = computer.run("games", "").shows(&[]);
    assert_eq!(listed.err, "");
    listed.out.lines().map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

/// X takes the top row, and both see it.
fn win(x: &mut Lines, o: &mut Lines) {
    x.send("a1\nb1\nc1");
    o.send("a2\nb2");
    x.expect("You win!");
    o.expect(" wins.");
}

#[test]
fn a_slow_invite_leads_to_a_match_and_a_challenge_across_restarts_and_devices() {
    let mut server = TestServer::start();
    let [desk, phone, away] = [(); 3].map(|()| Computer::using(&server));
    let first =
        desk.run("play --days 3 --name Ada", "bot\nb2\n").shows(&["3 days a move", "Last move: O"]);
    let (game, code) = (first.word_after("Game "), first.word_after("Invite code: "));
    assert!(due(&desk).is_empty());

    server.restart();
    let joined = away.run(&format!("join {code} --name Bob"), "say your go\n");
    assert!(
        !joined.shows(&["Ada is not here, and gets that line on return."]).out.contains("claim")
    );
    server.restart();
    let listed = due(&desk);
    assert_eq!(
        (listed.len(), &listed[0][..4]),
        (1, &[&game, "move", "Bob", "classic 3d"].map(String::from)[..])
    );
    assert!((258_000..=259_200).contains(&listed[0][4].parse().unwrap()));

    let link = desk.run("identity link", "").shows(&["#handover="]).out;
    let mut ada = phone.start(&format!("join {link}"));
    ada.expect("You are signed in as Ada.");
    ada.expect("Your games:");
    ada.expect("Bob, 3 days left, chat");
    ada.send("next").expect("<Bob> your go");
    let mut bob = away.start(&format!("join {game}"));
    win(&mut ada, &mut bob);

    ada.send("again 4x4x3 untimed best of 3");
    bob.expect("Ada proposes a rematch: 4x4x3, best of 3.");
    bob.send("yes").expect("Game 1, best of 3");
    ada.expect("Game 1, best of 3");
    win(&mut bob, &mut ada);
    bob.expect("The next game follows in a moment.");
    bob.send("a4\nresign");
    ada.send("d4").expect("Game 2, best of 3: X 1, O 1.");
    ada.send("a2\nb2\nc2");
    bob.send("a1\nb1\nd4").expect("Ada wins the match, 2 to 1.");
    ada.expect("You win the match, 2 to 1.");
    assert_eq!(ada.finish().shows(&[]).out.matches("<Bob> your go").count(), 1);
    bob.finish();

    server.restart();
    away.run("play --challenge ada --rated --days 1", "").shows(&["Waiting for Ada to answer."]);
    assert_eq!(due(&phone)[0][1..], ["challenge", "Bob", "classic 1d rated", "-"]);
    phone
        .run("", "next\nyes\n")
        .shows(&["You against Bob: 3 won, 0 drawn, 1 lost.", "Bob (X) to move."]);
    away.run("who", "1\n")
        .shows(&["Ada (offline, you have met)", "You against Ada: 1 won, 0 drawn, 3 lost."]);
}

#[test]
fn a_slow_games_end_and_its_proposal_wait_with_the_chat() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let code = one.run("play --days 2 --name Ada", "").word_after("Invite code: ");
    other.run(&format!("join {code} --name Bob"), "").shows(&[]);
    one.run("", "next\nb2\n").shows(&[]);
    other
        .run("", "next\na1\nresign\nsay well played\nagain gomoku\n")
        .shows(&["You have proposed"]);
    assert_eq!(due(&one)[0][1..4], ["rematch", "Bob", "gomoku 2d"]);
    let mut ada = one.start("");
    ada.expect("Your game with Bob ended while you were away. You win! Bob resigned.");
    ada.send("next").expect("<Bob> well played");
    ada.send("yes").expect("gomoku, 2 days a move. Five in a row");
}

#[test]
fn a_friend_who_comes_while_the_sender_is_away_is_not_urged_to_claim() {
    let server = TestServer::with(&["--grace", "1ms"]);
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let code = one.run("play --private --name Ada", "").word_after("Invite code: ");
    let mut bob = other.start(&format!("join {code}"));
    bob.expect("Ada is away, and will be called.");
    one.run("", "b2\n").shows(&["Last move: X b2."]);
    bob.expect("Last move: X b2.");
    assert!(!bob.finish().shows(&[]).out.contains("claim"));
}

#[test]
fn a_challenge_is_declined_and_a_block_stops_the_next_until_it_is_lifted() {
    let server = TestServer::start();
    let [one, other, third] = [(); 3].map(|()| Computer::using(&server));
    let (mut ada, mut bob) = pair(&one, &other);
    win(&mut ada, &mut bob);
    ada.send("report rude").expect("Reported.");
    ada.send("lobby").expect("Lobby:");
    bob.expect("It is too late for a rematch. Challenge Ada instead?");
    bob.send("yes");
    ada.expect("Bob challenges you: classic.");
    ada.send("next\nno");
    bob.expect("Ada declined your challenge.");

    ada.send("block Bob").expect("Bob is blocked");
    bob.finish();
    assert_eq!(other.run("play --challenge Ada", "").code, Some(1));
    ada.send("who\nunblock 1").expect("Bob is no longer blocked.");
    other.run("play --challenge Ada", "cancel\n").shows(&["Waiting for Ada", "cancelled"]);

    third.run("who AD", "").shows(&["Ada (online)"]);
    ada.send("hide").expect("Strangers no longer see you");
    third.run("play --challenge Ada", "").fails("nobody online, is called Ada");
}

#[test]
fn a_rated_game_between_friends_puts_both_on_the_leaderboard_as_provisional() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let mut ada = one.start("play --private --rated --name Sam");
    let mut bob = other.start(&format!("join {} --name Sam", ada.expect("Invite code: ")));
    assert_eq!(bob.expect("X: ").matches("Sam #").count(), 2);
    win(&mut ada, &mut bob);
    let top = one.run("leaderboard", "").shows(&["Provisional"]);
    assert_eq!(top.out.matches("? Sam #").count(), 2, "{top:?}");
}

#[test]
fn games_makes_no_player_starts_no_server_and_fails_only_if_it_cannot_ask() {
    let mut computer = Computer::alone();
    assert!(due(&computer).is_empty());
    let mut server = TestServer::start();
    computer.server = Some(server.url());
    assert!(due(&computer).is_empty());
    assert_eq!(computer.home.path().read_dir().unwrap().count(), 0);

    computer.run("play --bot easy", "").shows(&["Your move"]);
    computer.server = None;
    assert!(due(&computer).is_empty());
    server.kill();
    computer.run("games", "").fails("Cannot reach");
    assert!(!computer.home.path().join("server").exists());
    for usage in
        ["--days 15", "--days 1 --clock 1+2", "--days 1 --bot", "--best-of 4", "--rated --bot"]
    {
        assert_eq!(computer.run(&format!("play {usage}"), "").code, Some(2), "{usage}");
    }
}

#[test]
fn games_does_not_show_the_player_to_their_opponent() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let code = one.run("play --private --name Ada", "").word_after("Invite code: ");
    let mut bob = other.start(&format!("join {code} --name Bob"));
    bob.expect("Ada is away, and will be called.");
    assert_eq!(due(&one)[0][1..], ["move", "Bob", "classic", "-"]);
    bob.send("say there?").expect("<Bob> there?");
    // A real visit shows that a change of presence is told.
    let mut ada = one.start("");
    ada.send("b2");
    bob.expect("Last move: X b2.");
    let seen = bob.finish().shows(&[]).out;
    let (before, after) = seen.split_once("<Bob> there?").unwrap();
    assert_eq!([before, after].map(|it| it.matches("Ada is back.").count()), [0, 1], "{seen}");
}

#[test]
fn games_asks_an_older_server_over_a_socket() {
    let server = StandIn::start(Vec::new());
    let mut first = server.computer.start("");
    let _visit = server.welcome();
    first.expect("You are Ada");
    drop(first);

    let listing = server.computer.start("games");
    let mut peer = server.accept();
    let (token, game) = (peer.hears("hello")["token"].take(), "game00000001");
    let (ada, bob) =
        (json!({"id": ADA, "name": "Ada"}), json!({"id": "b0b000000000", "name": "Bob"}));
    peer.says(
        json!({"type": "welcome", "protocol": 1, "player": ada, "token": token, "game": game}),
    );
    peer.says(json!({
        "type": "game", "game": game, "seq": 1, "variant": "classic", "status": "playing",
        "turn": "x", "x": ada, "o": bob,
    }));
    assert_eq!(listing.finish().shows(&[]).out, format!("{game}\tmove\tBob\tclassic\t-\n"));
}

#[test]
fn a_proposal_outlasts_its_makers_visit_and_chat_reaches_the_lobby() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let (mut ada, mut bob) = pair(&one, &other);
    win(&mut ada, &mut bob);
    ada.send("again gomoku 3d").expect("You have proposed");
    ada.send("lobby").expect("Lobby:");
    bob.send("say one moment");
    ada.expect("Bob says in your game: one moment");
    ada.send("resume").expect("You have proposed");
    ada.finish().shows(&[]);
    bob.expect("Ada is away.");
    bob.send("yes").expect("gomoku, 3 days a move. Five in a row");
}

#[cfg(unix)]
#[test]
fn the_full_screen_calls_from_the_bots_game_and_one_key_goes_there() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let mut ada = crate::pty::Terminal::start(&one, "play --private --name Ada");
    ada.sees("bot meanwhile");
    let code = ada.sees("Invite code: ");
    ada.press("b").sees("Medium bot");
    let mut bob = other.start(&format!("join {code} --name Bob"));
    ada.sees("Bob has joined your game. It is your move.");
    ada.sees("Medium bot");
    assert_eq!(ada.output.text().matches('\x07').count(), 1);
    ada.press("a").sees("O Bob");
    ada.press("5");
    bob.expect("Last move: X b2.");
    ada.press("\x1b").sees("Your games");
    ada.sees("Bob to move");
}

#[test]
fn a_challenge_that_was_declined_meanwhile_is_told_and_a_profile_is_found_by_name() {
    let server = TestServer::start();
    let (desk, away) = (Computer::using(&server), Computer::using(&server));
    let mut bob = away.start("--name Bob");
    bob.expect("Lobby:");
    desk.run("profile bob --name Ada", "").shows(&["You have finished no game with Bob yet."]);
    desk.run("play --challenge Bob --days 1", "").shows(&["Waiting for Bob"]);
    bob.expect("Ada challenges you");
    bob.send("next\nno").expect("You declined");
    desk.run("", "").shows(&["Your challenge to Bob was declined"]);
    assert!(!desk.run("", "").out.contains("declined"));
}

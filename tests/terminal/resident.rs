//! `--engine` with `--games`: an engine that stays, and plays whoever comes.

use serde_json::{Value, json};

use crate::engine::{own_engine, seat};
use crate::lines::{Computer, Lines};
use crate::support::{Client, Cup, TestServer};

/// The running engine, its player's id, and the computer that it needs.
fn reside(server: &TestServer, command: &str, engine: &str) -> (Lines, String, Computer) {
    let computer = Computer::using(server);
    let mut resident = seat(&computer, command, engine);
    let id = resident.expect("/player/");
    (resident, id, computer)
}

async fn ada(server: &TestServer) -> Client {
    server.connect().await.hello(json!({ "name": "Ada", "features": ["games", "variants"] })).await
}

async fn challenge(challenger: &mut Client, engine: &str, mut terms: Value) -> Value {
    (terms["type"], terms["opponent"]) = ("create".into(), engine.into());
    challenger.ok(terms).await;
    challenger.game("waiting").await["game"].clone()
}

/// Plays the first free cell at each turn, and gives the last state.
async fn play_out(player: &mut Client, id: &Value) -> Value {
    let mut seq = None;
    loop {
        let game =
            player.until("game", |game| game["game"] == *id && game["seq"].as_u64() > seq).await;
        seq = game["seq"].as_u64();
        match game["turn"].as_str() {
            Some(turn) if game[turn]["id"] == player.id() => {
                let cell = game["board"].as_str().unwrap().find('.').unwrap();
                player.ok(crate::support::move_in(&game, cell as i64)).await;
            }
            _ if game["status"] == "over" => return game,
            _ => {}
        }
    }
}

#[tokio::test]
async fn it_is_found_and_takes_challenges_and_rematches_that_it_can_play_until_it_has_had_its_games()
 {
    let server = TestServer::start();
    let (mut resident, id, _computer) =
        reside(&server, "play --name Deep --games 3", &own_engine("--level hard"));
    let mut ada = ada(&server).await;
    ada.ok(json!({ "type": "who" })).await;
    let found = &ada.next("players").await["players"][0];
    assert_eq!(json!([found["id"], found["name"], found["program"]]), json!([id, "Deep", true]));

    for variant in ["ultimate", "misere", "6x7x4"] {
        let game = challenge(&mut ada, &id, json!({ "variant": variant })).await;
        ada.until("cancelled", |it| it["game"] == game && it["declined"] == true).await;
        resident.expect(&format!("Declined Ada: the engine does not play {variant}."));
    }
    let first = challenge(&mut ada, &id, json!({ "variant": "gomoku", "rated": true })).await;
    assert_eq!(play_out(&mut ada, &first).await["result"]["winner"], "o");
    resident.expect("Against Ada: You win! Rating 1");

    ada.ok(json!({ "type": "propose", "game": first, "variant": "ultimate" })).await;
    resident.expect("Declined Ada");
    ada.until("game", |game| game["proposal"].is_object()).await;
    ada.until("game", |game| game["proposal"].is_null()).await;
    ada.ok(json!({ "type": "propose", "game": first, "variant": "9x12x5" })).await;
    let second = ada.until("game", |game| game["next"].is_string()).await["next"].clone();
    assert_eq!(play_out(&mut ada, &second).await["variant"], "9x12x5");
    ada.ok(json!({ "type": "offer", "game": second, "what": "rematch" })).await;
    let third = ada.until("game", |game| game["next"].is_string()).await["next"].clone();
    play_out(&mut ada, &third).await;
    resident.until_exit().shows(&["So far 3 won, 0 drawn, 0 lost."]);
}

#[tokio::test]
async fn it_meets_a_seeker_and_outlasts_a_restart_of_the_server() {
    let mut server = TestServer::start();
    let (mut resident, id, _computer) =
        reside(&server, "play --games 0", &own_engine("--variant classic"));
    let mut ada = ada(&server).await;
    ada.ok(json!({ "type": "seek", "bot": "none" })).await;
    let quick = ada.game("playing").await;
    resident.expect("Playing Ada at classic");

    server.kill();
    server.restart();
    let mut ada =
        server.connect().await.hello(json!({ "token": ada.token(), "features": ["games"] })).await;
    assert_eq!(play_out(&mut ada, &quick["game"]).await["rated"], true);
    resident.expect("Connected again.");
    let slow = challenge(&mut ada, &id, json!({ "days": 1 })).await;
    play_out(&mut ada, &slow).await;
    resident.expect("So far 2 won");
}

#[test]
fn it_plays_the_bot_so_many_times() {
    let server = TestServer::start();
    let (resident, ..) = reside(&server, "play --bot master --games 3", &own_engine(""));
    resident.until_exit().shows(&["So far 0 won, 3 drawn, 0 lost."]);
}

#[tokio::test]
async fn it_plays_a_tournament_and_is_there_afterwards() {
    let server = TestServer::start();
    let mut cup = Cup::organise(&server, json!({})).await;
    let (mut resident, id, _computer) =
        reside(&server, &format!("join tournament/{} --games 0", cup.id), &own_engine(""));
    resident.expect("Entered Class 7b");
    let mut ada = cup.entrant(&server, "Ada").await;
    cup.order("begin").await;
    Cup::play(&mut ada, 2).await;
    resident.expect("Class 7b is over: place 1 of 2.");
    let game = challenge(&mut ada, &id, json!({ "clock": { "initial_ms": 600_000 } })).await;
    assert_eq!(play_out(&mut ada, &game).await["result"]["winner"], "o");
}

/// Our own engine behind a pipe that breaks at its second `TURN`, or at any move if the file `broken` is there.
#[cfg(unix)]
fn mortal_engine() -> String {
    let feed = r#"while read -r line; do
        case $line in TURN*|BEGIN|BOARD) [ -e broken ] && exit;; esac
        case $line in TURN*) [ "$turned" ] && exit; turned=yes;; esac
        echo "$line"; done"#;
    format!(r#"sh -c '({feed}) | "$0" engine --level hard' '{}'"#, crate::support::BINARY)
}

#[cfg(unix)]
#[tokio::test]
async fn a_dead_engine_is_started_again_and_one_that_stays_dead_gives_its_game_up() {
    let server = TestServer::start();
    let (mut resident, id, computer) = reside(&server, "play --games 0", &mortal_engine());
    let mut ada = ada(&server).await;
    let game = challenge(&mut ada, &id, json!({ "variant": "gomoku" })).await;
    assert_eq!(play_out(&mut ada, &game).await["result"]["reason"], "line");
    resident.expect("Starting it again.");

    std::fs::write(computer.home.path().join("broken"), "").unwrap();
    let game = challenge(&mut ada, &id, json!({ "variant": "gomoku" })).await;
    assert_eq!(play_out(&mut ada, &game).await["result"]["reason"], "aborted");
    resident.expect("so the game is given up.");
}

#[test]
fn what_cannot_work_is_refused_at_the_start() {
    let server = TestServer::start();
    let computer = Computer::using(&server);
    for (command, engine, reason) in [
        ("play --games 0", "./no-such-engine".to_owned(), "Cannot start the engine"),
        (
            "play --games 0 --variant ultimate",
            own_engine("--variant gomoku"),
            "it plays gomoku, and not ultimate",
        ),
        ("play --games 0 --variant classic", own_engine("--variant gomoku"), "cannot play classic"),
        ("join K7M2-QX9A --games 0", own_engine(""), "No game on this server has that invite."),
    ] {
        seat(&computer, command, &engine).until_exit().fails(reason);
    }
    assert_eq!(computer.run("play --games 2", "").code, Some(2));
}

#[test]
fn a_second_run_under_one_name_and_unusual_rules_are_pointed_out() {
    let server = TestServer::start();
    let (_first, id, computer) = reside(&server, "play --name Deep --games 0", &own_engine(""));
    let mut second =
        seat(&computer, "play --name Deep --variant misere --games 0", &own_engine(""));
    second.expect("Unless this one is made for misere");
    second.expect("Deep is running already, so this is another player");
    assert_ne!(second.expect("/player/"), id);
}

//! Games against the built-in bot, `add_bot` and `hint`.

use serde_json::{Value, json};

use crate::seats::host;
use crate::support::{Client, Table, TestServer, move_in};

async fn against(server: &TestServer, mut terms: Value) -> Client {
    let mut ada = server.player("Ada").await;
    terms["type"] = json!("create");
    ada.ok(terms).await;
    ada
}

/// The state in which `ply` moves are made, or the last.
async fn at_ply(player: &mut Client, ply: usize) -> Value {
    let fits =
        |game: &Value| game["moves"].as_array().unwrap().len() == ply || game["status"] == "over";
    player.until("game", fits).await
}

async fn play_the_hint(player: &mut Client, game: &Value) {
    player.ok(json!({ "type": "hint", "game": game["game"] })).await;
    let hint = player.next("hint").await;
    let step = move_in(game, hint["cell"].as_i64().unwrap());
    assert_eq!((&hint["game"], &hint["ply"]), (&step["game"], &step["ply"]));
    player.ok(step).await;
}

#[tokio::test]
async fn every_level_opens_and_answers_in_every_variant() {
    let server = TestServer::with(&["--bot-think", "5ms"]);
    for variant in ["classic", "misere", "ultimate", "gomoku", "4x7x4"] {
        for level in ["easy", "medium", "hard", "master", "adaptive"] {
            let mut ada =
                against(&server, json!({ "variant": variant, "bot": level, "mark": "o" })).await;
            let game = at_ply(&mut ada, 1).await;
            assert_eq!(game["x"]["bot"], level);
            play_the_hint(&mut ada, &game).await;
            assert_eq!(at_ply(&mut ada, 3).await["turn"], "o");
            assert!(ada.drain_of("created").await.is_empty());
        }
    }
}

#[tokio::test]
async fn following_hints_holds_the_master_to_a_draw_and_it_takes_a_rematch_at_once() {
    let server = TestServer::start();
    let mut ada = against(&server, json!({ "bot": "master" })).await;
    for ply in [0, 2, 4, 6, 8] {
        let game = at_ply(&mut ada, ply).await;
        play_the_hint(&mut ada, &game).await;
    }
    let game = ada.game("over").await;
    assert_eq!(game["result"], json!({ "reason": "full" }));
    ada.refused("game_over", json!({ "type": "hint", "game": game["game"] })).await;
    ada.ok(json!({ "type": "offer", "game": game["game"], "what": "rematch" })).await;
    let rematch = ada.game("playing").await;
    assert!(rematch["o"]["bot"] == "master" && rematch["score"]["draws"] == 1, "{rematch}");
}

#[tokio::test]
async fn a_bot_is_here_grants_a_takeback_and_takes_no_draw() {
    let server = TestServer::start();
    let mut ada = against(&server, json!({ "bot": "hard" })).await;
    assert_eq!(ada.next("presence").await["o"], "here");
    let start = at_ply(&mut ada, 0).await;
    ada.ok(move_in(&start, 4)).await;
    at_ply(&mut ada, 2).await;
    let offer = |what| json!({ "type": "offer", "game": start["game"], "what": what });
    ada.refused("not_allowed", offer("draw")).await;
    ada.refused("not_allowed", json!({ "type": "claim", "game": start["game"] })).await;
    ada.ok(offer("takeback")).await;
    assert_eq!(at_ply(&mut ada, 0).await["board"], ".........");
}

#[tokio::test]
async fn add_bot_fills_the_empty_seat_for_a_seated_player_only() {
    let server = TestServer::start();
    let (mut host, created) = host(&server, json!({ "mark": "o" })).await;
    let add_bot = json!({ "type": "add_bot", "game": created["game"] });
    let mut stranger = server.player("Eve").await;
    stranger.refused("bad_level", json!({ "type": "add_bot", "game": "?", "level": "?" })).await;
    stranger.refused("not_a_player", add_bot.clone()).await;
    host.ok(add_bot.clone()).await;
    assert_eq!(at_ply(&mut host, 1).await["x"]["bot"], "medium");
    host.refused("seat_taken", add_bot).await;
}

#[tokio::test]
async fn there_is_no_hint_between_people() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    table.x.refused("not_allowed", table.message("hint")).await;
}

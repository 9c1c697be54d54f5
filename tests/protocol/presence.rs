//! Players who are away or gone, and what their opponent may do about it.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::X_WINS;
use crate::support::{Table, TestServer};

#[tokio::test]
async fn a_player_who_is_only_away_keeps_the_seat() {
    let server = TestServer::with(&["--grace", "10min"]);
    let mut table = Table::open(&server, json!({})).await;
    let both_here =
        json!({ "type": "presence", "game": table.id(), "x": "here", "o": "here", "watchers": 0 });
    assert_eq!(table.o.next("presence").await, both_here);
    table.play(&[4, 0]).await;
    table.x.refused("not_allowed", table.message("claim")).await;
    table.o.hang_up().await;
    table.x.sees("o", "away").await;
    table.x.refused("not_allowed", table.message("claim")).await;
    table.x.refused("seat_taken", table.message("add_bot")).await;
    table.o = server.resume(&table.o).await;
    assert_eq!(table.o.next("presence").await, both_here);
    table.x.sees("o", "here").await;
}

#[tokio::test]
async fn a_gone_player_may_return_until_the_win_is_claimed() {
    let server = TestServer::with(&["--grace", "300ms"]);
    let mut table = Table::open(&server, json!({})).await;
    table.play(&[4, 0]).await;
    let start = Instant::now();
    table.o.hang_up().await;
    table.x.sees("o", "gone").await;
    assert!(start.elapsed() >= Duration::from_millis(295));
    table.o = server.resume(&table.o).await;
    table.x.sees("o", "here").await;
    table.x.refused("not_allowed", table.message("claim")).await;

    table.o.hang_up().await;
    table.x.sees("o", "gone").await;
    table.x.ok(table.message("claim")).await;
    assert_eq!(
        table.x.game("over").await["result"],
        json!({ "winner": "x", "reason": "abandoned" })
    );
    let back = server.resume(&table.o).await.welcome.clone();
    assert!(back["game"].is_null() && back["last_game"] == table.id(), "{back}");
}

#[tokio::test]
async fn a_bot_takes_over_from_a_gone_player_who_is_then_free_and_the_game_unrated() {
    let server = TestServer::with(&["--grace", "100ms"]);
    let mut table =
        Table::quick(server.player("Ada").await, server.player("Bob").await, json!({})).await;
    table.play(&[4, 0, 8]).await;
    table.o.hang_up().await;
    table.x.sees("o", "gone").await;
    table.x.ok(json!({ "type": "add_bot", "game": table.id(), "level": "hard" })).await;
    let game = table.x.until("game", |game| game["moves"][3].is_number()).await;
    assert!(game["o"]["bot"] == "hard" && game["rated"].is_null(), "{game}");
    table.x.sees("o", "here").await;

    let mut back = server.resume(&table.o).await;
    assert!(back.welcome["game"].is_null() && back.welcome["last_game"] == table.id());
    back.refused("not_a_player", table.message("resign")).await;
    back.ok(json!({ "type": "create" })).await;
    table.x.ok(table.message("resign")).await;
    let profile = server.get(&format!("/api/players/{}", table.x.id())).await;
    assert_eq!(profile.expect(200, "Profile")["ratings"], json!([]));
}

#[tokio::test]
async fn a_player_gets_up_only_from_a_finished_game() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    table.o.refused("not_allowed", table.message("leave")).await;
    table.play(&X_WINS).await;
    table.o.ok(table.message("leave")).await;
    table.x.sees("o", "gone").await;
    table.x.refused("not_allowed", table.deal("offer", "rematch")).await;
}

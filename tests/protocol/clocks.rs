//! The server's clocks. Only bounds that hold on any machine, however slow, are checked.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Table, TestServer};

const START: u64 = 600_000;

fn left(game: &Value, field: &str) -> u64 {
    game["clock"][field].as_u64().unwrap()
}

#[tokio::test]
async fn clocks_start_once_each_side_has_moved_and_only_a_clock_that_ran_gains() {
    let server = TestServer::start();
    let clock = json!({ "initial_ms": START, "increment_ms": 60_000 });
    let mut table = Table::open(&server, json!({ "clock": clock })).await;
    table.play(&[4]).await;
    let still =
        json!({ "initial_ms": START, "increment_ms": 60_000, "x_ms": START, "o_ms": START });
    assert_eq!(table.state["clock"], still);
    table.play(&[0]).await;
    assert_eq!(table.state["clock"]["running"], "x");
    assert!(left(&table.state, "x_ms") <= START && left(&table.state, "o_ms") == START);
    table.play(&[8]).await;
    assert_eq!(table.state["clock"]["running"], "o");
    assert!((START + 1..=START + 60_000).contains(&left(&table.state, "x_ms")));
    table.x.ok(table.message("resign")).await;
    table.result().await;
    assert!(table.state["clock"]["running"].is_null());
}

#[tokio::test]
async fn a_late_arrival_gets_a_fresh_reading_and_a_takeback_gives_no_time_back() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({ "clock": { "initial_ms": START } })).await;
    table.play(&[4, 0]).await;
    // Longer than the second of lag that a move may be credited.
    tokio::time::sleep(Duration::from_millis(1300)).await;
    let late = server.resume(&table.o).await.game("playing").await;
    assert!(late["seq"] == table.state["seq"] && left(&late, "x_ms") <= START - 1290, "{late}");

    table.play(&[8]).await;
    let after_move = left(&table.state, "x_ms");
    assert!(after_move <= START - 290);
    table.x.ok(table.deal("offer", "takeback")).await;
    table.o.ok(table.deal("accept", "takeback")).await;
    let game = table.both_see(|game| game["moves"] == json!([4, 0])).await;
    assert!(game["clock"]["running"] == "x" && left(game, "x_ms") <= after_move, "{game}");
}

#[tokio::test]
async fn the_server_ends_a_game_on_time_though_both_are_silent() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({ "clock": { "initial_ms": 1000 } })).await;
    let start = Instant::now();
    table.play(&[4, 0]).await;
    let too_late = table.step(8);
    assert_eq!(table.result().await, json!({ "winner": "o", "reason": "timeout" }));
    assert!(start.elapsed() >= Duration::from_millis(990));
    assert_eq!((left(&table.state, "x_ms"), left(&table.state, "o_ms")), (0, 1000));
    table.x.refused("game_over", too_late).await;
}

//! Rules that could be played against.

use serde_json::json;

use super::{friend, pair};
use crate::X_WINS;
use crate::support::{Table, TestServer};

async fn strangers(server: &TestServer) -> Table {
    Table::quick(friend(server, "Ada").await, friend(server, "Bob").await, json!({})).await
}

#[tokio::test]
async fn a_claim_before_both_have_moved_aborts() {
    let server = TestServer::with(&["--grace", "50ms"]);
    for cells in [&[][..], &[4]] {
        for mut table in [strangers(&server).await, pair(&server, json!({})).await] {
            table.play(cells).await;
            table.o.hang_up().await;
            table.x.sees("o", "gone").await;
            table.x.ok(table.message("claim")).await;
            let over = table.x.game("over").await;
            assert_eq!(over["result"], json!({ "reason": "aborted" }));
            assert!(over["x"]["rating_change"].is_null());
        }
    }
}

#[tokio::test]
async fn in_a_rated_game_the_grace_counts_only_on_the_absent_player_s_turn() {
    let server = TestServer::with(&["--grace", "500ms"]);
    let (mut rated, mut casual) = (strangers(&server).await, pair(&server, json!({})).await);
    for table in [&mut rated, &mut casual] {
        table.play(&[4, 0]).await;
        table.o.hang_up().await;
    }
    casual.x.sees("o", "gone").await;
    casual.x.ok(casual.message("claim")).await;
    rated.x.refused("not_allowed", rated.message("claim")).await;

    let moved = std::time::Instant::now();
    rated.x.ok(rated.step(8)).await;
    let claim = rated.message("claim");
    let claimed = async || (rated.x.request(claim.clone()).await["type"] == "ok").then_some(());
    crate::support::eventually("the claim is granted", claimed).await;
    assert!(moved.elapsed().as_millis() >= 495);
    assert_eq!(
        rated.x.game("over").await["result"],
        json!({ "winner": "x", "reason": "abandoned" })
    );
}

#[tokio::test]
async fn whoever_aborts_a_quick_match_keeps_the_mark_and_after_the_third_waits() {
    let server = TestServer::start();
    // Eight pairs of further games would keep a mark by chance once in 65,536 runs.
    for keeps_x in [true, false].repeat(4) {
        let mut table = strangers(&server).await;
        for abort in 1..=3 {
            let resign = table.message("resign");
            let mut dodger = if keeps_x { table.x } else { table.o };
            dodger.ok(resign).await;
            if abort == 3 {
                let answer = dodger.request(json!({ "type": "seek" })).await;
                assert_eq!(answer["code"], "rate_limited");
                assert!((2001..=30_001).contains(&answer["retry_after_ms"].as_u64().unwrap()));
                dodger.ok(json!({ "type": "create" })).await;
                break;
            }
            let id = dodger.id().to_owned();
            table = Table::quick(dodger, friend(&server, "Next").await, json!({})).await;
            assert_eq!(table.x.id() == id, keeps_x);
        }
    }
}

#[tokio::test]
async fn a_takeback_takes_the_increments_back() {
    let server = TestServer::start();
    let mut table =
        pair(&server, json!({ "clock": { "initial_ms": 600_000, "increment_ms": 60_000 } })).await;
    table.play(&[4, 0, 8, 2]).await;
    let times =
        |table: &Table| ["x_ms", "o_ms"].map(|side| table.state["clock"][side].as_u64().unwrap());
    assert!(times(&table).iter().all(|&left| left > 600_000));
    table.x.ok(table.deal("offer", "takeback")).await;
    table.o.ok(table.deal("accept", "takeback")).await;
    table.both_see(|game| game["moves"] == json!([4, 0])).await;
    assert!(times(&table).iter().all(|&left| left <= 600_000), "{}", table.state);
}

#[tokio::test]
async fn a_declined_offer_waits_for_a_move_over_a_restart_too() {
    let mut server = TestServer::start();
    for what in ["draw", "takeback"] {
        let mut table = pair(&server, json!({})).await;
        table.play(&[4, 0]).await;
        let offer = table.deal("offer", what);
        table.x.ok(offer.clone()).await;
        table.o.ok(table.deal("decline", what)).await;
        table.x.refused("not_allowed", offer.clone()).await;
        super::crash(&mut server, &mut table).await;
        table.x.refused("not_allowed", offer.clone()).await;
        table.play(&[8]).await;
        table.x.ok(offer).await;
    }
}

#[tokio::test]
async fn a_draw_offer_stands_until_the_opponent_moves_and_a_takeback_request_until_any_move() {
    let server = TestServer::start();
    let mut table = pair(&server, json!({})).await;
    table.play(&[4, 0]).await;
    for what in ["draw", "takeback"] {
        table.x.ok(table.deal("offer", what)).await;
    }
    table.play(&[8]).await;
    assert_eq!(table.state["offers"], json!({ "draw": "x" }));
    table.play(&[2]).await;
    assert!(table.state["offers"].is_null());

    table.x.ok(table.deal("offer", "draw")).await;
    table.play(&[1]).await;
    table.o.ok(table.deal("accept", "draw")).await;
    assert_eq!(table.result().await["reason"], "agreed");
}

#[tokio::test]
async fn a_bot_that_takes_a_seat_begins_a_new_score() {
    let server = TestServer::with(&["--grace", "50ms"]);
    let mut table = pair(&server, json!({})).await;
    table.play(&X_WINS).await;
    let mut table = table.rematch().await;
    assert_eq!(table.state["score"]["x"], 1);
    table.x.hang_up().await;
    table.o.sees("x", "gone").await;
    table.o.ok(table.message("add_bot")).await;
    let taken = table.o.until("game", |game| game["x"]["bot"].is_string()).await;
    assert_eq!(taken["score"], json!({ "x": 0, "o": 0, "draws": 0 }));
}

//! Quick match, and the bot that comes when nobody else does.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::X_WINS;
use crate::support::{Table, TestServer};

#[tokio::test]
async fn only_seekers_of_the_same_variant_and_clock_are_paired() {
    let server = TestServer::start();
    let clock = json!({ "initial_ms": 60_000, "increment_ms": 0 });
    let mut others = Vec::new();
    for (variant, clock) in [("classic", json!(null)), ("misere", clock.clone())] {
        let mut other = server.player("Other").await;
        other
            .ok(json!({ "type": "seek", "variant": variant, "clock": clock, "bot": "none" }))
            .await;
        let seeking = other.next("seeking").await;
        assert!(seeking["variant"] == variant && seeking["clock"] == clock, "{seeking}");
        assert!(seeking["bot_in_ms"].is_null());
        others.push(other);
    }
    let terms = json!({ "variant": "3x3x3", "clock": { "initial_ms": 60_000 } });
    let table = Table::quick(server.player("Ada").await, server.player("Bob").await, terms).await;
    assert_eq!([&table.state["quick"], &table.state["rated"]], [true, true]);
    assert_eq!(table.state["variant"], "classic");
    for other in &mut others {
        assert!(other.drain_of("game").await.is_empty());
    }
}

#[tokio::test]
async fn marks_are_drawn_at_random_and_alternate_in_rematches() {
    let server = TestServer::start();
    let mut times_first_is_x = 0;
    for _ in 0..32 {
        let mut table =
            Table::quick(server.player("First").await, server.player("Second").await, json!({}))
                .await;
        times_first_is_x += u32::from(table.state["x"]["name"] == "First");
        table.play(&X_WINS).await;
        let winner = table.x.id().to_owned();
        assert_eq!(table.rematch().await.o.id(), winner);
    }
    assert!((1..32).contains(&times_first_is_x));
}

#[tokio::test]
async fn a_bot_takes_the_other_seat_after_the_wait() {
    let server = TestServer::with(&["--bot-after", "300ms"]);
    for (mut seek, wait, level) in
        [(json!({}), 300, "medium"), (json!({ "bot": "hard", "bot_after_ms": 600 }), 600, "hard")]
    {
        let (mut ada, start) = (server.player("Ada").await, Instant::now());
        seek["type"] = json!("seek");
        ada.ok(seek).await;
        let left = ada.next("seeking").await["bot_in_ms"].as_u64().unwrap();
        assert!(left <= wait && left + start.elapsed().as_millis() as u64 + 5 >= wait, "{left}");
        let game = ada.game("playing").await;
        assert!(start.elapsed() >= Duration::from_millis(wait - 5));
        let bot = &game[if game["x"]["id"] == ada.id() { "o" } else { "x" }];
        assert!(bot["bot"] == level && bot["id"] == format!("bot-{level}"), "{game}");
        assert!(game["quick"] == true && game["rated"].is_null(), "{game}");
    }
}

#[tokio::test]
async fn no_bot_comes_unasked() {
    let server = TestServer::with(&["--bot-after", "1ms"]);
    let (mut host, _) = crate::seats::host(&server, json!({ "variant": "gomoku" })).await;
    let (mut patient, mut hasty) = (server.player("Ada").await, server.player("Bob").await);
    patient.ok(json!({ "type": "seek", "variant": "misere", "bot": "none" })).await;
    hasty.ok(json!({ "type": "seek", "bot_after_ms": 300 })).await;
    hasty.game("playing").await;
    for waiting in [&mut host, &mut patient] {
        waiting.ok(json!({ "type": "cancel" })).await;
    }
}

#[tokio::test]
async fn a_seek_reaches_all_sockets_and_ends_with_cancel_or_with_its_own_socket() {
    let server = TestServer::start();
    let mut first = server.player("Ada").await;
    let mut second = server.resume(&first).await;
    let seek = json!({ "type": "seek", "bot_after_ms": u64::MAX });
    first.ok(seek.clone()).await;
    second.next("seeking").await;
    second.ok(json!({ "type": "cancel" })).await;
    for socket in [&mut first, &mut second] {
        assert_eq!(socket.next("cancelled").await, json!({ "type": "cancelled" }));
    }
    first.ok(seek).await;
    drop(first);
    second.next("cancelled").await;
    second.refused("not_allowed", json!({ "type": "cancel" })).await;
}

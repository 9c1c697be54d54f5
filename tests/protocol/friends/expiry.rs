//! What ends with time. The service's clock is moved on in the store.

use serde_json::{Value, json};

use super::{DAY_MS, back, challenge, friend, has_games, invite, pair, say, start, take};
use crate::X_WINS;
use crate::support::{TestServer, eventually};

const HOUR: u64 = 60;
const DAY: u64 = 24 * HOUR;

/// Waits for the player's history to have a game, which loads nothing that is unfinished.
async fn first_finished(server: &TestServer, player: &str) -> Value {
    let path = format!("/api/players/{player}/games");
    let first =
        async || Some(server.get(&path).await.json()["games"][0].clone()).filter(Value::is_object);
    eventually("a game has ended", first).await
}

#[tokio::test]
async fn a_slow_game_ends_by_itself_when_its_days_are_up_and_no_sooner() {
    let mut server = TestServer::start();
    let mut played = pair(&server, json!({ "days": 2, "rated": true })).await;
    played.play(&[4, 0, 8]).await;
    let mut begun = pair(&server, json!({ "days": 2, "rated": true })).await;
    begun.play(&[4]).await;
    server.skip_minutes(2 * DAY - HOUR);
    for table in [&played, &begun] {
        let state = back(&server, &table.o).await.game("playing").await;
        assert!((1..=70 * 60_000).contains(&state["due_in_ms"].as_u64().unwrap()), "{state}");
    }

    server.skip_minutes(2 * HOUR);
    let lost = first_finished(&server, played.o.id()).await;
    assert_eq!(lost["result"], json!({ "winner": "x", "reason": "timeout" }));
    assert_eq!(lost["x"]["rating_change"], 162);
    let ended = async || {
        Some(server.game(&begun.state["game"]).await["result"].take()).filter(Value::is_object)
    };
    assert_eq!(eventually("the other has ended", ended).await, json!({ "reason": "aborted" }));
    has_games(&server, &begun.x, &[]).await;
}

#[tokio::test]
async fn a_private_invite_and_a_challenge_last_14_days() {
    let mut server = TestServer::start();
    let (mut ada, bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    let created = invite(&mut ada, json!({ "private": true })).await;
    let waiting = challenge(&mut ada, bob.id(), json!({ "days": 1 })).await;
    server.skip_minutes(14 * DAY - HOUR);
    has_games(&server, &ada, &[&created, &waiting]).await;
    server.skip_minutes(2 * HOUR);
    for player in [&ada, &bob] {
        let is_free =
            async || (back(&server, player).await.welcome["games"] == json!([])).then_some(());
        eventually("both have ended", is_free).await;
    }
    assert_eq!(back(&server, &bob).await.request(take(&created)).await["type"], "error");
}

#[tokio::test]
async fn a_finished_slow_game_is_open_for_seven_days_whatever_is_proposed_in_them() {
    let mut server = TestServer::start();
    let mut table = pair(&server, json!({ "days": 1 })).await;
    table.play(&X_WINS).await;
    let requests =
        [say(&table.state, "again?"), table.message("propose"), table.deal("offer", "rematch")];
    server.skip_minutes(7 * DAY - HOUR);
    let mut ada = back(&server, &table.x).await;
    for request in &requests {
        ada.ok(request.clone()).await;
    }

    server.skip_minutes(2 * HOUR);
    let mut bob = back(&server, &table.o).await;
    for request in requests {
        assert_eq!(bob.request(request).await["type"], "error");
    }
    assert!(first_finished(&server, bob.id()).await["proposal"].is_null());
}

#[tokio::test]
async fn a_pair_s_short_game_counts_again_after_a_day_and_the_idle_are_unlisted_after_90() {
    let mut server = TestServer::start();
    let (ada, bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    for _ in 0..2 {
        let (x, o) = (back(&server, &ada).await, back(&server, &bob).await);
        let mut table = start(x, o, json!({ "rated": true })).await;
        table.play(&[4, 0]).await;
        table.o.ok(table.message("resign")).await;
        table.result().await;
        assert!(table.state["x"]["rating_change"].is_number());
        server.skip_minutes(DAY + HOUR);
    }
    for (days, listed) in [(89, 2), (2, 0)] {
        // This goes by the calendar.
        server.restart_after(&format!(
            "UPDATE standings SET rated_ms = rated_ms - {}",
            days * DAY_MS
        ));
        let board = server.get("/api/leaderboard").await.expect(200, "Leaderboard");
        assert_eq!(board["provisional"].as_array().unwrap().len(), listed);
    }
}

//! Quick match takes the free seat of a matching open game.

use serde_json::{Value, json};

use crate::X_WINS;
use crate::friends::{back, block, friend, has_games, invite, pair, seat, sees, with};
use crate::support::{Client, TestServer};

fn seek(fields: Value) -> Value {
    with(json!({ "type": "seek", "bot": "none" }), fields)
}

/// Waits for the game, and gives every `cancelled` that came before its state.
async fn told_before(seeker: &mut Client, created: &Value) -> Vec<Value> {
    let mut heard = Vec::new();
    loop {
        let message = seeker.next_of_any_type().await;
        if message["type"] == "game" && message["game"] == created["game"] {
            return heard;
        }
        heard.extend((message["type"] == "cancelled").then_some(message));
    }
}

#[tokio::test]
async fn a_seek_and_an_open_game_meet_whichever_came_first_on_the_maker_s_terms() {
    let clock = json!({ "initial_ms": 60_000, "increment_ms": 0 });
    for seeks_first in [false, true] {
        let server = TestServer::start();
        let (mut host, mut seeker) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
        let mut older = server.resume(&seeker).await;
        let kind = json!({ "variant": "misere", "clock": clock });
        if seeks_first {
            seeker.ok(seek(kind.clone())).await;
        }
        let created = invite(&mut host, with(kind.clone(), json!({ "mark": "o" }))).await;
        if !seeks_first {
            seeker.ok(seek(kind)).await;
        }
        let found = json!({ "type": "cancelled", "found": created["game"] });
        assert_eq!(told_before(&mut seeker, &created).await, [found]);
        assert!(told_before(&mut older, &created).await.is_empty());

        let game = sees(&mut host, &created, "playing").await;
        assert!(game["x"]["id"] == seeker.id() && game["o"]["id"] == host.id(), "{game}");
        assert!(game["quick"].is_null() && game["rated"].is_null(), "{game}");
        assert_eq!(game["starter"], "winner");
        let mut again = back(&server, &seeker).await;
        assert_eq!(again.welcome["games"], json!([created["game"]]));
        assert!(again.drain_of("seeking").await.is_empty());
        again.refused("not_allowed", json!({ "type": "cancel" })).await;
    }
}

#[tokio::test]
async fn a_seek_passes_over_every_game_that_is_not_what_it_asked_for() {
    let server = TestServer::with(&["--grace", "10min"]);
    let (mut host, mut seeker) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    for fields in [
        json!({ "variant": "misere" }),
        json!({ "clock": { "initial_ms": 60_000 } }),
        json!({ "private": true }),
        json!({ "days": 1 }),
        json!({ "best_of": 3 }),
    ] {
        invite(&mut host, fields).await;
    }
    let own = invite(&mut seeker, json!({})).await;
    let (mut blocker, mut blocked) = (friend(&server, "Cy").await, friend(&server, "Di").await);
    blocker.ok(block(&seeker)).await;
    seeker.ok(block(&blocked)).await;
    let mut absent = friend(&server, "Ed").await;
    invite(&mut blocker, json!({})).await;
    invite(&mut blocked, json!({})).await;
    let left = invite(&mut absent, json!({})).await;
    host.ok(json!({ "type": "watch", "game": left["game"] })).await;
    absent.hang_up().await;
    host.until("presence", |seats| seats["game"] == left["game"] && seats["x"] == "away").await;

    seeker.ok(seek(json!({}))).await;
    let fitting = invite(&mut host, json!({})).await;
    assert_eq!(seeker.next("cancelled").await["found"], fitting["game"]);
    has_games(&server, &seeker, &[&own, &fitting]).await;

    seeker.ok(seek(json!({}))).await;
    let _returned = back(&server, &absent).await;
    assert_eq!(seeker.next("cancelled").await["found"], left["game"]);
}

#[tokio::test]
async fn a_seek_for_the_bot_at_once_gets_the_bot() {
    let server = TestServer::start();
    let (mut host, mut seeker) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    let created = invite(&mut host, json!({})).await;
    seeker.ok(json!({ "type": "seek", "bot_after_ms": 0 })).await;
    let game = seeker.game("playing").await;
    assert!(game["x"]["bot"].is_string() || game["o"]["bot"].is_string(), "{game}");
    assert_eq!(server.game(&created["game"]).await["status"], "waiting");

    // As any seek that has found something, the next ends that quick match.
    seeker.ok(seek(json!({}))).await;
    assert_eq!(sees(&mut seeker, &game, "over").await["result"]["reason"], "aborted");
    seat(host, seeker, &created).await.play(&X_WINS).await;
}

#[tokio::test]
async fn a_seeker_who_takes_a_seat_has_got_up_from_their_finished_game() {
    let server = TestServer::start();
    let mut table = pair(&server, json!({})).await;
    table.play(&X_WINS).await;
    let mut host = friend(&server, "Cy").await;
    invite(&mut host, json!({})).await;
    table.o.ok(seek(json!({}))).await;
    table.x.sees("o", "gone").await;
}

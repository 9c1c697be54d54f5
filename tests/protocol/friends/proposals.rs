//! A rematch on other terms, and going on from a finished slow game.

use serde_json::{Value, json};

use super::{DAY_MS, about, back, create, follow, friend, get_as, pair, say, seat, with};
use crate::X_WINS;
use crate::support::{Table, TestServer};

async fn finished(server: &TestServer, fields: Value) -> Table {
    let mut table = pair(server, fields).await;
    table.play(&X_WINS).await;
    table
}

fn propose(table: &Table, terms: Value) -> Value {
    with(table.message("propose"), terms)
}

#[tokio::test]
async fn the_same_terms_from_both_begin_a_game_that_keeps_the_score_privacy_and_starter() {
    let server = TestServer::start();
    let mut table = finished(&server, json!({ "private": true, "starter": "alternate" })).await;
    let clock = json!({ "initial_ms": 600_000, "increment_ms": 2000 });
    let terms = json!({ "variant": "gomoku", "clock": clock, "rated": true, "best_of": 3 });
    table.x.ok(propose(&table, terms.clone())).await;
    let mut shown = table.both_see(|game| game["proposal"].is_object()).await["proposal"].clone();
    let left = shown.as_object_mut().unwrap().remove("expires_in_ms").unwrap();
    assert!((200_000..=300_000).contains(&left.as_u64().unwrap()), "{left}");
    assert_eq!(
        shown,
        with(terms.clone(), json!({ "by": "x", "private": true, "starter": "alternate" }))
    );

    table.o.ok(propose(&table, terms)).await;
    let state = follow(table).await.state;
    assert!(state["variant"] == "gomoku" && state["clock"]["increment_ms"] == 2000, "{state}");
    assert!(state["rated"] == true && state["private"] == true && state["series"]["best_of"] == 3);
    assert!(state["o"]["name"] == "Ada" && state["score"]["o"] == 1, "{state}");
}

#[tokio::test]
async fn the_starter_changes_when_it_is_given_and_a_private_series_stays_private() {
    let server = TestServer::start();
    let mut table = finished(&server, json!({ "private": true, "starter": "alternate" })).await;
    let request = propose(&table, json!({ "private": false, "starter": "winner" }));
    table.x.ok(request.clone()).await;
    table.o.ok(request).await;
    let state = follow(table).await.state;
    assert!(state["starter"] == "winner" && state["private"] == true, "{state}");
}

#[tokio::test]
async fn other_terms_take_its_place_and_either_side_can_turn_it_down() {
    let server = TestServer::start();
    let mut table = finished(&server, json!({})).await;
    for is_withdrawn in [true, false] {
        table.x.ok(propose(&table, json!({ "variant": "misere" }))).await;
        table.o.ok(propose(&table, json!({ "variant": "ultimate" }))).await;
        let state = table.both_see(|game| game["proposal"]["by"] == "o").await;
        assert!(state["proposal"]["variant"] == "ultimate" && state["next"].is_null());
        let turn_down = table.message("turn_down");
        if is_withdrawn { &mut table.o } else { &mut table.x }.ok(turn_down).await;
        assert!(table.both_see(|game| game["proposal"].is_null()).await["next"].is_null());
    }
}

#[tokio::test]
async fn it_needs_a_seat_a_finished_game_and_an_opponent_who_is_still_there() {
    let server = TestServer::start();
    let mut table = pair(&server, json!({})).await;
    let request = table.message("propose");
    table.x.refused("not_allowed", request.clone()).await;
    table.play(&X_WINS).await;
    friend(&server, "Cy").await.refused("not_a_player", request.clone()).await;
    table.x.refused("bad_clock", propose(&table, json!({ "days": 15 }))).await;
    table.o.ok(table.message("leave")).await;
    table.x.sees("o", "gone").await;
    table.x.refused("not_allowed", request).await;
}

#[tokio::test]
async fn the_bot_agrees_at_once_but_not_to_days_or_a_rating() {
    let server = TestServer::start();
    let mut ada = friend(&server, "Ada").await;
    ada.ok(create(json!({ "bot": "easy" }))).await;
    let first = ada.game("playing").await;
    ada.ok(about("resign", &first)).await;
    for terms in [json!({ "days": 1 }), json!({ "rated": true })] {
        ada.refused("not_allowed", with(about("propose", &first), terms)).await;
    }
    ada.ok(with(about("propose", &first), json!({ "variant": "misere" }))).await;
    assert_eq!(ada.game("playing").await["variant"], "misere");
}

#[tokio::test]
async fn after_a_slow_game_it_waits_for_days_in_the_history_whoever_is_online() {
    let mut server = TestServer::start();
    let table = finished(&server, json!({ "days": 1 })).await;
    let request = propose(&table, json!({ "days": 2, "variant": "4x4x4" }));
    server.restart();
    let mut ada = back(&server, &table.x).await;
    for request in [table.message("leave"), say(&table.state, "again?"), request.clone()] {
        ada.ok(request).await;
    }

    server.restart();
    let mut bob = back(&server, &table.o).await;
    assert_eq!(bob.welcome["games"], json!([]));
    let history =
        get_as(&server, Some(bob.token()), &format!("/api/players/{}/games", bob.id())).await;
    let proposal = history.expect(200, "History")["games"][0]["proposal"].take();
    assert!(proposal["by"] == "x" && proposal["days"] == 2, "{proposal}");
    assert!((6 * DAY_MS..=7 * DAY_MS).contains(&proposal["expires_in_ms"].as_u64().unwrap()));
    bob.ok(request).await;
    let next = bob.game("playing").await;
    assert!(next["days"] == 2 && next["variant"] == "4x4x4" && next["score"]["x"] == 1, "{next}");
    seat(back(&server, &ada).await, back(&server, &bob).await, &next).await.play(&[0]).await;
}

#[tokio::test]
async fn a_slow_game_s_rematch_offer_is_a_stored_proposal_of_the_same_terms() {
    let mut server = TestServer::start();
    let mut table = finished(&server, json!({ "days": 5, "rated": true })).await;
    table.o.ok(table.deal("offer", "rematch")).await;
    server.restart();
    let state = server.game(&table.state["game"]).await;
    assert!(state["offers"]["rematch"] == "o" && state["proposal"]["by"] == "o", "{state}");
    assert!(state["proposal"]["days"] == 5 && state["proposal"]["rated"] == true, "{state}");
    let mut ada = back(&server, &table.x).await;
    ada.ok(table.deal("accept", "rematch")).await;
    assert_eq!(ada.game("playing").await["days"], 5);
}

#[tokio::test]
async fn its_maker_withdraws_it_by_getting_up() {
    let server = TestServer::start();
    let mut table = finished(&server, json!({})).await;
    let request = propose(&table, json!({ "variant": "gomoku" }));
    table.x.ok(request.clone()).await;
    table.x.ok(table.message("leave")).await;
    table.o.refused("not_allowed", request).await;
}

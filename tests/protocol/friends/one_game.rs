//! A socket without the feature `games`, beside one with it and against one.

use serde_json::json;

use super::{
    about, back, challenge, create, friend, has_games, invite, pair, say, sees, start, take,
};
use crate::X_WINS;
use crate::support::{Table, TestServer};

#[tokio::test]
async fn it_hears_only_of_the_latest_game_without_days() {
    let server = TestServer::start();
    let mut older = pair(&server, json!({})).await;
    let mut current =
        start(back(&server, &older.x).await, friend(&server, "Cy").await, json!({})).await;
    let mut slow =
        start(back(&server, &older.x).await, friend(&server, "Di").await, json!({ "days": 1 }))
            .await;

    let mut plain = server.resume(&older.x).await;
    assert!(plain.welcome["game"] == current.id() && plain.welcome["games"].is_null());
    challenge(&mut older.o, plain.id(), json!({})).await;
    for table in [&mut older, &mut slow, &mut current] {
        table.play(&[4, 0]).await;
        table.o.ok(say(&table.state, "hi")).await;
    }
    assert_eq!(plain.next("chat").await["game"], current.id());
    let heard = plain.drain().await;
    assert!(heard.iter().all(|message| message["game"] == current.id()), "{heard:?}");
    assert!(heard.iter().any(|message| message["moves"] == json!([4, 0])), "{heard:?}");
    plain.refused("already_playing", create(json!({}))).await;
}

#[tokio::test]
async fn its_requests_end_the_current_game_and_leave_the_others() {
    let server = TestServer::start();
    let mut slow = pair(&server, json!({ "days": 1 })).await;
    let mut plain = server.resume(&slow.x).await;
    assert!(plain.welcome["game"].is_null());
    plain.refused("not_allowed", json!({ "type": "cancel" })).await;
    let (older, current) =
        (invite(&mut slow.x, json!({})).await, invite(&mut slow.x, json!({})).await);
    sees(&mut plain, &current, "waiting").await;

    plain.ok(create(json!({ "bot": "easy" }))).await;
    let against_bot = plain.game("playing").await;
    slow.x.until("cancelled", |cancelled| cancelled["game"] == current["game"]).await;
    has_games(&server, &plain, &[&slow.state, &older, &against_bot]).await;
}

#[tokio::test]
async fn it_can_neither_make_nor_join_nor_see_a_slow_game_or_a_challenge() {
    let server = TestServer::start();
    let (mut ada, mut plain) = (friend(&server, "Ada").await, server.player("Bob").await);
    let (slow, usual) =
        (invite(&mut ada, json!({ "days": 1 })).await, invite(&mut ada, json!({})).await);
    let waiting = challenge(&mut ada, plain.id(), json!({})).await;
    for request in [
        create(json!({ "days": 1 })),
        create(json!({ "opponent": ada.id() })),
        take(&slow),
        about("join", &slow),
        about("join", &waiting),
    ] {
        plain.refused("not_allowed", request).await;
    }
    assert!(plain.drain().await.is_empty());

    ada.ok(json!({ "type": "lobby" })).await;
    ada.until("lobby", |lobby| lobby["open"][1].is_object()).await;
    plain.ok(json!({ "type": "lobby" })).await;
    let open = plain.until("lobby", |lobby| lobby["open"][0].is_object()).await["open"].take();
    assert!(open[0]["game"] == usual["game"] && open[1].is_null(), "{open}");
}

#[tokio::test]
async fn it_plays_and_rematches_as_ever_against_an_opponent_who_has_many() {
    let server = TestServer::start();
    let mut other = pair(&server, json!({ "days": 1 })).await;
    let mut table =
        start(back(&server, &other.x).await, server.player("Old").await, json!({})).await;
    invite(&mut table.x, json!({})).await;
    other.play(&[4, 0]).await;
    table.o.refused("already_playing", create(json!({}))).await;
    table.play(&X_WINS).await;
    let first = table.state["game"].clone();
    let mut table = table.rematch().await;
    table.play(&[4]).await;
    let heard = table.o.drain().await;
    assert!(heard.iter().all(|it| it["game"] == first || it["game"] == table.id()), "{heard:?}");
}

#[tokio::test]
async fn it_is_never_drawn_into_a_second_game_or_a_slow_one_by_a_rematch() {
    let server = TestServer::start();
    let mut table =
        start(friend(&server, "Ada").await, server.player("Old").await, json!({})).await;
    table.play(&X_WINS).await;
    table.o.ok(table.deal("offer", "rematch")).await;
    let accept = table.deal("accept", "rematch");
    let elsewhere = start(table.o, server.player("Cy").await, json!({})).await;
    assert_eq!(table.x.request(accept).await["type"], "error");
    has_games(&server, &elsewhere.x, &[&elsewhere.state]).await;

    let mut table = start(table.x, server.player("Older").await, json!({})).await;
    table.play(&X_WINS).await;
    let slow = super::with(table.message("propose"), json!({ "days": 1 }));
    table.x.request(slow.clone()).await;
    table.o.refused("not_allowed", slow).await;
    table.o.request(table.deal("accept", "rematch")).await;
    has_games(&server, &table.o, &[]).await;
}

#[tokio::test]
async fn it_may_use_all_that_is_new_but_days_opponent_and_proposals() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({ "rated": true, "best_of": 3 })).await;
    assert!(table.state["rated"] == true && table.state["series"]["best_of"] == 3);
    for kind in ["who", "hide", "handover", "notify", "look"] {
        table.x.ok(json!({ "type": kind })).await;
    }
    table.x.ok(table.message("report")).await;
    table.x.ok(say(&table.state, "hi")).await;
    assert!(table.o.next("chat").await["at_ms"].is_null());
    assert!(server.resume(&table.o).await.drain_of("chat").await.is_empty());
}

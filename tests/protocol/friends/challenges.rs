//! A game that waits for one player.

use serde_json::json;

use super::{about, back, challenge, create, friend, has_games, seat, sees};
use crate::NOBODY;
use crate::support::TestServer;

#[tokio::test]
async fn it_is_private_has_no_invite_and_seats_only_the_one_it_is_for() {
    let server = TestServer::start();
    let (mut ada, mut bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    let waiting = challenge(&mut ada, bob.id(), json!({ "mark": "o", "variant": "misere" })).await;
    assert_eq!(waiting["for"], json!({ "id": bob.id(), "name": "Bob" }));
    assert!(waiting["private"] == true && ada.drain_of("created").await.is_empty());
    assert_eq!(sees(&mut bob, &waiting, "waiting").await, waiting);
    assert!(back(&server, &ada).await.drain_of("created").await.is_empty());

    let mut cy = friend(&server, "Cy").await;
    for kind in ["join", "turn_down"] {
        assert_eq!(cy.request(about(kind, &waiting)).await["type"], "error");
    }
    bob.ok(about("join", &waiting)).await;
    let table = seat(ada, bob, &waiting).await;
    assert!(table.state["x"]["name"] == "Bob" && table.state["for"].is_null(), "{}", table.state);
}

#[tokio::test]
async fn it_needs_another_person_who_exists() {
    let server = TestServer::start();
    let (mut ada, bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    ada.refused("no_such_player", create(json!({ "opponent": NOBODY }))).await;
    ada.refused("not_allowed", create(json!({ "opponent": bob.id(), "bot": "easy" }))).await;
    for opponent in [ada.id().to_owned(), "bot-easy".into()] {
        assert_eq!(ada.request(create(json!({ "opponent": opponent }))).await["type"], "error");
    }
    has_games(&server, &ada, &[]).await;
}

#[tokio::test]
async fn it_reaches_someone_who_is_offline_and_outlives_restarts() {
    let mut server = TestServer::start();
    let (ada, bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    for fields in [json!({ "days": 2 }), json!({})] {
        server.restart();
        let waiting = challenge(&mut back(&server, &ada).await, bob.id(), fields).await;
        server.restart();
        has_games(&server, &ada, &[&waiting]).await;
        let mut bob = back(&server, &bob).await;
        assert_eq!(bob.welcome["games"], json!([waiting["game"]]));
        assert_eq!(sees(&mut bob, &waiting, "waiting").await["for"]["name"], "Bob");
        bob.ok(about("join", &waiting)).await;
        server.restart();
        let mut table = seat(back(&server, &ada).await, back(&server, &bob).await, &waiting).await;
        table.play(&crate::X_WINS).await;
    }
}

#[tokio::test]
async fn both_hear_when_it_is_declined_or_withdrawn_and_it_is_gone_for_good() {
    let mut server = TestServer::start();
    let (mut ada, mut bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    for is_declined in [true, false] {
        let waiting = challenge(&mut ada, bob.id(), json!({ "days": 1 })).await;
        sees(&mut bob, &waiting, "waiting").await;
        match is_declined {
            true => bob.ok(about("turn_down", &waiting)).await,
            false => ada.ok(about("resign", &waiting)).await,
        }
        for player in [&mut ada, &mut bob] {
            let cancelled = player.next("cancelled").await;
            assert_eq!(cancelled["game"], waiting["game"]);
            assert_eq!(cancelled["declined"] == true, is_declined);
        }
        assert_eq!(bob.request(about("join", &waiting)).await["type"], "error");
    }
    server.restart();
    has_games(&server, &ada, &[]).await;
    has_games(&server, &bob, &[]).await;
}

#[tokio::test]
async fn ten_wait_for_one_player_at_most() {
    let mut server = TestServer::start();
    let bob = friend(&server, "Bob").await;
    let mut waiting = Vec::new();
    for _ in 0..10 {
        waiting.push(
            challenge(&mut friend(&server, "Cy").await, bob.id(), json!({ "days": 1 })).await,
        );
    }
    server.restart();
    let (mut ada, one_more) =
        (friend(&server, "Ada").await, create(json!({ "opponent": bob.id() })));
    let answer = ada.request(one_more.clone()).await;
    assert!(
        answer["code"] == "not_allowed" && answer["message"].to_string().contains("10"),
        "{answer}"
    );
    let mut bob = back(&server, &bob).await;
    for (kind, game) in ["turn_down", "join"].into_iter().zip(&waiting) {
        bob.ok(about(kind, game)).await;
        ada.ok(one_more.clone()).await;
        ada.refused("not_allowed", one_more.clone()).await;
    }
}

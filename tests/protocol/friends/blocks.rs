//! Blocking a player.

use serde_json::json;

use super::{
    about, back, block, challenge, create, friend, has_games, invite, pair, say, take, who, with,
};
use crate::support::TestServer;
use crate::{NOBODY, X_WINS};

#[tokio::test]
async fn neither_can_challenge_or_join_the_other_until_it_is_lifted() {
    let mut server = TestServer::start();
    let (mut ada, bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    ada.refused("no_such_player", json!({ "type": "block", "player": NOBODY })).await;
    assert_eq!(ada.request(block(&ada)).await["type"], "error");
    for _twice_is_once in 0..2 {
        ada.ok(block(&bob)).await;
    }
    server.restart();
    let mut ada = back(&server, &ada).await;
    assert_eq!(ada.welcome["blocked"], json!([bob.id()]));
    let listed = json!({ "id": bob.id(), "name": "Bob", "online": false, "blocked": true });
    assert_eq!(who(&mut ada, None, |_| true).await, [listed]);
    let mut bob = back(&server, &bob).await;
    assert!(bob.welcome["blocked"].is_null());

    let (adas, bobs) =
        (invite(&mut ada, json!({})).await, invite(&mut bob, json!({ "days": 1 })).await);
    for request in [take(&bobs), create(json!({ "opponent": bob.id() }))] {
        ada.refused("not_allowed", request).await;
    }
    for request in [take(&adas), about("join", &adas), create(json!({ "opponent": ada.id() }))] {
        bob.refused("not_allowed", request).await;
    }
    ada.ok(with(block(&bob), json!({ "on": false }))).await;
    bob.ok(take(&adas)).await;
    assert!(back(&server, &ada).await.welcome["blocked"].is_null());
}

#[tokio::test]
async fn it_declines_their_standing_challenges() {
    let server = TestServer::start();
    let (mut ada, mut bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    let cys = challenge(&mut friend(&server, "Cy").await, ada.id(), json!({ "days": 1 })).await;
    for fields in [json!({}), json!({ "days": 1 })] {
        challenge(&mut bob, ada.id(), fields).await;
    }
    ada.ok(block(&bob)).await;
    for _ in 0..2 {
        assert_eq!(bob.next("cancelled").await["declined"], true);
    }
    has_games(&server, &ada, &[&cys]).await;
}

#[tokio::test]
async fn a_game_in_play_goes_on_without_their_chat_and_without_a_rematch() {
    let server = TestServer::start();
    for fields in [json!({}), json!({ "days": 1 })] {
        let mut table = pair(&server, fields).await;
        table.x.ok(block(&table.o)).await;
        table.o.request(say(&table.state, "rude")).await;
        table.play(&X_WINS[..2]).await;
        assert!(table.x.drain_of("chat").await.is_empty());
        assert!(back(&server, &table.x).await.drain_of("chat").await.is_empty());
        table.play(&X_WINS[2..]).await;
        for request in [table.deal("offer", "rematch"), table.message("propose")] {
            table.x.refused("not_allowed", request.clone()).await;
            table.o.refused("not_allowed", request).await;
        }
    }
}

#[tokio::test]
async fn quick_match_pairs_each_with_someone_else() {
    let server = TestServer::start();
    let seek = json!({ "type": "seek", "bot": "none" });
    for blocker_seeks_first in [true, false] {
        let mut two = [friend(&server, "Ada").await, friend(&server, "Bob").await];
        let request = block(&two[usize::from(blocker_seeks_first)]);
        two[usize::from(!blocker_seeks_first)].ok(request).await;
        for player in &mut two {
            player.ok(seek.clone()).await;
        }
        for _ in 0..2 {
            let mut cy = friend(&server, "Cy").await;
            cy.ok(seek.clone()).await;
            cy.game("playing").await;
        }
        let [ada, bob] = &mut two;
        assert_ne!(ada.game("playing").await["game"], bob.game("playing").await["game"]);
    }
}

#[tokio::test]
async fn two_hundred_are_the_most() {
    let server = TestServer::start();
    let mut ada = friend(&server, "Ada").await;
    let first = friend(&server, "First").await;
    ada.ok(block(&first)).await;
    for _ in 1..200 {
        ada.ok(block(&friend(&server, "Pest").await)).await;
    }
    let last = friend(&server, "Last").await;
    ada.refused("not_allowed", block(&last)).await;
    assert_eq!(back(&server, &ada).await.welcome["blocked"].as_array().unwrap().len(), 200);
    ada.ok(with(block(&first), json!({ "on": false }))).await;
    ada.ok(block(&last)).await;
}

//! What outlives the server's process.

use std::process::Stdio;

use serde_json::json;

use crate::X_WINS;
use crate::seats::{host, join_by};
use crate::support::{Table, TestServer, move_in, noughts};

#[tokio::test]
async fn a_game_goes_on_with_its_offers_its_score_and_its_takebacks() {
    let mut server = TestServer::start();
    let mut table = Table::open(&server, json!({ "private": true })).await;
    table.play(&X_WINS).await;
    table = table.rematch().await;
    let stale = table.step(8);
    table.play(&[4]).await;
    table.x.ok(table.deal("offer", "takeback")).await;
    table.o.ok(table.deal("accept", "takeback")).await;
    table.o.ok(table.deal("offer", "draw")).await;
    let before = table.both_see(|game| game["offers"]["draw"] == "o").await.clone();

    // The second start reads what the first one wrote while recovering.
    for _ in 0..2 {
        server.restart();
        table.resume(&server).await;
        assert_eq!(table.x.welcome["game"], table.id());
        assert_eq!(*table.both_see(|_| true).await, before);
    }
    table.x.refused("stale_move", stale).await;
    table.x.refused("already_playing", json!({ "type": "seek" })).await;
    table.play(&X_WINS).await;
    assert_eq!(table.state["score"]["x"], 2);

    server.restart();
    assert_eq!(server.game(&table.state["game"]).await, table.state);
    assert_eq!(server.resume(&table.o).await.welcome["last_game"], table.id());
}

#[tokio::test]
async fn an_invite_still_seats_a_friend() {
    let mut server = TestServer::start();
    let (host, created) = host(&server, json!({ "private": true, "variant": "ultimate" })).await;
    server.restart();
    let (mut host, mut friend) = (server.resume(&host).await, server.player("Bob").await);
    assert_eq!(host.next("created").await, created);
    friend.ok(join_by("invite", &created)).await;
    assert_eq!(Table::seat(host, friend).await.state["variant"], "ultimate");
}

#[tokio::test]
async fn a_bot_that_was_thinking_makes_its_move() {
    let mut server = TestServer::with(&["--bot-think", "1s"]);
    let mut ada = server.player("Ada").await;
    ada.ok(json!({ "type": "create", "variant": "ultimate", "bot": "master" })).await;
    let start = ada.game("playing").await;
    ada.ok(move_in(&start, 40)).await;
    server.restart();
    let game = server.resume(&ada).await.until("game", |game| game["turn"] == "x").await;
    assert!(game["moves"][0] == 40 && game["moves"][1].is_number(), "{game}");
}

#[tokio::test]
async fn a_second_server_on_one_folder_refuses_and_says_why() {
    let server = TestServer::one_process(&[], &[]);
    let mut table = Table::open(&server, json!({})).await;
    let mut second = tokio::process::Command::from(noughts(&server.data()));
    second.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(server.data());
    let run = second.stdin(Stdio::null()).kill_on_drop(true).output();
    let output = tokio::time::timeout(crate::support::PATIENCE, run).await.unwrap().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && output.stdout.is_empty(), "{output:?}");
    assert!(said.contains(server.data().to_str().unwrap()), "{said}");
    assert!(said.to_lowercase().contains("another"), "{said}");
    table.play(&X_WINS).await;
}

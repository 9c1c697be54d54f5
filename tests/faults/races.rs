//! Requests that cross or overtake one another.

use std::collections::BTreeSet;

use futures::future::join_all;
use serde_json::{Value, json};
use tokio::join;

use crate::support::{Client, Table, TestServer, move_in};

/// Each race is run this often, since either side may win it.
const ROUNDS: usize = 10;

fn ids<'a>(games: impl IntoIterator<Item = &'a Value>) -> BTreeSet<String> {
    games.into_iter().map(|game| game["game"].as_str().unwrap().into()).collect()
}

async fn games_started(player: &mut Client) -> BTreeSet<String> {
    ids(player.drain_of("game").await.iter().filter(|game| game["status"] == "playing"))
}

fn seek() -> Value {
    json!({ "type": "seek", "bot": "none" })
}

#[tokio::test]
async fn nobody_is_paired_with_themselves() {
    let server = TestServer::start();
    let mut first = server.player("Ada").await;
    let mut second = server.resume(&first).await;
    first.ok(json!({ "type": "create" })).await;
    let created = second.next("created").await;
    second.ok(json!({ "type": "join", "invite": created["invite"] })).await;
    let game = server.game(&created["game"]).await;
    assert!(game["status"] == "waiting" && game["o"].is_null(), "{game}");

    join!(first.ok(seek()), second.ok(seek()));
    let mut bob = server.player("Bob").await;
    bob.ok(seek()).await;
    let table = Table::seat(first, bob).await;
    assert_ne!(table.state["x"]["id"], table.state["o"]["id"]);
}

#[tokio::test]
async fn seek_drop_and_seek_again_gives_one_game() {
    let server = TestServer::start();
    for _ in 0..ROUNDS {
        let mut dropped = server.player("Ada").await;
        let mut ada = server.resume(&dropped).await;
        dropped.ok(seek()).await;
        drop(dropped);
        ada.ok(seek()).await;
        let (mut bob, mut cy) = join!(server.player("Bob"), server.player("Cy"));
        bob.ok(seek()).await;
        let mut table = Table::seat(ada, bob).await;
        cy.ok(seek()).await;
        cy.ok(json!({ "type": "cancel" })).await;
        assert!(games_started(&mut table.x).await.is_empty());
    }
}

#[tokio::test]
async fn rematch_offers_at_the_same_instant_give_one_game() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    for _ in 0..ROUNDS {
        table.play(&[0, 4, 1, 3, 2]).await;
        let offer = table.deal("offer", "rematch");
        join!(table.x.ok(offer.clone()), table.o.ok(offer));
        table = Table::seat(table.x, table.o).await;
        assert!(games_started(&mut table.x).await.is_empty());
    }
    assert_eq!(table.state["score"]["x"], ROUNDS);
}

#[tokio::test]
async fn a_player_who_joins_two_games_at_once_sits_at_one() {
    let server = TestServer::start();
    for _ in 0..ROUNDS {
        let (mut joins, mut hosts) = (Vec::new(), Vec::new());
        let guest = server.player("Guest").await;
        for _ in 0..2 {
            let (mut host, mut socket) = join!(server.player("Host"), server.resume(&guest));
            host.ok(json!({ "type": "create" })).await;
            let join = json!({ "type": "join", "game": host.next("created").await["game"] });
            joins.push(async move { socket.request(join).await });
            hosts.push(host);
        }
        let answers = join_all(joins).await;
        assert_eq!(answers.iter().filter(|answer| answer["code"] == "already_playing").count(), 1);
        assert_eq!(join_all(hosts.iter_mut().map(games_started)).await.iter().flatten().count(), 1);
    }
}

#[tokio::test]
async fn a_bot_s_move_for_a_position_that_has_changed_does_not_land() {
    let server = TestServer::with(&["--bot-think", "300ms"]);
    let mut ada = server.player("Ada").await;
    ada.ok(json!({ "type": "create", "variant": "gomoku", "bot": "master" })).await;
    let start = ada.game("playing").await;
    let about = |kind, what| json!({ "type": kind, "game": start["game"], "what": what });
    let is_answered = |game: &Value| game["moves"][1].is_number();
    let is_empty = |game: &Value| game["moves"] == json!([]);

    // The bot answers near the stone, so the place of its move shows which stone it saw.
    let (top, bottom) = (2 * 15 + 2, 12 * 15 + 12);
    ada.ok(move_in(&start, top)).await;
    ada.ok(about("offer", "takeback")).await;
    let emptied = ada.until("game", is_empty).await;
    ada.ok(move_in(&emptied, bottom)).await;
    let game = ada.until("game", is_answered).await;
    assert!(game["moves"][0] == bottom && game["moves"][1].as_i64() > Some(7 * 15), "{game}");

    ada.ok(move_in(&game, top)).await;
    ada.ok(about("resign", "")).await;
    let over = ada.game("over").await;
    ada.ok(about("offer", "rematch")).await;
    let rematch = ada.until("game", |game| game["game"] != start["game"] && !is_empty(game)).await;
    assert_eq!(rematch["moves"].as_array().unwrap().len(), 1);
    assert_eq!(server.game(&start["game"]).await["moves"], over["moves"]);
}

#[tokio::test]
async fn a_lobby_subscribed_amid_changes_settles_on_the_true_list() {
    let server = TestServer::start();
    let churn = async |number: usize| {
        let mut host = server.player("Host").await;
        for _ in 0..number % 5 {
            host.ok(json!({ "type": "create" })).await;
            host.ok(json!({ "type": "cancel" })).await;
        }
        host.drain().await;
        host.ok(json!({ "type": "create" })).await;
        let created = host.next("created").await;
        if number.is_multiple_of(2) {
            host.ok(json!({ "type": "cancel" })).await;
        }
        (host, created)
    };
    let subscribe = async |number: usize| {
        let mut reader = server.player("Reader").await;
        for _ in 0..number {
            reader.drain().await;
        }
        reader.ok(json!({ "type": "lobby" })).await;
        reader
    };
    let (hosts, readers) = join!(join_all((0..30).map(churn)), join_all((0..20).map(subscribe)));
    let open = ids(hosts.iter().skip(1).step_by(2).map(|(_, created)| created));
    for mut reader in readers {
        reader.until("lobby", |lobby| ids(lobby["open"].as_array().unwrap()) == open).await;
    }
}

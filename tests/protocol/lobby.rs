//! The lobby's lists.

use std::time::Instant;

use serde_json::{Value, json};

use crate::seats::{host, join_by};
use crate::support::{Client, Table, TestServer};

async fn subscriber(server: &TestServer) -> Client {
    let mut client = server.player("Reader").await;
    client.ok(json!({ "type": "lobby" })).await;
    client
}

#[tokio::test]
async fn it_lists_who_is_online_seeks_and_public_games() {
    let server = TestServer::start();
    let mut reader = subscriber(&server).await;
    let empty = reader.next("lobby").await;
    assert_eq!([&empty["seeks"], &empty["open"], &empty["live"]], [&json!([]); 3]);

    let _second_socket = server.resume(&reader).await;
    let _hidden = (
        host(&server, json!({ "private": true })).await,
        Table::open(&server, json!({ "private": true })).await,
    );
    let clock = json!({ "initial_ms": 60_000, "increment_ms": 1000 });
    let (host, created) =
        host(&server, json!({ "variant": "ultimate", "mark": "o", "clock": clock })).await;
    let table = Table::open(&server, json!({})).await;
    reader.ok(table.message("watch")).await;
    reader.ok(json!({ "type": "seek", "variant": "gomoku", "clock": clock, "bot": "none" })).await;
    let expected = json!({
        "type": "lobby",
        "online": 7,
        "seeks": [{ "variant": "gomoku", "clock": clock, "count": 1 }],
        "open": [{ "game": created["game"], "variant": "ultimate", "o": host.welcome["player"], "clock": clock, "watchers": 0 }],
        "live": [{ "game": table.id(), "variant": "classic", "x": table.state["x"], "o": table.state["o"], "watchers": 1 }],
    });
    reader.until("lobby", |lobby| *lobby == expected).await;
}

#[tokio::test]
async fn a_game_moves_from_open_to_live_and_out_and_is_hidden_while_its_creator_is_gone() {
    let server = TestServer::with(&["--grace", "100ms"]);
    let mut reader = subscriber(&server).await;
    let (mut host, created) = host(&server, json!({})).await;
    let lists = |open: usize, live: usize| {
        move |lobby: &Value| {
            [open, live] == ["open", "live"].map(|list| lobby[list].as_array().unwrap().len())
        }
    };
    reader.until("lobby", lists(1, 0)).await;
    host.hang_up().await;
    reader.until("lobby", lists(0, 0)).await;
    let mut host = server.resume(&host).await;
    reader.until("lobby", lists(1, 0)).await;
    reader.ok(join_by("game", &created)).await;
    reader.until("lobby", lists(0, 1)).await;
    host.ok(json!({ "type": "resign", "game": created["game"] })).await;
    reader.until("lobby", lists(0, 0)).await;
}

#[tokio::test]
async fn it_holds_50_of_each_and_comes_at_most_twice_a_second_until_unsubscribed() {
    let server = TestServer::start();
    let start = Instant::now();
    let (mut reader, mut former) = (subscriber(&server).await, subscriber(&server).await);
    former.ok(json!({ "type": "lobby", "on": false })).await;
    former.drain().await;
    let mut crowd = Vec::new();
    for seconds in 1..=52 {
        let clock = json!({ "initial_ms": seconds * 1000 });
        for request in [
            json!({ "type": "seek", "clock": clock, "bot": "none" }),
            json!({ "type": "create" }),
            json!({ "type": "create", "bot": "easy" }),
        ] {
            let mut player = server.player(&"🎲".repeat(24)).await;
            player.ok(request).await;
            crowd.push(player);
        }
    }
    let mut updates = 0;
    let lobby = loop {
        let lobby = reader.next("lobby").await;
        updates += 1;
        if lobby["online"] == crowd.len() + 2 {
            break lobby;
        }
    };
    assert_eq!(
        ["seeks", "open", "live"].map(|list| lobby[list].as_array().unwrap().len()),
        [50; 3]
    );
    assert!(updates <= 2 + start.elapsed().as_millis() / 500, "{updates} updates");
    assert!(former.drain_of("lobby").await.is_empty());
}

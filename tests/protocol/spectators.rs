//! Watching and chat.

use serde_json::{Value, json};

use crate::support::{Client, Table, TestServer};
use crate::{NOBODY, X_WINS};

async fn watching(server: &TestServer, table: &Table) -> Client {
    let mut spectator = server.player("Fan").await;
    spectator.ok(table.message("watch")).await;
    spectator
}

fn say(table: &Table, text: &str) -> Value {
    json!({ "type": "chat", "game": table.id(), "text": text })
}

#[tokio::test]
async fn a_spectator_sees_what_the_players_see_and_cannot_affect_play() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({ "private": true })).await;
    table.play(&X_WINS[..2]).await;
    let mut fan = watching(&server, &table).await;
    assert_eq!(fan.next("game").await, table.state);
    fan.sees("x", "here").await;
    table.x.until("presence", |presence| presence["watchers"] == 1).await;
    let acts = ["resign", "claim", "add_bot", "hint"].map(|kind| table.message(kind));
    let deals = ["offer", "accept", "decline"].map(|kind| table.deal(kind, "draw"));
    for message in acts.into_iter().chain(deals).chain([table.step(8)]) {
        fan.refused("not_a_player", message).await;
    }
    table.play(&X_WINS[2..]).await;
    assert_eq!(fan.game("over").await, table.state);
}

#[tokio::test]
async fn a_spectator_follows_rematches_even_those_made_before_they_came() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    let (first_game, mut early) = (table.message("watch"), watching(&server, &table).await);
    for _ in 0..2 {
        table.play(&X_WINS).await;
        table = table.rematch().await;
    }
    let mut late = server.player("Late").await;
    late.ok(first_game).await;
    table.play(&[8]).await;
    for fan in [&mut early, &mut late] {
        fan.until("game", |game| *game == table.state).await;
    }
}

#[tokio::test]
async fn a_socket_watches_one_game_until_it_leaves() {
    let server = TestServer::start();
    let (mut first, mut second) =
        (Table::open(&server, json!({})).await, Table::open(&server, json!({})).await);
    let mut fan = watching(&server, &first).await;
    first.x.until("presence", |presence| presence["watchers"] == 1).await;
    fan.ok(second.message("watch")).await;
    first.x.until("presence", |presence| presence["watchers"] == 0).await;
    fan.ok(second.message("leave")).await;
    fan.drain().await;
    first.play(&[4]).await;
    second.play(&[4]).await;
    assert!(fan.drain_of("game").await.is_empty());
}

#[tokio::test]
async fn without_an_id_one_watches_the_most_watched_public_game() {
    let server = TestServer::start();
    let mut zapper = server.player("Zapper").await;
    zapper.refused("no_such_game", json!({ "type": "watch", "game": NOBODY })).await;
    let private = Table::open(&server, json!({ "private": true })).await;
    let _fans = (watching(&server, &private).await, watching(&server, &private).await);
    zapper.refused("no_such_game", json!({ "type": "watch" })).await;

    let _before = Table::open(&server, json!({})).await;
    let mut popular = Table::open(&server, json!({})).await;
    let _after = Table::open(&server, json!({})).await;
    let _fan = watching(&server, &popular).await;
    popular.x.until("presence", |presence| presence["watchers"] == 1).await;
    zapper.ok(json!({ "type": "watch" })).await;
    assert_eq!(zapper.next("game").await["game"], popular.id());
}

#[tokio::test]
async fn players_are_heard_by_everyone_and_spectators_by_spectators_only() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    let (mut fan, mut other_fan) =
        (watching(&server, &table).await, watching(&server, &table).await);
    fan.ok(say(&table, "Play b2!")).await;
    let mut tip = say(&table, "Play b2!");
    (tip["from"], tip["spectator"]) = (fan.welcome["player"].clone(), json!(true));
    for spectator in [&mut fan, &mut other_fan] {
        assert_eq!(spectator.next("chat").await, tip);
    }

    table.play(&X_WINS).await;
    let mut line = say(&table, &"é".repeat(140));
    table.o.ok(line.clone()).await;
    (line["from"], line["spectator"]) = (table.o.welcome["player"].clone(), json!(false));
    for listener in [&mut table.x, &mut table.o, &mut fan, &mut other_fan] {
        assert_eq!(listener.next("chat").await, line);
    }
    assert!(watching(&server, &table).await.drain_of("chat").await.is_empty());
}

#[tokio::test]
async fn chat_needs_good_text_and_a_place_at_the_game() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    for text in [" ", "\u{1b}[2J", "a\u{202e}b", &"a".repeat(141)] {
        table.x.refused("bad_message", say(&table, text)).await;
    }
    server.player("Eve").await.refused("not_a_player", say(&table, "psst")).await;
    assert!(table.o.drain_of("chat").await.is_empty());
}

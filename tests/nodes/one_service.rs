//! Nodes in good health: what they share, and how they keep the database small.

use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::cluster::{Cluster, timed};
use crate::support::{Database, Table, TestServer, eventually, history};
use crate::{X_WINS, command};

#[tokio::test]
async fn two_players_and_a_spectator_on_three_nodes_share_a_game() {
    let cluster = Cluster::start();
    let [first, second, third] = &cluster.nodes;
    let (ada, bob) = (first.player("Ada").await, second.player("Bob").await);
    let mut table = Table::quick(ada, bob, json!({})).await;
    let mut fan = cluster.spectator(2, &table).await;
    table.x.until("presence", |presence| presence["watchers"] == 1).await;
    table.o.ok(json!({ "type": "chat", "game": table.id(), "text": "Hello" })).await;
    for listener in [&mut table.x, &mut fan] {
        assert_eq!(listener.next("chat").await["text"], "Hello");
    }
    table.play(&X_WINS).await;
    assert_eq!(fan.game("over").await, table.state);
    let profile = third.get(&format!("/api/players/{}", table.x.id())).await.json();
    assert_eq!(profile["ratings"][0]["games"], 1);
    table.o.hang_up().await;
    fan.sees("o", "away").await;
}

#[tokio::test]
async fn a_ban_holds_on_every_node_until_lifted() {
    let cluster = Cluster::start();
    let url = cluster.database.url();
    let eve = cluster.nodes[0].player("Eve").await;
    let mut sockets = Vec::new();
    for node in &cluster.nodes {
        sockets.push(node.resume(&eve).await);
    }
    let hello = json!({ "type": "hello", "protocol": 1, "token": eve.token() });
    command(&["ban", eve.id(), "--database", &url]).await.unwrap();
    for (node, socket) in cluster.nodes.iter().zip(&mut sockets) {
        assert_eq!(socket.closed().await, Some(1008));
        node.connect().await.refused("not_allowed", hello.clone()).await;
    }
    assert_eq!(command(&["ban", "--list", "--database", &url]).await.unwrap().trim(), eve.id());
    let unknown = command(&["ban", "000000000000", "--database", &url]).await;
    assert!(unknown.unwrap_err().contains("there is no player"));

    command(&["unban", eve.id(), "--database", &url]).await.unwrap();
    for node in &cluster.nodes {
        let is_let_in = async || {
            (node.connect().await.request(hello.clone()).await["type"] == "ok").then_some(())
        };
        eventually("the ban is lifted", is_let_in).await;
    }
}

#[tokio::test]
async fn the_limit_on_games_counts_every_node_s() {
    let mut cluster = Cluster::on(Database::empty(), &["--max-games", "1"]);
    let mut table = cluster.game_between(0, 0, json!({})).await;
    let mut late = cluster.nodes[1].player("Late").await;
    let is_counted = async |games: u8| {
        let count = format!("noughts_games {games}\n");
        let has_it =
            async || cluster.nodes[1].get("/metrics").await.text().contains(&count).then_some(());
        eventually(&count, has_it).await
    };
    is_counted(1).await;
    late.refused("unavailable", json!({ "type": "create" })).await;
    table.play(&X_WINS[2..]).await;
    is_counted(0).await;
    late.ok(json!({ "type": "create" })).await;

    // What a node has counted outlives it.
    cluster.nodes[1].restart();
    cluster.until_alive(3).await;
    cluster.age_the_dead().await;
    cluster.database.until("EXISTS (SELECT FROM nodes WHERE stage = 'retired')").await;
    cluster.nodes[2].restart();
    cluster.nodes[2]
        .player("Later")
        .await
        .refused("unavailable", json!({ "type": "create" }))
        .await;
}

#[tokio::test]
async fn a_full_node_lets_in_a_player_whose_game_it_has_never_heard_of() {
    let cluster = Cluster::on(Database::empty(), &["--max-sockets", "3"]);
    let mut table = cluster.game_between(0, 0, json!({})).await;
    let idle = cluster.nodes[0].player("Idle").await;
    let full = &cluster.nodes[1];
    let _crowd = [full.player("A").await, full.player("B").await, full.player("C").await];
    let hello = json!({ "type": "hello", "protocol": 1, "token": idle.token() });
    full.connect().await.refused("unavailable", hello).await;
    table.x = full.resume(&table.x).await;
    table.play(&X_WINS[2..]).await;
}

/// PostgreSQL refuses to change a published table that has no replica identity.
#[tokio::test]
async fn every_table_can_be_published() {
    let database = Database::empty();
    database.query("SET client_min_messages = error; CREATE PUBLICATION whole FOR ALL TABLES");
    let cluster = Cluster::on(database, &[]);
    cluster.game_between(0, 1, json!({})).await.play(&X_WINS[2..]).await;
    let touch_all = "SELECT string_agg(format('DELETE FROM %I WHERE false', tablename), ';')
                     FROM pg_publication_tables";
    let touch_all = cluster.database.query(touch_all);
    assert!(touch_all.contains("service"));
    cluster.database.query(&touch_all);
}

/// Starts the node again with libfaketime, and makes sure by its log that the date has moved.
fn shift_date(node: &mut TestServer, seconds: i64) {
    let library =
        format!("/usr/lib/{}-linux-gnu/faketime/libfaketime.so.1", std::env::consts::ARCH);
    node.env = vec![
        ("LD_PRELOAD".into(), library),
        ("FAKETIME".into(), format!("{seconds:+}")),
        ("FAKETIME_DONT_FAKE_MONOTONIC".into(), "1".into()),
    ];
    node.kill();
    let (logged, before) = (node.log_from(0).len(), SystemTime::now());
    node.restart();
    node.kill();
    let line = node.log_from(logged).remove(0);
    let date = humantime::parse_rfc3339(line.split(' ').next().unwrap()).unwrap();
    let shift = Duration::from_secs(seconds.unsigned_abs());
    let true_date = if seconds > 0 { date - shift } else { date + shift };
    assert!((before..SystemTime::now()).contains(&true_date), "{line}");
    node.restart();
}

#[tokio::test]
async fn dates_a_minute_apart_decide_nothing() {
    let mut cluster = Cluster::start();
    shift_date(&mut cluster.nodes[0], 60);
    shift_date(&mut cluster.nodes[1], -60);
    let mut table = cluster.game_between(0, 1, timed(50)).await;
    // Clocks run out on the fast node and on the slow one, and this game goes on meanwhile.
    tokio::join!(cluster.outlast_a_clock(0, 2), cluster.outlast_a_clock(1, 2));
    table.play(&X_WINS[2..]).await;
    let left = table.state["clock"]["x_ms"].as_u64().unwrap();
    assert!(table.state["result"]["reason"] == "line" && left < 49_000, "{}", table.state);

    // The fast node ended the first game, and the slow one ends the second.
    let first = table.state["game"].clone();
    table = table.rematch().await;
    table.play(&X_WINS[..2]).await;
    table.o.ok(table.message("resign")).await;
    let games = history(&cluster.nodes[2], table.x.id()).await;
    assert_eq!([&games[0]["game"], &games[1]["game"]], [&table.state["game"], &first]);
    for node in &cluster.nodes {
        assert_eq!(node.logged("took this one for dead"), 0);
    }
}

#[tokio::test]
async fn aborted_games_and_players_who_never_finished_one_are_pruned_in_time() {
    let mut cluster = Cluster::start();
    let mut finished = cluster.game_between(0, 1, json!({})).await;
    finished.play(&X_WINS[2..]).await;
    let mut passer_by = cluster.nodes[2].player("Eve").await;
    passer_by.ok(json!({ "type": "create" })).await;
    passer_by.ok(json!({ "type": "cancel" })).await;
    cluster.nodes.iter_mut().for_each(TestServer::kill);
    cluster.database.query("UPDATE service SET last_time = 32 * 86400000::bigint");

    cluster.nodes[0].restart();
    cluster.database.until("count(*) = 2 FROM players").await;
    assert_eq!(cluster.database.query("SELECT count(*) FROM games"), "1");
    assert_eq!(history(&cluster.nodes[0], finished.o.id()).await[0]["game"], finished.id());
}

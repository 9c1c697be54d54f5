//! A tournament on several nodes.

use futures::future::join_all;
use serde_json::json;

use crate::cluster::Cluster;
use crate::command;
use crate::support::{Cup, Database, TestServer};

#[tokio::test]
async fn the_node_that_pairs_is_killed_and_each_game_is_still_played_once() {
    let mut cluster = Cluster::start();
    let mut cup = Cup::organise(&cluster.nodes[2], json!({ "rated": true })).await;
    let mut entrants = Vec::new();
    for (node, name) in [(0, "Ada"), (1, "Bob"), (2, "Cy")] {
        entrants.push(cup.entrant(&cluster.nodes[node], name).await);
    }
    cup.order("begin").await;
    cup.until(|state| state["games"][0].is_string()).await;
    cluster.nodes[0].restart();
    entrants[0] = Cup::greet(&cluster.nodes[0], json!({ "token": entrants[0].token() })).await;
    join_all(entrants.iter_mut().map(|entrant| Cup::play(entrant, 4))).await;
    cup.until(|state| state["status"] == "over").await;
    for node in &cluster.nodes {
        assert_eq!(cup.audit(node).await, 6);
    }
    assert_eq!(cluster.database.query("SELECT count(*) FROM games"), "6");
}

#[tokio::test]
async fn entrants_on_every_node_at_once_fill_a_round_robin_exactly() {
    let cluster = Cluster::start();
    let cup = Cup::organise(&cluster.nodes[0], json!({})).await;
    let greet = |number: usize| Cup::greet(&cluster.nodes[number % 3], json!({}));
    let mut crowd = join_all((0..54).map(greet)).await;
    let answers = join_all(crowd.iter_mut().map(|one| one.request(cup.message("enter")))).await;
    let refused = answers.iter().filter_map(|answer| answer["message"].as_str());
    assert_eq!(Vec::from_iter(refused.map(|why| why.contains("is full"))), [true; 4]);
    for node in &cluster.nodes {
        assert_eq!(cup.read(node).await["entrants"], 50);
    }
}

#[tokio::test]
async fn a_window_on_another_node_follows_what_its_player_organises() {
    let cluster = Cluster::start();
    let mut desk = Cup::greet(&cluster.nodes[0], json!({ "name": "Ada" })).await;
    let mut phone = Cup::greet(&cluster.nodes[1], json!({ "token": desk.token() })).await;
    desk.ok(Cup::plan(json!({ "private": true }))).await;
    assert_eq!(phone.next("tournament").await["organiser"], desk.id());
}

#[tokio::test]
async fn one_in_play_moves_from_sqlite_and_goes_on() {
    let mut old = TestServer::start();
    let mut cup = Cup::organise(&old, json!({})).await;
    let mut ada = cup.entrant(&old, "Ada").await;
    cup.organiser.ok(json!({ "type": "enter", "tournament": cup.id, "bot": "easy" })).await;
    cup.order("begin").await;
    Cup::play(&mut ada, 1).await;
    old.kill();

    let (from, database) = (old.data(), Database::empty());
    command(&["migrate", "--from", from.to_str().unwrap(), "--to", &database.url()]).await.unwrap();
    let cluster = Cluster::on(database, &[]);
    let mut ada = Cup::greet(&cluster.nodes[1], json!({ "token": ada.token() })).await;
    ada.ok(cup.message("follow")).await;
    Cup::play(&mut ada, 1).await;
    ada.until("tournament", |state| state["status"] == "over").await;
    assert_eq!(cup.audit(&cluster.nodes[2]).await, 2);
}

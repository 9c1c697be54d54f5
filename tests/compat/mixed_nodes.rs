//! Going from the release's nodes to today's, on one database.

use serde_json::json;

use crate::release;
use crate::support::{BINARY, Database, Table, TestServer};

/// Nodes of the first format announce nothing, so they cannot share a database with any later one.
const FIRST_FORMAT: &str = "1";
const FORMAT: &str = "SELECT version FROM noughts_format";

#[tokio::test]
async fn games_in_play_and_invites_go_on_from_an_old_node_to_a_new_one() {
    let database = Database::empty();
    let flags = ["--database", &database.url(), "--no-rate-limits"];
    let mut old = TestServer::stopped(&release::binary(), &flags, &[]).started();
    let mut new = TestServer::stopped(BINARY, &flags, &[]);
    let can_mix = database.query(FORMAT) != FIRST_FORMAT;
    assert_eq!(new.try_start().is_ok(), can_mix);
    if !can_mix {
        assert_eq!(new.logged("1 node is still running"), 1);
        assert_eq!(database.query(FORMAT), FIRST_FORMAT);
    }

    let second = if can_mix { &new } else { &old };
    let (ada, bob) = (old.player("Ada").await, second.player("Bob").await);
    let mut table = Table::quick(ada, bob, json!({ "clock": { "initial_ms": 60_000 } })).await;
    table.play(&[0, 4, 1, 3, 2]).await;
    assert!(table.state["x"]["rating_change"].is_number(), "{}", table.state);
    let mut table = table.rematch().await;
    let mut host = old.player("Host").await;
    host.ok(json!({ "type": "create" })).await;
    let created = host.next("created").await;
    table.play(&[4, 0]).await;

    old.kill();
    if !can_mix {
        database.until("NOT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND usename = 'noughts')").await;
        new = new.started();
        assert!(old.try_start().is_err() && old.logged("newer version") == 1);
    }
    table.resume(&new).await;
    table.play(&[1, 2, 7]).await;
    assert_eq!(table.state["result"]["winner"], "x");
    assert!(table.state["x"]["rating_change"].as_i64() > Some(0), "{}", table.state);
    let (host, mut friend) = (new.resume(&host).await, new.player("Friend").await);
    friend.ok(json!({ "type": "lobby" })).await;
    friend.until("lobby", |lobby| lobby["open"][0]["game"] == created["game"]).await;
    friend.ok(json!({ "type": "join", "invite": created["invite"] })).await;
    assert_eq!(Table::seat(host, friend).await.id(), created["game"]);
}

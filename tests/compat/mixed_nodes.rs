//! An upgrade goes one node at a time, so the release and today's build share a database for a while.

use serde_json::json;

use crate::release;
use crate::support::{Database, Table, TestServer};

#[tokio::test]
async fn players_on_an_old_and_a_new_node_meet_play_and_go_on_when_the_old_one_stops() {
    let database = Database::empty();
    let flags = ["--database", &database.url(), "--no-rate-limits"];
    let mut old = TestServer::stopped(&release::binary(), &flags, &[]).started();
    let new = TestServer::one_process(&flags, &[]);
    let (mut ada, mut bob) = (old.player("Ada").await, new.player("Bob").await);
    // Each node must also take in the other's seek that ends a game against the bot.
    for player in [&mut ada, &mut bob] {
        player.ok(json!({ "type": "create", "bot": "easy" })).await;
    }
    let mut table = Table::quick(ada, bob, json!({ "clock": { "initial_ms": 60_000 } })).await;
    table.play(&[0, 4, 1, 3, 2]).await;
    assert!(table.state["x"]["rating_change"].is_number(), "{}", table.state);
    let mut table = table.rematch().await;
    table.play(&[4, 0]).await;

    old.kill();
    table.resume(&new).await;
    table.play(&[1, 2, 7]).await;
    assert_eq!(table.state["result"]["winner"], "x");
}

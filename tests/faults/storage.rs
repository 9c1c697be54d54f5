//! A store that cannot be written for a while, such as a locked database.

use std::time::Duration;

use rusqlite::Connection;
use serde_json::json;

use crate::database;
use crate::support::{Table, TestServer, eventually};

const CLOCK: Duration = Duration::from_secs(4);

pub(crate) async fn health_becomes(server: &TestServer, status: u16) {
    let has_status = async || (server.get("/healthz").await.status == status).then_some(());
    eventually(&format!("/healthz says {status}"), has_status).await;
}

/// `break_store` gives the means to mend it.
pub(crate) async fn play_through_a_fault<M: FnOnce()>(
    mut server: TestServer,
    break_store: impl FnOnce(&TestServer) -> M,
) {
    let mut table =
        Table::open(&server, json!({ "clock": { "initial_ms": CLOCK.as_millis() } })).await;
    table.play(&[0, 4]).await;
    let mend = break_store(&server);
    table.x.refused("unavailable", table.step(8)).await;
    health_becomes(&server, 503).await;
    server.connect().await.refused("unavailable", json!({ "type": "hello", "protocol": 1 })).await;

    tokio::time::sleep(CLOCK).await;
    table.x.refused("unavailable", table.step(8)).await;
    table.x.refused("occupied", table.step(4)).await;
    let mut shown = table.o.drain_of("game").await;
    shown.push(server.game(&table.state["game"]).await);
    assert!(
        shown
            .iter()
            .all(|game| game["seq"] == table.state["seq"] && game["moves"] == json!([0, 4])),
        "{shown:?}"
    );

    mend();
    health_becomes(&server, 200).await;
    table.play(&[1, 3, 2]).await;
    assert_eq!(table.state["result"]["reason"], "line");
    server.restart();
    assert_eq!(server.game(&table.state["game"]).await, table.state);
}

#[tokio::test]
async fn a_locked_database_refuses_moves_costs_no_time_and_heals() {
    play_through_a_fault(TestServer::start(), |server| {
        let intruder = Connection::open(database(server)).unwrap();
        intruder.execute_batch("BEGIN IMMEDIATE").unwrap();
        move || drop(intruder)
    })
    .await;
}

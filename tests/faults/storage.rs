//! A store that cannot be written for a while, such as a locked database.

use std::time::Duration;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::database;
use crate::support::{Table, TestServer, eventually};

const CLOCK: Duration = Duration::from_secs(4);

pub(crate) async fn health_becomes(server: &TestServer, status: u16) {
    let has_status = async || (server.get("/healthz").await.status == status).then_some(());
    eventually(&format!("/healthz says {status}"), has_status).await;
}

/// `break_store` gives the means to mend it, and `first` the request that meets the fault.
pub(crate) async fn play_through_a_fault<M: FnOnce()>(
    mut server: TestServer,
    break_store: impl FnOnce(&TestServer) -> M,
    first: impl FnOnce(&Table) -> Value,
) {
    let mut table =
        Table::open(&server, json!({ "clock": { "initial_ms": CLOCK.as_millis() } })).await;
    table.play(&[0, 4]).await;
    let mend = break_store(&server);
    table.x.refused("unavailable", first(&table)).await;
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

/// Gives the means to unlock it.
fn lock(server: &TestServer) -> impl FnOnce() + use<> {
    let intruder = Connection::open(database(server)).unwrap();
    intruder.execute_batch("BEGIN IMMEDIATE").unwrap();
    move || drop(intruder)
}

#[tokio::test]
async fn a_locked_database_refuses_moves_once_it_is_needed_costs_no_time_and_heals() {
    let rename = |_: &Table| json!({ "type": "rename", "name": "Ida" });
    play_through_a_fault(TestServer::start(), lock, rename).await;
}

#[tokio::test]
async fn until_then_moves_are_played_and_kept_without_it() {
    let mut server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    let unlock = lock(&server);
    table.play(&[0, 4, 1, 3, 2]).await;
    server.kill();
    unlock();
    server.restart();
    assert_eq!(server.game(&table.state["game"]).await, table.state);
}

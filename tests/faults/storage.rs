//! A store that cannot be written for a while: a locked database and a full disk.

use std::time::Duration;

use rusqlite::Connection;
use serde_json::json;

use crate::database;
use crate::support::{Table, TestServer, eventually};

const CLOCK: Duration = Duration::from_secs(4);

async fn health_becomes(server: &TestServer, status: u16) {
    let has_status = async || (server.get("/healthz").await.status == status).then_some(());
    eventually(&format!("/healthz says {status}"), has_status).await;
}

/// `break_store` gives the means to mend it.
async fn play_through_a_fault<M: FnOnce()>(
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

/// A limit on the size of the server's files stands in for the disk, since it needs no privileges.
#[cfg(target_os = "linux")]
mod full_disk {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    use super::*;

    /// A full disk sends no signal, so the one that the limit sends is ignored.
    fn server() -> TestServer {
        let mut server = TestServer::start();
        server.launcher = &["sh", "-c", "trap '' XFSZ; exec \"$@\"", "sh"];
        server.restart();
        server
    }

    fn limit_files(pid: u32, bytes: Option<u64>) {
        let limit = Rlimit { current: bytes, maximum: None };
        prlimit(Pid::from_raw(pid as i32), Resource::Fsize, limit).unwrap();
    }

    #[tokio::test]
    async fn refuses_moves_costs_no_time_and_heals() {
        play_through_a_fault(server(), |server| {
            let pid = server.pid();
            limit_files(pid, Some(0));
            move || limit_files(pid, None)
        })
        .await;
    }

    #[tokio::test]
    async fn a_write_that_is_cut_short_and_then_a_crash_keep_exactly_the_moves_shown() {
        let mut server = server();
        let mut table = Table::open(&server, json!({ "variant": "20x20x20" })).await;
        let log = std::fs::metadata(database(&server).with_extension("db-wal")).unwrap();
        limit_files(server.pid(), Some(log.len() + 30_001));
        for cell in 0.. {
            let step = table.step(cell);
            let mover = if cell % 2 == 0 { &mut table.x } else { &mut table.o };
            let answer = mover.request(step).await;
            if answer["type"] == "error" {
                assert!(answer["code"] == "unavailable" && cell > 0, "{answer}");
                break;
            }
            table.both_see(|game| game["moves"][cell as usize] == cell).await;
        }
        server.restart();
        assert_eq!(server.game(&table.state["game"]).await, table.state);
    }
}

//! A disk that takes its time over a sync, or never answers.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;
use tokio::time::sleep;

use crate::storage::health_becomes;
use crate::support::{Table, TestServer};

struct Disk(TempDir);

impl Disk {
    fn with_server() -> (Disk, TestServer) {
        let disk = Disk(TempDir::new().unwrap());
        let (gate, library) = (disk.gate(), disk.0.path().join("gate.so"));
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults/hung_disk/gate.rs");
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--crate-type=cdylib", "-Dwarnings", source, "-o"]);
        assert!(rustc.arg(&library).status().unwrap().success());
        let env =
            [("LD_PRELOAD", library.to_str().unwrap()), ("DISK_GATE", gate.to_str().unwrap())];
        (disk, TestServer::one_process(&["--no-rate-limits"], &env))
    }

    fn gate(&self) -> PathBuf {
        self.0.path().join("closed")
    }

    fn hang(&self) {
        fs::write(self.gate(), "").unwrap();
    }

    fn mend(&self) {
        fs::remove_file(self.gate()).unwrap();
    }
}

#[tokio::test]
async fn a_hang_is_owned_up_to_and_costs_nobody_their_socket_or_their_time() {
    const LONGER_THAN_CLOCK_AND_HELLO: Duration = Duration::from_secs(11);
    let (disk, server) = Disk::with_server();
    let mut table = Table::open(&server, json!({ "clock": { "initial_ms": 10_000 } })).await;
    table.play(&[4, 0]).await;
    disk.hang();
    let mut newcomer = server.connect().await;
    newcomer.refused("unavailable", json!({ "type": "hello", "protocol": 1 })).await;
    assert_eq!(server.get("/healthz").await.status, 503);
    assert_eq!(server.get("/api/leaderboard").await.status, 503);
    table.x.refused("unavailable", table.step(8)).await;
    table.both_see(|game| game["clock"]["running"].is_null()).await;

    sleep(LONGER_THAN_CLOCK_AND_HELLO).await;
    disk.mend();
    health_becomes(&server, 200).await;
    newcomer.hello(json!({})).await;
    table.play(&[8]).await;
}

/// The sync that hangs is then made by the thread that watches the sockets.
#[tokio::test]
async fn a_move_that_hangs_is_not_shown_and_holds_up_no_socket() {
    let (disk, server) = Disk::with_server();
    let mut table = Table::open(&server, json!({})).await;
    table.play(&[4, 0]).await;
    disk.hang();
    table.x.send(table.step(8)).await;
    health_becomes(&server, 503).await;
    assert!(table.o.drain_of("game").await.iter().all(|game| game["moves"] == json!([4, 0])));
    disk.mend();
    table.both_see(|game| game["moves"][2] == 8).await;
    table.play(&[1]).await;
}

#[tokio::test]
async fn the_health_check_finds_a_hang_by_itself() {
    let (disk, server) = Disk::with_server();
    disk.hang();
    health_becomes(&server, 503).await;
    disk.mend();
    health_becomes(&server, 200).await;
}

#[tokio::test]
async fn a_move_that_waits_behind_a_slow_rename_is_in_time() {
    const CLOCK: Duration = Duration::from_secs(3);
    let (disk, server) = Disk::with_server();
    let mut table =
        Table::open(&server, json!({ "clock": { "initial_ms": CLOCK.as_millis() } })).await;
    table.play(&[4, 0]).await;
    disk.hang();
    table.x.send(json!({ "type": "rename", "name": "Ida" })).await;
    table.x.send(table.step(8)).await;
    sleep(CLOCK + Duration::from_millis(200)).await;
    disk.mend();
    let next = table.both_see(|game| game["moves"][2] == 8 || game["status"] == "over").await;
    assert_eq!(next["status"], "playing");
}

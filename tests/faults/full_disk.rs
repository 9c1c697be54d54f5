//! A full disk. A limit on the size of the server's files stands in for it, since that needs no privileges.

use futures::future::join_all;
use rustix::process::{Pid, Resource, Rlimit, prlimit};
use serde_json::json;

use crate::database;
use crate::load::{Player, assert_nothing_is_lost};
use crate::storage::{health_becomes, play_through_a_fault};
use crate::support::{Table, TestServer};

/// A full disk sends no signal, so the one that the limit sends is ignored.
fn server() -> TestServer {
    let mut server = TestServer::with(&["--bot-after", "1ms"]);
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
    let fill = |server: &TestServer| {
        let pid = server.pid();
        limit_files(pid, Some(0));
        move || limit_files(pid, None)
    };
    play_through_a_fault(server(), fill, |table| table.step(8)).await;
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

/// Many commits share one write, so here a failure strikes moves, results and pairings together.
#[tokio::test]
async fn filling_up_again_and_again_under_load_contradicts_nothing_shown() {
    let mut server = server();
    let mut players: Vec<_> = (0..16).map(Player::new).collect();
    for _ in 0..5 {
        let trouble = async {
            // A game that is played to its end meanwhile shows that the load is under way.
            let mut table = Table::open(&server, json!({})).await;
            table.play(&[0, 4, 1, 3, 2]).await;
            limit_files(server.pid(), Some(0));
            table.x.refused("unavailable", json!({ "type": "create" })).await;
            limit_files(server.pid(), None);
            health_becomes(&server, 200).await;
        };
        tokio::select! {
            () = trouble => {}
            ends = join_all(players.iter_mut().map(|player| player.play(server.addr))) => panic!("{ends:?}"),
        }
    }
    server.restart();
    assert!(
        players
            .iter()
            .flat_map(|player| &player.refusals)
            .any(|refusal| refusal["code"] == "unavailable")
    );
    for player in &players {
        assert_nothing_is_lost(&server, player).await;
    }
}

//! `kill -9` under load. `KILLS=100` makes the long run.

use std::time::{Duration, Instant};

use futures::future::join_all;
use rand::prelude::*;

use crate::database;
use crate::load::{Player, assert_nothing_is_lost};
use crate::support::{PATIENCE, TestServer};

const PLAYERS: u64 = 32;

/// How often the server has begun to archive and not finished.
fn unfinished_archivings(server: &TestServer) -> usize {
    let log = server.log();
    log.matches("archiving").count() - log.matches("archived").count()
}

/// Blocks, so that the kill can follow within the few milliseconds that archiving takes.
fn wait_for_archiving(server: &TestServer) {
    let (mut read, start) = (server.log_from(0).len(), Instant::now());
    loop {
        let news = server.log_from(read);
        if news.iter().any(|line| line.contains("archiving")) {
            return;
        }
        read += news.len();
        assert!(start.elapsed() < 2 * PATIENCE, "the server does not archive");
        std::thread::sleep(Duration::from_micros(500));
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn no_move_that_was_shown_is_lost() {
    let wanted: usize = std::env::var("KILLS").map_or(10, |kills| kills.parse().unwrap());
    let log = [("NOUGHTS_LOG", "debug")];
    let mut server = TestServer::exactly(&["--no-rate-limits", "--bot-after", "1ms"], &log);
    let mut players: Vec<_> = (0..PLAYERS).map(Player::new).collect();
    let mut rng = StdRng::seed_from_u64(1);
    let (mut kills, mut while_archiving) = (0, 0);
    // A kill that is aimed at archiving may come too late; then more are aimed.
    while kills < wanted || while_archiving < wanted.div_ceil(10) {
        assert!(kills < wanted + 20, "too few kills land during archiving");
        let addr = server.addr;
        let play = |mut player: Player| {
            tokio::spawn(async move {
                player.play(addr).await.ok();
                player
            })
        };
        let playing: Vec<_> = players.into_iter().map(play).collect();
        if kills % 5 == 0 || kills >= wanted {
            wait_for_archiving(&server);
            std::thread::sleep(Duration::from_micros(rng.random_range(0..15_000)));
        } else {
            std::thread::sleep(Duration::from_millis(rng.random_range(50..500)));
        }
        server.kill();
        kills += 1;
        while_archiving = unfinished_archivings(&server);
        players = join_all(playing).await.into_iter().map(Result::unwrap).collect();
        server.restart();
    }

    for player in &players {
        assert!(player.refusals.is_empty(), "{:?}", player.refusals);
        assert_nothing_is_lost(&server, player).await;
    }
    server.kill();
    let database = rusqlite::Connection::open(database(&server)).unwrap();
    let check: String = database.query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!(check, "ok");
    let games: Vec<_> =
        players.iter().step_by(2).flat_map(|player| player.shown.values()).collect();
    let moves: usize = games.iter().map(|game| game["moves"].as_array().unwrap().len()).sum();
    println!(
        "{kills} kills, {while_archiving} while archiving: {} games and {moves} moves kept",
        games.len()
    );
}

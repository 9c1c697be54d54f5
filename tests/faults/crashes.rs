//! `kill -9` under load. `KILLS=100` makes the long run.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use futures::future::join_all;
use rand::prelude::*;
use serde_json::Value;

use crate::database;
use crate::load::{Player, assert_continues};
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

/// Every finished game of a player, from their history.
async fn history(server: &TestServer, player: &str) -> Vec<Value> {
    let (route, mut games) = (format!("/api/players/{player}/games?limit=50"), Vec::new());
    let mut page = server.get(&route).await.json();
    loop {
        games.append(page["games"].as_array_mut().unwrap());
        let Some(cursor) = page["next"].as_str() else { return games };
        page = server.get(&format!("{route}&before={cursor}")).await.json();
    }
}

async fn assert_nothing_is_lost(server: &TestServer, player: &Player) {
    let id = player.welcome["player"]["id"].as_str().unwrap();
    let finished = history(server, id).await;
    let by_id: HashMap<_, _> =
        finished.iter().map(|game| (game["game"].as_str().unwrap(), game)).collect();
    assert_eq!(by_id.len(), finished.len(), "a game is listed twice");
    for (id, shown) in &player.shown {
        match by_id.get(id.as_str()) {
            Some(stored) => assert_continues(shown, stored),
            None => {
                let stored = server.game(&shown["game"]).await;
                assert_continues(shown, &stored);
                assert!(
                    stored["status"] != "over" || stored["result"]["reason"] == "aborted",
                    "unlisted: {stored}"
                );
            }
        }
    }
    let rated = finished.iter().filter(|game| game["x"]["rating_change"].is_number()).count();
    let profile = server.get(&format!("/api/players/{id}")).await.json();
    assert_eq!(profile["ratings"][0]["games"], rated, "each result changes the rating once");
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

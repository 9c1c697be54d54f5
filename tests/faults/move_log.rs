//! Moves that a crash left in the move log alone.

use std::fs;

use serde_json::json;

use crate::killed::{Crash, MOVES, edit};
use crate::support::{Table, TestServer, eventually};

/// Also gives where the file's contents ended after each move.
async fn crash() -> (Crash, Vec<usize>) {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({ "variant": "gomoku" })).await;
    let mut ends = Vec::new();
    for cell in 0..MOVES {
        table.play(&[cell as _]).await;
        let file = fs::read(server.data().join("noughts.db-moves")).unwrap();
        ends.push(file.iter().rposition(|&byte| byte != 0).unwrap() + 1);
    }
    assert!(ends.is_sorted_by(|earlier, later| earlier < later), "{ends:?}");
    (Crash::now(server, table), ends)
}

#[tokio::test]
async fn a_torn_last_move_is_dropped_and_the_game_goes_on() {
    let (mut crash, ends) = crash().await;
    edit(&crash.moves, |file| file[ends[MOVES - 1] - 20..].fill(0));
    assert_eq!(crash.moves_after_a_restart().await, MOVES - 1);
    crash.assert_warned("its last commit is torn", 1).await;
    assert_eq!(crash.moves_after_a_restart().await, MOVES - 1);
}

#[tokio::test]
async fn a_file_that_is_spoilt_cut_foreign_or_gone_is_refused_untouched() {
    let ((mut crash, ends), (other, _)) = (crash().await, crash().await);
    let sound = fs::read(&crash.moves).unwrap();
    let mut spoilt = sound.clone();
    spoilt[ends[1] - 10] ^= 1;
    for (contents, saying) in [
        (spoilt, "commits after it: 4"),
        (sound[..ends[2]].into(), "it has the wrong length"),
        (fs::read(&other.moves).unwrap(), "another database's"),
    ] {
        fs::write(&crash.moves, contents).unwrap();
        crash.assert_refused(saying);
    }
    fs::remove_file(&crash.moves).unwrap();
    crash.assert_refused(
        "noughts.db-moves cannot give the last moves that were played (it is missing)",
    );

    fs::write(&crash.moves, sound).unwrap();
    assert_eq!(crash.moves_after_a_restart().await, MOVES);
}

#[tokio::test]
async fn the_way_on_loses_only_what_the_database_lacks() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    table.play(&[4, 0]).await;
    table.x.ok(json!({ "type": "rename", "name": "Ida" })).await;
    table.play(&[8]).await;
    let mut crash = Crash::now(server, table);
    for file in [&crash.moves, &crash.server.data().join("listening")] {
        fs::remove_file(file).unwrap();
    }
    // The third is kept too if the server happened to save it.
    assert!(crash.moves_after_a_restart().await >= 2);
    crash.assert_warned("the move log is missing, and with it any last moves", 1).await;
}

#[tokio::test]
async fn it_shows_that_the_database_s_own_log_is_gone() {
    let (mut crash, _) = crash().await;
    [&crash.log, &crash.index].into_iter().for_each(|file| fs::remove_file(file).unwrap());
    crash.assert_refused("noughts.db-wal may be lost");
}

#[cfg(unix)]
#[tokio::test]
async fn one_that_is_deleted_under_a_server_spoils_no_backup_and_is_made_again() {
    let mut server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    let (file, copy) =
        (server.data().join("noughts.db-moves"), server.data().with_file_name("copy.db"));
    fs::remove_file(&file).unwrap();
    table.play(&[4, 0]).await;
    match server.operate(&["backup", copy.to_str().unwrap()]) {
        Err(said) => {
            assert!(said.contains("would lack the last moves") && !copy.exists(), "{said}")
        }
        Ok(_) => assert_eq!(server.logged("so it is made again"), 1),
    }
    eventually("the move log is back", async || file.exists().then_some(())).await;
    table.play(&[8]).await;
    server.restart();
    assert_eq!(server.game(&table.state["game"]).await, table.state);
}

#[tokio::test]
async fn a_backup_of_the_crashed_folder_has_them() {
    let (mut crash, _) = crash().await;
    assert!(crash.run("backup copy.db --data data").status.success());
    fs::remove_dir_all(crash.server.data()).unwrap();
    assert!(crash.run("restore copy.db --data data").status.success());
    assert_eq!(crash.moves_after_a_restart().await, MOVES);
}

#[tokio::test]
async fn a_result_is_kept_with_its_ratings() {
    let mut server = TestServer::start();
    let mut table =
        Table::quick(server.player("Ada").await, server.player("Bob").await, json!({})).await;
    table.play(&[0, 4, 1, 3, 2]).await;
    let winner = format!("/api/players/{}", table.x.id());
    let before = server.get(&winner).await.json();
    assert_eq!(before["ratings"][0]["games"], 1, "{before}");
    server.restart();
    assert_eq!(server.get(&winner).await.json()["ratings"], before["ratings"]);
}

#[cfg(unix)]
#[tokio::test]
async fn a_clean_stop_leaves_the_database_alone_and_whole() {
    let mut server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    table.play(&[4, 0]).await;
    let game = table.state["game"].clone();
    drop(table);
    server.terminate();
    assert!(server.wait_for_exit().success());
    assert!(!server.data().join("noughts.db-moves").exists());
    server.restart();
    assert_eq!(server.game(&game).await["moves"], json!([4, 0]));
}

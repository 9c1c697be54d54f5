//! Folders that a crash left: refused untouched by every command if commits are lost, else opened.

use std::fs;

use rusqlite::Connection;
use serde_json::json;

use crate::database;
use crate::killed::{Crash, MOVES, edit};
use crate::support::{Table, TestServer};

const HEADER: usize = 32;
const FRAME: usize = 24 + 4096;

#[tokio::test]
async fn a_database_that_is_gone_in_any_way_is_no_fresh_start() {
    let mut crash = Crash::new().await;
    let sound = fs::read(&crash.database).unwrap();
    for (length, saying) in [
        (0, "it is empty, but its log"),
        (1, "header is cut short"),
        (2000, "cut short, at 2000 bytes"),
        (4096, "cut short, at 4096 bytes"),
        (sound.len() - 4097, "it is cut short"),
    ] {
        fs::write(&crash.database, &sound[..length]).unwrap();
        crash.assert_refused(saying);
    }
    fs::remove_file(&crash.database).unwrap();
    crash.assert_refused("it is missing, but its log");
    fs::write(&crash.database, [&sound[..8192], &vec![0xa5; sound.len() - 8192]].concat()).unwrap();
    crash.assert_refused("malformed");

    fs::write(&crash.database, sound).unwrap();
    assert_eq!(crash.moves_after_a_restart().await, MOVES);
}

#[tokio::test]
async fn nor_is_one_that_was_emptied_and_has_no_log() {
    let mut crash = Crash::new().await;
    [&crash.log, &crash.index].into_iter().for_each(|file| fs::remove_file(file).unwrap());
    fs::write(&crash.database, "").unwrap();
    crash.assert_refused("it is empty, but was in use");
    Connection::open(&crash.database).unwrap().execute_batch("PRAGMA journal_mode = WAL").unwrap();
    crash.assert_refused("it has no tables");
}

#[tokio::test]
async fn a_bad_frame_is_reported_with_the_loss_and_the_way_on_works() {
    for with_index in [true, false] {
        let mut crash = Crash::new().await;
        if !with_index {
            fs::remove_file(&crash.index).unwrap();
        }
        let usable = crash.ends[1];
        edit(&crash.log, |log| log[usable + 2000] ^= 1);
        let frame = (usable - HEADER) / FRAME + 1;
        let said = crash.assert_refused(&format!("frame {frame} is bad"));
        let advice = format!("cut the log to {usable} bytes");
        assert!(said.contains("its last 4 commits") && said.contains(&advice), "{said}");

        edit(&crash.log, |log| log.truncate(usable));
        let _ = fs::remove_file(&crash.index);
        assert_eq!(crash.moves_after_a_restart().await, MOVES);
        assert_eq!(crash.renames().await, 2);
    }
}

#[tokio::test]
async fn a_log_that_is_overwritten_cut_or_gone_is_refused() {
    let mut crash = Crash::new().await;
    let sound = fs::read(&crash.log).unwrap();
    for (spoilt, saying) in [
        ([&[0; HEADER], &sound[HEADER..]].concat(), "its header is bad"),
        (vec![b'?'; sound.len()], "its header is bad"),
        (sound[..crash.ends[2] + 100].into(), "cannot give its last 3 commits"),
        (Vec::new(), "it ends before its last commits"),
    ] {
        fs::write(&crash.log, spoilt).unwrap();
        crash.assert_refused(saying);
    }
    fs::remove_file(&crash.log).unwrap();
    crash.assert_refused("(it is missing)");

    fs::write(&crash.log, sound).unwrap();
    assert_eq!(crash.moves_after_a_restart().await, MOVES);
}

#[tokio::test]
async fn another_databases_log_is_refused() {
    let (mut crash, other) = (Crash::new().await, Crash::new().await);
    let own = fs::read(&crash.log).unwrap();
    fs::copy(&other.log, &crash.log).unwrap();
    crash.assert_refused("the server was writing another");
    fs::copy(&other.index, &crash.index).unwrap();
    crash.assert_refused("its games are another server's");

    // A backup that is copied over the database leaves the old log beside it.
    fs::write(&crash.log, own).unwrap();
    fs::remove_file(&crash.index).unwrap();
    assert!(crash.run("backup copy.db --data data").status.success());
    fs::copy(crash.server.data().with_file_name("copy.db"), &crash.database).unwrap();
    fs::copy(&other.log, &crash.log).unwrap();
    crash.assert_refused("the database has never had a log");
}

#[tokio::test]
async fn a_log_from_an_earlier_day_is_refused() {
    let mut crash = Crash::new().await;
    // A start archives the journal, which dates the log.
    crash.server.restart();
    let mut crash = Crash::of(crash.server).await;
    let earlier = [&crash.log, &crash.index].map(|file| fs::read(file).unwrap());
    crash.server.restart();
    let mut crash = Crash::of(crash.server).await;
    Connection::open(&crash.database).unwrap().execute_batch("PRAGMA wal_checkpoint").unwrap();
    fs::write(&crash.log, &earlier[0]).unwrap();
    fs::write(&crash.index, &earlier[1]).unwrap();
    crash.assert_refused("the database is newer");
}

#[tokio::test]
async fn a_torn_last_write_opens_without_it() {
    let tears: [fn(&mut Vec<u8>); 3] = [
        |log| log.truncate(log.len() - 1000),
        |log| log.iter_mut().rev().take(512).for_each(|byte| *byte = !*byte),
        |log| log.extend([0; FRAME + 100]),
    ];
    for (tear, renames) in tears.into_iter().zip([MOVES - 1, MOVES - 1, MOVES]) {
        let mut crash = Crash::new().await;
        edit(&crash.log, tear);
        assert_eq!(crash.moves_after_a_restart().await, MOVES);
        assert_eq!(crash.renames().await, renames);
        crash.assert_warned("its last commit is torn", MOVES - renames).await;
    }
}

#[tokio::test]
async fn frames_and_an_index_from_an_earlier_round_are_passed_over() {
    let mut crash = Crash::new().await;
    crash.server.restart();
    Table::open(&crash.server, json!({})).await;
    let old_index = fs::read(&crash.index).unwrap();
    Connection::open(&crash.database).unwrap().execute_batch("PRAGMA wal_checkpoint").unwrap();
    let mut crash = Crash::of(crash.server).await;
    assert_eq!(crash.ends[0], crash.ends[MOVES - 1], "the log is being written over");
    fs::write(&crash.index, old_index).unwrap();
    assert_eq!(crash.moves_after_a_restart().await, MOVES);
}

/// Each limit ends the process at another write, as `kill -9` would.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_first_start_that_was_killed_starts_again() {
    let mut server = TestServer::start();
    let limits: [&[&str]; 6] = [
        &["prlimit", "--core=0", "--fsize=0"],
        &["prlimit", "--core=0", "--fsize=600"],
        &["prlimit", "--core=0", "--fsize=4096"],
        &["prlimit", "--core=0", "--fsize=32768"],
        &["prlimit", "--core=0", "--fsize=50000"],
        &["prlimit", "--core=0", "--fsize=61500"],
    ];
    for limit in limits {
        server.kill();
        // The rest of the folder stays, as when an operator starts afresh.
        for file in [database(&server), database(&server).with_extension("db-wal")] {
            fs::remove_file(file).unwrap();
        }
        server.launcher = limit;
        assert_eq!(server.try_start().unwrap_err().code(), None, "{limit:?}");
        server.launcher = &[];
        server.try_start().unwrap();
        Table::open(&server, json!({})).await.play(&[4]).await;
    }
}

#[tokio::test]
async fn commands_at_once_take_each_others_writes_for_no_damage() {
    let crash = Crash::new().await;
    std::thread::scope(|scope| {
        for network in 0..8 {
            let crash = &crash;
            scope.spawn(move || {
                for host in 0..5 {
                    let output = crash.run(&format!("ban 10.0.{network}.{host} --data data"));
                    assert!(output.status.success(), "{output:?}");
                }
            });
        }
    });
    let listed = crash.run("ban --list --data data").stdout;
    assert_eq!(String::from_utf8(listed).unwrap().lines().count(), 40);
}

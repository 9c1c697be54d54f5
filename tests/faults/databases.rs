//! Databases that the server must refuse, and leave exactly as they are.

use std::fs;
use std::path::Path;

use rusqlite::Connection;
use serde_json::json;

use crate::database;
use crate::support::{Table, TestServer};

/// Leaves a game in the data, spoils the database, and expects a refusal that names it and the cause.
async fn assert_refused_untouched(cause: &str, spoil: impl FnOnce(&Path)) {
    let mut server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    table.play(&[4, 0]).await;
    server.kill();
    let path = database(&server);
    Connection::open(&path).unwrap().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    let sound = fs::read(&path).unwrap();
    spoil(&path);
    let spoilt = fs::read(&path).unwrap();

    assert_eq!(server.try_start().unwrap_err().code(), Some(1));
    let log = server.log();
    assert!(log.lines().any(|line| line.contains(cause) && line.contains("noughts.db")), "{log}");
    assert!(fs::read(&path).unwrap() == spoilt, "the database was changed");

    fs::write(&path, sound).unwrap();
    server.restart();
    assert_eq!(server.game(&table.state["game"]).await, table.state);
}

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

#[tokio::test]
async fn one_from_a_newer_version() {
    assert_refused_untouched("newer", |path| {
        Connection::open(path).unwrap().pragma_update(None, "user_version", 1000).unwrap();
    })
    .await;
}

#[tokio::test]
async fn one_whose_header_is_overwritten() {
    assert_refused_untouched("damaged", |path| edit(path, |bytes| bytes[..100].fill(b'?'))).await;
}

#[tokio::test]
async fn one_whose_later_pages_are_overwritten() {
    let overwrite = |bytes: &mut Vec<u8>| {
        let half = bytes.len() / 2;
        bytes[half..].fill(0xa5);
    };
    assert_refused_untouched("damaged", |path| edit(path, overwrite)).await;
}

#[tokio::test]
async fn one_that_is_cut_short() {
    assert_refused_untouched("damaged", |path| edit(path, |bytes| bytes.truncate(bytes.len() / 2)))
        .await;
}

#[tokio::test]
async fn one_of_another_program() {
    assert_refused_untouched("not a Noughts", |path| {
        fs::remove_file(path).unwrap();
        Connection::open(path).unwrap().execute_batch("CREATE TABLE recipes (name TEXT)").unwrap();
    })
    .await;
}

#[tokio::test]
async fn the_log_of_a_newer_version_that_crashed_is_left_alone_too() {
    let mut server = TestServer::start();
    let path = database(&server);
    let files = || [path.clone(), path.with_extension("db-wal")].map(|file| fs::read(file).ok());
    Connection::open(&path).unwrap().pragma_update(None, "user_version", 1000).unwrap();
    server.kill();
    let before = files();
    assert_eq!(server.try_start().unwrap_err().code(), Some(1));
    assert!(before[1].is_some() && files() == before, "the files were changed");
}

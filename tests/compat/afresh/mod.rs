//! Has the release's binary leave the files that the checker reads.

mod client;
mod friends;
mod scene;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use self::scene::Scene;
use crate::checker::{Left, copy_folder, printed};
use crate::release;
use crate::support::{Database, TestServer, noughts_at};

fn released(home: &Path) -> Command {
    noughts_at(&release::binary(), home)
}

fn write_json(path: &Path, value: &Value) {
    fs::write(path, format!("{value}\n")).unwrap();
}

/// All but the PostgreSQL database.
pub(crate) async fn on_sqlite(left: &Left) {
    let mut server = TestServer::stopped(&release::binary(), &["--no-rate-limits"], &[]).started();
    let data = server.data();
    let scene = Scene::set(&mut server, ["--data", data.to_str().unwrap()]).await;
    client::leave_home(left, &server);
    client::leave_records(left, &server, &scene.finished).await;
    write_json(&left.0.join("sqlite.json"), &scene.make_last_moves().await);
    printed(released(&left.0).arg("backup").arg(left.0.join("backup.db")).arg("--data").arg(&data));
    server.kill();
    copy_folder(&data, &left.0.join("folder"));

    if !release::is_first() {
        let log = fs::read(data.join("noughts.db-moves")).unwrap();
        return assert!(log.iter().filter(|&&byte| byte != 0).count() > 500, "no move was logged");
    }
    let without_wal = TempDir::new().unwrap();
    fs::copy(data.join("noughts.db"), without_wal.path().join("noughts.db")).unwrap();
    assert!(journal_rows(&data) > journal_rows(without_wal.path()), "the WAL or journal was cut");
}

fn journal_rows(folder: &Path) -> i64 {
    let database = rusqlite::Connection::open(folder.join("noughts.db")).unwrap();
    database.query_row("SELECT count(*) FROM journal", [], |row| row.get(0)).unwrap()
}

pub(crate) async fn on_postgres(left: &Left) {
    let database = Database::empty();
    let url = database.url();
    let flags = ["--database", &url, "--no-rate-limits"];
    let mut server = TestServer::stopped(&release::binary(), &flags, &[]).started();
    let scene = Scene::set(&mut server, ["--database", &url]).await;
    // The first release's archiving waits for these rows, so the last moves stay in the journal alone.
    let lock = || database.hold("SELECT FROM games WHERE unfinished FOR UPDATE");
    let held = release::is_first().then(lock);
    write_json(&left.0.join("postgres.json"), &scene.make_last_moves().await);
    server.kill();
    fs::write(left.0.join("postgres.sql"), database.dump()).unwrap();

    let is_uncut = "SELECT max(position) > (SELECT position FROM archive) FROM journal";
    assert!(held.is_none() || database.query(is_uncut) == "t");
}

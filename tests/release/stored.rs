//! Data that the first release wrote. Never regenerate these files; add a folder for a new format.
//!
//! `answers.json` holds what that release answered over HTTP, its players' tokens, and its open invite.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::checker::assert_holds;
use crate::support::{Client, Table, TestServer, noughts};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/fixtures/v1").join(name)
}

fn answers() -> Value {
    serde_json::from_slice(&fs::read(fixture("answers.json")).unwrap()).unwrap()
}

/// Some of the database's games are archived, and some still in its journal.
fn server_on_the_old_database() -> TestServer {
    let mut server = TestServer::start();
    server.kill();
    fs::remove_dir_all(server.data()).unwrap();
    fs::create_dir(server.data()).unwrap();
    fs::copy(fixture("noughts.db"), server.data().join("noughts.db")).unwrap();
    server.restart();
    server
}

#[tokio::test]
async fn the_database_opens_whole_and_its_games_go_on() {
    let (server, answers) = (server_on_the_old_database(), answers());
    for (path, expected) in answers["http"].as_object().unwrap() {
        assert_holds(path, &server.get(path).await.json(), expected);
    }
    let resume =
        |name: &'static str| Client::resume(server.addr, answers["tokens"][name].as_str().unwrap());
    let mut in_play = Table::seat(resume("Ada").await, resume("Zoë").await).await;
    in_play.play(&[0]).await;

    let mut guest = server.player("Guest").await;
    guest.ok(json!({"type": "join", "invite": answers["invite"]})).await;
    assert_eq!(guest.game("playing").await["o"]["name"], "Host");

    let home = TempDir::new().unwrap();
    let bans =
        noughts(home.path()).args(["ban", "--list", "--data"]).arg(server.data()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&bans.stdout), "192.0.2.7\n");
}

#[test]
fn the_profile_resumes_its_player_s_game() {
    let (server, home) = (server_on_the_old_database(), TempDir::new().unwrap());
    let profile = fs::read_to_string(fixture("profile.json"))
        .unwrap()
        .replace(":17333", &format!(":{}", server.addr.port()));
    fs::create_dir(home.path().join("client")).unwrap();
    fs::write(home.path().join("client/profile.json"), profile).unwrap();
    let output = noughts(home.path()).arg("play").output().unwrap();
    let shown = String::from_utf8_lossy(&output.stdout);
    assert!(shown.contains("Solo") && shown.contains("Last move: O"), "{output:?}");
}

#[test]
fn the_record_replays_to_its_result() {
    let output = noughts(TempDir::new().unwrap().path())
        .arg("replay")
        .arg(fixture("record.txt"))
        .output()
        .unwrap();
    let shown = String::from_utf8_lossy(&output.stdout);
    assert!(
        shown.contains("X Ada v O Zoë, classic, 5 moves. X wins") && shown.contains("a1, b1, c1"),
        "{output:?}"
    );
}

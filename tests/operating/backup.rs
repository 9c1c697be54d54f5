//! `noughts backup` and `noughts restore`.

use std::fs;

use serde_json::json;

use crate::bystanders::Scene;
use crate::command;
use crate::support::{Table, TestServer};

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_taken_during_play_restores_games_players_and_bans() {
    let scene = Scene::with(&[]).await;
    let (server, folder) = (&scene.server, tempfile::tempdir().unwrap());
    let mut table =
        Table::quick(server.player("Ada").await, server.player("Bob").await, json!({})).await;
    table.play(&[0, 3, 1, 4, 2]).await;
    let paths =
        [format!("/api/games/{}.txt", table.id()), format!("/api/players/{}", table.x.id())];
    let mut table = table.rematch().await;
    table.play(&[4, 0]).await;
    command(&["ban", "192.0.2.7"], &server.data()).succeeds();

    let file = folder.path().join("Ada's backup.db");
    let file = file.to_str().unwrap();
    command(&["backup", file], &server.data()).succeeds();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "no draft is left");
    table.x.ok(table.step(8)).await;

    let mut restored = TestServer::start();
    restored.kill();
    fs::remove_dir_all(restored.data()).unwrap();
    command(&["restore", file], &restored.data()).succeeds();
    restored.restart();
    for path in &paths {
        let (before, after) = (server.get(path).await, restored.get(path).await);
        assert_eq!((after.status, after.text()), (200, before.text()));
    }
    assert_eq!(command(&["ban", "--list"], &restored.data()).succeeds(), "192.0.2.7\n");
    table.resume(&restored).await;
    table.play(&[1]).await;
    assert_eq!(table.state["moves"], json!([4, 0, 1]));
    scene.crossed(&[]).await;
}

#[test]
fn a_folder_left_behind_for_postgresql_is_not_taken_for_the_servers_data() {
    let home = tempfile::tempdir().unwrap();
    for verb in ["backup", "restore"] {
        let mut noughts = crate::support::noughts(home.path());
        noughts.env("NOUGHTS_DATABASE", "postgres://localhost/games").args([verb, "copy.db"]);
        let ran = noughts.current_dir(&home).output().unwrap();
        assert!(!ran.status.success() && String::from_utf8_lossy(&ran.stderr).contains("pg_dump"));
    }
}

#[test]
fn nothing_is_overwritten_and_only_a_backup_is_restored() {
    let (server, folder) = (TestServer::start(), tempfile::tempdir().unwrap());
    let (file, fresh) = (folder.path().join("backup.db"), folder.path().join("fresh"));
    let name = file.to_str().unwrap();
    command(&["backup", name], &fresh).fails(1, "there is no database at");
    command(&["backup", &format!("{name}/nested")], &server.data()).fails(1, "cannot write in");
    command(&["backup", name], &server.data()).succeeds();
    command(&["backup", name], &server.data()).fails(1, "exists; name a new file");
    command(&["backup", &format!("{name}-folder/new.db")], &server.data())
        .fails(1, "there is no such folder");
    command(&["restore", name], &server.data()).fails(1, "noughts.db exists");

    let whole = fs::read(&file).unwrap();
    let refused = |saying| {
        command(&["restore", name], &fresh).fails(1, saying);
        assert!(!fresh.join("noughts.db").exists());
    };
    rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", 999).unwrap();
    refused("newer");
    for (bytes, saying) in [
        (&whole[..whole.len() / 2], "malformed"),
        (b"a letter", "not a database"),
        (b"", "not a Noughts database"),
    ] {
        fs::write(&file, bytes).unwrap();
        refused(saying);
    }
}

/// A limit on the size of files stops the command in mid-copy: by a signal, as `kill -9` would, or
/// with the error of a full disk if that signal is ignored.
#[cfg(target_os = "linux")]
#[test]
fn a_stopped_backup_or_restore_leaves_no_draft_past_the_next_run() {
    let (mut server, folder) = (TestServer::start(), tempfile::tempdir().unwrap());
    let names = |folder: &std::path::Path| {
        let mut names: Vec<_> =
            fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name()).collect();
        names.sort();
        names
    };
    let stopped = |prelude: &str, args: [&str; 2], data: &std::path::Path| {
        let script = format!("{prelude} exec prlimit --fsize=40000 --core=0 \"$@\"");
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", &script, "sh", env!("CARGO_BIN_EXE_noughts")])
            .args(args)
            .arg("--data")
            .arg(data);
        shell.output().unwrap().status.code()
    };
    let (file, fresh) = (folder.path().join("backup.db"), folder.path().join("fresh"));
    let file = file.to_str().unwrap();
    for (verb, data, written, name) in [
        ("backup", &server.data(), folder.path(), "backup.db"),
        ("restore", &fresh, &fresh, "noughts.db"),
    ] {
        fs::create_dir_all(written).unwrap();
        fs::write(written.join(".tmpMine12"), "a user's").unwrap();
        assert_eq!(stopped("trap '' XFSZ;", [verb, file], data), Some(1));
        assert_eq!(names(written), [".tmpMine12"]);
        assert_eq!(stopped("", [verb, file], data), None);
        assert_eq!(names(written).len(), 2, "a draft is left");
        command(&[verb, file], data).succeeds();
        assert_eq!(names(written), [".tmpMine12", name]);
    }

    server.kill();
    fs::remove_dir_all(server.data()).unwrap();
    assert_eq!(stopped("", ["restore", file], &server.data()), None);
    let draft = server.data().join(&names(&server.data())[0]);
    server.restart();
    assert!(!draft.exists(), "a start clears it too");
}

//! What the release's terminal client leaves: its home, and saved games.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::{released, write_json};
use crate::checker::{Left, printed};
use crate::lines::Lines;
use crate::release;
use crate::support::TestServer;

/// One player on the computer's own server and two on `server`, each in a game against the bot.
pub(super) fn leave_home(left: &Left, server: &TestServer) {
    let home = left.0.join("home");
    // Line mode cannot change the settings. The client writes them out again with each new player.
    let clock = json!({ "initial_ms": 420_000, "increment_ms": 3000 });
    let variant = if release::is_first() { "4x5x4" } else { "exact5" };
    let settings = json!({ "variant": variant, "clock": clock, "level": "hard", "bell": false });
    fs::create_dir_all(home.join("client")).unwrap();
    write_json(&home.join("client/profile.json"), &json!({ "version": 1, "settings": settings }));

    let begin = |name, server: &str| {
        let play = ["play", "--bot", "easy", "--name", name, "--server", server];
        let mut client = Lines::spawn(released(&home).args(play));
        client.send("b2").expect("Last move: O");
        client.finish().shows(&[]).word_after("Game ")
    };
    if !release::is_first() {
        let choose = ["--server", "local", "--name", "Chooser", "--rows-from", "bottom"];
        Lines::spawn(released(&home).args(choose)).finish().shows(&[]);
    }
    let own = begin("Homebody", "local");
    // The usual player is the one who played last.
    let (second, usual) = (begin("Second", &server.url()), begin("Usual", &server.url()));

    let mut visits = json!([
        { "command": "play", "types": "", "shows": [usual, "Usual", "Last move: O"] },
        { "command": "play --name Second", "types": "", "shows": [second, "Second"] },
        { "command": "play --server local", "types": "", "shows": [own, "Homebody"] },
        { "command": "--server local --name New", "types": "bot\n", "shows": [variant, "7+3", "Hard bot"] },
    ]);
    if !release::is_first() {
        let visit = json!({ "command": "local", "types": "a1\n", "shows": ["\n 1 (X)"] });
        visits.as_array_mut().unwrap().push(visit);
    }
    let port = server.addr.port().to_string();
    write_json(&left.0.join("home.json"), &json!({ "port": port, "visits": visits }));
}

pub(super) async fn leave_records(left: &Left, server: &TestServer, games: &[(&str, String)]) {
    let (folder, home) = (left.0.join("records"), TempDir::new().unwrap());
    fs::create_dir(&folder).unwrap();
    for (name, game) in games {
        let file = folder.join(name).with_extension("txt");
        let save = ["replay", game, "--server", &server.url(), "--save"];
        printed(released(home.path()).args(save).arg(&file));
        let read = server.post("/api/records", fs::read(&file).unwrap()).await;
        write_json(&file.with_extension("json"), &read.expect(200, "Replay"));
    }
}

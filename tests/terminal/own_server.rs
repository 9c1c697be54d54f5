//! With no server named: the embedded one, its takeover, and the profile.

use crate::lines::{Computer, pair};
use crate::support::TestServer;

#[test]
fn one_command_plays_the_bot_and_the_next_resumes() {
    let computer = Computer::alone();
    let first = computer.run("", "bot\nb2\n").shows(&["Medium bot", "Your move (X)."]);
    computer.run("", "").shows(&[&first.word_after("Game "), " 2  .  X  ."]);
}

#[test]
fn a_second_client_is_a_second_player_and_takes_the_server_over() {
    let computer = Computer::alone();
    let mut first = computer.start("play --open");
    let game = first.expect("Game ").split(':').next().unwrap().to_owned();
    let mut second = computer.start(&format!("join {game}"));
    first.send("a1").expect("Last move: X a1.");
    first.finish().shows(&[]);

    second.expect("Reconnecting");
    second.send("a2").expect("Last move: O a2.");
    let mut back = computer.start("play");
    back.send("b1\nc1");
    second.send("b2");
    back.expect("You win!");
}

#[test]
fn a_client_never_takes_the_data_from_a_serve_that_restarts() {
    let computer = Computer::alone();
    let serve = || {
        let mut serve = computer.start("serve --listen 127.0.0.1:0");
        (serve.expect("listening on "), serve)
    };
    let (url, running) = serve();
    let mut ada = computer.start(&format!("play --bot easy --server {url}"));
    ada.send("b2").expect("Last move: O");
    drop(running);
    ada.expect("Reconnecting");
    // Long enough for several attempts to reconnect, each a chance to do wrong.
    std::thread::sleep(std::time::Duration::from_secs(1));
    let (_, _running) = serve();
    ada.expect("Connected again.");
    ada.finish().shows(&[]);
    computer.run("play", "").shows(&["Easy bot", "Last move: O"]);
}

#[test]
fn the_last_server_is_used_until_it_is_down() {
    let mut server = TestServer::start();
    let mut computer = Computer::using(&server);
    computer.run("--name Ada", "").shows(&[]);
    computer.server = None;
    computer.run("", "").shows(&[&format!("You are Ada on {}", server.url())]);
    server.kill();
    computer.run("", "").shows(&["The last server is down", "Lobby:"]);
    server.restart();
    computer.run("", "").shows(&[&format!("You are Ada on {}", server.url())]);
}

#[test]
fn each_name_keeps_its_own_game_and_tokens_stay_private() {
    let computer = Computer::alone();
    let (ada, bob) = pair(&computer, &computer);
    bob.finish();
    ada.finish();
    computer.run("play --name Bob", "").shows(&["O: Bob (you)"]);
    computer.run("play --name Ada", "").shows(&["X: Ada (you)"]);
    #[cfg(unix)]
    for (path, mode) in [("client", 0o700), ("client/profile.json", 0o600)] {
        use std::os::unix::fs::PermissionsExt;
        let found = computer.home.path().join(path).metadata().unwrap().permissions().mode();
        assert_eq!(found & 0o777, mode, "{path}");
    }
}

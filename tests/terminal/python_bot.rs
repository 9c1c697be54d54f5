//! The manual's example bot in Python.

use crate::support::TestServer;

#[test]
#[ignore = "needs a PYTHON with the package websockets, as .ci/suites/python-bot gives it"]
fn the_python_bot_plays_a_game_to_its_end() {
    let server = TestServer::with(&["--bot-after", "1ms"]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.py");
    let mut python = std::process::Command::new(std::env::var("PYTHON").unwrap());
    let ran = python.args([script, &format!("ws://{}/ws", server.addr)]).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let result: serde_json::Value = serde_json::from_slice(&ran.stdout).unwrap();
    assert!(result["reason"] == "line" || result["reason"] == "full", "{result}");
}

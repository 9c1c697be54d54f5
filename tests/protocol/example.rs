//! The manual's example bot.

#[expect(dead_code, reason = "its `main` only reads the command line")]
#[path = "../../examples/bot.rs"]
mod bot;

use crate::support::TestServer;

#[test]
fn the_example_bot_plays_a_game_to_its_end() {
    let server = TestServer::with(&["--bot-after", "1ms"]);
    let game = bot::play(&format!("ws://{}/ws", server.addr)).unwrap();
    assert!(game["result"]["reason"] == "line" || game["result"]["reason"] == "full", "{game}");
    assert!(["x", "o"].iter().any(|mark| game[mark]["program"] == true), "{game}");
}

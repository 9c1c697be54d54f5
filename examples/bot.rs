//! A bot on the WebSocket protocol: it seeks one game of classic and plays free cells at random.
//!
//! `cargo run --example bot -- ws://127.0.0.1:7333/ws`

use anyhow::{Context, Result, bail};
use rand::seq::IteratorRandom;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{Message, connect};

fn main() -> Result<()> {
    let url = std::env::args().nth(1).context("usage: bot ws://HOST:PORT/ws")?;
    println!("{}", play(&url)?["result"]);
    Ok(())
}

/// Plays one game and gives its last state.
pub(crate) fn play(url: &str) -> Result<Value> {
    let (mut socket, _) = connect(url)?;
    let hello = json!({ "type": "hello", "protocol": 1, "name": "Dice", "program": true });
    socket.send(Message::text(hello.to_string()))?;
    let mut me = Value::Null;
    loop {
        // Reading also answers the server's pings.
        let Message::Text(text) = socket.read()? else { continue };
        let message: Value = serde_json::from_str(&text)?;
        let my_turn = message["turn"].as_str().is_some_and(|mark| message[mark]["id"] == me);
        let reply = match message["type"].as_str() {
            Some("welcome") => {
                me = message["player"]["id"].clone();
                json!({ "type": "seek", "variant": "classic" })
            }
            Some("game") if message["status"] == "over" => return Ok(message),
            Some("game") if my_turn => choose(&message).context("no cell is free")?,
            // The game changed while a move was on its way; the new state gets its own answer.
            Some("error") if message["ref"] == "move" && message["code"] != "unavailable" => {
                continue;
            }
            Some("error") => bail!("{}", message["message"]),
            _ => continue,
        };
        socket.send(Message::text(reply.to_string()))?;
    }
}

fn choose(game: &Value) -> Option<Value> {
    let (cell, _) = game["board"].as_str()?.match_indices('.').choose(&mut rand::rng())?;
    Some(json!({
        "type": "move", "ref": "move", "game": game["game"], "cell": cell,
        "ply": game["moves"].as_array()?.len(), "seq": game["seq"],
    }))
}

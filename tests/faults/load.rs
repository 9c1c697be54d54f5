//! Players who play rated games as fast as they can, and remember all that they were shown.

use std::collections::HashMap;
use std::net::SocketAddr;

use futures::{SinkExt, StreamExt};
use rand::prelude::*;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::support::{TestServer, assert_continues, move_in};

pub(crate) struct Player {
    /// Only the other player of the pair seeks this clock.
    clock_ms: u64,
    rng: StdRng,
    welcome: Value,
    /// The game and `ply` of the last move sent on this socket. A state may come twice.
    answered: Option<(Value, Value)>,
    /// The newest state of each game.
    pub shown: HashMap<String, Value>,
    /// After a refusal the player waits for the next state or socket.
    pub refusals: Vec<Value>,
}

impl Player {
    /// Players 0 and 1 are a pair, 2 and 3 the next, and so on.
    pub(crate) fn new(number: u64) -> Player {
        let (clock_ms, rng) = (3_600_000 + number / 2 * 1000, StdRng::seed_from_u64(number));
        Player {
            clock_ms,
            rng,
            welcome: Value::Null,
            answered: None,
            shown: HashMap::new(),
            refusals: Vec::new(),
        }
    }

    /// Plays until the connection breaks.
    pub(crate) async fn play(&mut self, addr: SocketAddr) -> Result<(), Error> {
        let stream = TcpStream::connect(addr).await?;
        stream.set_nodelay(true)?;
        let (mut socket, _) =
            tokio_tungstenite::client_async(format!("ws://{addr}/ws"), stream).await?;
        let hello = json!({ "type": "hello", "protocol": 1, "token": self.welcome["token"] });
        socket.send(Message::text(hello.to_string())).await?;
        while let Some(frame) = socket.next().await {
            if let Message::Text(text) = frame?
                && let Some(reply) = self.answer(serde_json::from_str(&text).unwrap())
            {
                socket.send(Message::text(reply.to_string())).await?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, message: Value) -> Option<Value> {
        match message["type"].as_str() {
            Some("welcome") => {
                (self.welcome, self.answered) = (message, None);
                let seek = json!({ "type": "seek", "clock": { "initial_ms": self.clock_ms }, "bot": "none" });
                self.welcome["game"].is_null().then_some(seek)
            }
            Some("game") => self.answer_state(message),
            // A rematch is off if one of the two came back after the game's end, and sought anew.
            Some("error") if message["code"] == "not_allowed" => None,
            Some("error") => {
                self.refusals.push(message);
                None
            }
            _ => None,
        }
    }

    fn answer_state(&mut self, game: Value) -> Option<Value> {
        let id = game["game"].as_str().unwrap();
        let earlier = self.shown.insert(id.into(), game.clone());
        earlier.iter().for_each(|earlier| assert_continues(earlier, &game));
        if game["status"] == "over" {
            let has_just_ended = earlier.is_some_and(|earlier| earlier["status"] != "over");
            return has_just_ended
                .then(|| json!({ "type": "offer", "game": id, "what": "rematch" }));
        }
        let is_my_turn = game[game["turn"].as_str()?]["id"] == self.welcome["player"]["id"];
        let (cell, _) = game["board"].as_str()?.match_indices('.').choose(&mut self.rng)?;
        let step = is_my_turn.then(|| move_in(&game, cell as i64))?;
        let turn = Some((step["game"].clone(), step["ply"].clone()));
        (std::mem::replace(&mut self.answered, turn) != self.answered).then_some(step)
    }
}

pub(crate) async fn assert_nothing_is_lost(server: &TestServer, player: &Player) {
    let id = player.welcome["player"]["id"].as_str().unwrap();
    crate::support::assert_nothing_is_lost(server, id, player.shown.values()).await;
}

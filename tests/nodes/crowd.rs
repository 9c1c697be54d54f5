//! Players who keep playing through any fault, on any node, and write down all that they see.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use rand::prelude::*;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use crate::support::move_in;

/// After this a player gives up on a node, and tries another.
const LONGEST_SILENCE: Duration = Duration::from_secs(3);
const THINKING: Duration = Duration::from_millis(15);

/// What one player saw.
#[derive(Default)]
pub(crate) struct Diary {
    pub welcome: Value,
    pub states: Vec<Value>,
    /// Each with its `ok` or `error`, or null if none came.
    pub requests: Vec<(Value, Value)>,
}

#[derive(Default)]
struct Shared {
    moves_made: AtomicUsize,
    closing: AtomicBool,
}

pub(crate) struct Crowd {
    shared: Arc<Shared>,
    players: Vec<JoinHandle<Diary>>,
}

impl Crowd {
    pub(crate) fn gather(size: usize, nodes: [SocketAddr; 3], rng: &mut StdRng) -> Crowd {
        let shared = Arc::<Shared>::default();
        let enter = |_| {
            let (rng, shared) = (StdRng::from_rng(rng), shared.clone());
            let player = Player { rng, shared, diary: Diary::default(), game: Value::Null };
            tokio::spawn(player.roam(nodes))
        };
        Crowd { players: (0..size).map(enter).collect(), shared }
    }

    pub(crate) async fn until_more_moves(&self, moves: usize) {
        let made = || self.shared.moves_made.load(Relaxed);
        let wanted = made() + moves;
        crate::support::eventually("play goes on", async || (made() >= wanted).then_some(())).await;
    }

    pub(crate) async fn disperse(self) -> Vec<Diary> {
        self.shared.closing.store(true, Relaxed);
        futures::future::try_join_all(self.players).await.unwrap()
    }
}

type Socket = WebSocketStream<TcpStream>;

struct Player {
    rng: StdRng,
    shared: Arc<Shared>,
    diary: Diary,
    /// The newest state of their own game.
    game: Value,
}

impl Player {
    async fn roam(mut self, nodes: [SocketAddr; 3]) -> Diary {
        while !self.shared.closing.load(Relaxed) {
            let node = nodes[self.rng.random_range(0..nodes.len())];
            self.visit(node).await;
            sleep(THINKING).await;
        }
        self.diary
    }

    /// Plays on one socket until it fails, or on a whim.
    async fn visit(&mut self, node: SocketAddr) -> Option<()> {
        let stream = TcpStream::connect(node).await.ok()?;
        stream.set_nodelay(true).ok()?;
        let handshake = tokio_tungstenite::client_async(format!("ws://{node}/ws"), stream);
        let socket = &mut timeout(LONGEST_SILENCE, handshake).await.ok()?.ok()?.0;
        let hello = json!({ "type": "hello", "protocol": 1, "token": self.diary.welcome["token"] });
        self.game = Value::Null;
        self.ask(socket, hello).await.filter(|&accepted| accepted)?;
        let mut is_seeking = false;
        while !self.shared.closing.load(Relaxed) && !self.rng.random_ratio(1, 100) {
            is_seeking &= self.game["status"] != "playing";
            if let Some(wish) = self.wish(is_seeking) {
                let (is_move, is_seek) = (wish["type"] == "move", wish["type"] == "seek");
                let accepted = self.ask(socket, wish).await?;
                self.shared.moves_made.fetch_add(usize::from(accepted && is_move), Relaxed);
                is_seeking |= accepted && is_seek;
            }
            while let Ok(message) = timeout(THINKING, self.hear(socket)).await {
                message?;
            }
        }
        Some(())
    }

    fn wish(&mut self, is_seeking: bool) -> Option<Value> {
        let (game, chance) = (&self.game, self.rng.random_range(0..100));
        match (game["turn"].as_str(), chance) {
            (_, 0) => Some(json!({ "type": "watch" })),
            (Some(_), 1) => Some(json!({ "type": "resign", "game": game["game"] })),
            (Some(turn), _) if game[turn]["id"] == *self.id() => {
                let (cell, _) = game["board"].as_str()?.match_indices('.').choose(&mut self.rng)?;
                Some(move_in(game, cell as i64))
            }
            (None, ..50) if game["status"] == "over" && !is_seeking => {
                Some(json!({ "type": "offer", "game": game["game"], "what": "rematch" }))
            }
            (None, _) if !is_seeking => Some(json!({ "type": "seek", "bot_after_ms": 200 })),
            _ => None,
        }
    }

    /// Says whether the request was accepted.
    async fn ask(&mut self, socket: &mut Socket, mut request: Value) -> Option<bool> {
        let number = self.diary.requests.len();
        request["ref"] = json!(number);
        let frame = Message::text(request.to_string());
        self.diary.requests.push((request, Value::Null));
        socket.send(frame).await.ok()?;
        loop {
            let message = timeout(LONGEST_SILENCE, self.hear(socket)).await.ok()??;
            if message["ref"] == number {
                self.diary.requests[number].1 = message;
                return Some(self.diary.requests[number].1["type"] == "ok");
            }
        }
    }

    async fn hear(&mut self, socket: &mut Socket) -> Option<Value> {
        let Message::Text(text) = socket.next().await?.ok()? else { return Some(Value::Null) };
        let message: Value = serde_json::from_str(&text).unwrap();
        if message["type"] == "welcome" {
            self.diary.welcome = message.clone();
        } else if message["type"] == "game" {
            let is_seated = ["x", "o"].iter().any(|mark| message[mark]["id"] == *self.id());
            if is_seated && (message["status"] == "playing" || message["game"] == self.game["game"])
            {
                self.game = message.clone();
            }
            self.diary.states.push(message.clone());
        }
        Some(message)
    }

    fn id(&self) -> &Value {
        &self.diary.welcome["player"]["id"]
    }
}

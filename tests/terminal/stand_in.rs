//! A server that says whatever a test tells it to, as a later release might.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{Message, WebSocket, accept};

use crate::lines::Computer;
use crate::support::PATIENCE;

pub(crate) const ADA: &str = "ada000000000";

pub(crate) struct StandIn {
    pub computer: Computer,
    sockets: Receiver<WebSocket<TcpStream>>,
}

impl StandIn {
    /// Answers these paths below `/api/`, but only for a client that names `variants`.
    pub(crate) fn start(bodies: Vec<(String, Value)>) -> StandIn {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Some(listener.local_addr().unwrap().to_string());
        let (opened, sockets) = channel();
        std::thread::spawn(move || {
            for stream in listener.incoming().map(Result::unwrap) {
                stream.set_read_timeout(Some(PATIENCE)).unwrap();
                let mut start = [0; 7];
                while (1..start.len()).contains(&stream.peek(&mut start).unwrap()) {}
                if &start != b"GET /ws" {
                    answer(stream, &bodies);
                } else if opened.send(accept(stream).unwrap()).is_err() {
                    return;
                }
            }
        });
        StandIn { computer: Computer { server, ..Computer::alone() }, sockets }
    }

    pub(crate) fn accept(&self) -> Peer {
        Peer(self.sockets.recv_timeout(PATIENCE).unwrap())
    }

    /// Welcomes the next client as Ada, who must name `variants`.
    pub(crate) fn welcome(&self) -> Peer {
        let mut peer = self.accept();
        assert_eq!(peer.hears("hello")["features"], json!(["variants", "games"]));
        let (player, token) = (json!({"id": ADA, "name": "Ada"}), format!("{ADA:0<36}"));
        peer.says(json!({"type": "welcome", "protocol": 1, "player": player, "token": token}));
        peer
    }
}

fn answer(mut stream: TcpStream, bodies: &[(String, Value)]) {
    let lines = BufReader::new(&stream).lines().map(Result::unwrap);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let target = head[0].split(' ').nth(1).unwrap();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let named = query.split('&').any(|pair| pair == "features=variants%2Cgames");
    let body = bodies.iter().find(|(known, _)| named && path == format!("/api/{known}"));
    let (status, body) = match body {
        Some((_, body)) => ("200 OK", body.to_string()),
        None => (
            "404 Not Found",
            json!({"code": "mislaid", "message": "Not\u{1b}[2Jhere."}).to_string(),
        ),
    };
    write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
}

pub(crate) struct Peer(WebSocket<TcpStream>);

impl Peer {
    pub(crate) fn says(&mut self, frame: Value) {
        self.0.send(Message::text(frame.to_string())).unwrap();
    }

    /// Waits for a request of this type, and confirms every request up to it.
    pub(crate) fn hears(&mut self, kind: &str) -> Value {
        loop {
            let request: Value =
                serde_json::from_slice(&self.0.read().unwrap().into_data()).unwrap();
            if let Some(reference) = request.get("ref") {
                self.says(json!({"type": "ok", "ref": reference}));
            }
            if request["type"] == kind {
                return request;
            }
        }
    }
}

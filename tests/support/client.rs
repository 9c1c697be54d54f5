//! A WebSocket client on raw JSON, which holds every message that it receives against the schema.

use std::net::SocketAddr;

use futures::stream::SplitSink;
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use super::{PATIENCE, schema};

/// One socket. It answers the server's pings by itself; dropping it cuts the connection.
pub struct Client {
    /// The answer to `hello`, or null.
    pub welcome: Value,
    sink: SplitSink<WebSocketStream<TcpStream>, Message>,
    frames: mpsc::UnboundedReceiver<Message>,
    reader: JoinHandle<()>,
    /// Received, and not yet waited for.
    backlog: Vec<Value>,
    close_code: Option<u16>,
    requests: u64,
}

impl Client {
    pub async fn connect(addr: SocketAddr) -> Client {
        let stream = TcpStream::connect(addr).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let handshake = tokio_tungstenite::client_async(format!("ws://{addr}/ws"), stream);
        let (sink, mut stream) = handshake.await.unwrap().0.split();
        let (forward, frames) = mpsc::unbounded_channel();
        let reader = tokio::spawn(async move {
            while let Some(Ok(frame)) = stream.next().await {
                forward.send(frame).ok();
            }
        });
        let (welcome, backlog) = (Value::Null, Vec::new());
        Client { welcome, sink, frames, reader, backlog, close_code: None, requests: 0 }
    }

    pub async fn player(addr: SocketAddr, name: &str) -> Client {
        Client::connect(addr).await.hello(json!({ "name": name })).await
    }

    pub async fn resume(addr: SocketAddr, token: &str) -> Client {
        Client::connect(addr).await.hello(json!({ "token": token })).await
    }

    /// Says `hello` with these fields, and expects a `welcome`.
    pub async fn hello(mut self, mut fields: Value) -> Client {
        (fields["type"], fields["protocol"]) = (json!("hello"), json!(1));
        self.ok(fields).await;
        self.welcome = self.next("welcome").await;
        self
    }

    pub fn id(&self) -> &str {
        self.welcome["player"]["id"].as_str().unwrap()
    }

    pub fn token(&self) -> &str {
        self.welcome["token"].as_str().unwrap()
    }

    pub async fn send(&mut self, message: Value) {
        self.send_frame(Message::text(message.to_string())).await;
    }

    pub async fn send_frame(&mut self, frame: Message) {
        self.sink.send(frame).await.unwrap();
    }

    /// Sends with a `ref`, and gives the `ok` or `error` that repeats it.
    pub async fn request(&mut self, mut message: Value) -> Value {
        self.requests += 1;
        let reference = json!(self.requests);
        message["ref"] = reference.clone();
        self.send(message.clone()).await;
        let at = self.find(&format!("the answer to {message}"), |m| m["ref"] == reference).await;
        let answer = self.backlog.remove(at);
        assert!(answer["type"] == "ok" || answer["message"] != "", "{answer} has no sentence");
        answer
    }

    pub async fn ok(&mut self, message: Value) {
        let answer = self.request(message.clone()).await;
        assert_eq!(answer["type"], "ok", "{message} got {answer}");
    }

    pub async fn refused(&mut self, code: &str, message: Value) {
        let answer = self.request(message.clone()).await;
        assert_eq!(answer["code"], code, "{message} got {answer}");
    }

    /// The oldest message of this type that has not been waited for.
    pub async fn next(&mut self, kind: &str) -> Value {
        self.until(kind, |_| true).await
    }

    /// The oldest message that has not been waited for.
    pub async fn next_of_any_type(&mut self) -> Value {
        let at = self.find("any message", |_| true).await;
        self.backlog.remove(at)
    }

    /// The first message of this type that fits. Older ones of the type are dropped; other types stay.
    pub async fn until(&mut self, kind: &str, fits: impl Fn(&Value) -> bool) -> Value {
        let at = self.find(&format!("a fitting {kind}"), |m| m["type"] == kind && fits(m)).await;
        let found = self.backlog.remove(at);
        self.backlog.extract_if(..at, |older| older["type"] == kind).for_each(drop);
        found
    }

    /// The first state of a game that has this status.
    pub async fn game(&mut self, status: &str) -> Value {
        self.until("game", |game| game["status"] == status).await
    }

    /// Waits for a `presence` in which the seat `x` or `o` is `here`, `away` or `gone`.
    pub async fn sees(&mut self, mark: &str, attendance: &str) {
        self.until("presence", |presence| presence[mark] == attendance).await;
    }

    /// Takes all that has arrived by the time the server answers a `ping`, in order.
    pub async fn drain(&mut self) -> Vec<Value> {
        self.ok(json!({ "type": "ping" })).await;
        self.next("pong").await;
        std::mem::take(&mut self.backlog)
    }

    /// As `drain`, giving only the messages of one type.
    pub async fn drain_of(&mut self, kind: &str) -> Vec<Value> {
        self.drain().await.into_iter().filter(|message| message["type"] == kind).collect()
    }

    /// Waits for the connection to end, and gives the server's close code if it sent one.
    pub async fn closed(&mut self) -> Option<u16> {
        let deadline = Instant::now() + PATIENCE;
        while self.receive(deadline, "the close").await {}
        self.close_code
    }

    /// Closes the socket in good order. The token stays at hand.
    pub async fn hang_up(&mut self) {
        self.sink.close().await.unwrap();
        self.closed().await;
    }

    async fn find(&mut self, what: &str, fits: impl Fn(&Value) -> bool) -> usize {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(at) = self.backlog.iter().position(&fits) {
                return at;
            }
            let open = self.receive(deadline, what).await;
            assert!(open, "closed with {:?} before {what}; {}", self.close_code, self.unread());
        }
    }

    /// Reads one frame; false at the end of the connection.
    async fn receive(&mut self, deadline: Instant, what: &str) -> bool {
        let Ok(frame) = timeout_at(deadline, self.frames.recv()).await else {
            panic!("waited in vain for {what}; {}", self.unread());
        };
        match frame {
            Some(Message::Text(text)) => self.backlog.push(schema::server_message(&text)),
            Some(Message::Close(frame)) => self.close_code = frame.map(|frame| frame.code.into()),
            Some(Message::Ping(_) | Message::Pong(_)) => {}
            Some(other) => panic!("the server sent {other:?}"),
            None => return false,
        }
        true
    }

    fn unread(&self) -> String {
        let last = self.backlog.iter().skip(self.backlog.len().saturating_sub(8));
        last.fold("the last unread messages:".into(), |all, message| format!("{all}\n{message}"))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.reader.abort();
    }
}

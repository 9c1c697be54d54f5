//! One WebSocket to a server of any kind.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures::{SinkExt, StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

/// How long anything that is due may take before the run fails.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);
/// How many arrive at once, where arriving is not what is measured.
const LANES: usize = 50;
/// Linux searches slowly for a free port once an address has used half of them.
const SOURCE_ADDRESSES: u8 = 16;

static PINGS: AtomicU64 = AtomicU64::new(0);

/// By all clients so far.
pub(crate) fn pings_heard() -> u64 {
    PINGS.load(Ordering::Relaxed)
}

pub(crate) struct Client {
    socket: WebSocketStream<TcpStream>,
    pub id: String,
    pub token: String,
}

/// An `error` message.
#[derive(Debug)]
pub(crate) struct Refused(Utf8Bytes);

impl Refused {
    pub(crate) fn asks_to_try_again(&self) -> bool {
        serde_json::from_str::<Value>(&self.0).is_ok_and(|error| error["code"] == "unavailable")
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "refused: {}", self.0)
    }
}

pub(crate) async fn dial(server: SocketAddr) -> Result<TcpStream> {
    static DIALLED: AtomicU8 = AtomicU8::new(0);
    let socket = if server.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    if server.ip() == Ipv4Addr::LOCALHOST {
        let host = 1 + DIALLED.fetch_add(1, Ordering::Relaxed) % SOURCE_ADDRESSES;
        socket.bind((Ipv4Addr::new(127, 0, 0, host), 0).into())?;
    }
    let stream = socket.connect(server).await.with_context(|| format!("cannot reach {server}"))?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// Runs `arrive` for each number below `count`, a few at a time.
pub(crate) async fn in_lanes<T, F: Future<Output = Result<T>>>(
    count: usize,
    arrive: impl FnMut(usize) -> F,
) -> Result<Vec<T>> {
    let all = stream::iter(0..count).map(arrive).map(|one| timeout(PATIENCE, one));
    all.buffer_unordered(LANES).map(|one| one.context("no answer")?).try_collect().await
}

/// A message's `type`, which the server writes first.
pub(crate) fn kind(text: &str) -> &str {
    text.strip_prefix(r#"{"type":""#).and_then(|rest| rest.split('"').next()).unwrap_or_default()
}

impl Client {
    pub(crate) async fn connect(server: SocketAddr, path: &str) -> Result<Client> {
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let (url, stream) = (format!("ws://{server}{path}"), dial(server).await?);
        let (socket, _) = client_async_with_config(url, stream, Some(config)).await?;
        Ok(Client { socket, id: String::new(), token: String::new() })
    }

    /// A new player, or with a token that player again.
    pub(crate) async fn hello(server: SocketAddr, token: Option<&str>) -> Result<Client> {
        Client::greet(server, json!({"type": "hello", "protocol": 1, "token": token})).await
    }

    /// As [`Client::hello`], with the feature `games`.
    pub(crate) async fn with_games(server: SocketAddr, token: Option<&str>) -> Result<Client> {
        let hello = json!({"type": "hello", "protocol": 1, "token": token, "features": ["games"]});
        Client::greet(server, hello).await
    }

    async fn greet(server: SocketAddr, hello: Value) -> Result<Client> {
        let mut client = Client::connect(server, "/ws").await?;
        client.send(hello.to_string()).await?;
        let welcome: Value = serde_json::from_str(&client.next("welcome").await?)?;
        let text = |value: &Value| value.as_str().map(str::to_owned).context("a bad welcome");
        (client.id, client.token) = (text(&welcome["player"]["id"])?, text(&welcome["token"])?);
        Ok(client)
    }

    /// A new player who has sent one message.
    pub(crate) async fn saying(server: SocketAddr, message: Value) -> Result<Client> {
        let mut client = Client::hello(server, None).await?;
        client.send(message.to_string()).await?;
        Ok(client)
    }

    pub(crate) async fn send(&mut self, message: impl Into<Message>) -> Result<()> {
        Ok(self.socket.send(message.into()).await?)
    }

    /// Pings are answered on the way.
    pub(crate) async fn frame(&mut self) -> Result<Message> {
        loop {
            match self.socket.next().await.context("the socket ended")?? {
                Message::Ping(_) => _ = PINGS.fetch_add(1, Ordering::Relaxed),
                other => return Ok(other),
            }
        }
    }

    /// Drops whatever comes before the answer to a ping.
    pub(crate) async fn round_trip(&mut self) -> Result<()> {
        self.send(Message::Ping(Default::default())).await?;
        while !self.frame().await?.is_pong() {}
        Ok(())
    }

    /// The next message, unless it is a refusal.
    pub(crate) async fn any(&mut self) -> Result<Utf8Bytes> {
        match self.frame().await? {
            Message::Text(text) if kind(&text) == "error" => bail!(Refused(text)),
            Message::Text(text) => Ok(text),
            other => bail!("unexpected: {other:?}"),
        }
    }

    /// The next message of this type.
    pub(crate) async fn next(&mut self, wanted: &str) -> Result<Utf8Bytes> {
        loop {
            let text = self.any().await?;
            if kind(&text) == wanted {
                return Ok(text);
            }
        }
    }

    /// Stays connected while no game should change. It ends only by failing.
    pub(crate) async fn idle(&mut self) -> Result<()> {
        bail!("unexpected: {}", self.next("game").await?)
    }
}

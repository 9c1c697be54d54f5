//! Spectators who stop reading while a game goes on.

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpSocket, TcpStream};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{PATIENCE, Table, TestServer};

type Socket = WebSocketStream<TcpStream>;

/// At 2 KB a state, this is several times the server's send buffer.
const STATES: usize = 600;
const BATCH: usize = 40;

/// A game whose states are as long as any.
async fn crowded_board(server: &TestServer) -> Table {
    let mut table = Table::open(server, json!({ "variant": "20x20x20" })).await;
    table.play(&(0..378).collect::<Vec<_>>()).await;
    table
}

/// A socket that reads only when told to, and checks nothing.
async fn raw_socket(server: &TestServer, socket: TcpSocket, token: Option<&str>) -> Socket {
    let stream = socket.connect(server.addr).await.unwrap();
    stream.set_nodelay(true).unwrap();
    let url = format!("ws://{}/ws", server.addr);
    let (mut socket, _) = tokio_tungstenite::client_async(url, stream).await.unwrap();
    let features = if token.is_none() { json!(["games"]) } else { json!([]) };
    let hello = json!({ "type": "hello", "protocol": 1, "token": token, "features": features });
    send(&mut socket, hello).await;
    socket
}

async fn send(socket: &mut Socket, message: Value) {
    socket.send(Message::text(message.to_string())).await.unwrap();
}

async fn next_text(socket: &mut Socket) -> String {
    loop {
        let frame = tokio::time::timeout(PATIENCE, socket.next()).await.unwrap();
        if let Message::Text(text) = frame.unwrap().unwrap() {
            return text.as_str().into();
        }
    }
}

async fn stalled_spectator(server: &TestServer, request: Value) -> Socket {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    let mut socket = raw_socket(server, socket, None).await;
    send(&mut socket, request).await;
    socket
}

fn wall_of(table: &Table) -> Value {
    json!({ "type": "wall", "games": [table.state["game"]] })
}

/// Changes the game again and again, while the spectators show that they are alive.
async fn flood(server: &TestServer, table: &mut Table, spectators: &mut [Socket]) {
    table.x.until("presence", |presence| presence["watchers"] == spectators.len()).await;
    // Holding so many states against the schema would take longer than a reader may stall.
    table.x.hang_up().await;
    table.o.hang_up().await;
    let mut player = raw_socket(server, TcpSocket::new_v4().unwrap(), Some(table.x.token())).await;
    for _ in 0..STATES / BATCH {
        for kind in ["offer", "decline"].into_iter().cycle().take(BATCH) {
            send(&mut player, table.deal(kind, "draw")).await;
        }
        send(&mut player, json!({ "type": "ping" })).await;
        while !next_text(&mut player).await.contains("pong\"") {}
        for spectator in &mut *spectators {
            // The server may have dropped it by now.
            spectator.send(Message::Pong(Default::default())).await.ok();
        }
    }
    let before = table.state["seq"].as_u64().unwrap();
    table.resume(server).await;
    table.play(&[399]).await;
    assert!(table.state["seq"].as_u64().unwrap() > before + STATES as u64);
}

#[tokio::test]
async fn a_reader_that_falls_behind_misses_states_but_not_the_newest() {
    let server = TestServer::start();
    let mut table = crowded_board(&server).await;
    let mut spectators = [
        stalled_spectator(&server, table.message("watch")).await,
        stalled_spectator(&server, wall_of(&table)).await,
    ];
    flood(&server, &mut table, &mut spectators).await;
    for spectator in &mut spectators {
        let mut seen = Vec::new();
        while seen.last() != Some(&table.state["seq"].as_u64()) {
            let message: Value = serde_json::from_str(&next_text(spectator).await).unwrap();
            seen.extend((message["type"] == "game").then(|| message["seq"].as_u64()));
        }
        assert!(seen.is_sorted() && seen.len() < STATES, "{} states", seen.len());
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn two_hundred_readers_that_never_read_cost_little_memory_and_stop_nobody() {
    let server = TestServer::start();
    let peak_kib = || -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    };
    let mut table = crowded_board(&server).await;
    let before = peak_kib();
    let requests = [table.message("watch"), wall_of(&table)].into_iter().cycle().take(200);
    let spectators = requests.map(|request| stalled_spectator(&server, request));
    let mut spectators = futures::future::join_all(spectators).await;
    flood(&server, &mut table, &mut spectators).await;
    let grown = peak_kib() - before;
    println!("200 stalled readers took {grown} KiB");
    assert!(grown < 200 * 128, "{grown} KiB");
}

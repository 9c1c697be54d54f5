//! Spectators who stop reading while a game goes on.

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpSocket, TcpStream};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{PATIENCE, Table, TestServer};

type Socket = WebSocketStream<TcpStream>;

/// At 2 KB a state, this is more than the kernel buffers for a socket.
const STATES: usize = 2400;

/// A game whose states are as long as any.
async fn crowded_board(server: &TestServer) -> Table {
    let mut table = Table::open(server, json!({ "variant": "20x20x20" })).await;
    table.play(&(0..378).collect::<Vec<_>>()).await;
    table
}

async fn stalled_spectator(server: &TestServer, table: &Table) -> Socket {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    let stream = socket.connect(server.addr).await.unwrap();
    let url = format!("ws://{}/ws", server.addr);
    let (mut socket, _) = tokio_tungstenite::client_async(url, stream).await.unwrap();
    for message in [json!({ "type": "hello", "protocol": 1 }), table.message("watch")] {
        socket.send(Message::text(message.to_string())).await.unwrap();
    }
    socket
}

/// Changes the game again and again, while the spectators show that they are alive.
async fn flood(table: &mut Table, spectators: &mut [Socket]) {
    table.x.until("presence", |presence| presence["watchers"] == spectators.len()).await;
    for round in 0..STATES / 2 {
        for kind in ["offer", "decline"] {
            table.x.send(table.deal(kind, "draw")).await;
        }
        if round % 20 == 19 {
            table.x.drain().await;
            table.o.drain().await;
            for spectator in &mut *spectators {
                // The server may have dropped it by now.
                spectator.send(Message::Pong(Default::default())).await.ok();
            }
        }
    }
    table.play(&[399]).await;
}

#[tokio::test]
async fn a_reader_that_falls_behind_misses_states_but_not_the_newest() {
    let server = TestServer::start();
    let mut table = crowded_board(&server).await;
    let mut spectators = [stalled_spectator(&server, &table).await];
    flood(&mut table, &mut spectators).await;
    let mut seen = Vec::new();
    while seen.last() != Some(&table.state["seq"].as_u64()) {
        let frame = tokio::time::timeout(PATIENCE, spectators[0].next()).await.unwrap();
        if let Message::Text(text) = frame.unwrap().unwrap() {
            let message: Value = serde_json::from_str(&text).unwrap();
            seen.extend((message["type"] == "game").then(|| message["seq"].as_u64()));
        }
    }
    assert!(seen.is_sorted() && seen.len() < STATES, "{} states", seen.len());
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
    let spectators = (0..200).map(|_| stalled_spectator(&server, &table));
    let mut spectators = futures::future::join_all(spectators).await;
    flood(&mut table, &mut spectators).await;
    let grown = peak_kib() - before;
    println!("200 stalled readers took {grown} KiB");
    assert!(grown < 200 * 128, "{grown} KiB");
}

//! The floor: a tokio-tungstenite server that answers each frame with what Noughts would send.
//!
//! It parses nothing, judges nothing and stores nothing. A socket's path names its room.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use futures::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio_tungstenite::accept_hdr_async_with_config;
use tokio_tungstenite::tungstenite::handshake::server::{
    Callback, ErrorResponse, Request, Response,
};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};

use crate::client::{Client, kind};
use crate::pair::Pair;
use crate::state::{DRAW, State};

/// What both players are sent after each message of one game and its rematch.
#[derive(Serialize, Deserialize)]
pub(crate) struct Script {
    pub game: String,
    answers: Vec<Vec<String>>,
}

impl Script {
    /// Takes the frames from a real game, so that their number and size are those of this build.
    pub(crate) async fn record(server: SocketAddr) -> Result<Script> {
        let mut pair = Pair::open(&[server], 0).await?;
        let moves = (0..DRAW.len()).map(|ply| (ply % 2, pair.move_request(ply)));
        let rematch = [(0, pair.rematch_request("offer")), (1, pair.rematch_request("accept"))];
        let mut answers = Vec::new();
        for (seat, request) in moves.chain(rematch).collect::<Vec<_>>() {
            until_pong(&mut pair.seats[seat]).await?;
            pair.seats[seat].send(request).await?;
            answers.push(until_pong(&mut pair.seats[seat]).await?);
        }
        // The rematch takes the first game's id, which closes the circle.
        let last = answers.last_mut().context("no answers")?;
        let next = State::parse(&last[0])?.next.context("no rematch")?.to_owned();
        last.iter_mut().for_each(|text| *text = text.replace(&next, &pair.game));
        Ok(Script { game: pair.game, answers })
    }

    /// The mean of what a player is sent for a move.
    pub(crate) fn bytes_a_move(&self) -> usize {
        self.answers[..DRAW.len()].iter().flatten().map(String::len).sum::<usize>() / DRAW.len()
    }
}

async fn until_pong(client: &mut Client) -> Result<Vec<String>> {
    client.send(r#"{"type":"ping"}"#).await?;
    let mut texts = Vec::new();
    loop {
        match client.any().await? {
            text if kind(&text) == "pong" => return Ok(texts),
            text => texts.push(text.to_string()),
        }
    }
}

type Answer = &'static [Utf8Bytes];
type Rooms = Mutex<HashMap<String, Arc<Mutex<Room>>>>;

#[derive(Default)]
struct Room {
    members: Vec<UnboundedSender<Answer>>,
    frames_heard: usize,
}

pub(crate) async fn serve(script: &Path) -> Result<()> {
    let script: Script = serde_json::from_slice(&std::fs::read(script)?)?;
    let leak = |texts: Vec<String>| &*Vec::from_iter(texts.into_iter().map(Utf8Bytes::from)).leak();
    let answers: &[Answer] = Vec::from_iter(script.answers.into_iter().map(leak)).leak();
    let rooms: &Rooms = Box::leak(Box::default());
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("listening on http://{}", listener.local_addr()?);
    loop {
        tokio::spawn(carry(listener.accept().await?.0, rooms, answers));
    }
}

/// Seats a socket during its handshake, so that it misses nothing sent after it.
struct Seating<'a>(&'a Rooms, UnboundedSender<Answer>, &'a mut Option<Arc<Mutex<Room>>>);

impl Callback for Seating<'_> {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        let Seating(rooms, member, entered) = self;
        let mut rooms = rooms.lock().expect("no task panics");
        let room = rooms.entry(request.uri().path().to_owned()).or_default();
        room.lock().expect("no task panics").members.push(member);
        *entered = Some(room.clone());
        Ok(response)
    }
}

async fn carry(stream: TcpStream, rooms: &Rooms, answers: &[Answer]) -> Result<()> {
    stream.set_nodelay(true)?;
    let ((member, mut inbox), mut room) = (mpsc::unbounded_channel(), None);
    let config = Some(WebSocketConfig::default().read_buffer_size(1024));
    let seating = Seating(rooms, member, &mut room);
    let mut socket = Box::pin(accept_hdr_async_with_config(stream, seating, config)).await?;
    let room = room.context("no room")?;
    loop {
        tokio::select! {
            biased;
            Some(answer) = inbox.recv() => {
                for text in answer {
                    socket.feed(Message::Text(text.clone())).await?;
                }
                socket.flush().await?;
            }
            frame = socket.next() => {
                frame.context("the socket ended")??;
                let mut room = room.lock().expect("no task panics");
                let answer = answers[room.frames_heard % answers.len()];
                room.frames_heard += 1;
                room.members.retain(|member| member.send(answer).is_ok());
            }
        }
    }
}

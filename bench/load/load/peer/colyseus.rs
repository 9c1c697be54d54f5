//! As much of Colyseus's protocol as the benchmark's two rooms use.

use std::net::SocketAddr;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use super::{Game, Player, Seat};
use crate::http::Http;

const JOIN_ROOM: u8 = 10;
const ROOM_DATA: u8 = 13;
const ROOM_STATE: u8 = 14;
const ROOM_STATE_PATCH: u8 = 15;
/// In a patch, the number of the structure that the following changes are to comes next.
const SWITCH: u8 = 0xff;
const BOARD: u8 = 1;

pub(crate) struct Colyseus;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reservation {
    process_id: String,
    room_id: String,
    session_id: String,
}

impl Colyseus {
    /// `form` names a room of `colyseus-server.mjs`.
    pub(crate) async fn open(server: SocketAddr, form: &str) -> Result<[Player<Colyseus>; 2]> {
        let mut http = Http::connect(server).await?;
        let mut enter = async |how: String| {
            let Reservation { process_id, room_id, session_id } =
                http.post(&format!("/matchmake/{how}"), json!({})).await?;
            let path = format!("/{process_id}/{room_id}?sessionId={session_id}");
            let mut player = Player::connect(server, &path, Colyseus).await?;
            player.hear().await?;
            // A pong shows that the server has taken the player's confirmation.
            player.client.round_trip().await?;
            anyhow::Ok((player, room_id))
        };
        let (x, room) = enter(format!("create/{form}")).await?;
        Ok([x, enter(format!("joinById/{room}")).await?.0])
    }
}

impl Seat for Colyseus {
    fn request(&self, _: usize, cell: usize) -> Message {
        [&[ROOM_DATA], &b"\xa4move"[..], &[cell as u8]].concat().into()
    }

    fn read(&self, frame: Message, game: &mut Game) -> Result<Option<Message>> {
        match &*frame.into_data() {
            [JOIN_ROOM, ..] => return Ok(Some(vec![JOIN_ROOM].into())),
            [ROOM_STATE | ROOM_STATE_PATCH, changes @ ..] => patch(game, changes)?,
            [ROOM_DATA, data @ ..] => {
                let state = data.strip_prefix(b"\xa4game").context("an unknown message")?;
                *game = rmp_serde::from_slice(state)?;
            }
            other => bail!("unexpected: {other:x?}"),
        }
        Ok(None)
    }
}

/// The state's fields are numbered as in [`Game`], and the top bit says that one is new.
fn patch(game: &mut Game, mut changes: &[u8]) -> Result<()> {
    let mut structure = 0;
    while !changes.is_empty() {
        changes = match (structure, changes) {
            (_, &[SWITCH, next, ref rest @ ..]) => {
                structure = next;
                rest
            }
            (BOARD, &[_, cell @ ..9, mark, ref rest @ ..]) => {
                game.board[usize::from(cell)] = mark;
                rest
            }
            (0, &[0x80, BOARD, ref rest @ ..]) => rest,
            (0, &[field @ (0x01 | 0x81 | 0x02 | 0x82), value, ref rest @ ..]) => {
                *(if field & 1 == 1 { &mut game.turn } else { &mut game.result }) = value;
                rest
            }
            (0, &[0x03 | 0x83, a, b, c, d, ref rest @ ..]) => {
                game.ply = u32::from_le_bytes([a, b, c, d]) as usize;
                rest
            }
            _ => bail!("an unknown change: {changes:x?}"),
        };
    }
    Ok(())
}

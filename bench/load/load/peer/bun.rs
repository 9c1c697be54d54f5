//! The Bun server's protocol: JSON, in frames as long as those of Noughts.

use std::net::SocketAddr;

use anyhow::Result;
use tokio_tungstenite::tungstenite::Message;

use super::{Game, Player, Seat};
use crate::pair::move_request;
use crate::state::DRAW;

pub(crate) struct Bun {
    /// Only its length matters.
    game_id: String,
}

impl Bun {
    pub(crate) async fn open(
        server: SocketAddr,
        room: usize,
        game_id: &str,
    ) -> Result<[Player<Bun>; 2]> {
        let enter = async |mark: u8| {
            let seat = Bun { game_id: game_id.to_owned() };
            Player::connect(server, &format!("/{room}/{mark}"), seat).await
        };
        Ok([enter(1).await?, enter(2).await?])
    }
}

impl Seat for Bun {
    fn request(&self, ply: usize, cell: usize) -> Message {
        move_request(&self.game_id, ply % DRAW.len(), cell).into()
    }

    fn read(&self, frame: Message, game: &mut Game) -> Result<Option<Message>> {
        *game = serde_json::from_str(frame.to_text()?)?;
        Ok(None)
    }
}

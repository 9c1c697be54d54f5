//! As much of boardgame.io's protocol, on Socket.IO, as one match uses.

use std::net::SocketAddr;

use anyhow::{Result, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use super::{Game, Player, Seat};
use crate::http::Http;

const ROUTES: &str = "/games/tictactoe";
/// How Socket.IO's packets begin, in the game's namespace.
const CONNECT: &str = "40/tictactoe,";
const EVENT: &str = "42/tictactoe,";
const PING: &str = "2";
const PONG: &str = "3";

pub(crate) struct BoardgameIo {
    id: String,
    player: &'static str,
    credentials: Value,
}

#[derive(Deserialize)]
struct State {
    #[serde(rename = "G")]
    game: Game,
}

#[derive(Deserialize)]
struct Sync {
    state: State,
}

impl BoardgameIo {
    pub(crate) async fn open(server: SocketAddr) -> Result<[Player<BoardgameIo>; 2]> {
        let mut http = Http::connect(server).await?;
        let made: Value = http.post(&format!("{ROUTES}/create"), json!({"numPlayers": 2})).await?;
        let id: String = Deserialize::deserialize(&made["matchID"])?;
        let mut enter = async |player| {
            let who = json!({"playerID": player, "playerName": player});
            let joined: Value = http.post(&format!("{ROUTES}/{id}/join"), who).await?;
            let credentials = joined["playerCredentials"].clone();
            let seat = BoardgameIo { id: id.clone(), player, credentials };
            let path = "/socket.io/?EIO=4&transport=websocket";
            let mut player = Player::connect(server, path, seat).await?;
            while player.game == Game::default() {
                player.hear().await?;
            }
            anyhow::Ok(player)
        };
        Ok([enter("0").await?, enter("1").await?])
    }
}

impl Seat for BoardgameIo {
    fn request(&self, ply: usize, cell: usize) -> Message {
        let BoardgameIo { id, player, credentials } = self;
        let payload =
            json!({"type": "move", "args": [cell], "playerID": player, "credentials": credentials});
        event(json!(["update", {"type": "MAKE_MOVE", "payload": payload}, ply, id, player]))
    }

    fn read(&self, frame: Message, game: &mut Game) -> Result<Option<Message>> {
        let text = frame.to_text()?;
        match text.strip_prefix(EVENT) {
            Some(event) if event.starts_with(r#"["update""#) => {
                let (_, _, state, _): (IgnoredAny, IgnoredAny, State, IgnoredAny) =
                    serde_json::from_str(event)?;
                *game = state.game;
            }
            Some(event) if event.starts_with(r#"["sync""#) => {
                let (_, _, sync): (IgnoredAny, IgnoredAny, Sync) = serde_json::from_str(event)?;
                *game = sync.state.game;
            }
            Some(event) if event.starts_with(r#"["matchData""#) => {}
            None if text == PING => return Ok(Some(PONG.into())),
            None if text.starts_with("0{") => return Ok(Some(CONNECT.into())),
            None if text.starts_with(CONNECT) => {
                return Ok(Some(event(json!(["sync", self.id, self.player, self.credentials, 2]))));
            }
            _ => bail!("unexpected: {text}"),
        }
        Ok(None)
    }
}

fn event(arguments: Value) -> Message {
    format!("{EVENT}{arguments}").into()
}

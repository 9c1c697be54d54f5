//! One WebSocket connection, in the protocol's messages.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use noughts_protocol::{
    ClientMessage, ErrorCode, MAX_SERVER_MESSAGE, Player, Refusal, ServerMessage, Token,
};
use serde::Serialize;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::stream::Stream;
use crate::profile::player::Me;
use crate::{Address, Error};

/// The server pings every 5 s, so a link this quiet has missed two pings.
const SILENCE: Duration = Duration::from_secs(12);

pub(crate) struct Socket {
    pub address: Address,
    stream: WebSocketStream<Box<dyn Stream>>,
    last_heard: Instant,
}

/// The server's answer to `hello`.
pub(crate) struct Welcome {
    pub player: Player,
    pub token: Token,
    pub game: Option<noughts_protocol::GameId>,
}

impl Socket {
    pub(super) async fn open(address: Address, stream: Box<dyn Stream>) -> Result<Socket, String> {
        let scheme = if address.secure { "wss" } else { "ws" };
        let url = format!("{scheme}://{}{}/ws", address.authority(), address.prefix);
        let config = WebSocketConfig::default()
            .max_message_size(Some(MAX_SERVER_MESSAGE))
            .max_frame_size(Some(MAX_SERVER_MESSAGE));
        match client_async_with_config(url, stream, Some(config)).await {
            Ok((stream, _)) => Ok(Socket { address, stream, last_heard: Instant::now() }),
            Err(tungstenite::Error::Http(response)) => {
                let body = response.body().as_deref().unwrap_or_default();
                Err(match serde_json::from_slice::<Refusal>(body) {
                    Ok(refusal) => refusal.message.trim_end_matches('.').to_owned(),
                    Err(_) => format!("it answers {}, not as a Noughts server", response.status()),
                })
            }
            Err(_) if address.secure => Err("it does not answer as a Noughts server".into()),
            Err(_) => Err("it does not answer as a Noughts server; it may need https://".into()),
        }
    }

    /// The outer error is the link's, the inner one the server's.
    pub(crate) async fn hello(&mut self, me: &Me) -> Result<Result<Welcome, Refusal>, Error> {
        // With a token the name is left out, so that a change made on another device stands.
        let name = me.name.clone().filter(|_| me.token.is_none());
        let (token, program) = (me.token.clone(), me.program);
        self.send(None, &ClientMessage::hello(name, token, program)).await?;
        loop {
            match self.receive().await? {
                ServerMessage::Welcome { player, token, game, .. } => {
                    return Ok(Ok(Welcome { player, token, game }));
                }
                ServerMessage::Error { refusal, .. } => return Ok(Err(refusal)),
                _ => {}
            }
        }
    }

    pub(crate) async fn send(
        &mut self,
        reference: Option<i64>,
        message: &ClientMessage,
    ) -> Result<(), Error> {
        #[derive(Serialize)]
        struct Request<'a> {
            #[serde(flatten)]
            message: &'a ClientMessage,
            #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
            reference: Option<i64>,
        }
        let text = serde_json::to_string(&Request { message, reference }).map_err(Error::new)?;
        match timeout(SILENCE, self.stream.send(Message::text(text))).await {
            Ok(Ok(())) => Ok(()),
            _ => Err(lost()),
        }
    }

    /// The next message. Safe to cancel.
    pub(crate) async fn receive(&mut self) -> Result<ServerMessage, Error> {
        loop {
            let frame = timeout_at(self.last_heard + SILENCE, self.stream.next()).await;
            let frame = frame.map_err(|_| Error::new("The server has gone silent."))?;
            self.last_heard = Instant::now();
            match frame.and_then(Result::ok).ok_or_else(lost)? {
                Message::Text(text) => {
                    return Ok(serde_json::from_str(&text).unwrap_or_else(|_| unreadable()));
                }
                Message::Close(Some(close)) if close.code == CloseCode::Restart => {
                    return Err(Error::new("The server has stopped."));
                }
                Message::Close(_) => return Err(Error::new("The server closed the connection.")),
                _ => {}
            }
        }
    }

    pub(super) async fn close(mut self) {
        // Leaving does not depend on the server hearing the goodbye.
        let _ = self.stream.close(None).await;
    }
}

fn lost() -> Error {
    Error::new("The connection was lost.")
}

fn unreadable() -> ServerMessage {
    let sentence = "The server sent something that this version of Noughts cannot read.";
    ServerMessage::Error { refusal: Refusal::new(ErrorCode::Unknown, sentence), reference: None }
}

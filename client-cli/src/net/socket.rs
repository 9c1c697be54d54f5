//! One WebSocket connection, in the protocol's messages.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use noughts_protocol::{ClientMessage, ErrorCode, MAX_SERVER_MESSAGE, Refusal};
use serde::Serialize;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder, Message as Frame};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::USER_AGENT;
use super::stream::Stream;
use crate::wire::{self, Message, Request, Welcome};
use crate::{Address, Error};

/// The server pings every 5 s, so a link this quiet has missed two pings.
const SILENCE: Duration = Duration::from_secs(12);
/// The default is 128 KiB, and a server may run a thousand clients.
const READ_BYTES: usize = 4096;

pub(crate) struct Socket {
    pub address: Address,
    stream: WebSocketStream<Box<dyn Stream>>,
    last_heard: Instant,
}

impl Socket {
    pub(super) async fn open(address: Address, stream: Box<dyn Stream>) -> Result<Socket, String> {
        let scheme = if address.secure { "wss" } else { "ws" };
        let url = format!("{scheme}://{}{}/ws", address.authority(), address.prefix);
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BYTES)
            .max_message_size(Some(MAX_SERVER_MESSAGE))
            .max_frame_size(Some(MAX_SERVER_MESSAGE));
        let request = ClientRequestBuilder::new(url.parse().map_err(|_| "its address is no URL")?)
            .with_header("User-Agent", USER_AGENT);
        match client_async_with_config(request, stream, Some(config)).await {
            Ok((stream, _)) => Ok(Socket { address, stream, last_heard: Instant::now() }),
            Err(tungstenite::Error::Http(response)) => {
                let body = response.body().as_deref().unwrap_or_default();
                Err(match serde_json::from_slice(body).ok().as_ref().and_then(wire::refusal) {
                    Some(refusal) => refusal.message.trim_end_matches('.').to_owned(),
                    None => format!("it answers {}, not as a Noughts server", response.status()),
                })
            }
            Err(_) if address.secure => Err("it does not answer as a Noughts server".into()),
            Err(_) => Err("it does not answer as a Noughts server; it may need https://".into()),
        }
    }

    /// Says each `hello` until one has a token that the server knows, or fails for another reason.
    /// The outer error is the link's, the inner one the server's.
    pub(crate) async fn hello(
        &mut self,
        hellos: Vec<ClientMessage>,
    ) -> Result<Result<Welcome, Refusal>, Error> {
        let mut last = Refusal::new(ErrorCode::BadToken, "There is no key to sign in with.");
        for hello in hellos {
            self.send(None, &hello.into()).await?;
            last = loop {
                match self.receive().await? {
                    Message::Welcome(welcome) => return Ok(Ok(welcome)),
                    Message::Error(refusal, _) => break refusal,
                    _ => {}
                }
            };
            if last.code != ErrorCode::BadToken {
                break;
            }
        }
        Ok(Err(last))
    }

    pub(crate) async fn send(
        &mut self,
        reference: Option<i64>,
        request: &Request,
    ) -> Result<(), Error> {
        #[derive(Serialize)]
        struct Referenced<'a> {
            #[serde(flatten)]
            request: &'a Request,
            #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
            reference: Option<i64>,
        }
        let text = serde_json::to_string(&Referenced { request, reference }).map_err(Error::new)?;
        match timeout(SILENCE, self.stream.send(Frame::text(text))).await {
            Ok(Ok(())) => Ok(()),
            _ => Err(lost()),
        }
    }

    /// The next message. Safe to cancel.
    pub(crate) async fn receive(&mut self) -> Result<Message, Error> {
        loop {
            let frame = timeout_at(self.last_heard + SILENCE, self.stream.next()).await;
            let frame = frame.map_err(|_| Error::new("The server has gone silent."))?;
            self.last_heard = Instant::now();
            match frame.and_then(Result::ok).ok_or_else(lost)? {
                Frame::Text(text) => return Ok(Message::parse(&text)),
                Frame::Close(Some(close)) if close.code == CloseCode::Restart => {
                    return Err(Error::new("The server has stopped."));
                }
                Frame::Close(_) => return Err(Error::new("The server closed the connection.")),
                _ => {}
            }
        }
    }

    pub(crate) async fn close(mut self) {
        // Leaving does not depend on the server hearing the goodbye.
        let _ = self.stream.close(None).await;
    }
}

fn lost() -> Error {
    Error::new("The connection was lost.")
}

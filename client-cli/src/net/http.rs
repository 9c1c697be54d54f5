//! The server's HTTP routes, on the same connect code as the socket.

use std::time::Duration;

use http_body_util::{BodyExt, Empty, Limited};
use hyper::body::Bytes;
use hyper::{Request, StatusCode, header};
use hyper_util::rt::TokioIo;
use noughts_protocol::{
    Game, GameId, History, Invite, Leaderboard, PlayerId, Profile, Refusal, Token,
};
use noughts_rules::Variant;
use serde::de::DeserializeOwned;
use url::form_urlencoded::byte_serialize;

use super::dial::Dialer;
use super::stream::Stream;
use crate::{Address, Error};

const MAX_BODY: usize = 1 << 20;
const ANSWER_TIME: Duration = Duration::from_secs(15);
/// As many games as the smallest window lists.
const HISTORY_PAGE: usize = 10;

#[derive(Clone)]
pub(crate) struct Http {
    dialer: Dialer,
    pub token: Option<Token>,
}

impl Http {
    pub(crate) fn new(dialer: Dialer, token: Option<Token>) -> Http {
        Http { dialer, token }
    }

    pub(crate) async fn leaderboard(&self, variant: Variant) -> Result<Leaderboard, Error> {
        self.get(&format!("leaderboard?variant={variant}"), None).await
    }

    pub(crate) async fn profile(&self, id: PlayerId) -> Result<Profile, Error> {
        self.get(&format!("players/{id}"), None).await
    }

    pub(crate) async fn history(
        &self,
        id: PlayerId,
        before: Option<&String>,
    ) -> Result<History, Error> {
        let mut games = format!("players/{id}/games?limit={HISTORY_PAGE}");
        if let Some(before) = before {
            games.extend(["&before="].into_iter().chain(byte_serialize(before.as_bytes())));
        }
        self.get(&games, self.token.as_ref().filter(|token| token.player() == id)).await
    }

    pub(crate) async fn game(&self, id: GameId) -> Result<Box<Game>, Error> {
        self.get(&format!("games/{id}"), None).await
    }

    pub(crate) async fn invited_game(&self, invite: Invite) -> Result<Box<Game>, Error> {
        self.get(&format!("invites/{invite}"), None).await
    }

    async fn get<T: DeserializeOwned>(
        &self,
        route: &str,
        token: Option<&Token>,
    ) -> Result<T, Error> {
        let (address, stream) = self.dialer.stream().await?;
        let failed = |why: &dyn std::fmt::Display| {
            Error::new(format!("No usable answer from {address}: {why}."))
        };
        let exchange = tokio::time::timeout(ANSWER_TIME, exchange(&address, stream, route, token));
        let (status, body) =
            exchange.await.map_err(|why| failed(&why))?.map_err(|why| failed(&why))?;
        if status.is_success() {
            return serde_json::from_slice(&body).map_err(|why| failed(&why));
        }
        Err(serde_json::from_slice::<Refusal>(&body).map_or_else(|_| failed(&status), Error::new))
    }
}

async fn exchange(
    address: &Address,
    stream: Box<dyn Stream>,
    route: &str,
    token: Option<&Token>,
) -> Result<(StatusCode, Bytes), Box<dyn std::error::Error + Send + Sync>> {
    let mut request = Request::get(format!("{}/api/{route}", address.prefix))
        .header(header::HOST, address.authority());
    if let Some(token) = token {
        request = request.header(header::AUTHORIZATION, format!("Bearer {}", token.expose()));
    }
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    let (head, body) =
        sender.send_request(request.body(Empty::<Bytes>::new())?).await?.into_parts();
    Ok((head.status, Limited::new(body, MAX_BODY).collect().await?.to_bytes()))
}

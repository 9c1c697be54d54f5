//! The server's HTTP routes, on the same connect code as the socket.

use std::fmt::Display;
use std::time::Duration;

use http_body_util::{BodyExt, Empty, Limited};
use hyper::body::Bytes;
use hyper::{Request, StatusCode, header};
use hyper_util::rt::TokioIo;
use noughts_protocol::{ErrorCode, GameId, Invite, PlayerId, Refusal, Token, TournamentId};
use noughts_rules::Variant;
use serde_json::Value;
use url::form_urlencoded::{Serializer, byte_serialize};

use super::dial::Dialer;
use super::stream::Stream;
use crate::wire::{
    FEATURES, Game, History, Leaderboard, Named, Played, Profile, Tournament, Versus, refusal,
};
use crate::{Address, Error};

const MAX_BODY: usize = 1 << 20;
const ANSWER_TIME: Duration = Duration::from_secs(15);
/// As many games as the smallest window lists.
const HISTORY_PAGE: &str = "10";
const LONGEST_PAGE: &str = "50";

/// What a server says when asked for a player's unfinished games.
pub(crate) enum Unfinished {
    Listed(History),
    UnknownKey,
    /// It is older than the route.
    NoRoute,
}

#[derive(Clone)]
pub(crate) struct Http {
    dialer: Dialer,
    pub token: Option<Token>,
}

impl Http {
    pub(crate) fn new(dialer: Dialer, token: Option<Token>) -> Http {
        Http { dialer, token }
    }

    /// Any server can give its key for pushes at once, and no tunnel's own page looks like it.
    pub(crate) async fn check(&self) -> Result<(), Error> {
        self.get(&route(&["push"], &[]), None, |body| body["key"].as_str().map(drop)).await
    }

    pub(crate) async fn leaderboard(&self, variant: Variant) -> Result<Leaderboard, Error> {
        let route = route(&["leaderboard"], &[("variant", &variant.to_string())]);
        self.get(&route, None, Leaderboard::read).await
    }

    pub(crate) async fn profile(&self, id: &Named<PlayerId>) -> Result<Profile, Error> {
        self.get(&route(&["players", &id.to_string()], &[]), None, Profile::read).await
    }

    pub(crate) async fn history(
        &self,
        id: &Named<PlayerId>,
        before: Option<&String>,
    ) -> Result<History, Error> {
        let mut query = vec![("limit", HISTORY_PAGE)];
        query.extend(before.map(|before| ("before", before.as_str())));
        let token = self.token.as_ref().filter(|token| id.is(token.player()));
        self.get(&route(&["players", &id.to_string(), "games"], &query), token, History::read).await
    }

    /// As many of the player's own latest games as the server gives at once.
    pub(crate) async fn latest_games(&self, me: PlayerId) -> Result<History, Error> {
        let route = route(&["players", &me.to_string(), "games"], &[("limit", LONGEST_PAGE)]);
        self.get(&route, self.token.as_ref(), History::read).await
    }

    /// Unlike a socket, this does not make the player present.
    pub(crate) async fn unfinished(&self, me: PlayerId) -> Result<Unfinished, Error> {
        let route = route(&["players", &me.to_string(), "unfinished"], &[]);
        let reply = self.ask(&route, self.token.as_ref()).await?;
        Ok(match reply.refusal().map(|refusal| refusal.code) {
            Some(ErrorCode::BadToken | ErrorCode::NoSuchPlayer) => Unfinished::UnknownKey,
            _ if reply.status == StatusCode::NOT_FOUND => Unfinished::NoRoute,
            _ => Unfinished::Listed(reply.read(History::read)?),
        })
    }

    /// The player's own record against another, private games included.
    pub(crate) async fn versus(&self, other: PlayerId) -> Result<Versus, Error> {
        let token = self.token.as_ref().filter(|token| token.player() != other);
        let me = token.ok_or_else(|| Error::new("A record takes two players."))?.player();
        let route = route(&["players", &me.to_string(), "versus", &other.to_string()], &[]);
        self.get(&route, token, Versus::read).await
    }

    pub(crate) async fn game(&self, id: GameId) -> Result<Box<Game>, Error> {
        self.get(&route(&["games", &id.to_string()], &[]), None, Game::read).await.map(Box::new)
    }

    pub(crate) async fn invited_game(&self, invite: Invite) -> Result<Box<Game>, Error> {
        self.get(&route(&["invites", &invite.to_string()], &[]), None, Game::read)
            .await
            .map(Box::new)
    }

    pub(crate) async fn tournament(&self, id: TournamentId) -> Result<Tournament, Error> {
        self.get(&route(&["tournaments", &id.to_string()], &[]), None, Tournament::read).await
    }

    /// A page of a tournament's results, and where the next begins.
    pub(crate) async fn tournament_games(
        &self,
        id: TournamentId,
        from: u32,
    ) -> Result<(Vec<Played>, Option<u32>), Error> {
        let route =
            route(&["tournaments", &id.to_string(), "games"], &[("from", &from.to_string())]);
        self.get(&route, None, Played::read_page).await
    }

    pub(crate) async fn standings_csv(&self, id: TournamentId) -> Result<Vec<u8>, Error> {
        let reply = self.ask(&route(&["tournaments", &format!("{id}.csv")], &[]), None).await?;
        reply.check().map(|()| reply.body.into())
    }

    async fn get<T>(
        &self,
        route: &str,
        token: Option<&Token>,
        read: fn(&Value) -> Option<T>,
    ) -> Result<T, Error> {
        self.ask(route, token).await?.read(read)
    }

    async fn ask(&self, route: &str, token: Option<&Token>) -> Result<Reply, Error> {
        let (address, stream) = self.dialer.stream().await?;
        let exchange = tokio::time::timeout(ANSWER_TIME, exchange(&address, stream, route, token));
        let exchanged = exchange.await.map_err(|why| unusable(&address, why))?;
        let (status, body) = exchanged.map_err(|why| unusable(&address, why))?;
        Ok(Reply { address, status, body })
    }
}

struct Reply {
    address: Address,
    status: StatusCode,
    body: Bytes,
}

impl Reply {
    fn refusal(&self) -> Option<Refusal> {
        let body = Some(&self.body).filter(|_| !self.status.is_success())?;
        refusal(&serde_json::from_slice(body).ok()?)
    }

    fn check(&self) -> Result<(), Error> {
        if self.status.is_success() {
            return Ok(());
        }
        Err(self.refusal().map_or_else(|| unusable(&self.address, self.status), Error::new))
    }

    fn read<T>(self, read: fn(&Value) -> Option<T>) -> Result<T, Error> {
        self.check()?;
        let body =
            serde_json::from_slice(&self.body).map_err(|why| unusable(&self.address, why))?;
        read(&body).ok_or_else(|| unusable(&self.address, "this version of Noughts cannot read it"))
    }
}

fn unusable(address: &Address, why: impl Display) -> Error {
    Error::new(format!("No usable answer from {address}: {why}."))
}

/// A path below `api/` and its query, which always names this client's features.
fn route(path: &[&str], query: &[(&str, &str)]) -> String {
    let path: Vec<String> =
        path.iter().map(|step| byte_serialize(step.as_bytes()).collect()).collect();
    let mut pairs = Serializer::new(String::new());
    pairs.extend_pairs(query).append_pair("features", &Vec::from_iter(FEATURES.names()).join(","));
    format!("{}?{}", path.join("/"), pairs.finish())
}

async fn exchange(
    address: &Address,
    stream: Box<dyn Stream>,
    route: &str,
    token: Option<&Token>,
) -> Result<(StatusCode, Bytes), Box<dyn std::error::Error + Send + Sync>> {
    let mut request = Request::get(format!("{}/api/{route}", address.prefix))
        .header(header::HOST, address.authority())
        .header(header::USER_AGENT, super::USER_AGENT);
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

//! Two players of one game on Noughts, each of whom checks every state.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::client::{Client, Refused, in_lanes};
use crate::replay::Opponents;
use crate::state::{DRAW, State, reason_at};

const RETRY_PAUSE: Duration = Duration::from_millis(100);

pub(crate) fn move_request(game: &str, ply: usize, cell: usize) -> String {
    format!(r#"{{"type":"move","game":"{game}","ply":{ply},"cell":{cell}}}"#)
}

pub(crate) struct Pair {
    /// X, then O.
    pub seats: [Client; 2],
    pub game: String,
    pub ply: usize,
    /// Why the game is over.
    reason: Option<&'static str>,
    /// How many states each player has been sent since the pair sat down.
    pub states: usize,
}

impl Pair {
    pub(crate) fn new(seats: [Client; 2], game: String) -> Pair {
        Pair { seats, game, ply: 0, reason: None, states: 0 }
    }

    /// One player opens a public game on one server, and the other joins it on the next.
    pub(crate) async fn open(servers: &[SocketAddr], number: usize) -> Result<Pair> {
        let [here, there] = [number, number + 1].map(|at| servers[at % servers.len()]);
        let mut x = Client::saying(here, json!({"type": "create"})).await?;
        let game = State::parse(&x.next("game").await?)?.game.to_owned();
        let o = Client::saying(there, json!({"type": "join", "game": game})).await?;
        let mut pair = Pair::new([x, o], game);
        pair.both_see(0, |_| true).await?;
        pair.states = 0;
        Ok(pair)
    }

    /// Rated games, paired by the server.
    pub(crate) async fn matched(server: SocketAddr, games: usize) -> Result<Vec<Pair>> {
        let seek = async |_| {
            let mut client = Client::saying(server, json!({"type": "seek", "bot": "none"})).await?;
            Ok((client.next("game").await?, client))
        };
        let (mut alone, mut pairs) = (HashMap::new(), Vec::new());
        for (text, client) in in_lanes(2 * games, seek).await? {
            let state = State::parse(&text)?;
            state.check(state.game, 0, None)?;
            let Some(other) = alone.remove(state.game) else {
                alone.insert(state.game.to_owned(), client);
                continue;
            };
            let is_x = state.x.is_some_and(|x| x.id == client.id);
            let seats = if is_x { [client, other] } else { [other, client] };
            pairs.push(Pair::new(seats, state.game.to_owned()));
        }
        ensure!(alone.is_empty(), "{} seekers were matched with strangers", alone.len());
        Ok(pairs)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.reason.is_some()
    }

    pub(crate) fn move_request(&self, ply: usize) -> String {
        move_request(&self.game, ply, DRAW[ply])
    }

    pub(crate) fn rematch_request(&self, verb: &str) -> String {
        format!(r#"{{"type":"{verb}","game":"{}","what":"rematch"}}"#, self.game)
    }

    /// Plays the next move of the draw, and says when the opponent had it.
    pub(crate) async fn play(&mut self) -> Result<Instant> {
        let (mover, request) = (self.ply % 2, self.move_request(self.ply));
        self.seats[mover].send(request).await?;
        self.ply += 1;
        self.reason = reason_at(self.ply);
        self.both_see(1 - mover, |_| true).await
    }

    /// Plays the next move, and sends it again after each `unavailable`, as the clients do.
    /// Says when either player first saw it, and how often it was refused.
    pub(crate) async fn insist(&mut self) -> Result<(Instant, usize)> {
        let (request, mut refusals) = (self.move_request(self.ply), 0);
        let [x, o] = &mut self.seats;
        let (mover, opponent) = if self.ply.is_multiple_of(2) { (x, o) } else { (o, x) };
        let moving = async {
            loop {
                mover.send(request.clone()).await?;
                match mover.next("game").await {
                    Err(error) if error.downcast_ref().is_some_and(Refused::asks_to_try_again) => {}
                    answer => return anyhow::Ok((answer?, Instant::now())),
                }
                refusals += 1;
                sleep(RETRY_PAUSE).await;
            }
        };
        let waiting = async { Ok((opponent.next("game").await?, Instant::now())) };
        let (movers, opponents) = tokio::try_join!(moving, waiting)?;
        self.ply += 1;
        self.reason = reason_at(self.ply);
        for (text, _) in [&movers, &opponents] {
            State::parse(text)?.check(&self.game, self.ply, self.reason)?;
        }
        self.states += 1;
        Ok((movers.1.min(opponents.1), refusals))
    }

    /// O gives up.
    pub(crate) async fn resign(&mut self) -> Result<()> {
        self.seats[1].send(json!({"type": "resign", "game": self.game}).to_string()).await?;
        self.reason = Some("resigned");
        self.both_see(0, |_| true).await.map(drop)
    }

    pub(crate) async fn rematch(&mut self) -> Result<()> {
        self.offer_rematch().await?;
        self.accept_rematch().await
    }

    pub(crate) async fn offer_rematch(&mut self) -> Result<()> {
        let request = self.rematch_request("offer");
        self.seats[0].send(request).await?;
        let offered = |state: &State| state.offers.as_ref().is_some_and(|it| it.rematch.is_some());
        self.both_see(1, offered).await.map(drop)
    }

    pub(crate) async fn accept_rematch(&mut self) -> Result<()> {
        let (request, mut next, mut x) = (self.rematch_request("accept"), None, None);
        self.seats[1].send(request).await?;
        self.both_see(0, |state| {
            next = state.next.map(str::to_owned);
            next.is_some()
        })
        .await?;
        (self.game, self.ply, self.reason) = (next.context("no rematch")?, 0, None);
        self.both_see(0, |state| {
            x = state.x.as_ref().map(|seat| seat.id.to_owned());
            x.is_some()
        })
        .await?;
        if x.as_ref() != Some(&self.seats[0].id) {
            self.seats.swap(0, 1);
        }
        Ok(())
    }

    /// One player's socket is lost, and they come back by their token.
    pub(crate) async fn reconnect(&mut self, seat: usize, server: SocketAddr) -> Result<()> {
        self.seats[seat] = Client::hello(server, Some(&self.seats[seat].token)).await?;
        let text = self.seats[seat].next("game").await?;
        State::parse(&text)?.check(&self.game, self.ply, self.reason)
    }

    /// Keeps both connected. It ends only by failing.
    pub(crate) async fn idle(&mut self) -> Result<()> {
        let [x, o] = &mut self.seats;
        tokio::try_join!(x.idle(), o.idle()).map(drop)
    }

    /// Checks the next state of each, and says when `first` had theirs.
    async fn both_see(
        &mut self,
        first: usize,
        mut also: impl FnMut(&State) -> bool,
    ) -> Result<Instant> {
        let early = self.seats[first].next("game").await?;
        let arrived = Instant::now();
        let late = self.seats[1 - first].next("game").await?;
        ensure!(early == late, "the players were told different things: {early} and {late}");
        let state = State::parse(&early)?;
        state.check(&self.game, self.ply, self.reason)?;
        ensure!(also(&state), "unexpected: {early}");
        self.states += 1;
        Ok(arrived)
    }
}

impl Opponents for Pair {
    async fn play(&mut self) -> Result<Instant> {
        Pair::play(self).await
    }

    async fn go_on(&mut self) -> Result<()> {
        if self.is_over() { self.rematch().await } else { Ok(()) }
    }

    async fn idle(&mut self) -> Result<()> {
        Pair::idle(self).await
    }
}

#[cfg(test)]
mod tests {
    use futures::{SinkExt, StreamExt};
    use tokio::net::TcpListener;

    use super::*;

    /// Insists on the first move with a server that refuses it with each of these codes in turn.
    async fn insist_against(codes: &'static [&str]) -> Result<usize> {
        const MOVED: &str = r#"{"type":"game","game":"g","status":"playing","board":"....x....","moves":[4],"turn":"o"}"#;
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let address = listener.local_addr()?;
        tokio::spawn(async move {
            let mut x = tokio_tungstenite::accept_async(listener.accept().await?.0).await?;
            let mut o = tokio_tungstenite::accept_async(listener.accept().await?.0).await?;
            for code in codes {
                x.next().await;
                x.send(format!(r#"{{"type":"error","code":"{code}"}}"#).into()).await?;
            }
            x.next().await;
            x.send(MOVED.into()).await?;
            anyhow::Ok(o.send(MOVED.into()).await?)
        });
        let seats = [Client::connect(address, "/").await?, Client::connect(address, "/").await?];
        Ok(Pair::new(seats, "g".into()).insist().await?.1)
    }

    #[tokio::test]
    async fn a_move_is_sent_again_only_after_unavailable() {
        assert_eq!(insist_against(&["unavailable", "unavailable"]).await.unwrap(), 2);
        let error = insist_against(&["unavailable", "stale_move"]).await.unwrap_err();
        assert!(error.to_string().contains("stale_move"), "{error}");
    }
}

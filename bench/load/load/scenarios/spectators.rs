//! One game with a crowd, on Noughts and on the relay.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;
use tokio::time::Instant;

use super::{P50, millis};
use crate::client::{Client, kind};
use crate::crowd::Crowd;
use crate::options::Options;
use crate::pair::Pair;
use crate::report::{Report, median};
use crate::rig::Contender::{self, Noughts, Relay};
use crate::rig::Rig;
use crate::state::{DRAW, State, reason_at};

const SPECTATORS: usize = 5000;
const HURRIED_GAMES: usize = 5;
const CPU: &str = "CPU a delivery, us";

#[derive(Default)]
struct Seen {
    frames: AtomicUsize,
    states: AtomicUsize,
}

struct Show {
    pair: Pair,
    crowd: Crowd,
    spectators: usize,
    seen: Arc<Seen>,
}

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    for contender in options.chosen(&[Noughts, Relay]) {
        let rig = Rig::start(options, contender).await?;
        let mut show = Show::open(&rig, contender, options.scaled(SPECTATORS)).await?;
        show.game_in_step().await?;

        let (mut players, mut crowd, started) = (Vec::new(), Vec::new(), Instant::now());
        let (usage, frames) = (rig.usage()?, show.seen.frames.load(SeqCst));
        while players.is_empty() || started.elapsed() < options.time {
            for (opponent, last_spectator) in show.game_in_step().await? {
                players.push(millis(opponent));
                crowd.push(millis(last_spectator));
            }
        }
        let deliveries = show.seen.frames.load(SeqCst) - frames;
        report.put(CPU, contender, rig.usage()?.since(usage).cpu_us / deliveries as f64);
        report.put(P50, contender, median(&players));
        report.put("Median move to the last spectator, ms", contender, median(&crowd));

        let mut replies = Vec::new();
        for _ in 0..options.scaled(HURRIED_GAMES) {
            replies.extend(show.hurried_game().await?.into_iter().map(millis));
        }
        report.put("Median instant reply to opponent, ms", contender, median(&replies));
    }
    report.ratio(CPU, Noughts, Relay, 1.3);
    Ok(())
}

impl Show {
    async fn open(rig: &Rig, contender: Contender, spectators: usize) -> Result<Show> {
        let (mut pair, mut crowd) = (rig.pair(0).await?, Crowd::new()?);
        let (server, game, seen) = (rig.address(), pair.game.clone(), Arc::new(Seen::default()));
        let counter = seen.clone();
        let read = move |client| watch(client, counter.clone());
        tokio::select! {
            gathered = crowd.gather(spectators, || arrive(contender, server, game.clone()), read) => gathered?,
            failed = pair.idle() => failed?,
        }
        Ok(Show { pair, crowd, spectators, seen })
    }

    /// Each message waits until all have the last, so no two share a write. Gives the time of
    /// each move to the opponent and to the last spectator.
    async fn game_in_step(&mut self) -> Result<Vec<(Duration, Duration)>> {
        let mut times = Vec::new();
        while !self.pair.is_over() {
            let sent = Instant::now();
            let arrived = self.pair.play().await?;
            self.wait_for_the_crowd().await?;
            times.push((arrived - sent, sent.elapsed()));
        }
        self.rematch().await?;
        Ok(times)
    }

    /// Each reply is sent while the crowd is still being told of the move before it.
    async fn hurried_game(&mut self) -> Result<Vec<Duration>> {
        let mut times = Vec::new();
        self.pair.play().await?;
        while !self.pair.is_over() {
            let sent = Instant::now();
            times.push(self.pair.play().await? - sent);
        }
        self.wait_for_the_crowd().await?;
        self.rematch().await?;
        Ok(times)
    }

    async fn rematch(&mut self) -> Result<()> {
        self.pair.offer_rematch().await?;
        self.wait_for_the_crowd().await?;
        self.pair.accept_rematch().await?;
        self.wait_for_the_crowd().await
    }

    async fn wait_for_the_crowd(&mut self) -> Result<()> {
        let (seen, owed) = (&self.seen.states, self.pair.states * self.spectators);
        self.crowd.until(|| seen.load(SeqCst) >= owed).await.context("a spectator missed a state")
    }
}

async fn arrive(contender: Contender, server: SocketAddr, game: String) -> Result<Client> {
    if contender == Relay {
        return Client::connect(server, "/0").await;
    }
    let mut client = Client::saying(server, json!({"type": "watch", "game": game})).await?;
    State::parse(&client.next("game").await?)?.check(&game, 0, None)?;
    Ok(client)
}

async fn watch(mut client: Client, seen: Arc<Seen>) -> Result<()> {
    // The last move's state comes again with the offer, and once more with the rematch's id.
    let mut plies = (1..=DRAW.len()).chain([DRAW.len(), DRAW.len(), 0]).cycle();
    loop {
        let text = client.any().await?;
        seen.frames.fetch_add(1, SeqCst);
        if kind(&text) == "game" {
            let (state, ply) = (State::parse(&text)?, plies.next().unwrap_or_default());
            state.check(state.game, ply, reason_at(ply))?;
            seen.states.fetch_add(1, SeqCst);
        }
    }
}

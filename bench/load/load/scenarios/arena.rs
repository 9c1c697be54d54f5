//! An arena, beside the same games without one: as many players, who think and rest for as long.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hdrhistogram::Histogram;
use parking_lot::Mutex;
use rand::prelude::*;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{CPU, P50, P99, SPEED};
use crate::client::{Client, PATIENCE, in_lanes};
use crate::http::Http;
use crate::options::Options;
use crate::report::Report;
use crate::rig::{Contender, Rig};
use crate::state::{DRAW, State, reason_at};
use crate::tasks::Tasks;

const ENTRANTS: usize = 1000;
/// An arena's own, between two games.
const REST: Duration = Duration::from_secs(3);
const THINKING_MS: Range<u64> = 20..270;
const WITH: &str = "in an arena";
const WITHOUT: &str = "as rematches";

struct Tally {
    /// When the move on its way in each game was sent.
    sent: HashMap<String, Instant>,
    micros: Histogram<u64>,
    games: u64,
}

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let pairs = options.scaled(ENTRANTS / 2);
    for of in [WITHOUT, WITH] {
        let rig = Rig::start(options, Contender::Noughts).await?;
        let (server, mut tasks) = (rig.address(), Tasks::default());
        let tally = Tally { sent: HashMap::new(), micros: Histogram::new(3)?, games: 0 };
        let tally = Arc::new(Mutex::new(tally));
        let (players, arena) = match of {
            WITH => enter(server, 2 * pairs).await.map(|(all, id)| (all, Some(id)))?,
            _ => {
                (in_lanes(pairs, |_| sit_down(server)).await?.into_iter().flatten().collect(), None)
            }
        };
        for (player, seed) in players.into_iter().zip(1..) {
            tasks.0.spawn(play(player, seed, arena.is_none(), tally.clone()));
        }
        sleep(options.warm_up).await;
        tally.lock().micros.reset();
        let (before, started) = (rig.usage()?, Instant::now());
        // Several rounds of play and rest, so that it hardly matters where in one it begins.
        sleep(3 * options.time).await;
        while tally.lock().games == 0 {
            tasks.check()?;
            ensure!(started.elapsed() < PATIENCE, "no game has ended");
            sleep(Duration::from_millis(10)).await;
        }
        tasks.check()?;
        let (usage, micros) = (rig.usage()?.since(before), tally.lock().micros.clone());
        report.put(P50, of, micros.value_at_quantile(0.5) as f64 / 1000.0);
        report.put(P99, of, micros.value_at_quantile(0.99) as f64 / 1000.0);
        report.put(SPEED, of, micros.len() as f64 / started.elapsed().as_secs_f64());
        report.put(CPU, of, usage.cpu_us / micros.len() as f64);
        if let Some(id) = arena {
            require_counted(server, &id, &tally).await?;
        }
    }
    report.ratio(P99, WITH, WITHOUT, 2.0);
    Ok(())
}

fn clock() -> Value {
    json!({"initial_ms": 60_000})
}

async fn sit_down(server: SocketAddr) -> Result<[Client; 2]> {
    let mut x = Client::with_games(server, None).await?;
    x.send(json!({"type": "create", "clock": clock()}).to_string()).await?;
    let game = State::parse(&x.next("game").await?)?.game.to_owned();
    let mut o = Client::with_games(server, None).await?;
    o.send(json!({"type": "join", "game": game}).to_string()).await?;
    Ok([x, o])
}

/// Every entrant follows the standings. The organiser begins it and leaves.
async fn enter(server: SocketAddr, count: usize) -> Result<(Vec<Client>, String)> {
    let mut organiser = Client::with_games(server, None).await?;
    let plan = json!({"type": "organise", "name": "Load", "format": "arena", "clock": clock()});
    organiser.send(plan.to_string()).await?;
    let made: Value = serde_json::from_str(&organiser.next("tournament").await?)?;
    let id = made["tournament"].as_str().context("no id")?;
    let arrive = async |_| {
        let mut entrant = Client::with_games(server, None).await?;
        entrant.send(json!({"type": "enter", "tournament": id}).to_string()).await?;
        entrant.next("tournament").await.map(|_| entrant)
    };
    let entrants = in_lanes(count, arrive).await?;
    organiser.send(json!({"type": "begin", "tournament": id, "ref": 1}).to_string()).await?;
    organiser.next("ok").await?;
    Ok((entrants, id.to_owned()))
}

/// Plays the draw again and again, thinking before each move.
async fn play(
    mut client: Client,
    seed: u64,
    asks_rematch: bool,
    tally: Arc<Mutex<Tally>>,
) -> Result<()> {
    let (mut answered, mut luck) = ((String::new(), 0), SmallRng::seed_from_u64(seed));
    loop {
        let text = client.next("game").await?;
        let state = State::parse(&text)?;
        let (game, ply) = (state.game, state.moves.len());
        state.check(game, ply, reason_at(ply))?;
        let is_x = state.x.as_ref().is_some_and(|x| x.id == client.id);
        if std::mem::replace(&mut answered, (game.to_owned(), ply)) == answered {
            continue;
        }
        let has_turn = is_x == ply.is_multiple_of(2);
        if has_turn {
            let tally = &mut *tally.lock();
            tally.games += u64::from(ply == DRAW.len());
            if let Some(sent) = tally.sent.remove(game) {
                tally.micros.record(sent.elapsed().as_micros() as u64)?;
            }
        }
        if let Some(cell) = DRAW.get(ply).filter(|_| has_turn) {
            sleep(Duration::from_millis(luck.random_range(THINKING_MS))).await;
            tally.lock().sent.insert(game.to_owned(), Instant::now());
            client
                .send(json!({"type": "move", "game": game, "ply": ply, "cell": cell}).to_string())
                .await?;
        } else if ply == DRAW.len() && asks_rematch {
            sleep(REST).await;
            client
                .send(json!({"type": "offer", "game": game, "what": "rematch"}).to_string())
                .await?;
        }
    }
}

/// Games go on meanwhile, and a result is stored before either player sees it.
async fn require_counted(server: SocketAddr, id: &str, tally: &Mutex<Tally>) -> Result<()> {
    let seen = tally.lock().games;
    let state = Http::connect(server).await?.get(&format!("/api/tournaments/{id}")).await?;
    let state: Value = serde_json::from_str(&state)?;
    let lines = state["standings"].as_array().context("no standings")?;
    let points: u64 = lines.iter().filter_map(|line| line["points"].as_u64()).sum();
    let played = state["played"].as_u64().context("no count")?;
    ensure!(
        played >= seen && points == 2 * played,
        "{points} points from {played} games, of {seen}"
    );
    Ok(())
}

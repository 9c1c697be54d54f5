//! What slow games cost a server while nobody looks at them.

use std::ffi::OsString;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::time::{sleep, timeout};

use super::{GROWTH, START_UP, millis};
use crate::client::{Client, PATIENCE, in_lanes};
use crate::database;
use crate::options::Options;
use crate::pair::move_request;
use crate::postgres::Postgres;
use crate::process::Process;
use crate::report::{Report, median};
use crate::rig::noughts;
use crate::state::{DRAW, State};

const SLOW_GAMES: usize = 100_000;
const GAMES_A_PAIR: usize = 10;
/// Both have moved, so each game has a deadline and something to lose.
const MOVES: usize = 2;
const STARTS: usize = 15;

const MEMORY: &str = "Memory, MB";

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let folders = [options.scratch()?, options.scratch()?];
    let sqlite =
        folders.map(|folder| Store { flag: "--data", place: folder.path().into(), folder });
    compare(options, report, "SQLite", sqlite).await?;

    let postgres = Postgres::start(options).await?;
    let database = async |name| {
        postgres.create(name).await?;
        let place = database::url(postgres.address, name).into();
        anyhow::Ok(Store { flag: "--database", place, folder: options.scratch()? })
    };
    compare(options, report, "PostgreSQL", [database("empty").await?, database("slow").await?])
        .await
}

struct Store {
    flag: &'static str,
    place: OsString,
    /// For the log.
    folder: TempDir,
}

impl Store {
    async fn serve(&self, options: &Options) -> Result<Process> {
        Process::start(noughts(options, self.flag, &self.place), self.folder.path()).await
    }
}

/// Fills the second store, and measures it against the first.
async fn compare(
    options: &Options,
    report: &mut Report,
    kind: &str,
    stores: [Store; 2],
) -> Result<()> {
    let pairs = options.scaled(SLOW_GAMES / GAMES_A_PAIR);
    let names = [0, pairs * GAMES_A_PAIR].map(|games| format!("{kind} with {games}"));
    // So that no start that is measured has to make the tables.
    stores[0].serve(options).await?.stop().await?;
    let mut server = stores[1].serve(options).await?;
    let played = in_lanes(pairs, |_| play(&server)).await?;
    server.stop().await?;

    let mut starts = [Vec::new(), Vec::new()];
    for _ in 0..STARTS {
        for (store, times) in stores.iter().zip(&mut starts) {
            let mut server = store.serve(options).await?;
            times.push(millis(server.start_up));
            server.stop().await?;
        }
    }
    let servers = [stores[0].serve(options).await?, stores[1].serve(options).await?];
    // Long enough for whatever a server loads after it has begun to listen.
    sleep(options.time).await;
    for ((name, times), server) in names.iter().zip(&starts).zip(&servers) {
        report.put(START_UP, name, median(times));
        report.put(MEMORY, name, server.resident_bytes()? / 1e6);
    }
    for measure in [START_UP, MEMORY] {
        report.ratio(measure, &names[1], &names[0], GROWTH);
    }
    // A server that had lost the games would measure well.
    in_lanes(pairs, |pair| check(&servers[1], &played[pair])).await.map(drop)
}

/// One player's token, and the ids of their games.
type Played = (String, Vec<String>);

async fn play(server: &Process) -> Result<Played> {
    let player = async || Client::with_games(server.address, None).await;
    let (mut seats, mut games) = ([player().await?, player().await?], Vec::new());
    for _ in 0..GAMES_A_PAIR {
        seats[0].send(json!({"type": "create", "days": 14, "private": true}).to_string()).await?;
        let created: Value = serde_json::from_str(&seats[0].next("created").await?)?;
        let game = created["game"].as_str().context("a bad `created`")?;
        seats[1].send(json!({"type": "join", "invite": created["invite"]}).to_string()).await?;
        for ply in 0..MOVES {
            let (mover, cell) = (&mut seats[ply % 2], DRAW[ply]);
            reach(mover, game, ply).await?;
            mover.send(move_request(game, ply, cell)).await?;
        }
        reach(&mut seats[0], game, MOVES).await?;
        games.push(game.to_owned());
    }
    Ok((seats[0].token.clone(), games))
}

/// Reads on until the game is in play after this many moves.
async fn reach(client: &mut Client, game: &str, ply: usize) -> Result<()> {
    loop {
        let text = client.next("game").await?;
        let state = State::parse(&text)?;
        if state.game == game && state.status != "waiting" && state.moves.len() >= ply {
            return state.check(game, ply, None);
        }
    }
}

async fn check(server: &Process, (token, games): &Played) -> Result<()> {
    let (mut player, mut missing) =
        (Client::with_games(server.address, Some(token)).await?, games.clone());
    while !missing.is_empty() {
        let text =
            timeout(PATIENCE / 2, player.next("game")).await.context("a slow game is lost")??;
        let state = State::parse(&text)?;
        state.check(state.game, MOVES, None)?;
        missing.retain(|game| game != state.game);
    }
    Ok(())
}

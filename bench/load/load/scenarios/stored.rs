//! A small and a large archive, both filled by playing rated games.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use serde_json::Value;
use tokio::time::{Instant, timeout};

use super::{CPU, GAMES, GROWTH, MEMORY, START_UP, millis};
use crate::client::PATIENCE;
use crate::http::Http;
use crate::options::Options;
use crate::pair::Pair;
use crate::report::{Report, median};
use crate::rig::{Contender, Rig};

const STORED: [usize; 2] = [100_000, 1_000_000];
/// More than a page of history.
const GAMES_A_PLAYER: usize = 50;
const PAIRS_AT_ONCE: usize = 1000;
const QUERIES: usize = 500;
const STARTS: usize = 25;
const PLAYERS_FILE: &str = "players.txt";

const HISTORY: &str = "A page of history, ms";
const LEADERBOARD: &str = "The leaderboard, ms";

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let sizes = STORED.map(|games| options.scaled(games / GAMES_A_PLAYER));
    let [small, large] = sizes.map(|pairs| format!("{} games", pairs * GAMES_A_PLAYER));
    for (pairs, size) in sizes.into_iter().zip([&small, &large]) {
        let mut rig = rig_with_archive(options, pairs).await?;
        let mut starts = Vec::new();
        for _ in 0..STARTS {
            rig.kill().await?;
            rig.start_noughts(options).await?;
            starts.push(millis(rig.processes[0].start_up));
        }
        report.put(START_UP, size, median(&starts));
        report.put("Database, MB", size, fs::metadata(rig.file("noughts.db"))?.len() as f64 / 1e6);

        let players = fs::read_to_string(rig.file(PLAYERS_FILE))?;
        let players: Vec<&str> = players.lines().collect();
        let spread = players.iter().step_by(players.len().div_ceil(QUERIES));
        let pages = spread.map(|id| format!("/api/players/{id}/games?limit=20"));
        report.put(HISTORY, size, time_queries(&rig, pages, "games", 20).await?);
        let boards = (0..options.scaled(QUERIES)).map(|_| "/api/leaderboard".to_owned());
        // With one opponent each, nobody is ranked.
        let ranks = players.len().min(50);
        report.put(LEADERBOARD, size, time_queries(&rig, boards, "provisional", ranks).await?);

        let games = options.scaled(GAMES);
        let window = rig.run(options, games, None).await?;
        report.put(CPU, size, window.a_move(window.usage.cpu_us));
        drop(rig);

        // On a new process, whose allocator has nothing left over from the play.
        let mut rig = rig_with_archive(options, pairs).await?;
        rig.start_noughts(options).await?;
        report.put(MEMORY, size, rig.seat_and_weigh(options, 5 * games).await? / 1000.0);
    }
    for measure in [CPU, MEMORY, START_UP, HISTORY, LEADERBOARD] {
        report.ratio(measure, &large, &small, GROWTH);
    }
    Ok(())
}

/// The median time of an answer, each of which must hold `length` items in `list`.
async fn time_queries(
    rig: &Rig,
    paths: impl Iterator<Item = String>,
    list: &str,
    length: usize,
) -> Result<f64> {
    let (mut http, mut times) = (Http::connect(rig.address()).await?, Vec::new());
    for path in paths {
        let asked = Instant::now();
        let text = http.get(&path).await?;
        times.push(millis(asked.elapsed()));
        let found = serde_json::from_str::<Value>(&text)?[list].as_array().map(Vec::len);
        ensure!(found == Some(length), "{path} lists {found:?} {list}, not {length}");
    }
    Ok(median(&times))
}

/// Its server is not started yet.
async fn rig_with_archive(options: &Options, pairs: usize) -> Result<Rig> {
    let rig = Rig::empty(options, Contender::Noughts)?;
    copy(&filled(options, pairs).await?, rig.folder.path())?;
    Ok(rig)
}

/// A data folder in which this many pairs have played. It is made once and kept.
async fn filled(options: &Options, pairs: usize) -> Result<PathBuf> {
    let folder = options.work.join(format!("stored-{}", pairs * GAMES_A_PLAYER));
    if folder.exists() {
        return Ok(folder);
    }
    eprintln!("filling {}", folder.display());
    let (mut rig, mut players) =
        (Rig::start(options, Contender::NoughtsRated).await?, String::new());
    for done in (0..pairs).step_by(PAIRS_AT_ONCE) {
        let cohort = Pair::matched(rig.address(), PAIRS_AT_ONCE.min(pairs - done)).await?;
        players.extend(cohort.iter().flat_map(|pair| &pair.seats).flat_map(|it| [&*it.id, "\n"]));
        let series = try_join_all(cohort.into_iter().map(|pair| tokio::spawn(play_series(pair))));
        let played = timeout(10 * PATIENCE, series).await.context("the games stalled")??;
        played.into_iter().collect::<Result<()>>()?;
    }
    // A crash would leave a journal of chance length for every start to replay.
    rig.processes[0].stop().await?;
    fs::write(rig.file(PLAYERS_FILE), players)?;
    fs::remove_file(rig.file("log"))?;
    fs::rename(rig.folder.path(), &folder)?;
    Ok(folder)
}

/// The shortest games that are not aborted: a move each, and a resignation.
async fn play_series(mut pair: Pair) -> Result<()> {
    for game in 0..GAMES_A_PLAYER {
        if game > 0 {
            pair.rematch().await?;
        }
        pair.play().await?;
        pair.play().await?;
        pair.resign().await?;
    }
    Ok(())
}

/// Flushes the copy, or else the server's first commits would pay for it.
fn copy(from: &Path, to: &Path) -> Result<()> {
    for file in fs::read_dir(from)? {
        let file = file?;
        fs::copy(file.path(), to.join(file.file_name()))?;
        fs::File::open(to.join(file.file_name()))?.sync_all()?;
    }
    Ok(())
}

//! What the games on other nodes cost a node: its memory, and the time that it takes to start.

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use tokio::time::{Instant, sleep};

use super::cluster::{Cluster, welcomed};
use super::{IDLE_SHARE, Part};
use crate::holder::{Holder, Order};
use crate::options::Options;
use crate::postgres::Postgres;
use crate::process::Process;
use crate::report::{Report, median};
use crate::rig::WARMING;
use crate::scenarios::{GROWTH, millis};

/// Their players stay connected, as far as the limit on open files allows.
const GAMES_FOR_MEMORY: usize = 20_000;
/// The players of the further games hang up, since their pings alone would fill a core.
const GAMES_FOR_START: usize = 50_000;
const MOST_BUSY_NODES: usize = 4;
/// For the players who come only to hang up, and for those who warm the nodes.
const SPARE_SOCKETS: usize = 400;
const STARTS: usize = 9;
const FEWEST_STARTS: usize = 2;

const START: &str = "From spawn to first welcome, ms";

pub(super) async fn run(options: &Options, postgres: &Postgres, report: &mut Report) -> Result<()> {
    let (games, warming) = (options.scaled(GAMES_FOR_MEMORY), options.scaled(WARMING));
    let room = games_a_process()?;
    let nodes = games.div_ceil(room).min(MOST_BUSY_NODES);
    let connected = games.min(nodes * room);
    let cluster = Cluster::start(options, postgres, nodes).await?;
    let holders = (0..nodes).map(|_| Holder::start(&cluster.rig.addresses));
    let mut holders = holders.collect::<Result<Vec<_>>>()?;
    let idle =
        if Part::Memory.is_chosen(options) { Some(cluster.spare_node().await?) } else { None };

    start_games(&mut holders, warming, false).await?;
    sleep(options.warm_up / 3).await;
    let before = idle.as_ref().map(|idle| Weights::of(idle, &cluster)).transpose()?;
    start_games(&mut holders, connected, false).await?;
    start_games(&mut holders, games - connected, true).await?;
    if let Some((mut idle, before)) = idle.zip(before) {
        sleep(options.warm_up).await;
        let after = Weights::of(&idle, &cluster)?;
        // A node that had died or hung would not grow either.
        welcomed(&idle).await.context("the idle node does not serve")?;
        idle.stop().await?;
        let busy_growth = after.busy_mb - before.busy_mb;
        let measure = format!("Memory's growth for {games} games ({connected} connected), MB");
        let busy = format!("busy node (the mean of {nodes})");
        report.put(&measure, "idle node", after.idle_mb - before.idle_mb);
        report.put(&measure, &busy, busy_growth);
        if busy_growth > 0.0 {
            report.ratio(&measure, "idle node", &busy, IDLE_SHARE);
        } else {
            report.note("the busy nodes did not grow, so the target for memory was not judged.");
        }
    }

    if Part::Start.is_chosen(options) {
        let all = options.scaled(GAMES_FOR_START).max(games + warming);
        start_games(&mut holders, all - games - warming, true).await?;
        // It has as many nodes, so that the games are all that differs.
        let empty = Cluster::named("empty", options, postgres, nodes).await?;
        sleep(options.warm_up).await;
        let many = format!("{all} games ({} connected)", connected + warming);
        compare_starts(options, report, [(&empty, "no games"), (&cluster, &many)]).await?;
    }
    try_join_all(holders.iter_mut().map(|holder| holder.order(Order::Check))).await.map(drop)
}

/// How many games' sockets one node or holder can have. A node keeps some descriptors for itself.
fn games_a_process() -> Result<usize> {
    let files = usize::try_from(rlimit::increase_nofile_limit(u64::MAX)?).unwrap_or(usize::MAX);
    let games = (files / 4 * 3).saturating_sub(SPARE_SOCKETS) / 2;
    ensure!(games > 0, "a limit of {files} open files is too low");
    Ok(games)
}

async fn start_games(holders: &mut [Holder], games: usize, hang_up: bool) -> Result<()> {
    let count = holders.len();
    let orders = holders.iter_mut().enumerate().map(|(number, holder)| {
        holder.order(Order::Start { games: (games + number) / count, hang_up })
    });
    try_join_all(orders).await.map(drop)
}

/// Resident memory.
struct Weights {
    idle_mb: f64,
    /// The mean, which is the stricter yardstick when the sockets need several nodes.
    busy_mb: f64,
}

impl Weights {
    fn of(idle: &Process, cluster: &Cluster) -> Result<Weights> {
        let busy = &cluster.rig.processes;
        let all = busy.iter().map(Process::resident_bytes).sum::<Result<f64>>()?;
        Ok(Weights {
            idle_mb: idle.resident_bytes()? / 1e6,
            busy_mb: all / busy.len() as f64 / 1e6,
        })
    }
}

/// The two take turns, so that the machine's noise hits both.
async fn compare_starts(
    options: &Options,
    report: &mut Report,
    sides: [(&Cluster<'_>, &str); 2],
) -> Result<()> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..options.scaled(STARTS).max(FEWEST_STARTS) {
        for ((cluster, _), times) in sides.iter().zip(&mut times) {
            let spawned = Instant::now();
            let mut node = cluster.spare_node().await?;
            welcomed(&node).await?;
            times.push(millis(spawned.elapsed()));
            // A kill would leave a dead node for the next start to find.
            node.stop().await?;
        }
    }
    for ((cluster, of), times) in sides.into_iter().zip(times) {
        report.put(START, of, median(&times));
        let rows = cluster.database.number("SELECT count(*) FROM games WHERE unfinished").await?;
        report.put("Rows of unfinished games", of, rows);
    }
    report.ratio(START, sides[1].1, sides[0].1, GROWTH);
    Ok(())
}

//! The games on two nodes, while another connection holds the row of one more game on them.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tokio::time::{Instant, sleep, timeout};

use super::cluster::Cluster;
use super::pace;
use crate::client::PATIENCE;
use crate::database::Database;
use crate::options::Options;
use crate::pair::Pair;
use crate::postgres::Postgres;
use crate::report::Report;

const WITHOUT: &str = "others, no row locked";
const WITH: &str = "others, one row locked";

pub(super) async fn run(options: &Options, postgres: &Postgres, report: &mut Report) -> Result<()> {
    let mut cluster = Cluster::start(options, postgres, 2).await?;
    // A game's id does not tell its number, so its row is found while it is the only game.
    let mut victim = timeout(PATIENCE, cluster.rig.pair(0)).await??;
    timeout(PATIENCE, victim.play()).await??;
    let rows = cluster.database.run("SELECT number FROM games WHERE unfinished").await?;
    let [number] = &rows[..] else { bail!("one game has {} rows", rows.len()) };

    // A move counts once it arrives, so the window outlasts the lock for those that it held up.
    let tail = options.lock_time / 5;
    let undisturbed = async {
        cluster.play(Some(pace(options))).await?;
        let wait = async {
            sleep(options.lock_time + tail).await;
            Ok(())
        };
        anyhow::Ok(cluster.during(wait).await?.0)
    };
    let without = tokio::select! {
        stretch = undisturbed => stretch?,
        failed = victim.idle() => bail!("the game to be locked did not last: {failed:?}"),
    };
    without.put(report, WITHOUT);
    report.put("Slowest move, ms", WITHOUT, without.play.slowest_ms);

    timeout(PATIENCE, victim.play()).await??;
    let disturb = async {
        let attempt = move_while_locked(&cluster.database, number, &mut victim, options.lock_time);
        let attempt = timeout(options.lock_time + PATIENCE, attempt).await;
        sleep(tail).await;
        attempt.context("the locked game's move never landed")?
    };
    let (with, attempt) = cluster.during(disturb).await?;
    with.put(report, WITH);
    report.put("Slowest move, ms", WITH, with.play.slowest_ms);
    report.put("Until the move landed, s", "the locked game", attempt.took.as_secs_f64());
    report.put("Refusals of the move", "the locked game", attempt.refusals as f64);
    let ratio = with.play.p99_ms / without.play.p99_ms;
    report.target("p99 of the other games", "one row locked / none", ratio, 3.0);
    cluster.finish(&with).await
}

struct Attempt {
    took: Duration,
    refusals: usize,
}

async fn move_while_locked(
    database: &Database,
    number: &str,
    victim: &mut Pair,
    time: Duration,
) -> Result<Attempt> {
    let lock = format!(
        "BEGIN; SELECT number FROM games WHERE number = {number} AND unfinished FOR UPDATE"
    );
    ensure!(database.run(&lock).await?.len() == 1, "the row of the game in play is gone");
    let locked = Instant::now();
    let release = async {
        sleep(time).await;
        let released = Instant::now();
        database.run("ROLLBACK").await?;
        Ok(released)
    };
    let ((landed, refusals), released) = tokio::try_join!(victim.insist(), release)?;
    ensure!(landed > released, "a move was shown while its game's row was locked");
    Ok(Attempt { took: landed - locked, refusals })
}

//! What it costs to keep sockets that say nothing, and to know that they are still there.

use anyhow::{Result, ensure};
use tokio::time::{Instant, sleep};

use super::MANY_SOCKETS;
use crate::client::pings_heard;
use crate::options::Options;
use crate::report::Report;
use crate::rig::Contender::{Baseline, BunPinging, Noughts};
use crate::rig::{PING_EVERY, Rig};

const SHARE: &str = "CPU while idle, % of a core";

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    // Whole rounds of pings, so that it does not matter when in a round a server sends them.
    let rounds = options.time.div_duration_f64(PING_EVERY).ceil();
    let (time, games) = (PING_EVERY.mul_f64(rounds), options.scaled(MANY_SOCKETS / 2));
    for contender in options.chosen(&[Noughts, Baseline, BunPinging]) {
        let mut rig = Rig::start(options, contender).await?;
        rig.seat(games).await?;
        sleep(2 * options.warm_up).await;
        let (usage, pings, started) = (rig.usage()?, pings_heard(), Instant::now());
        sleep(time).await;
        let (cpu_us, took) = (rig.usage()?.since(usage).cpu_us, started.elapsed());
        let pings = (pings_heard() - pings) as f64;
        rig.replay.check()?;
        ensure!(pings > 0.0, "{contender} sent no ping");
        report.put(SHARE, contender, 100.0 * cpu_us / took.as_micros() as f64);
        report.put("Pings a socket and round", contender, pings / rounds / (2 * games) as f64);
    }
    report.ratio(SHARE, Noughts, BunPinging, 1.0);
    Ok(())
}

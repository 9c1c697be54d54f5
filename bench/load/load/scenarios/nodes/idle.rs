//! The CPU of a node without sockets, while another has all the games.

use anyhow::{Context, Result};

use super::cluster::{Cluster, welcomed};
use super::{IDLE_SHARE, pace};
use crate::cpu;
use crate::options::Options;
use crate::postgres::Postgres;
use crate::report::Report;

const CPU: &str = "CPU a second, ms";
const IDLE: &str = "idle node";
const BUSY: &str = "busy node";

pub(super) async fn run(options: &Options, postgres: &Postgres, report: &mut Report) -> Result<()> {
    let mut cluster = Cluster::start(options, postgres, 1).await?;
    let idle = cluster.spare_node().await?;
    cluster.play(Some(pace(options))).await?;
    let before = cpu::of_process(idle.pid)?;
    let stretch = cluster.measure().await?;
    let idle_us = cpu::of_process(idle.pid)? - before;
    // A node that had died or hung would use nothing either.
    welcomed(&idle).await.context("the idle node does not serve")?;

    report.put(CPU, IDLE, idle_us / 1000.0 / stretch.seconds);
    report.put(CPU, BUSY, stretch.cpu_us / 1000.0 / stretch.seconds);
    report.ratio(CPU, IDLE, BUSY, IDLE_SHARE);
    cluster.finish(&stretch).await
}

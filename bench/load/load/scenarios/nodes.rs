//! Several servers as one service. With two or more, no pair's players share a server.

use anyhow::{Result, ensure};
use tokio::time::sleep;

use super::{GAMES, MOVES_A_SECOND, P50, P99, SPEED};
use crate::Options;
use crate::postgres::Postgres;
use crate::report::Report;
use crate::rig::{Contender, Rig, noughts};

/// A pace that three nodes, their database and the driver can keep on two cores.
const PACE: usize = 1000;

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    for (nodes, of) in [(1, "1 node"), (2, "2 nodes"), (3, "3 nodes")] {
        for pace in [None, Some(options.scaled(PACE))] {
            let postgres = Postgres::start(options).await?;
            let mut rig = Rig::empty(options, Contender::Noughts)?;
            for _ in 0..nodes {
                rig.launch(noughts(options, "--database", &postgres.url)).await?;
            }
            rig.seat(options.scaled(GAMES)).await?;
            rig.play(pace).await?;
            // Reading the database's counters holds up the driver, so latencies are taken apart.
            sleep(options.warm_up).await;
            if pace.is_some() {
                let window = rig.measure(options.time).await?;
                report.put(P50, of, window.play.p50_ms);
                report.put(P99, of, window.play.p99_ms);
                continue;
            }
            let (statements, usage) = (postgres.statements()?, postgres.usage()?);
            let window = rig.measure(options.time).await?;
            let cpu_us = postgres.usage()?.cpu_us - usage.cpu_us;
            let statements = postgres.statements()? - statements;
            report.put(SPEED, of, window.play.moves / window.seconds);
            report.put("Nodes' CPU a move, us", of, window.a_move(window.usage.cpu_us));
            report.put("Database's CPU a move, us", of, window.a_move(cpu_us));
            report.put("Statements a move", of, window.a_move(statements));
            report.put("Moves a commit", of, window.play.moves / window.commits.count);
        }
    }
    Ok(())
}

pub(super) async fn remote(options: &Options, report: &mut Report) -> Result<()> {
    ensure!(!options.server.is_empty(), "name at least one --server");
    for (pace, of) in [(None, "flat out"), (Some(options.scaled(MOVES_A_SECOND)), "paced")] {
        let mut rig = Rig::empty(options, Contender::Noughts)?;
        rig.addresses.clone_from(&options.server);
        let window = rig.run(options, options.scaled(GAMES), pace).await?;
        report.put(SPEED, of, window.play.moves / window.seconds);
        report.put(P50, of, window.play.p50_ms);
        report.put(P99, of, window.play.p99_ms);
    }
    Ok(())
}

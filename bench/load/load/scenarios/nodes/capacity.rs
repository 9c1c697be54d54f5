//! What a move costs the nodes and the database, as nodes are added.

use anyhow::Result;

use super::cluster::Cluster;
use super::{Part, pace};
use crate::options::Options;
use crate::postgres::Postgres;
use crate::report::Report;

const ALL_CPU: &str = "Nodes' plus database's CPU a move, us";

pub(super) async fn run(options: &Options, postgres: &Postgres, report: &mut Report) -> Result<()> {
    let paced = Some(pace(options));
    let mut runs = vec![(2, paced), (4, paced)];
    if Part::Capacity.is_chosen(options) {
        runs.insert(0, (1, paced));
        runs.extend([(1, None), (2, None), (4, None)]);
    }
    for (nodes, pace) in runs {
        measure(options, postgres, report, nodes, pace).await?;
    }
    report.ratio(ALL_CPU, name(4, paced), name(2, paced), 1.25);
    Ok(())
}

fn name(nodes: usize, pace: Option<usize>) -> String {
    let plural = if nodes == 1 { "" } else { "s" };
    format!("{nodes} node{plural} {}", pace.map_or("flat out", |_| "at the pace"))
}

async fn measure(
    options: &Options,
    postgres: &Postgres,
    report: &mut Report,
    nodes: usize,
    pace: Option<usize>,
) -> Result<()> {
    let (mut cluster, own) =
        (Cluster::start(options, postgres, nodes).await?, postgres.connect().await?);
    cluster.play(pace).await?;
    let (commits, before) = (cluster.rig.commits().await?.count, postgres.costs(&own).await?);
    let stretch = cluster.measure().await?;
    let after = postgres.costs(&own).await?;
    let commits = cluster.rig.commits().await?.count - commits;

    let (of, database_us) = (name(nodes, pace), after.cpu_us - before.cpu_us);
    stretch.put(report, &of);
    for (measure, total) in [
        ("Nodes' CPU a move, us", stretch.cpu_us),
        ("Database's CPU a move, us", database_us),
        (ALL_CPU, stretch.cpu_us + database_us),
        ("Statements a move", after.statements - before.statements),
        ("WAL a move, bytes", after.wal_bytes - before.wal_bytes),
    ] {
        report.put(measure, &of, total / stretch.play.moves);
    }
    report.put("Moves a commit", &of, stretch.play.moves / commits);
    if let Some(pace) = pace {
        stretch.judge_pace(report, &of, pace);
    }
    cluster.finish(&stretch).await
}

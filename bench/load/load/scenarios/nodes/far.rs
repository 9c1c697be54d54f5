//! Two nodes at the pace, with a long way to the database from one of them or from both.

use anyhow::Result;
use tokio::time::Instant;

use super::cluster::Cluster;
use super::pace;
use crate::database::Database;
use crate::delay::Delay;
use crate::options::Options;
use crate::postgres::Postgres;
use crate::report::{Report, median};
use crate::scenarios::millis;

const PROBES: usize = 5;

pub(super) async fn run(options: &Options, postgres: &Postgres, report: &mut Report) -> Result<()> {
    let delay = Delay::start(postgres.address, options.round_trip).await?;
    let (near, far) = (postgres.address, delay.address);
    for (ways, of) in [([near, far], "2 nodes, one far"), ([far, far], "2 nodes, both far")] {
        let mut cluster = Cluster::start(options, postgres, 0).await?;
        for way in ways {
            cluster.add_node(way).await?;
        }
        cluster.play(Some(pace(options))).await?;
        let probe = Database::connect(far, &cluster.database.name).await?;
        report.put("Round trip to the database, ms", of, round_trip_ms(&probe).await?);
        let stretch = cluster.measure().await?;
        stretch.put(report, of);
        stretch.judge_pace(report, of, pace(options));
        cluster.finish(&stretch).await?;
    }
    Ok(())
}

/// A busy machine adds to what the proxy is asked for.
async fn round_trip_ms(database: &Database) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..PROBES {
        let asked = Instant::now();
        database.run("SELECT 1").await?;
        times.push(millis(asked.elapsed()));
    }
    Ok(median(&times))
}

//! Players who come, play, lose their connection, watch and go, for minutes on end.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;
use tokio::time::{MissedTickBehavior, interval, timeout};

use crate::client::{Client, PATIENCE};
use crate::options::Options;
use crate::pair::Pair;
use crate::report::Report;
use crate::rig::{Contender, Rig};
use crate::tasks::Tasks;

const GROUPS_A_SECOND: usize = 50;
const THINKING: Duration = Duration::from_millis(100);
const MEASURES: [&str; 3] = ["Most memory, MB", "Most descriptors", "Largest WAL, MB"];
const QUARTERS: [&str; 4] = ["1st quarter", "2nd quarter", "3rd quarter", "4th quarter"];

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let (rig, mut groups) = (Rig::start(options, Contender::Noughts).await?, Tasks::default());
    let gap = Duration::from_secs(1) / options.scaled(GROUPS_A_SECOND) as u32;
    let (mut arrivals, server) = (interval(gap), rig.address());
    arrivals.set_missed_tick_behavior(MissedTickBehavior::Delay);
    for quarter in QUARTERS {
        let mut most = [0.0_f64; 3];
        for _ in 0..(options.churn_time / 4).div_duration_f64(gap).ceil() as usize {
            arrivals.tick().await;
            groups.0.spawn(async move {
                timeout(PATIENCE, come_and_go(server)).await.context("stuck")?
            });
            groups.check()?;
            let process = &rig.processes[0];
            let wal = std::fs::metadata(rig.file("noughts.db-wal"))?.len() as f64;
            let now = [process.resident_bytes()? / 1e6, process.descriptors()? as f64, wal / 1e6];
            most = std::array::from_fn(|at| most[at].max(now[at]));
        }
        MEASURES.iter().zip(most).for_each(|(measure, most)| report.put(measure, quarter, most));
    }
    groups.0.join_all().await.into_iter().collect::<Result<()>>()?;
    for measure in MEASURES {
        report.ratio(measure, QUARTERS[3], QUARTERS[2], 1.1);
    }
    Ok(())
}

/// Three new players, four sockets and three games. Nobody says goodbye.
async fn come_and_go(server: SocketAddr) -> Result<()> {
    let mut pair = Pair::open(&[server], 0).await?;
    let mut guest = Client::saying(server, json!({"type": "lobby"})).await?;
    for (request, answer) in [
        (json!({"type": "create", "variant": "ultimate"}), "created"),
        (json!({"type": "cancel"}), "cancelled"),
        (json!({"type": "watch", "game": pair.game}), "game"),
        (json!({"type": "chat", "game": pair.game, "text": "Good luck"}), "chat"),
    ] {
        guest.send(request.to_string()).await?;
        guest.next(answer).await?;
    }
    while !pair.is_over() {
        tokio::time::sleep(THINKING).await;
        pair.play().await?;
        if pair.ply == 4 {
            pair.reconnect(0, server).await?;
        }
    }
    pair.rematch().await?;
    pair.play().await?;
    pair.play().await?;
    pair.resign().await
}

//! Nodes on a new database, and the games on them. With two or more, no opponents share a node.

use std::net::SocketAddr;

use anyhow::{Context, Result};
use tokio::time::{Instant, sleep, timeout};

use crate::client::{Client, PATIENCE, in_lanes};
use crate::cpu;
use crate::database::{self, Database};
use crate::options::Options;
use crate::postgres::Postgres;
use crate::process::Process;
use crate::replay::Sample;
use crate::report::Report;
use crate::rig::{Contender, Rig, noughts};
use crate::scenarios::{GAMES, SPEED, put_latency};
use crate::state::DRAW;

/// A pace counts as kept while no more than this many moves were due for each that was made.
const KEPT: f64 = 1.05;

pub(super) struct Cluster<'a> {
    options: &'a Options,
    pub rig: Rig,
    pub database: Database,
    postgres: SocketAddr,
}

impl<'a> Cluster<'a> {
    pub(super) async fn start(
        options: &'a Options,
        postgres: &Postgres,
        nodes: usize,
    ) -> Result<Cluster<'a>> {
        Cluster::named("noughts", options, postgres, nodes).await
    }

    /// Clusters that run side by side need a name each.
    pub(super) async fn named(
        name: &str,
        options: &'a Options,
        postgres: &Postgres,
        nodes: usize,
    ) -> Result<Cluster<'a>> {
        let (rig, database) =
            (Rig::empty(options, Contender::Noughts)?, postgres.create(name).await?);
        let mut cluster = Cluster { options, rig, database, postgres: postgres.address };
        for _ in 0..nodes {
            cluster.add_node(postgres.address).await?;
        }
        Ok(cluster)
    }

    /// A node for players, which reaches the database at this address.
    pub(super) async fn add_node(&mut self, postgres: SocketAddr) -> Result<()> {
        let url = database::url(postgres, &self.database.name);
        self.rig.launch(noughts(self.options, "--database", url)).await
    }

    /// A node to which no player is sent.
    pub(super) async fn spare_node(&self) -> Result<Process> {
        let url = database::url(self.postgres, &self.database.name);
        Process::start(noughts(self.options, "--database", url), self.rig.folder.path()).await
    }

    /// Seats the games, sets them playing, and returns once they are warm.
    pub(super) async fn play(&mut self, moves_a_second: Option<usize>) -> Result<()> {
        let seat = async |number| {
            let mut pair = self.rig.pair(number).await?;
            // Games in step would all end together, and a window would catch too many ends or too few.
            for _ in 0..number % DRAW.len() {
                pair.play().await?;
            }
            self.rig.replay.add(pair);
            Ok(())
        };
        in_lanes(self.options.scaled(GAMES), seat).await?;
        self.rig.play(moves_a_second);
        sleep(self.options.warm_up).await;
        Ok(())
    }

    /// Measures the play while `meanwhile` runs.
    pub(super) async fn during<T>(
        &self,
        meanwhile: impl Future<Output = Result<T>>,
    ) -> Result<(Stretch, T)> {
        self.rig.replay.sample()?;
        let (cpu_us, started) = (self.cpu_us()?, Instant::now());
        let outcome = meanwhile.await?;
        let (play, seconds) = (self.rig.replay.sample()?, started.elapsed().as_secs_f64());
        Ok((Stretch { play, seconds, cpu_us: self.cpu_us()? - cpu_us }, outcome))
    }

    /// Measures the play for the usual time.
    pub(super) async fn measure(&self) -> Result<Stretch> {
        let wait = async {
            sleep(self.options.time).await;
            Ok(())
        };
        Ok(self.during(wait).await?.0)
    }

    /// Kills the nodes, and fails if a game was stuck. It may wait, so counters are read first.
    pub(super) async fn finish(mut self, last: &Stretch) -> Result<()> {
        self.rig.require_progress(last.play.stalled).await?;
        self.rig.kill().await
    }

    fn cpu_us(&self) -> Result<f64> {
        self.rig.processes.iter().map(|node| cpu::of_process(node.pid)).sum()
    }
}

/// Returns once the node has welcomed a new player.
pub(super) async fn welcomed(node: &Process) -> Result<()> {
    timeout(PATIENCE, Client::hello(node.address, None)).await.context("no welcome")?.map(drop)
}

/// One stretch of play.
pub(super) struct Stretch {
    pub play: Sample,
    pub seconds: f64,
    /// Of the nodes that have players.
    pub cpu_us: f64,
}

impl Stretch {
    pub(super) fn put(&self, report: &mut Report, of: &str) {
        report.put(SPEED, of, self.play.moves / self.seconds);
        put_latency(report, of, &self.play);
    }

    pub(super) fn judge_pace(&self, report: &mut Report, of: &str, moves_a_second: usize) {
        let due = moves_a_second as f64 * self.seconds;
        report.target("The pace: moves due, to moves made", of, due / self.play.moves, KEPT);
    }
}

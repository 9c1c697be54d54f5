//! What can be measured. Each scenario makes one round, on servers of its own.
//!
//! A new one is a value of [`Scenario`] and a function that starts a `Rig` and puts its figures in
//! the [`Report`]; `idle.rs` is a short example. Its counts go through [`Options::scaled`], since
//! `.ci/suites/bench` runs every scenario at a small size.

mod arena;
mod churn;
mod disturbed;
mod idle;
mod nodes;
mod peers;
mod remote;
mod slow;
mod sockets;
mod spectators;
mod ssh;
mod stored;

use std::fmt::Display;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;

pub(crate) use self::nodes::Part;
use crate::options::Options;
use crate::replay::Sample;
use crate::report::Report;

const GAMES: usize = 500;
const MANY_SOCKETS: usize = 15_000;
const MOVES_A_SECOND: usize = 5000;

const CPU: &str = "CPU a move, us";
const SPEED: &str = "Moves a second";
const MEMORY: &str = "Memory a socket, KB";
const START_UP: &str = "Start-up, ms";
const P50: &str = "Median move to opponent, ms";
const P99: &str = "p99 move to opponent, ms";

/// The most by which a cost may grow with the size of the work.
const GROWTH: f64 = 1.3;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Scenario {
    /// CPU a move, with 500 games played flat out
    Cpu,
    /// Memory a seated socket, at 5,000
    Memory,
    /// CPU a move and the time to the opponent, at each of --paces
    Latency,
    /// CPU for 15,000 sockets that say nothing
    Idle,
    /// Move to opponent, at 5,000 moves a second, while 50 master bots think on gomoku
    Bots,
    /// The same with 5,000 lobby subscribers
    Lobby,
    /// An arena of 1,000, beside the same games as rematches
    Arena,
    /// One game with 5,000 spectators
    Spectators,
    /// From 1,500 to 15,000 sockets
    Sockets,
    /// 15,000 players come back at once after a crash
    Reconnect,
    /// From 100,000 to a million stored games
    Stored,
    /// Memory and start-up with 100,000 slow games that nobody looks at, on both stores
    Slow,
    /// Memory and CPU for 1,000 idle players over ssh
    Ssh,
    /// Several nodes on PostgreSQL; --part picks among its measures
    Nodes,
    /// Memory, descriptors and the WAL while players come and go
    Churn,
    /// The 500 games on running servers, named by --server
    Remote,
}

impl Scenario {
    pub(crate) async fn run(self, options: &Options, report: &mut Report) -> Result<()> {
        match self {
            Scenario::Cpu => peers::cpu(options, report).await,
            Scenario::Memory => peers::memory(options, report).await,
            Scenario::Latency => peers::latency(options, report).await,
            Scenario::Idle => idle::run(options, report).await,
            Scenario::Bots => disturbed::bots(options, report).await,
            Scenario::Lobby => disturbed::lobby(options, report).await,
            Scenario::Arena => arena::run(options, report).await,
            Scenario::Spectators => spectators::run(options, report).await,
            Scenario::Sockets => sockets::growth(options, report).await,
            Scenario::Reconnect => sockets::reconnect(options, report).await,
            Scenario::Stored => stored::run(options, report).await,
            Scenario::Slow => slow::run(options, report).await,
            Scenario::Ssh => ssh::run(options, report).await,
            Scenario::Nodes => nodes::run(options, report).await,
            Scenario::Churn => churn::run(options, report).await,
            Scenario::Remote => remote::run(options, report).await,
        }
    }
}

fn put_latency(report: &mut Report, of: impl Display, play: &Sample) {
    report.put(P50, &of, play.p50_ms);
    report.put(P99, &of, play.p99_ms);
}

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

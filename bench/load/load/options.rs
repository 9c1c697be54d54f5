//! The command line.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::process;
use crate::replay::Rhythm;
use crate::rig::Contender;
use crate::scenarios::{Part, Scenario};

/// Measures the Noughts server beside its peers and a bare relay. Linux only.
///
/// A wrong, missing or refused update fails the run. A missed target is only reported.
#[derive(Parser)]
#[command(bin_name = "bench/run")]
pub(crate) struct Options {
    /// What to measure [default: all but `remote`]
    pub scenarios: Vec<Scenario>,
    /// How often each scenario runs; `churn` runs once
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    pub rounds: u32,
    /// How long each measurement lasts
    #[arg(long, default_value = "6s", value_parser = humantime::parse_duration)]
    pub time: Duration,
    /// How long the work runs before it is measured
    #[arg(long, default_value = "3s", value_parser = humantime::parse_duration)]
    pub warm_up: Duration,
    /// How long `churn` lasts
    #[arg(long, default_value = "10m", value_parser = humantime::parse_duration)]
    pub churn_time: Duration,
    /// Divides every number of games, sockets and moves a second, except --paces
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub shrink: u32,
    /// For `latency`: moves a second, over all games
    #[arg(long, value_delimiter = ',', default_value = "200,1000,5000")]
    pub paces: Vec<NonZeroUsize>,
    #[command(flatten)]
    pub rhythm: Rhythm,
    /// For `cpu`, `memory`, `latency`, `idle` and `spectators`: compares these servers only
    #[arg(long, value_delimiter = ',')]
    pub only: Vec<Contender>,
    /// For `remote`: a running server with --no-rate-limits, as http://HOST:PORT; repeat it for each node
    #[arg(long, value_name = "URL", value_parser = process::address)]
    pub server: Vec<SocketAddr>,
    /// The binary to measure
    #[arg(long, default_value = "target/release/noughts")]
    pub noughts: PathBuf,
    /// Another build, such as the last release, to run beside it in `cpu`, `memory`, `latency` and `idle`
    #[arg(long, value_name = "BINARY", required_if_eq("only", "baseline"))]
    pub baseline: Option<PathBuf>,
    /// Where databases go, so the disk that is measured. `stored` keeps its filled ones there
    #[arg(long, default_value = "target/bench")]
    pub work: PathBuf,
    /// For `nodes` and `slow`: the folder of `initdb`, `postgres` and `pg_ctl` [default: the newest of Debian's]
    #[arg(long)]
    pub postgres: Option<PathBuf>,
    /// For `nodes`: measures only these [default: all]
    #[arg(long, value_delimiter = ',')]
    pub part: Vec<Part>,
    /// For `nodes`: moves a second, over all games
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    pub pace: u32,
    /// For `nodes`: how long a game's row is locked
    #[arg(long, default_value = "5s", value_parser = humantime::parse_duration)]
    pub lock_time: Duration,
    /// For `nodes`: the round trip between a far node and the database
    #[arg(long, default_value = "20ms", value_parser = humantime::parse_duration)]
    pub round_trip: Duration,
    /// Runs as a holder of games on the nodes named by --server
    #[arg(long, hide = true)]
    pub holder: bool,
    /// Runs as the relay, with the script in this file
    #[arg(long, hide = true)]
    pub relay: Option<PathBuf>,
}

impl Options {
    pub(crate) fn scaled(&self, count: usize) -> usize {
        count.div_ceil(self.shrink as usize)
    }

    pub(crate) fn chosen(&self, contenders: &[Contender]) -> Vec<Contender> {
        let wanted = |contender: &Contender| self.only.is_empty() || self.only.contains(contender);
        let exists =
            |contender: &Contender| *contender != Contender::Baseline || self.baseline.is_some();
        contenders.iter().copied().filter(wanted).filter(exists).collect()
    }

    pub(crate) fn scratch(&self) -> Result<tempfile::TempDir> {
        std::fs::create_dir_all(&self.work)?;
        Ok(tempfile::tempdir_in(std::path::absolute(&self.work)?)?)
    }
}

/// The name that the command line has for a value.
pub(crate) fn name_of(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

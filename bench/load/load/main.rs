//! Measures the Noughts server beside its peers and a bare relay. `bench/run` builds and starts it.

mod alarm;
mod client;
mod cpu;
mod crowd;
mod database;
mod delay;
mod holder;
mod http;
mod pair;
mod peer;
mod postgres;
mod process;
mod relay;
mod replay;
mod report;
mod rig;
mod scenarios;
mod state;

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

use crate::report::Report;
use crate::rig::Contender;
use crate::scenarios::{Part, Scenario};

/// Measures the Noughts server beside its peers and a bare relay. Linux only.
///
/// A wrong, missing or refused update fails the run. A missed target is only reported.
#[derive(Parser)]
#[command(name = "bench/run")]
struct Options {
    /// What to measure [default: all but `remote`]
    scenarios: Vec<Scenario>,
    /// How often each scenario runs; `churn` runs once
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// How long each measurement lasts
    #[arg(long, default_value = "6s", value_parser = humantime::parse_duration)]
    time: Duration,
    /// How long the work runs before it is measured
    #[arg(long, default_value = "3s", value_parser = humantime::parse_duration)]
    warm_up: Duration,
    /// How long `churn` lasts
    #[arg(long, default_value = "10m", value_parser = humantime::parse_duration)]
    churn_time: Duration,
    /// Divides every number of games, sockets and moves a second
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    shrink: u32,
    /// For `latency`: moves a second, over all games
    #[arg(long, value_delimiter = ',', default_value = "200,1000,5000")]
    paces: Vec<NonZeroUsize>,
    #[command(flatten)]
    rhythm: replay::Rhythm,
    /// Compares these servers only
    #[arg(long, value_delimiter = ',')]
    only: Vec<Contender>,
    /// For `remote`: a running server with --no-rate-limits, as http://HOST:PORT; repeat it for each node
    #[arg(long, value_name = "URL", value_parser = process::address)]
    server: Vec<SocketAddr>,
    /// The binary to measure
    #[arg(long, default_value = "target/release/noughts")]
    noughts: PathBuf,
    /// Another build, such as the last release, to run beside it in `cpu`, `memory`, `latency` and `idle`
    #[arg(long, value_name = "BINARY")]
    baseline: Option<PathBuf>,
    /// Where databases go, so the disk that is measured. `stored` keeps its filled ones there
    #[arg(long, default_value = "target/bench")]
    work: PathBuf,
    /// For `nodes` and `slow`: the folder of `initdb`, `postgres` and `pg_ctl` [default: the newest of Debian's]
    #[arg(long)]
    postgres: Option<PathBuf>,
    /// For `nodes`: measures only these [default: all]
    #[arg(long, value_delimiter = ',')]
    part: Vec<Part>,
    /// For `nodes`: moves a second, over all games
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    pace: u32,
    /// For `nodes`: how long a game's row is locked
    #[arg(long, default_value = "5s", value_parser = humantime::parse_duration)]
    lock_time: Duration,
    /// For `nodes`: the round trip between a far node and the database
    #[arg(long, default_value = "20ms", value_parser = humantime::parse_duration)]
    round_trip: Duration,
    /// Is a holder of games on the nodes named by --server
    #[arg(long, hide = true)]
    holder: bool,
    /// Is the relay, with the script in this file
    #[arg(long, hide = true)]
    relay: Option<PathBuf>,
}

impl Options {
    fn scaled(&self, count: usize) -> usize {
        count.div_ceil(self.shrink as usize)
    }

    fn chosen(&self, contenders: &[Contender]) -> Vec<Contender> {
        let wanted = |contender: &Contender| self.only.is_empty() || self.only.contains(contender);
        let exists =
            |contender: &Contender| *contender != Contender::Baseline || self.baseline.is_some();
        contenders.iter().copied().filter(wanted).filter(exists).collect()
    }

    fn scratch(&self) -> Result<tempfile::TempDir> {
        std::fs::create_dir_all(&self.work)?;
        Ok(tempfile::tempdir_in(std::path::absolute(&self.work)?)?)
    }
}

/// The name that the command line has for a value.
fn name_of(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse();
    rlimit::increase_nofile_limit(u64::MAX)?;
    if let Some(script) = &options.relay {
        return relay::serve(script).await;
    }
    if options.holder {
        return holder::serve(&options.server).await;
    }
    let mut scenarios = options.scenarios.clone();
    if scenarios.is_empty() {
        scenarios.extend(Scenario::value_variants().iter().filter(|&&it| it != Scenario::Remote));
    }
    println!("{}", process::hardware()?);
    for scenario in scenarios {
        let (name, mut report) = (name_of(scenario), Report::default());
        for round in 1..=if scenario == Scenario::Churn { 1 } else { options.rounds } {
            eprintln!("{name}, round {round}");
            report.next_round();
            scenario.run(&options, &mut report).await.with_context(|| format!("in `{name}`"))?;
        }
        print!("\n## {name}\n{report}");
    }
    Ok(())
}

//! Measures the Noughts server beside its peers and a bare relay. `bench/run` builds and starts it.

mod alarm;
mod client;
mod commits;
mod cpu;
mod crowd;
mod database;
mod delay;
mod holder;
mod http;
mod machine;
mod options;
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
mod tasks;
mod usage;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

use crate::options::{Options, name_of};
use crate::report::Report;
use crate::scenarios::Scenario;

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
    println!("{}", machine::description()?);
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

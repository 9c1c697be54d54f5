//! Measures the bots against each other, any Gomocup engine and OpenSpiel.

mod coach;
mod duel;
mod engine;
mod openspiel;
mod player;
mod rate;
mod referee;
mod sprt;
mod starts;
mod tally;

use std::time::Duration;

use clap::{Parser, Subcommand};

/// Measures the bots against each other, any Gomocup engine and OpenSpiel.
#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// A Python that has the packages of bench/arena/requirements.txt
    #[arg(long, global = true, env = "PYTHON", default_value = "python3")]
    python: String,
    #[arg(long, global = true, default_value_t = 1)]
    seed: u64,
}

#[derive(Subcommand)]
enum Command {
    /// Play each player against the one before it
    Duel(duel::Duel),
    /// Plant a losing move in games, and count how often the coach names it
    Coach(coach::Coach),
    /// Compare the speed of plain tree search on ultimate with OpenSpiel's
    Rate,
    /// Have OpenSpiel check every legal move and result of random games
    Referee(referee::Referee),
}

/// The arena's clock, by which a busy machine takes no thinking time from a bot.
fn thread_cpu_time() -> Duration {
    cpu_time::ThreadTime::now().as_duration()
}

fn main() -> anyhow::Result<()> {
    let cli = Cli::parse();
    let mut openspiel = openspiel::OpenSpiel::new(cli.python);
    match cli.command {
        Command::Duel(duel) => duel.run(&mut openspiel, cli.seed),
        Command::Coach(coach) => coach.run(cli.seed),
        Command::Rate => rate::run(&mut openspiel, cli.seed),
        Command::Referee(referee) => referee.run(&mut openspiel, cli.seed),
    }
}

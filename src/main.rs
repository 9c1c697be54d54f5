//! The `noughts` command: its subcommands and exit statuses.

mod admin;
mod client;
mod domain;
mod engine;
mod help;
mod home;
mod host;
mod logging;
mod manual;
mod serve;
mod ssh;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Takes about a tenth off the server's CPU for a move, against glibc's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tic-tac-toe, ultimate and gomoku with someone far away.
#[derive(Parser)]
#[command(name = "noughts", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    lobby: client::Connect,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Client(client::Client),
    /// Play a friend or hold a tournament on this computer, by one link
    Host(Box<host::Host>),
    /// Run a server
    Serve(Box<serve::Serve>),
    /// Run the bot as a Gomocup engine
    Engine(engine::EngineArgs),
    #[command(flatten)]
    Admin(admin::Admin),
    #[command(flatten)]
    Manual(manual::Manual),
}

fn command() -> clap::Command {
    help::laid_out(Cli::command())
}

fn run(cli: Cli) -> anyhow::Result<()> {
    match cli.command {
        Some(Command::Host(host)) => host.run(),
        Some(Command::Serve(serve)) => serve.run(),
        Some(Command::Engine(engine)) => engine.run(),
        Some(Command::Admin(admin)) => admin.run(),
        Some(Command::Manual(manual)) => manual.run(command()),
        Some(Command::Client(client)) => client.run(),
        None => client::Client::Lobby(cli.lobby).run(),
    }
}

/// Exits with 0, or 1 for a failure; clap exits with 2 for wrong usage.
fn main() -> ExitCode {
    let implied = engine::is_started_as_brain().then(|| "engine".into());
    let matches = command().try_get_matches_from(std::env::args_os().chain(implied));
    let cli = matches.and_then(|matches| Cli::from_arg_matches(&matches));
    let cli = cli.unwrap_or_else(|error| help::with_tip(error).exit());
    match run(cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // Unlike `eprintln!`, this does not panic when the terminal has gone.
            let _ = writeln!(std::io::stderr(), "noughts: {error:#}");
            ExitCode::FAILURE
        }
    }
}

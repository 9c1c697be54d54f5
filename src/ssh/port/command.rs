//! A visitor's command line: the client's own commands, without what concerns this machine.

use anyhow::{bail, ensure};
use clap::{Arg, Command, CommandFactory, FromArgMatches, Parser};
use noughts_client_cli::visit::Purpose;
use noughts_client_cli::{Source, Start};
use noughts_protocol::HandoverCode;

use crate::client::args::ClientArgs;
use crate::client::{Client, Connect, Order, Task};

const LONGEST: usize = 2048;
/// The client could do nothing with these. They are still parsed, so that the refusal can name them.
const NOT_OFFERED: [&str; 5] = ["server", "engine", "games", "ca_cert", "save"];

/// Tic-tac-toe, ultimate and gomoku, over ssh. Add -t for the full screen with a command.
#[derive(Parser)]
#[command(
    name = "noughts",
    bin_name = "ssh -t HOST",
    version,
    args_conflicts_with_subcommands = true
)]
struct Visitors {
    #[command(subcommand)]
    command: Option<Client>,
    #[command(flatten)]
    lobby: Connect,
}

/// A [`clap::Error`] is a call for help or wrong usage, and is to be shown as it is.
pub(super) fn read(line: &str, base_url: &str) -> anyhow::Result<(Purpose, ClientArgs)> {
    ensure!(line.len() <= LONGEST, "A command has at most {LONGEST} bytes.");
    // No shell has the last word here, so a lone quote is part of a name such as O'Neil.
    let mut words = shell_words::split(line)
        .unwrap_or_else(|_| line.split_whitespace().map(str::to_owned).collect());
    if words.first().is_none_or(|first| first != "noughts") {
        words.insert(0, "noughts".into());
    }
    let matches = for_visitors(Visitors::command())
        .try_get_matches_from(words)
        .map_err(crate::help::with_tip)?;
    let Visitors { command, lobby } = Visitors::from_arg_matches(&matches)?;
    let mut command = command.unwrap_or(Client::Lobby(lobby));
    if let Client::Join { pasted, .. } = &mut command
        && let Ok(code) = pasted.concat().parse::<HandoverCode>()
    {
        *pasted = vec![format!("{base_url}/#handover={}", code.expose())];
    }
    let Order { connect, engine, task, .. } = command.order(|_| false)?;
    let refused = [
        ("--server", connect.server.is_given()),
        ("--engine", engine.is_some()),
        ("--ca-cert", connect.client.ca_cert.is_some()),
    ];
    if let Some((flag, _)) = refused.iter().find(|(_, is_given)| *is_given) {
        bail!("{flag} is not available over ssh. It needs Noughts on your own computer.");
    }
    let purpose = match task {
        Task::Run(Start::Replay(game) | Start::Review(game) | Start::Analyse(Some(game), _))
            if matches!(game, Source::File(_) | Source::InFile(..)) =>
        {
            bail!("That is not a game's id or link. Over ssh no file is opened.")
        }
        Task::Run(start) => Purpose::Run(start),
        Task::ListGames => Purpose::ListGames,
        Task::Manage(task) => Purpose::Manage(task),
        Task::Reside(_) => bail!("--games is not available over ssh."),
        Task::Save(..) => bail!("--save is not available over ssh. The web page saves a game."),
    };
    Ok((purpose, connect.client))
}

/// The server's environment is neither read nor shown.
fn for_visitors(command: Command) -> Command {
    let adapt = |arg: Arg| match arg.get_id().as_str() {
        id if NOT_OFFERED.contains(&id) => arg.env(None).hide(true),
        "name" => arg.help("The name of a new player [default: your user name]"),
        "game" => arg.help("A game's id or link"),
        _ => arg.env(None),
    };
    let command = match command.get_name() {
        "replay" => command.about("Step through a game"),
        "organise" => command.about("Organise a tournament"),
        "export" => command.hide(true),
        _ => command,
    };
    command.mut_args(adapt).mut_subcommands(for_visitors)
}

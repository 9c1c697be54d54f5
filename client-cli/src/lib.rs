//! The Noughts terminal client: one model, shown full screen or as plain lines.
//!
//! ```
//! use noughts_client_cli::{Options, Pasted, Server, Start, run};
//!
//! let pasted: Pasted = "<https://example.org/ttt/join/k7m2-qx9a?from=chat>.".parse()?;
//! let address = pasted.address.expect("a link names its server");
//! assert_eq!(address.to_string(), "https://example.org/ttt");
//!
//! // Awaiting this takes the seat and plays until the user quits.
//! let client = run(Options::new("profile"), Server::at(address), Start::Join(pasted.ticket), None);
//! # drop(client);
//! # Ok::<(), noughts_client_cli::Error>(())
//! ```

mod commands;
#[cfg(test)]
mod conversations;
mod driver;
mod error;
mod model;
mod net;
mod options;
mod printable;
mod profile;
mod views;
mod wire;
mod words;

use std::io::{IsTerminal, stdin, stdout};

use tokio::sync::mpsc;

pub use commands::{Identity, export, list_games, manage};
pub use error::Error;
pub use net::Server;
pub use options::{
    Address, Opponent, Options, Pasted, Plan, Play, SignIn, Source, Start, Ticket, Update,
};

use driver::{Driver, signals};
use views::{plain, screen};

/// Runs the client on standard input and output until the user quits or a signal ends it.
///
/// A program that runs the server itself can tell the user about it through `updates`.
pub async fn run(
    options: Options,
    server: Server,
    start: Start,
    updates: Option<mpsc::Receiver<Update>>,
) -> Result<(), Error> {
    let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    let plain = options.plain
        || options.spoken
        || dumb
        || !stdin().is_terminal()
        || !stdout().is_terminal();
    let client = async {
        let driver = Driver::open(options, server, start, updates).await?;
        if plain { plain::run(driver).await } else { screen::run(driver).await }
    };
    tokio::select! {
        biased;
        () = signals::asked_to_stop() => Ok(()),
        result = client => result,
    }
}

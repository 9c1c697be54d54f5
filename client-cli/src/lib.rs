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
mod console;
#[cfg(test)]
mod conversations;
mod driver;
mod engine;
mod error;
mod means;
mod model;
mod net;
mod options;
mod printable;
mod profile;
mod resident;
mod views;
pub mod visit;
mod wire;
mod words;

use tokio::sync::mpsc;

pub use commands::{Identity, export, list_games, manage};
pub use error::Error;
pub use net::Server;
pub use options::{
    Address, Opponent, Options, Pasted, Plan, Play, SignIn, Source, Spot, Start, Ticket, Update,
};
pub use resident::{Residence, reside};

use driver::{Driver, signals};
use means::Means;
use views::{plain, screen};

/// Asks whether a Noughts server answers at this address.
pub async fn check(options: Options, address: Address) -> Result<(), Error> {
    net::Http::new(Server::at(address).dialer(&options.into())?, None).check().await
}

/// Runs the client on standard input and output until the user quits or a signal ends it.
///
/// A program that runs the server itself can tell the user about it through `updates`.
pub async fn run(
    options: Options,
    server: Server,
    start: Start,
    updates: Option<mpsc::Receiver<Update>>,
) -> Result<(), Error> {
    tokio::select! {
        biased;
        () = signals::asked_to_stop() => Ok(()),
        result = show(options.into(), server, start, updates) => result,
    }
}

async fn show(
    means: Means,
    server: Server,
    start: Start,
    updates: Option<mpsc::Receiver<Update>>,
) -> Result<(), Error> {
    let plain = means.plain || means.spoken || !means.console.has_screen();
    // Boxed, so that a run holds memory only for the step that it is at.
    let driver = Box::pin(Driver::open(means, server, start, updates)).await?;
    if plain { Box::pin(plain::run(driver)).await } else { Box::pin(screen::run(driver)).await }
}

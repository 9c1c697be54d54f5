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

mod address;
mod commentary;
mod engine;
mod error;
mod files;
mod identity;
mod model;
mod net;
mod options;
mod pasted;
mod plain;
mod player;
mod profile;
mod qr;
mod screen;
mod server;
mod session;
mod signals;
mod words;

use std::io::{IsTerminal, stdin, stdout};

use tokio::sync::mpsc;

pub use address::Address;
pub use error::Error;
pub use identity::{Identity, manage};
pub use options::{Opponent, Options, Play, Source, Start, Update};
pub use pasted::{Pasted, Ticket};
pub use server::Server;

use session::Session;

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
    let plain = options.plain || dumb || !stdin().is_terminal() || !stdout().is_terminal();
    let client = async {
        let session = Session::open(options, server, start, updates).await?;
        if plain { plain::run(session).await } else { screen::run(session).await }
    };
    tokio::select! {
        biased;
        () = signals::asked_to_stop() => Ok(()),
        result = client => result,
    }
}

/// Writes a game to a file: a picture if the name ends in `.svg`, else a game record.
pub async fn export(
    options: Options,
    server: Server,
    source: Source,
    to: &std::path::Path,
) -> Result<(), Error> {
    let record = match source {
        Source::File(path) => files::read_record(&path)?,
        Source::Game(id) => {
            let reached = server.reach(&options).await?;
            let game = net::Http::new(reached.dialer, None).game(id).await?;
            game.record().map_err(Error::new)?
        }
    };
    files::write(to, &record)
}

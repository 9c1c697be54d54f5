//! The client, run for someone whose terminal is elsewhere, as over ssh. They get one server, and no
//! file, program or other connection.

use std::sync::Arc;

use noughts_protocol::{Name, Token};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{mpsc, watch};

use crate::console::{Console, Remote};
use crate::means::{Means, Reach};
use crate::net::Dialer;
use crate::profile::Folder;
use crate::{Address, Error, Identity, Server, Start, Update, commands};

pub(crate) type Input = Box<dyn AsyncRead + Send + Unpin>;
pub(crate) type Output = Box<dyn AsyncWrite + Send + Unpin>;

/// A visitor's standard streams.
pub struct Terminal {
    pub(crate) input: Input,
    pub(crate) output: Output,
    pub(crate) errors: Output,
    /// Columns and rows, as they change. Without it the streams are pipes, and the client is in line mode.
    pub size: Option<watch::Receiver<(u16, u16)>>,
    /// The visitor's own `TERM`, `LANG`, `NO_COLOR` and the like.
    pub variables: Vec<(String, String)>,
}

impl Terminal {
    pub fn new(
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
        errors: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Terminal {
        let (input, output, errors) = (Box::new(input), Box::new(output), Box::new(errors));
        Terminal { input, output, errors, size: None, variables: Vec::new() }
    }
}

/// What a visitor has come for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Purpose {
    /// As [`run`](crate::run).
    Run(Start),
    /// As [`list_games`](crate::list_games).
    ListGames,
    /// As [`manage`](crate::manage).
    Manage(Identity),
}

/// One run of the client for a visitor.
pub struct Visit {
    /// The name of the player who is made, if `memory` holds none.
    pub name: Option<Name>,
    pub plain: bool,
    pub spoken: bool,
    /// As [`Options::rows_up`](crate::Options::rows_up).
    pub rows_up: Option<bool>,
    /// The visitor's token, and up to 1 KiB of the client's notes. The run starts from it and keeps it up to date.
    pub memory: watch::Sender<Option<(Token, String)>>,
    /// What the program around the client has to tell the visitor.
    pub updates: Option<mpsc::Receiver<Update>>,
    dialer: Dialer,
    address: Address,
    console: Console,
}

impl Visit {
    /// `connect` opens a plain HTTP connection to the server, whose links begin with `address`.
    pub fn new<S>(
        terminal: Terminal,
        address: Address,
        connect: impl Fn() -> S + Send + Sync + 'static,
    ) -> Visit
    where
        S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
    {
        Visit {
            name: None,
            plain: false,
            spoken: false,
            rows_up: None,
            memory: watch::Sender::new(None),
            updates: None,
            dialer: Dialer::given(address.clone(), connect),
            address,
            console: Console::Remote(Arc::new(Remote::new(terminal))),
        }
    }

    /// Runs until the visitor quits or `stop` gives a reason, and leaves their terminal as it was.
    pub async fn run(
        self,
        purpose: Purpose,
        stop: impl Future<Output = Error>,
    ) -> Result<(), Error> {
        let Visit { name, plain, spoken, rows_up, memory, updates, dialer, address, console } =
            self;
        let name = name.filter(|_| memory.borrow().is_none());
        let (folder, reach) =
            (Folder::in_memory(memory), Reach::OneServer(dialer, Box::new(address.clone())));
        let means = Means { name, plain, spoken, rows_up, console: console.clone(), folder, reach };
        let server = Server::at(address);
        let client = async {
            match purpose {
                Purpose::Run(start) => crate::show(means, server, start, updates).await,
                Purpose::ListGames => Box::pin(commands::list_games_with(means, server)).await,
                Purpose::Manage(task) => Box::pin(commands::manage_with(means, server, task)).await,
            }
        };
        let outcome = tokio::select! {
            biased;
            why = stop => Err(why),
            outcome = client => outcome,
        };
        // Someone who has gone needs no last words.
        let _ = console.drain().await;
        outcome
    }
}

//! What a run is handed. Files, programs and the network are reached only through a [`Machine`], which a
//! visitor's run does not have.

use std::path::PathBuf;

use noughts_protocol::Name;

use crate::console::Console;
use crate::net::Dialer;
use crate::profile::Folder;
use crate::{Address, Error, Options};

#[derive(Clone)]
pub(crate) struct Means {
    pub name: Option<Name>,
    pub plain: bool,
    pub spoken: bool,
    /// A new way of counting rows, to be remembered.
    pub rows_up: Option<bool>,
    pub console: Console,
    pub folder: Folder,
    pub reach: Reach,
}

#[derive(Clone)]
pub(crate) enum Reach {
    Machine(Machine),
    /// The way to the server that runs this client, and nothing else.
    OneServer(Dialer, Box<Address>),
}

/// The right to use this computer as its user.
#[derive(Clone)]
pub(crate) struct Machine {
    ca_cert: Option<PathBuf>,
    engine: Option<String>,
}

impl Machine {
    pub(crate) fn ca_cert(&self) -> Option<&std::path::Path> {
        self.ca_cert.as_deref()
    }

    pub(crate) fn engine(&self) -> Option<&str> {
        self.engine.as_deref()
    }
}

impl From<Options> for Means {
    fn from(Options { folder, name, plain, spoken, ca_cert, engine, rows_up }: Options) -> Means {
        let (folder, reach) =
            (Folder::on_disk(folder), Reach::Machine(Machine { ca_cert, engine }));
        Means { name, plain, spoken, rows_up, console: Console::Own, folder, reach }
    }
}

impl Means {
    pub(crate) fn machine(&self) -> Result<&Machine, Error> {
        match &self.reach {
            Reach::Machine(machine) => Ok(machine),
            Reach::OneServer(..) => Err(Error::new("Over ssh no file is saved or opened.")),
        }
    }

    pub(crate) fn is_visit(&self) -> bool {
        self.visited().is_some()
    }

    pub(crate) fn visited(&self) -> Option<&Address> {
        if let Reach::OneServer(_, address) = &self.reach { Some(address) } else { None }
    }

    pub(crate) fn has_engine(&self) -> bool {
        self.machine().is_ok_and(|machine| machine.engine.is_some())
    }
}

//! Finding a data folder and a port that are free, and the same as last time if they can be.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use noughts_server::{Config, Server, StartError};

use super::memo::Memo;
use crate::home;
use crate::serve::{ServeArgs, explain};

/// The default data folder and its spares.
const FOLDERS: usize = 9;
/// The usual port and those after it, before any free one is taken.
const PORTS: u16 = 10;

pub(super) struct Site {
    pub server: Server,
    pub config: Config,
    /// Holds the log and the memo, also when the games are in a database.
    pub folder: PathBuf,
    /// Says that a spare folder is in use.
    pub notice: Option<String>,
}

impl Site {
    /// What the flags name is used or refused; only what they leave open is searched for.
    pub(super) async fn find(mut config: Config, flags: &ServeArgs) -> anyhow::Result<Site> {
        let (default, listen) = (home::server_data(), config.listen);
        let folders = match (&config.database, flags.names_data()) {
            (Some(_), _) => vec![default?],
            (None, true) => vec![config.data.clone()],
            (None, false) => folders(&config.data),
        };
        let usual = config.data.clone();
        for folder in &folders {
            config.data.clone_from(folder);
            config.listen = listen;
            let server = match bind(&mut config, flags.listen.is_some()).await {
                Err(StartError::DataInUse { .. }) if folders.len() > 1 => continue,
                server => server.map_err(explain)?,
            };
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            let notice = (folders.len() > 1 && *folder != usual).then(|| {
                let name = folder.file_name().unwrap_or_default().display();
                format!("The usual data folder was in use, so this game is kept in `{name}`.")
            });
            return Ok(Site { server, config, folder: folder.clone(), notice });
        }
        bail!("all {FOLDERS} data folders are in use; stop a Noughts, or choose another --data")
    }
}

/// The folder last hosted from comes first, since an unfinished game would be there.
fn folders(default: &Path) -> Vec<PathBuf> {
    let spares = (2..=FOLDERS).map(|number| default.with_file_name(format!("server-{number}")));
    let mut folders: Vec<PathBuf> = std::iter::once(default.into()).chain(spares).collect();
    folders.sort_by_cached_key(|folder| {
        Memo::read(folder).map_or(std::time::Duration::MAX, |(_, age)| age)
    });
    folders
}

async fn bind(config: &mut Config, named: bool) -> Result<Server, StartError> {
    let wanted = config.listen.port();
    if named && wanted != 0 {
        return Server::bind(config.clone()).await;
    }
    let last = Memo::read(&config.data).map(|(memo, _)| memo.port);
    let usual = (wanted..wanted + PORTS).filter(|_| !named);
    for port in last.into_iter().chain(usual).filter(|&port| !is_taken_on_loopback(port)) {
        config.listen.set_port(port);
        match Server::bind(config.clone()).await {
            Err(StartError::AddressInUse { address, .. } | StartError::Listen { address, .. })
                if address == config.listen => {}
            outcome => return outcome,
        }
    }
    config.listen.set_port(0);
    Server::bind(config.clone()).await
}

/// macOS and Windows let one program listen on every address while another has the same port on
/// loopback, where the host's own client would then meet the wrong one.
fn is_taken_on_loopback(port: u16) -> bool {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .is_err_and(|error| error.kind() == ErrorKind::AddrInUse)
}

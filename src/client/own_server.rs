//! This machine's own server: whichever process holds the default data, else one inside this one.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use noughts_client_cli::{Address, Error, Server};
use noughts_server::{Config, StartError, running_at};
use tokio::net::TcpStream;
use tokio::sync::{Mutex, oneshot};
use tokio::task::JoinHandle;

use crate::home;

/// A server that is starting or stopping holds its data a moment without listening.
const ATTEMPTS: u32 = 100;
const PAUSE: Duration = Duration::from_millis(100);
/// A file in the data folder that holds the address of the last server run inside a client.
const SIGN: &str = "embedded";

#[derive(Clone)]
pub(crate) struct OwnServer {
    data: PathBuf,
    may_embed: bool,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    embedded: Option<Embedded>,
    /// The server last found was `serve` or `host`, whose restart a takeover would block.
    operated: bool,
}

struct Embedded {
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

/// What tokens for the server with this data are filed under, whatever its port.
pub(crate) fn key(data: &Path) -> String {
    // The default data is not named by its path, so that a moved home keeps its players.
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if home::server_data().is_ok_and(|default| real(&default) == real(data)) {
        "local".into()
    } else {
        format!("local {}", real(data).display())
    }
}

impl OwnServer {
    pub(super) fn new() -> anyhow::Result<OwnServer> {
        Ok(OwnServer { data: home::server_data()?, may_embed: true, state: Arc::default() })
    }

    /// For what others are invited to, who could neither reach an embedded server nor count on it.
    pub(super) fn if_running(&self) -> OwnServer {
        OwnServer { may_embed: false, ..self.clone() }
    }

    pub(super) fn is_at(&self, address: &Address) -> bool {
        running_at(&self.data).is_some_and(|listener| address.is_served_by(listener))
    }

    /// Asked before each connection, so a client takes over when the one that embedded it quits.
    pub(super) fn server(&self) -> Server {
        let own = self.clone();
        Server::own(key(&self.data), move || own.clone().find_or_start())
    }

    pub(super) async fn stop(self) {
        if let Some(Embedded { stop, task }) = self.state.lock().await.embedded.take() {
            drop(stop);
            // Every move is already stored, so a server that fails to drain loses nothing.
            let _ = task.await;
        }
    }

    async fn find_or_start(self) -> Result<Address, Error> {
        let mut state = self.state.lock().await;
        let sign = self.data.join(SIGN);
        for _ in 0..ATTEMPTS {
            if let Some(listener) = running_at(&self.data) {
                // A client that has just bound its server may not have put up the sign yet.
                let signed = || {
                    std::fs::read_to_string(&sign).is_ok_and(|text| text == listener.to_string())
                };
                if !signed() {
                    tokio::time::sleep(PAUSE).await;
                }
                state.operated = !signed();
                // A client that is quitting holds the data a moment after it has stopped listening.
                if !state.operated && TcpStream::connect(listener).await.is_err() {
                    tokio::time::sleep(PAUSE).await;
                    continue;
                }
                if !state.operated && !self.may_embed {
                    return Err(Error::new(
                        "This computer's server ends with the window that runs it. Name another \
                         with --server, or close that window and run `noughts host --tournament`.",
                    ));
                }
                return Ok(listener.into());
            }
            if state.operated {
                return Err(Error::new("This computer's server has stopped."));
            }
            if !self.may_embed {
                return Err(Error::new(
                    "No server is running on this computer. Name one with --server, or start one \
                     with `noughts host --tournament`.",
                ));
            }
            let mut config = Config::new(&self.data);
            config.listen = (Ipv4Addr::LOCALHOST, 0).into();
            match noughts_server::Server::bind(config).await {
                Ok(server) => {
                    // Without the sign, other clients only miss the chance to take over.
                    let _ = std::fs::write(&sign, server.local_addr().to_string());
                    let (address, (stop, stopped)) =
                        (server.local_addr().into(), oneshot::channel());
                    let task =
                        tokio::spawn(server.run(async { stopped.await.unwrap_or_default() }));
                    state.embedded = Some(Embedded { stop, task });
                    return Ok(address);
                }
                Err(StartError::DataInUse { .. }) => tokio::time::sleep(PAUSE).await,
                Err(why) => {
                    let why = anyhow::Error::from(why);
                    return Err(Error::new(format!(
                        "Cannot start this computer's server: {why:#}"
                    )));
                }
            }
        }
        Err(Error::new(format!(
            "Another program holds {} and is not serving.",
            self.data.display()
        )))
    }
}

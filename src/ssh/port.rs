//! The ssh port and its host key. Each visitor gets the terminal client, run here.

mod command;
mod connection;
mod handler;
mod memory;
mod metered;
mod session;

use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use noughts_server::{Config, Door, Guests, Server};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{HashAlg, PrivateKey};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;
use url::Url;

use self::session::Way;
use crate::serve::scheme;

const MOST_THREADS: usize = 4;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// Refused connections that are being told why. Any more are closed without a word.
const MOST_TURNING_AWAY: usize = 16;

/// Bound before the server starts, which must know its number for invites.
pub(crate) struct SshPort {
    listener: std::net::TcpListener,
    address: SocketAddr,
}

/// Serves until it is dropped. Displayed, it says where, and with which host key.
pub(crate) struct Ssh {
    runtime: Option<Runtime>,
    address: SocketAddr,
    fingerprint: String,
}

/// What every connection shares.
struct Shared {
    door: Door,
    guests: Guests,
    protocol: Arc<russh::server::Config>,
    server: Config,
    web_port: u16,
}

impl SshPort {
    pub(super) fn bind(wanted: SocketAddr) -> anyhow::Result<SshPort> {
        let listener = std::net::TcpListener::bind(wanted)
            .with_context(|| format!("cannot listen for ssh on {wanted}"))?;
        Ok(SshPort { address: listener.local_addr()?, listener })
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    /// The visitors get threads of their own, so that no move waits for a handshake or a frame.
    pub(crate) fn serve(self, server: &Server, config: &Config) -> anyhow::Result<Ssh> {
        let door = server.door();
        let key = PrivateKey::from(Ed25519Keypair::from_seed(&door.host_key_seed()));
        let fingerprint = key.fingerprint(HashAlg::Sha256).to_string();
        tracing::info!(address = %self.address, %fingerprint, "serving ssh");
        let shared = Shared {
            door,
            guests: server.guests(),
            protocol: Arc::new(handler::protocol(key)),
            server: config.clone(),
            web_port: server.local_addr().port(),
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads((cores - 1).clamp(1, MOST_THREADS))
            .thread_name("ssh")
            .enable_all()
            .build()?;
        let listener = {
            let _inside = runtime.enter();
            TcpListener::from_std(self.listener)
        };
        let accepting = listener.map(|it| runtime.spawn(accept(it, Arc::new(shared))));
        let ssh = Ssh { runtime: Some(runtime), address: self.address, fingerprint };
        Ok(accepting.map(|_| ssh)?)
    }
}

impl Shared {
    /// For a visitor who has reached this machine at `local`.
    fn way(&self, local: SocketAddr) -> Way {
        let public = self.server.public_url.as_ref().map(ToString::to_string);
        let named = || Some(Url::parse(public.as_ref()?).ok()?.domain()?.to_owned());
        let host = self.server.ssh_host.clone().or_else(named);
        let host = host.unwrap_or_else(|| local.ip().to_canonical().to_string());
        let ssh = format!("ssh -t -p {} {host}", self.server.ssh_port.unwrap_or(local.port()));
        let host = if host.contains(':') { format!("[{host}]") } else { host };
        let own = || format!("{}://{host}:{}", scheme(&self.server), self.web_port);
        Way { base_url: public.unwrap_or_else(own), ssh }
    }
}

async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    let turning_away = Arc::new(Semaphore::new(MOST_TURNING_AWAY));
    loop {
        let Ok((stream, remote)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        match shared.door.admit(remote.ip()) {
            Ok(caller) => _ = tokio::spawn(connection::serve(stream, caller, shared.clone())),
            Err(refusal) => {
                if let Ok(permit) = turning_away.clone().try_acquire_owned() {
                    tokio::spawn(async move {
                        connection::turn_away(stream, &refusal.message).await;
                        drop(permit);
                    });
                }
            }
        }
    }
}

impl fmt::Display for Ssh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ssh on {}, with the host key {}", self.address, self.fingerprint)
    }
}

impl Drop for Ssh {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

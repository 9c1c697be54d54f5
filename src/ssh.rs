//! Playing over ssh: the flags, the port and its host key. Each visitor gets the terminal client, run here.

mod command;
mod connection;
mod handler;
mod memory;
mod metered;
mod session;

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::Args;
use noughts_server::{Config, Door, Guests, Server};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{HashAlg, PrivateKey};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;
use url::Url;

use self::session::Way;
use crate::serve::parse_listen;

const MOST_THREADS: usize = 4;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// Refused connections that are being told why. Any more are closed without a word.
const MOST_TURNING_AWAY: usize = 16;

#[derive(Args)]
pub(crate) struct SshArgs {
    /// Also let people play with `ssh -p PORT HOST`, such as on 0.0.0.0:2222
    #[arg(long, env = "NOUGHTS_SSH_LISTEN", value_name = "ADDR", value_parser = parse_listen)]
    ssh_listen: Option<SocketAddr>,
    /// Where invites send people with ssh [default: the link's host, and the port that listens]
    #[arg(long, env = "NOUGHTS_SSH_ADDRESS", value_name = "HOST[:PORT]", value_parser = parse_place)]
    #[arg(requires = "ssh_listen")]
    ssh_address: Option<(String, Option<u16>)>,
}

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

impl SshArgs {
    pub(crate) fn open(&self, config: &mut Config) -> anyhow::Result<Option<SshPort>> {
        let Some(wanted) = self.ssh_listen else { return Ok(None) };
        let listener = std::net::TcpListener::bind(wanted)
            .with_context(|| format!("cannot listen for ssh on {wanted}"))?;
        let (address, (host, port)) = (listener.local_addr()?, self.ssh_address.clone().unzip());
        (config.ssh_host, config.ssh_port) = (host, port.flatten().or(Some(address.port())));
        Ok(Some(SshPort { listener, address }))
    }
}

impl SshPort {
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
        let scheme = if self.server.tls.is_some() { "https" } else { "http" };
        let public = self.server.public_url.as_ref().map(ToString::to_string);
        let named = || Some(Url::parse(public.as_ref()?).ok()?.domain()?.to_owned());
        let host = self.server.ssh_host.clone().or_else(named);
        let host = host.unwrap_or_else(|| local.ip().to_canonical().to_string());
        let ssh = format!("ssh -t -p {} {host}", self.server.ssh_port.unwrap_or(local.port()));
        let host = if host.contains(':') { format!("[{host}]") } else { host };
        let own = || format!("{scheme}://{host}:{}", self.web_port);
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

fn parse_place(text: &str) -> Result<(String, Option<u16>), &'static str> {
    let wrong = "expected a host with or without a port, such as example.org or example.org:22";
    let text = text.trim();
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if text.parse::<IpAddr>().is_err() && !text.ends_with(']') => {
            (host, Some(port.parse().map_err(|_| wrong)?))
        }
        _ => (text, None),
    };
    let host = host.trim_matches(['[', ']']);
    let is_name = host.starts_with(|c: char| c.is_ascii_alphanumeric())
        && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    if is_name || host.parse::<IpAddr>().is_ok() { Ok((host.into(), port)) } else { Err(wrong) }
}

#[cfg(test)]
#[test]
fn a_place_is_a_host_with_or_without_a_port() {
    for (text, host, port) in [
        (" example.org ", "example.org", None),
        ("example.org:22", "example.org", Some(22)),
        ("::1", "::1", None),
        ("[::1]", "::1", None),
        ("[::1]:2222", "::1", Some(2222)),
    ] {
        assert_eq!(parse_place(text), Ok((host.into(), port)));
    }
    assert!(["", "a b", "-o", "ssh://a", "a:70000"].iter().all(|text| parse_place(text).is_err()));
}

//! `noughts host`: a server, the client seated at it, and the link that leads a friend there.

mod link;
mod memo;
mod network;
mod tunnel;
mod venue;

use std::io::{IsTerminal, Write, stdout};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use clap::Args;
use noughts_client_cli::{Address, Error, Server, Update};
use noughts_server::Config;
use tokio::sync::{mpsc, oneshot};

use self::link::Announcer;
use self::tunnel::{Tunnel, TunnelArgs};
use self::venue::Venue;
use crate::client::args::{ClientArgs, OpponentArgs, TermsArgs};
use crate::client::own_server;
use crate::logging::LogArgs;
use crate::serve::ServeArgs;

/// In the data folder; the tunnel program's output goes there too.
const LOG_FILE: &str = "host.log";
/// Updates that may wait for the client.
const QUEUE: usize = 16;

#[derive(Args)]
pub(crate) struct Host {
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    opponent: OpponentArgs,
    #[command(flatten)]
    client: ClientArgs,
    #[command(flatten)]
    tunnel: TunnelArgs,
    #[command(flatten)]
    server: ServeArgs,
    #[command(flatten)]
    log: LogArgs,
}

impl Host {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let mut config = self.server.config()?;
        let tunnel = self.tunnel.choose(&mut config).unwrap_or_else(|usage| usage.exit());
        if self.server.listen.is_none() && tunnel.is_none() {
            config.listen.set_ip(Ipv4Addr::UNSPECIFIED.into());
        }
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let outcome = runtime.block_on(self.host(config, tunnel));
        // A name lookup that hangs must not keep the host from exiting.
        runtime.shutdown_background();
        if outcome.is_ok() && stdout().is_terminal() {
            let farewell = "Hosting has stopped. The same command resumes an unfinished game.";
            let _ = writeln!(stdout(), "{farewell}");
        }
        outcome
    }

    async fn host(self, config: Config, tunnel: Option<Tunnel>) -> anyhow::Result<()> {
        let mut options = self.client.options()?;
        options.engine = self.terms.engine.clone();
        let start = self.terms.start(&self.opponent, true);

        let Venue { server, config, folder, notice } = Venue::find(config, &self.server).await?;
        self.log.start_in(&folder.join(LOG_FILE))?;
        let listener = server.local_addr();
        tracing::info!(version = env!("CARGO_PKG_VERSION"), address = %listener, "hosting");
        let guests = server.guests();
        let own = own_server(&config, listener, &folder)?.with_guests(move |guest| {
            let guests = guests.clone();
            async move { guests.sign_in_code(guest).await.map_err(Error::new) }
        });
        let tunnel = tunnel.map(|tunnel| tunnel.start(listener)).transpose()?;

        let (updates, inbox) = mpsc::channel(QUEUE);
        let mut announcer = Announcer::new(updates, &folder, listener.port());
        if let Some(notice) = notice {
            announcer.send(Update::Notice(notice)).await;
        }
        if tunnel.is_none() {
            let (base, advice) = link::direct(&config, listener);
            announcer.link(base, advice).await;
        }

        let (stop_server, server_stopped) = oneshot::channel::<()>();
        let (stop_tunnel, tunnel_stopped) = oneshot::channel();
        let serving = tokio::spawn(server.run(async { server_stopped.await.unwrap_or_default() }));
        let playing = async {
            let played = noughts_client_cli::run(options, own, start, Some(inbox)).await;
            // The tunnel goes last, so that it carries the server's goodbye to the friend.
            drop(stop_server);
            let served = serving.await;
            drop(stop_tunnel);
            anyhow::Ok((played?, served?))
        };
        let tunnelling = async {
            if let Some(tunnel) = tunnel {
                tunnel.keep_up(&mut announcer, tunnel_stopped).await;
            }
        };
        let ((), outcome) = tokio::join!(tunnelling, playing);
        announcer.save();
        outcome.map(drop)
    }
}

/// How the host's own client reaches the server: never through the network or the tunnel.
fn own_server(config: &Config, listener: SocketAddr, folder: &Path) -> anyhow::Result<Server> {
    let mut address = Address::from(listener);
    if config.tls.is_some() {
        // The certificate is checked against the name that the friend uses.
        address = link::direct(config, listener).0.parse::<Address>()?.via(listener);
    }
    let key = match &config.database {
        Some(database) => format!("local {database}"),
        None => own_server::key(folder),
    };
    Ok(Server::own(key, move || std::future::ready(Ok(address.clone()))))
}

//! `noughts host`: a server, the client seated at it, and the link that leads a friend there.

mod link;
mod memo;
mod network;
mod site;
mod tunnel;

use std::io::{IsTerminal, Write, stdout};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use clap::Args;
use noughts_client_cli::{Address, Error, Server, Start, Update};
use noughts_protocol::Title;
use noughts_server::Config;
use tokio::sync::{mpsc, oneshot};

use self::link::Announcer;
use self::site::Site;
use self::tunnel::{Tunnel, TunnelArgs};
use crate::client::args::{ClientArgs, OpponentArgs, TermsArgs};
use crate::client::tournament::FormatArgs;
use crate::client::{block_on, own_server};
use crate::logging::LogArgs;
use crate::serve::ServeArgs;
use crate::ssh::SshPort;

/// In the data folder; the tunnel program's output goes there too.
const LOG_FILE: &str = "host.log";
/// Updates that may wait for the client.
const QUEUE: usize = 16;

#[derive(Args)]
#[command(group = clap::ArgGroup::new("pairing").args(["format", "minutes"]).multiple(true).requires("tournament"))]
pub(crate) struct Host {
    /// Organise a tournament, or go back to the open one. Its clock is 1+2, or 3+2 on a large board,
    /// unless you give one; --open lists it in the lobby
    #[arg(
        long,
        value_name = "NAME",
        conflicts_with_all = ["days", "best_of", "mark", "rule", "bot", "challenge"],
    )]
    tournament: Option<Option<Title>>,
    #[command(flatten)]
    format: FormatArgs,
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
        let start = self.start().unwrap_or_else(|usage| usage.exit());
        let kept =
            if self.tournament.is_some() { "an open tournament" } else { "an unfinished game" };
        let mut config = self.server.config()?;
        let tunnel = self.tunnel.choose(&mut config).unwrap_or_else(|usage| usage.exit());
        if self.server.listen.is_none() && tunnel.is_none() {
            config.listen.set_ip(Ipv4Addr::UNSPECIFIED.into());
        }
        let ssh = self.server.ssh.open(&mut config)?;
        if let Some(port) = &ssh {
            // The host's own client comes through loopback, which is no place to send a friend.
            let host = || network::address_for(port.address().ip()).to_string();
            config.ssh_host = config.ssh_host.or(config.public_url.is_none().then(host));
        }
        block_on(self.host(start, config, tunnel, ssh))?;
        if stdout().is_terminal() {
            let _ = writeln!(stdout(), "Hosting has stopped. The same command resumes {kept}.");
        }
        Ok(())
    }

    fn start(&self) -> Result<Start, clap::Error> {
        let Some(name) = self.tournament.clone() else {
            return Ok(self.terms.start(&self.opponent, true));
        };
        Ok(self.terms.start_tournament(&self.opponent, self.format.plan(name)?))
    }

    async fn host(
        self,
        start: Start,
        config: Config,
        tunnel: Option<Tunnel>,
        ssh: Option<SshPort>,
    ) -> anyhow::Result<()> {
        let mut options = self.client.options()?;
        options.engine = self.terms.engine.clone();

        let Site { server, config, folder, notice } = Site::find(config, &self.server).await?;
        self.log.start_in(&folder.join(LOG_FILE))?;
        let listener = server.local_addr();
        tracing::info!(version = env!("CARGO_PKG_VERSION"), address = %listener, "hosting");
        let ssh = ssh.map(|port| port.serve(&server, &config)).transpose()?;
        let guests = server.guests();
        let own = own_server(&config, listener, &folder)?.with_guests(move |guest| {
            let guests = guests.clone();
            async move { guests.sign_in_code(guest).await.map_err(Error::new) }
        });
        let tunnel = tunnel.map(|tunnel| tunnel.start(listener, options.clone())).transpose()?;

        let (updates, inbox) = mpsc::channel(QUEUE);
        let mut announcer = Announcer::new(updates, &folder, listener.port());
        for notice in [ssh.as_ref().map(ToString::to_string), notice].into_iter().flatten() {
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

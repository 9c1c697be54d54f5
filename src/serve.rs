//! `noughts serve`: its flags, its log, and how it stops.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::Args;
use clap::builder::BoolishValueParser;
use noughts_server::admin::Location;
use noughts_server::{
    Config, Network, PublicUrl, PushContact, PushHost, Server, StartError, TlsFiles,
};

use crate::domain::DomainArgs;
use crate::home;
use crate::logging::LogArgs;
use crate::ssh::{SshArgs, SshPort};

/// The server's data folder, for every command that needs it.
#[derive(Args)]
pub(crate) struct DataArg {
    /// The folder of the server's database [default: under NOUGHTS_HOME, else the platform's data folder]
    #[arg(long, env = "NOUGHTS_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
}

impl DataArg {
    pub(crate) fn folder(&self) -> anyhow::Result<PathBuf> {
        self.data.clone().map_or_else(home::server_data, Ok)
    }

    /// Refuses the usual folder where the server is on PostgreSQL, since what it holds is stale.
    pub(crate) fn folder_in_use(&self) -> anyhow::Result<PathBuf> {
        anyhow::ensure!(
            self.data.is_some() || std::env::var_os("NOUGHTS_DATABASE").is_none(),
            "NOUGHTS_DATABASE is set, and PostgreSQL's data is copied with pg_dump and pg_restore; \
             for a data folder, give --data"
        );
        self.folder()
    }
}

/// The data folder, or the database in its place.
#[derive(Args)]
pub(crate) struct LocationArg {
    #[command(flatten)]
    data: DataArg,
    /// Use this PostgreSQL database, shared with any other nodes: postgres://USER:PASSWORD@HOST/NAME
    // Text, since clap would repeat a value that it cannot parse, password and all.
    #[arg(
        long,
        env = "NOUGHTS_DATABASE",
        hide_env_values = true,
        value_name = "URL",
        conflicts_with = "data"
    )]
    database: Option<String>,
}

impl LocationArg {
    pub(crate) fn location(&self) -> anyhow::Result<Location> {
        Ok(match &self.database {
            Some(url) => Location::Database(Box::new(
                url.parse().context("cannot read --database or NOUGHTS_DATABASE")?,
            )),
            None => Location::Folder(self.data.folder()?),
        })
    }
}

/// The flags that make a [`Config`].
#[derive(Args)]
#[command(next_help_heading = "Server")]
pub(crate) struct ServeArgs {
    /// Where to listen; 0.0.0.0:7333 is open to other machines. Without it, serve takes 0.0.0.0:PORT if PORT is set [default: 127.0.0.1:7333; host without a tunnel: 0.0.0.0:7333]
    #[arg(long, env = "NOUGHTS_LISTEN", value_name = "ADDR", value_parser = parse_listen)]
    pub(crate) listen: Option<SocketAddr>,
    #[command(flatten)]
    location: LocationArg,
    /// What invite links start with, such as https://example.org/games/ttt
    #[allow(rustdoc::bare_urls, reason = "this is the text of --help")]
    #[arg(long, env = "NOUGHTS_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// How long a quick match waits for a person before a bot sits down
    #[arg(long, env = "NOUGHTS_BOT_AFTER", value_name = "TIME", value_parser = parse_time)]
    #[arg(default_value_t = defaults().bot_after.into())]
    bot_after: humantime::Duration,
    /// How long a player may be away before the opponent can claim the game
    #[arg(long, env = "NOUGHTS_GRACE", value_name = "TIME", value_parser = parse_time)]
    #[arg(default_value_t = defaults().grace.into())]
    grace: humantime::Duration,
    /// How long a bot may search for one move
    #[arg(long, env = "NOUGHTS_BOT_THINK", value_name = "TIME", value_parser = parse_time)]
    #[arg(default_value_t = defaults().bot_think.into())]
    bot_think: humantime::Duration,
    /// Turn chat off
    #[arg(long, env = "NOUGHTS_NO_CHAT", value_parser = BoolishValueParser::new())]
    no_chat: bool,
    /// Serve HTTPS with this PEM certificate chain; a changed file is loaded without a restart
    #[arg(long, env = "NOUGHTS_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's PEM private key
    #[arg(long, env = "NOUGHTS_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Believe X-Forwarded-* headers from this address or range; repeat it, or list with commas
    #[arg(long, env = "NOUGHTS_TRUSTED_PROXY", value_name = "RANGE", value_delimiter = ',')]
    trusted_proxy: Vec<Network>,
    /// Serve /metrics here and not on the public port
    #[arg(long, env = "NOUGHTS_METRICS_LISTEN", value_name = "ADDR", value_parser = parse_listen)]
    metrics_listen: Option<SocketAddr>,
    /// Lift every rate, and the caps by address
    #[arg(long, env = "NOUGHTS_NO_RATE_LIMITS", value_parser = BoolishValueParser::new())]
    no_rate_limits: bool,
    /// How many people may share an address; every limit by address grows with it
    #[arg(long, env = "NOUGHTS_PEOPLE_PER_ADDRESS", value_name = "N")]
    #[arg(default_value_t = defaults().people_per_address)]
    people_per_address: NonZeroU32,
    /// With this many sockets open, let in only those who resume a game
    #[arg(long, env = "NOUGHTS_MAX_SOCKETS", value_name = "N")]
    #[arg(default_value_t = defaults().max_sockets)]
    max_sockets: usize,
    /// The most unfinished games
    #[arg(long, env = "NOUGHTS_MAX_GAMES", value_name = "N")]
    #[arg(default_value_t = defaults().max_games)]
    max_games: usize,
    /// The most unfinished games against the built-in bots
    #[arg(long, env = "NOUGHTS_MAX_BOT_GAMES", value_name = "N")]
    #[arg(default_value_t = defaults().max_bot_games)]
    max_bot_games: usize,
    /// Post Web Push to this service too, besides the browsers' own; repeat it, or list with commas
    #[arg(long, env = "NOUGHTS_PUSH_HOST", value_name = "HOST[:PORT]", value_delimiter = ',')]
    push_host: Vec<PushHost>,
    /// Trust this PEM certificate for push services, besides the platform's
    #[arg(long, env = "NOUGHTS_PUSH_CA_CERT", value_name = "FILE")]
    push_ca_cert: Option<PathBuf>,
    /// The mail address or https URL at which push services can reach you [default: the public URL]
    #[arg(long, env = "NOUGHTS_PUSH_CONTACT", value_name = "CONTACT")]
    push_contact: Option<PushContact>,
    #[command(flatten)]
    pub(crate) ssh: SshArgs,
}

fn defaults() -> Config {
    Config::new(PathBuf::new())
}

impl ServeArgs {
    pub(crate) fn names_data(&self) -> bool {
        self.location.data.data.is_some()
    }

    pub(crate) fn config(&self) -> anyhow::Result<Config> {
        let mut config = defaults();
        match self.location.location()? {
            Location::Database(url) => config.database = Some(*url),
            _ => config.data = self.location.data.folder()?,
        }
        config.listen = self.listen.unwrap_or(config.listen);
        config.public_url = self.public_url.clone();
        config.bot_after = self.bot_after.into();
        config.grace = self.grace.into();
        config.bot_think = self.bot_think.into();
        config.chat = !self.no_chat;
        let tls = self.tls_cert.as_ref().zip(self.tls_key.as_ref());
        config.tls = tls.map(|(cert, key)| TlsFiles::new(cert, key));
        config.trusted_proxies = self.trusted_proxy.clone();
        config.metrics_listen = self.metrics_listen;
        config.rate_limits = !self.no_rate_limits;
        config.people_per_address = self.people_per_address;
        config.max_sockets = self.max_sockets;
        config.max_games = self.max_games;
        config.max_bot_games = self.max_bot_games;
        config.push_hosts = self.push_host.clone();
        config.push_ca_cert = self.push_ca_cert.clone();
        config.push_contact = self.push_contact.clone();
        Ok(config)
    }
}

/// `HOST:PORT`; a bare port is on loopback, and `:PORT` on every IPv4 address.
pub(crate) fn parse_listen(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.trim();
    let on = |host: Ipv4Addr, port: &str| Some((host, port.parse::<u16>().ok()?).into());
    on(Ipv4Addr::LOCALHOST, text)
        .or_else(|| on(Ipv4Addr::UNSPECIFIED, text.strip_prefix(':')?))
        .or_else(|| text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6))
        .ok_or("expected an address and a port, such as 0.0.0.0:7333 or [::]:7333")
}

pub(crate) fn parse_time(text: &str) -> Result<humantime::Duration, String> {
    const LONGEST: Duration = Duration::from_secs(24 * 3600);
    match humantime::parse_duration(text.trim()) {
        Ok(time) if time > LONGEST => Err("the longest is 24h".into()),
        Ok(time) => Ok(time.into()),
        Err(error) => Err(format!("{error}; expected a time such as 500ms, 10s or 2m")),
    }
}

#[derive(Args)]
pub(crate) struct Serve {
    #[command(flatten)]
    server: ServeArgs,
    #[command(flatten)]
    domain: DomainArgs,
    #[command(flatten)]
    log: LogArgs,
}

impl Serve {
    /// Serves until interrupted, on a runtime of its own.
    pub(crate) fn run(self) -> anyhow::Result<()> {
        self.log.start();
        let mut config = self.server.config()?;
        let usual = self.domain.usual_listen();
        let listen = self.server.listen.or(usual).map(Ok).or_else(platforms_port).transpose()?;
        config.listen = listen.unwrap_or(config.listen);
        let ssh = self.server.ssh.open(&mut config)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(serve(config, self.domain, ssh))
    }
}

/// A hosting platform names in `PORT` where it will send visitors, from another address.
fn platforms_port() -> Option<anyhow::Result<SocketAddr>> {
    let text = std::env::var("PORT").ok().filter(|text| !text.trim().is_empty())?;
    let port =
        text.trim().parse().with_context(|| format!("PORT is {text:?}, not a port's number"));
    Some(port.map(|port| (Ipv4Addr::UNSPECIFIED, port).into()))
}

async fn serve(mut config: Config, domain: DomainArgs, ssh: Option<SshPort>) -> anyhow::Result<()> {
    // Before the announcement, since whoever reads it may signal at once.
    let mut stop = std::pin::pin!(stop_signal().context("cannot listen for signals")?);
    if let Some(domain) = domain.open(&mut config).await? {
        tokio::select! {
            () = domain.certified() => tokio::spawn(domain.keep_certified()),
            () = &mut stop => return Ok(()),
        };
    }
    let proxied = config.public_url.is_some() || !config.trusted_proxies.is_empty();
    let data = config
        .database
        .as_ref()
        .map_or_else(|| config.data.display().to_string(), ToString::to_string);
    let server = Server::bind(config.clone()).await.map_err(explain)?;
    let ssh = ssh.map(|port| port.serve(&server, &config)).transpose()?;

    let address = server.local_addr();
    tracing::info!(version = env!("CARGO_PKG_VERSION"), %address, %data, "serving");
    if let Some(address) = server.metrics_addr() {
        tracing::info!("metrics on http://{address}/metrics");
    }
    if address.ip().is_loopback() && !proxied {
        let port = address.port();
        tracing::info!(
            "only this machine can connect; to open it to others, use --listen 0.0.0.0:{port}"
        );
    }
    // A closed standard output is no reason not to serve.
    let _ = writeln!(io::stdout(), "listening on {}://{address}", scheme(&config));
    if let Some(ssh) = &ssh {
        let _ = writeln!(io::stdout(), "{ssh}");
    }
    server.run(stop).await;
    Ok(())
}

pub(crate) fn scheme(config: &Config) -> &'static str {
    if config.tls.is_some() { "https" } else { "http" }
}

/// Adds what to do about it.
pub(crate) fn explain(error: StartError) -> anyhow::Error {
    match error {
        StartError::DataInUse { .. } => {
            anyhow::anyhow!("{error}; stop it, or choose another --data")
        }
        StartError::AddressInUse { .. } => anyhow::anyhow!("{error}; choose another address"),
        error => error.into(),
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut interrupt, mut pause) = (ctrl_c()?, ctrl_break()?);
    let (mut close, mut shutdown) = (ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = pause.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}

//! What an operator can choose.

use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use crate::address::SshPlace;
use crate::hub::Settings;
use crate::{DatabaseUrl, Network, PublicUrl, PushContact, PushHost};

/// The settings of a [`Server`](crate::Server). Start from [`Config::new`] and change the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The folder of the database, made if missing. One server holds it at a time.
    pub data: PathBuf,
    /// With this the server is one node of all those on that database, and `data` is not used.
    pub database: Option<DatabaseUrl>,
    /// Port 0 takes any free port.
    pub listen: SocketAddr,
    /// What invite links start with. Without it they follow each visitor's own request.
    pub public_url: Option<PublicUrl>,
    /// With these the port speaks HTTPS only.
    pub tls: Option<TlsFiles>,
    /// The peers whose `X-Forwarded-*` headers are believed.
    pub trusted_proxies: Vec<Network>,
    /// Moves `/metrics` from the public port to this address.
    pub metrics_listen: Option<SocketAddr>,
    /// How long a seek waits for a person, unless it names its own time.
    pub bot_after: Duration,
    /// How long a player may be away before the opponent can claim the game.
    pub grace: Duration,
    /// How long a bot may search for one move.
    pub bot_think: Duration,
    pub chat: bool,
    /// False lifts every rate, and the caps by address.
    pub rate_limits: bool,
    /// How many people may share an address. Every limit by address grows with it.
    pub people_per_address: NonZeroU32,
    /// With this many sockets open, only players who have a game to resume are let in.
    pub max_sockets: usize,
    /// Unfinished games.
    pub max_games: usize,
    /// Unfinished games against the built-in bots.
    pub max_bot_games: usize,
    /// The push services that are posted to besides the browsers' own.
    pub push_hosts: Vec<PushHost>,
    /// A PEM file of authorities that may vouch for a push service, besides the platform's.
    pub push_ca_cert: Option<PathBuf>,
    /// Whom push services may write to. Without it, the public URL if that is on the internet.
    pub push_contact: Option<PushContact>,
    /// The port that invites name for ssh. Serving it is up to the program, through a [`Door`](crate::Door).
    pub ssh_port: Option<u16>,
    /// The host that they name. Without it, that of their link.
    pub ssh_host: Option<String>,
}

impl Config {
    /// The defaults: on `127.0.0.1:7333`, with limits on.
    pub fn new(data: impl Into<PathBuf>) -> Config {
        let settings = Settings::default();
        Config {
            data: data.into(),
            database: None,
            listen: (Ipv4Addr::LOCALHOST, 7333).into(),
            public_url: None,
            tls: None,
            trusted_proxies: Vec::new(),
            metrics_listen: None,
            bot_after: settings.bot_after,
            grace: settings.grace,
            bot_think: settings.bot_think,
            chat: settings.chat,
            rate_limits: true,
            people_per_address: const { NonZeroU32::new(100).unwrap() },
            max_sockets: 50_000,
            max_games: settings.max_games,
            max_bot_games: settings.max_bot_games,
            push_hosts: Vec::new(),
            push_ca_cert: None,
            push_contact: None,
            ssh_port: None,
            ssh_host: None,
        }
    }

    pub(crate) fn settings(&self) -> Settings {
        Settings {
            bot_after: self.bot_after,
            grace: self.grace,
            bot_think: self.bot_think,
            chat: self.chat,
            max_games: self.max_games,
            max_bot_games: self.max_bot_games,
            ssh: self.ssh_port.map(|port| SshPlace { host: self.ssh_host.clone(), port }),
            ..Settings::default()
        }
    }
}

/// A certificate chain and its private key, in PEM. The server follows changes to both files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TlsFiles {
    pub cert: PathBuf,
    pub key: PathBuf,
}

impl TlsFiles {
    pub fn new(cert: impl Into<PathBuf>, key: impl Into<PathBuf>) -> TlsFiles {
        TlsFiles { cert: cert.into(), key: key.into() }
    }
}

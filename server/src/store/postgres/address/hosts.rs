//! Pairing a URL's hosts with their addresses and ports.

use std::fmt;
use std::net::IpAddr;

use tokio_postgres::config::{Config, Host};

use super::BadDatabaseUrl;

const DEFAULT_PORT: u16 = 5432;

/// One server of the database.
#[derive(Clone)]
pub(super) struct Place {
    pub host: Host,
    /// Used in place of looking the host up.
    pub address: Option<IpAddr>,
    pub port: u16,
}

/// Those before the URL's path, and then those in its options.
pub(super) fn places(authority: &Config, options: &Config) -> Result<Vec<Place>, BadDatabaseUrl> {
    let is_blank = |host: &Host| matches!(host, Host::Tcp(name) if name.is_empty());
    let by_address = |address: &IpAddr| Host::Tcp(address.to_string());
    let addresses = options.get_hostaddrs();
    let mut hosts = [authority.get_hosts(), options.get_hosts()].concat();
    if hosts.is_empty() {
        hosts.extend(addresses.iter().map(by_address));
    }
    if !addresses.is_empty() && addresses.len() != hosts.len() {
        return Err(BadDatabaseUrl::form("hostaddr needs one address for each host"));
    }
    let mut ports = [authority.get_ports(), options.get_ports()].concat();
    if ports.len() != hosts.len() && !options.get_ports().is_empty() {
        ports = options.get_ports().into();
    }
    if ports.len() > 1 && ports.len() != hosts.len() {
        return Err(BadDatabaseUrl::form("give one port, or one for each host"));
    }

    let place = |(index, host): (usize, Host)| {
        let address = addresses.get(index);
        let port = *ports.get(index).or(ports.first()).unwrap_or(&DEFAULT_PORT);
        let host = match &host {
            Host::Tcp(_) if !is_blank(&host) => host,
            _ => address.map_or(host, by_address),
        };
        (!is_blank(&host)).then_some(Place { host, address: address.copied(), port })
    };
    let places: Vec<_> = hosts.into_iter().enumerate().filter_map(place).collect();
    if places.is_empty() { Err(BadDatabaseUrl::form("this names no host")) } else { Ok(places) }
}

impl Place {
    pub(super) fn is_local(&self) -> bool {
        match &self.host {
            Host::Tcp(name) => {
                name == "localhost" || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
            }
            #[cfg(unix)]
            Host::Unix(_) => true,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.host {
            Host::Tcp(name) if name.contains(':') => write!(f, "[{name}]:{}", self.port),
            Host::Tcp(name) => write!(f, "{name}:{}", self.port),
            #[cfg(unix)]
            Host::Unix(folder) => write!(f, "{}:{}", folder.display(), self.port),
        }
    }
}

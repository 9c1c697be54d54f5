//! Where a server is, as people write it.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use url::{Host, Url};

use crate::Error;

const USUAL_PORT: u16 = 7333;

/// A server's address, read from `host`, `host:port`, or an http, https, ws or wss URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub(crate) secure: bool,
    pub(crate) host: Host,
    pub(crate) port: u16,
    /// Empty, or a path with no slash at its end.
    pub(crate) prefix: String,
    /// Dialled in place of the host and port, which the requests and the certificate still name.
    pub(crate) via: Option<Box<Address>>,
}

impl Address {
    /// The same server, reached at its `listener` on this machine.
    #[must_use]
    pub fn via(self, listener: SocketAddr) -> Address {
        Address { via: Some(Box::new(listener.into())), ..self }
    }

    /// Whether this names the server that listens at `listener` on this machine.
    pub fn is_served_by(&self, listener: SocketAddr) -> bool {
        self.key() == Address::from(listener).key()
    }

    pub(crate) fn is_loopback(&self) -> bool {
        match &self.host {
            Host::Domain(name) => name == "localhost",
            Host::Ipv4(ip) => *ip == Ipv4Addr::LOCALHOST,
            Host::Ipv6(ip) => ip.is_loopback(),
        }
    }

    /// What tokens are filed under: the same for every spelling of this machine's own address.
    pub(crate) fn key(&self) -> String {
        let mut address = self.clone();
        if self.is_loopback() {
            address.host = Host::Domain("localhost".into());
        }
        address.to_string()
    }

    /// The host, with the port unless the scheme implies it.
    pub(crate) fn authority(&self) -> String {
        match (self.secure, self.port) {
            (true, 443) | (false, 80) => self.host.to_string(),
            (_, port) => format!("{}:{port}", self.host),
        }
    }
}

/// The address at which this machine reaches its own listener.
impl From<SocketAddr> for Address {
    fn from(listener: SocketAddr) -> Address {
        let host = match listener.ip() {
            IpAddr::V4(ip) if ip.is_unspecified() => Host::Ipv4(Ipv4Addr::LOCALHOST),
            IpAddr::V6(ip) if ip.is_unspecified() => Host::Ipv6(Ipv6Addr::LOCALHOST),
            IpAddr::V4(ip) => Host::Ipv4(ip),
            IpAddr::V6(ip) => Host::Ipv6(ip),
        };
        Address { secure: false, host, port: listener.port(), prefix: String::new(), via: None }
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Address, Error> {
        read(text.trim()).ok_or_else(|| {
            Error::new("A server's address is HOST, HOST:PORT, or an http, https, ws or wss URL.")
        })
    }
}

fn read(text: &str) -> Option<Address> {
    if let Ok(ip) = text.parse::<Ipv6Addr>() {
        return Some(SocketAddr::from((ip, USUAL_PORT)).into());
    }
    let url = if text.contains("://") {
        Url::parse(text).ok()?
    } else {
        // A scheme with no port of its own tells `host:80` from `host`.
        let port = Url::parse(&format!("bare://{text}")).ok()?.port().unwrap_or(USUAL_PORT);
        let scheme = if port == 443 { "https" } else { "http" };
        let mut url = Url::parse(&format!("{scheme}://{text}")).ok()?;
        url.set_port(Some(port)).ok()?;
        url
    };
    let secure = match url.scheme() {
        "http" | "ws" => false,
        "https" | "wss" => true,
        _ => return None,
    };
    let path = url.path().trim_end_matches('/');
    Some(Address {
        secure,
        host: url.host()?.to_owned(),
        port: url.port_or_known_default()?,
        prefix: path.strip_suffix("/ws").unwrap_or(path).to_owned(),
        via: None,
    })
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.secure { "https" } else { "http" };
        write!(f, "{scheme}://{}{}", self.authority(), self.prefix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_form() {
        for (typed, meant) in [
            ("example.org", "http://example.org:7333"),
            (" Example.ORG:80 ", "http://example.org"),
            ("example.org:443", "https://example.org"),
            ("::1", "http://[::1]:7333"),
            ("[::1]:9", "http://[::1]:9"),
            ("ws://10.0.0.2:7333/ws", "http://10.0.0.2:7333"),
            ("WSS://example.org/games/ttt/ws", "https://example.org/games/ttt"),
            ("https://example.org/games/ttt/?x=1", "https://example.org/games/ttt"),
        ] {
            assert_eq!(typed.parse::<Address>().unwrap().to_string(), meant);
        }
        for wrong in ["", "ftp://example.org", "example.org:port", "two words", "host:99999"] {
            assert!(wrong.parse::<Address>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn this_machine_has_one_key() {
        let listener = "0.0.0.0:7333".parse().unwrap();
        let serves = |typed: &str| typed.parse::<Address>().unwrap().is_served_by(listener);
        assert!(serves("localhost") && serves("127.0.0.1:7333") && serves("::1"));
        assert!(!serves("localhost:7334") && !serves("example.org"));
    }
}

//! An IP address or a range of them.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr};
use std::str::FromStr;

use ipnet::IpNet;

/// One subscriber is handed at least this much of IPv6.
const IPV6_SUBSCRIBER_BITS: u8 = 64;

/// An address such as `192.0.2.7`, or a range such as `10.0.0.0/8` or `2001:db8::/48`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Network(IpNet);

/// Text that is no [`Network`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("expected an IP address such as 192.0.2.7, or a range such as 10.0.0.0/8")]
#[non_exhaustive]
pub struct BadNetwork;

impl Network {
    /// What counts as one address for limits: an IPv4 address, or the /64 of an IPv6 one.
    pub(crate) fn subscriber(address: IpAddr) -> Network {
        Network(address.to_canonical().into()).whole_subscribers()
    }

    /// This range, widened to a /64 if it is only a part of one.
    pub(crate) fn whole_subscribers(self) -> Network {
        let bits = self.0.prefix_len().min(IPV6_SUBSCRIBER_BITS);
        Network(IpNet::new(self.0.addr(), bits).unwrap_or(self.0).trunc())
    }

    /// The range that shares so many bits with an address. Absent if the address has fewer.
    pub(crate) fn around(address: IpAddr, prefix_length: u8) -> Option<Network> {
        IpNet::new(address.to_canonical(), prefix_length).ok().map(|range| Network(range.trunc()))
    }

    pub(crate) fn prefix_length(self) -> u8 {
        self.0.prefix_len()
    }

    /// Its first and last address.
    pub(crate) fn bounds(self) -> (IpAddr, IpAddr) {
        (self.0.network(), self.0.broadcast())
    }

    pub(crate) fn contains(self, address: IpAddr) -> bool {
        self.0.contains(&address.to_canonical())
    }
}

impl FromStr for Network {
    type Err = BadNetwork;

    fn from_str(text: &str) -> Result<Network, BadNetwork> {
        let text = text.trim();
        let range = text.parse::<IpNet>().ok().map(|range| range.trunc());
        let single = || parse_address(text).map(IpNet::from);
        range.or_else(single).map(Network).ok_or(BadNetwork)
    }
}

/// Reads an address as logs and proxies write it: bare, in brackets, or with a port.
pub(crate) fn parse_address(text: &str) -> Option<IpAddr> {
    let with_port = || text.parse::<std::net::SocketAddr>().ok().map(|socket| socket.ip());
    let bracketed = || text.strip_prefix('[')?.strip_suffix(']')?.parse::<Ipv6Addr>().ok();
    let address = text.parse().ok().or_else(with_port).or_else(|| bracketed().map(IpAddr::V6));
    address.map(|address| address.to_canonical())
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.prefix_len() == self.0.max_prefix_len() {
            self.0.addr().fmt(f)
        } else {
            self.0.fmt(f)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_addresses_as_they_are_written() {
        for (typed, meant) in [
            (" 192.0.2.7 ", "192.0.2.7"),
            ("192.0.2.7:4711", "192.0.2.7"),
            ("::ffff:192.0.2.7", "192.0.2.7"),
            ("[::1]", "::1"),
            ("[2001:DB8::1]:80", "2001:db8::1"),
            ("10.1.2.3/8", "10.0.0.0/8"),
        ] {
            assert_eq!(typed.parse::<Network>().unwrap().to_string(), meant);
        }
        for bad in ["", "localhost", "10.0.0.0/33", "10.0.0"] {
            assert!(bad.parse::<Network>().is_err(), "{bad}");
        }
    }

    #[test]
    fn a_subscriber_is_an_ipv4_address_or_a_64() {
        let subscriber = |text: &str| Network::subscriber(text.parse().unwrap()).to_string();
        assert_eq!(subscriber("2001:db8:0:1:a:b:c:d"), "2001:db8:0:1::/64");
        assert_eq!(subscriber("192.0.2.7"), "192.0.2.7");
        // As a socket on `[::]` reports IPv4 peers, who would otherwise all share one /64.
        assert_eq!(subscriber("::ffff:192.0.2.7"), "192.0.2.7");
    }
}

//! Who made a request and at which URL, believing forwarded headers from trusted proxies only.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::http::HeaderMap;

use crate::address::parse_address;
use crate::{Config, PublicUrl};

pub(super) fn is_trusted(config: &Config, peer: IpAddr) -> bool {
    config.trusted_proxies.iter().any(|proxy| proxy.contains(peer))
}

/// Whether a request comes straight from this machine or a private network, and through no proxy.
pub(super) fn is_neighbour(peer: IpAddr, headers: &HeaderMap) -> bool {
    let is_private = match peer.to_canonical() {
        IpAddr::V4(ip) => {
            let is_shared = matches!(ip.octets(), [100, 64..128, ..]);
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || is_shared
        }
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    };
    let marks = ["forwarded", "x-forwarded-for", "x-real-ip"];
    is_private && !marks.into_iter().any(|mark| headers.contains_key(mark))
}

/// The nearest address that is not a trusted proxy's.
///
/// Each proxy appends its own peer, so whatever stands further left is the visitor's own word.
pub(super) fn address(config: &Config, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter();
    let mut hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b',')).rev();
    let mut nearest = peer.to_canonical();
    while is_trusted(config, nearest)
        && let Some(hop) = hops.next()
        && let Some(address) = str::from_utf8(hop.trim_ascii()).ok().and_then(parse_address)
    {
        nearest = address;
    }
    nearest
}

/// The first item of a header's list. Each proxy on the way may have appended its own.
pub(super) fn first_value<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.split(',').next()?.trim())
}

/// What this visitor's invite links start with.
pub(super) fn base_url(
    config: &Config,
    listening: SocketAddr,
    peer: IpAddr,
    headers: &HeaderMap,
) -> Arc<str> {
    if let Some(url) = &config.public_url {
        return url.text();
    }
    let header = |name| first_value(headers, name);
    let forwarded = |name| header(name).filter(|_| is_trusted(config, peer));
    let own_scheme = if config.tls.is_some() { "https" } else { "http" };

    let requested = forwarded("x-forwarded-host").or(header("host")).and_then(|host| {
        // Through a tunnel that nobody declared, only the browser knows that it speaks HTTPS.
        let secure_page =
            header("origin").and_then(|url| url.strip_prefix("https://")) == Some(host);
        let scheme = match forwarded("x-forwarded-proto") {
            Some("https" | "wss") => "https",
            _ if secure_page => "https",
            _ => own_scheme,
        };
        let prefix = forwarded("x-forwarded-prefix").unwrap_or_default().trim_start_matches('/');
        format!("{scheme}://{host}/{prefix}").parse::<PublicUrl>().ok()
    });
    requested.map_or_else(|| format!("{own_scheme}://{listening}").into(), |url| url.text())
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROXY: &str = "10.0.0.1";
    const STRANGER: &str = "192.0.2.9";

    fn seen(peer: &str, lines: &[(&'static str, &str)]) -> (String, String) {
        let mut config = Config::new("unused");
        config.trusted_proxies = vec!["10.0.0.0/8".parse().unwrap()];
        let mut headers = HeaderMap::new();
        for (name, value) in lines {
            headers.append(*name, value.as_bytes().try_into().unwrap());
        }
        let peer = peer.parse().unwrap();
        let url = base_url(&config, config.listen, peer, &headers);
        (address(&config, peer, &headers).to_string(), url.to_string())
    }

    #[test]
    fn the_address_is_the_nearest_that_no_trusted_proxy_has() {
        let address = |peer, lines: &[&str]| {
            seen(peer, &lines.iter().map(|&line| ("x-forwarded-for", line)).collect::<Vec<_>>()).0
        };
        assert_eq!(address(STRANGER, &["192.0.2.1"]), STRANGER);
        assert_eq!(address(PROXY, &[]), PROXY);
        assert_eq!(address(PROXY, &["192.0.2.66, 192.0.2.1, 10.0.0.2"]), "192.0.2.1");
        assert_eq!(address(PROXY, &["192.0.2.66", "[2001:db8::1]:5"]), "2001:db8::1");
        assert_eq!(address(PROXY, &["caf\u{e9}, 192.0.2.1"]), "192.0.2.1");
        assert_eq!(address(PROXY, &["192.0.2.66, unknown"]), PROXY);
    }

    #[test]
    fn neighbours_have_private_addresses() {
        let is = |peer: &str| is_neighbour(peer.parse().unwrap(), &HeaderMap::new());
        assert!(["::1", "::ffff:172.17.0.2", "fd00::1", "100.64.0.1"].into_iter().all(is));
        assert!(![STRANGER, "2001:db8::1", "100.128.0.1"].into_iter().any(is));
    }

    #[test]
    fn links_follow_the_request() {
        let forwarded = [
            ("host", "inner:7333"),
            ("x-forwarded-host", "example.org"),
            ("x-forwarded-proto", "https"),
            ("x-forwarded-prefix", "/ttt/"),
        ];
        assert_eq!(seen(PROXY, &forwarded).1, "https://example.org/ttt");
        assert_eq!(seen(STRANGER, &forwarded).1, "http://inner:7333");
        let tunnel = [("host", "example.org"), ("origin", "https://example.org")];
        assert_eq!(seen(STRANGER, &tunnel).1, "https://example.org");
        assert_eq!(seen(STRANGER, &[("host", "<b>")]).1, "http://127.0.0.1:7333");
    }
}

//! Playing over ssh: the flags.

#[cfg_attr(not(feature = "ssh"), path = "ssh/absent.rs")]
mod port;

use std::net::{IpAddr, SocketAddr};

use clap::Args;
use noughts_server::Config;

pub(crate) use self::port::SshPort;
use crate::serve::parse_listen;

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

impl SshArgs {
    pub(crate) fn open(&self, config: &mut Config) -> anyhow::Result<Option<SshPort>> {
        let Some(wanted) = self.ssh_listen else { return Ok(None) };
        let (bound, (host, port)) = (SshPort::bind(wanted)?, self.ssh_address.clone().unzip());
        (config.ssh_host, config.ssh_port) =
            (host, port.flatten().or(Some(bound.address().port())));
        Ok(Some(bound))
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

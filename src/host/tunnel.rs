//! `--tunnel`: which program to run, and how its public address is learnt.

mod keeper;
mod process;

use std::io::ErrorKind;
use std::net::SocketAddr;

use anyhow::anyhow;
use clap::Args;
use noughts_server::{Config, PublicUrl};
use regex_lite::Regex;

use self::keeper::Keeper;
use self::process::Process;
use super::network;

const CLOUDFLARED: &str = "cloudflared";
/// `api.trycloudflare.com`, which failures mention, is no tunnel's address.
const CLOUDFLARE_API: &str = "https://api.trycloudflare.com";
const CLOUDFLARE_ADDRESS: &str = r"https://[a-z0-9-]+\.trycloudflare\.com";

#[derive(Args)]
#[command(next_help_heading = "Tunnel")]
pub(super) struct TunnelArgs {
    /// Reach a friend anywhere: `cloudflared`, or a command in which {port} is the server's port
    #[arg(long, env = "NOUGHTS_TUNNEL", value_name = "COMMAND")]
    tunnel: Option<String>,
    /// Finds the public address in that command's output: the first group, else the whole match
    #[arg(long, env = "NOUGHTS_TUNNEL_PATTERN", value_name = "REGEX", requires = "tunnel")]
    #[arg(conflicts_with_all = ["public_url", "tls_cert"])]
    tunnel_pattern: Option<Regex>,
}

pub(super) struct Tunnel {
    program: String,
    arguments: Vec<String>,
    source: Source,
}

/// Where the public address comes from.
enum Source {
    Cloudflared(Regex),
    Pattern(Regex),
    Given(PublicUrl),
}

impl TunnelArgs {
    /// The tunnel asked for, if any, with `config` made to suit it.
    pub(super) fn choose(&self, config: &mut Config) -> Result<Option<Tunnel>, clap::Error> {
        let Some(command) = &self.tunnel else { return Ok(None) };
        let usage = |why: &str| {
            clap::Error::raw(clap::error::ErrorKind::ValueValidation, format!("--tunnel {why}\n"))
        };
        let words = shell_words::split(command).map_err(|why| usage(&format!("has a {why}")))?;
        let (program, arguments) = words.split_first().ok_or_else(|| usage("is empty"))?;
        let (mut program, mut arguments) = (program.clone(), arguments.to_vec());
        let preset = arguments.is_empty() && program.eq_ignore_ascii_case(CLOUDFLARED);
        let source = match (&self.tunnel_pattern, &config.public_url) {
            (None, None) if preset && config.tls.is_none() => {
                program = CLOUDFLARED.into();
                arguments = ["tunnel", "--url", "http://{address}"].map(Into::into).into();
                // Cloudflare appends each visitor's address, so each gets limits of their own.
                // Through a plain TCP tunnel that header would be the visitor's own word.
                config.trusted_proxies.extend("127.0.0.1".parse::<noughts_server::Network>());
                Source::cloudflared()
            }
            _ if preset => {
                return Err(usage(
                    "cloudflared brings its own address and certificate; \
                     leave out --public-url, --tunnel-pattern and --tls-cert",
                ));
            }
            (Some(pattern), _) => Source::Pattern(pattern.clone()),
            (None, Some(url)) => Source::Given(url.clone()),
            (None, None) => {
                return Err(usage(
                    "is `cloudflared`, or a command with {port} in it. A command also needs \
                     --public-url, or a --tunnel-pattern that finds the address in its output",
                ));
            }
        };
        Ok(Some(Tunnel { program, arguments, source }))
    }
}

impl Tunnel {
    /// Runs the program for the first time.
    pub(super) fn start(mut self, mut listener: SocketAddr) -> anyhow::Result<Keeper> {
        listener.set_ip(network::loopback_for(listener.ip()));
        for argument in &mut self.arguments {
            *argument = argument
                .replace("{port}", &listener.port().to_string())
                .replace("{address}", &listener.to_string());
        }
        let program = &self.program;
        let process = self.spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => anyhow!("`{program}` is not installed; {}", how_to_get(program)),
            _ => anyhow!("cannot run `{program}`: {error}"),
        })?;
        Ok(Keeper::new(self, process))
    }

    fn spawn(&self) -> std::io::Result<Process> {
        Process::spawn(&self.program, &self.arguments)
    }
}

fn how_to_get(program: &str) -> &'static str {
    match (program, std::env::consts::OS) {
        (CLOUDFLARED, "macos") => "install it with `brew install cloudflared`",
        (CLOUDFLARED, "windows") => "install it with `winget install Cloudflare.cloudflared`",
        (CLOUDFLARED, _) => "install it from https://github.com/cloudflare/cloudflared/releases",
        ("ssh", "windows") => "install OpenSSH Client, one of Windows' optional features",
        ("ssh", _) => "install OpenSSH's client, on Debian with `apt install openssh-client`",
        _ => "install it, or give its full path in --tunnel",
    }
}

impl Source {
    fn cloudflared() -> Source {
        Source::Cloudflared(Regex::new(CLOUDFLARE_ADDRESS).expect("a test compiles this constant"))
    }

    /// The public address, if this line of output gives it.
    fn address_in(&self, line: &str) -> Option<PublicUrl> {
        match self {
            Source::Given(_) => None,
            Source::Cloudflared(pattern) => {
                let mut found = pattern.find_iter(line).map(|found| found.as_str());
                found.find(|&url| url != CLOUDFLARE_API)?.parse().ok()
            }
            Source::Pattern(pattern) => {
                let groups = pattern.captures(line)?;
                let found = groups.get(1).or(groups.get(0))?.as_str().trim();
                let scheme = match found {
                    _ if found.contains("://") => "",
                    _ if found.contains(':') && !found.ends_with(":443") => "http://",
                    _ => "https://",
                };
                format!("{scheme}{found}").parse().ok()
            }
        }
    }

    /// Whether this line says that visitors can now come through.
    fn is_ready(&self, line: &str) -> bool {
        let registered = line.to_lowercase().split_whitespace().any(|word| word == "registered");
        matches!(self, Source::Pattern(_)) || (matches!(self, Source::Cloudflared(_)) && registered)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cloudflared_s_address_is_told_from_its_other_links() {
        let found = |line| Source::cloudflared().address_in(line).map(|url| url.to_string());
        for other in [
            "INF the terms (https://www.cloudflare.com/website-terms/)",
            "INF Requesting new quick Tunnel on trycloudflare.com...",
            r#"failed: Post "https://api.trycloudflare.com/tunnel": no such host"#,
        ] {
            assert_eq!(found(other), None, "{other}");
        }
        let address = "https://api-of-words.trycloudflare.com";
        assert_eq!(found("INF |  https://api-of-words.trycloudflare.com  |").unwrap(), address);
        assert!(Source::cloudflared().is_ready("INF Registered tunnel connection connIndex=0"));
        assert!(!Source::cloudflared().is_ready("INF Unregistered tunnel connection"));
    }

    #[test]
    fn a_pattern_gives_its_group_or_its_match_with_a_scheme() {
        for (pattern, line, meant) in [
            (r"https://\S+", "at https://a.example/ttt/ now", Some("https://a.example/ttt")),
            (r"at (\S+)", "listening at relay.example:4100", Some("http://relay.example:4100")),
            (r"\w+\.example", "abc.example is yours", Some("https://abc.example")),
            (r"at (\S+)", "at ftp://a.example", None),
        ] {
            let found = Source::Pattern(pattern.parse().unwrap()).address_in(line);
            assert_eq!(found.map(|url| url.to_string()).as_deref(), meant);
        }
    }
}

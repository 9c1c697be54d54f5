//! `--tunnel`: which program to run, and how its public address is learnt.

mod keeper;
mod preset;
mod probe;
mod process;

use std::io::ErrorKind;
use std::net::SocketAddr;

use anyhow::anyhow;
use clap::Args;
use noughts_client_cli::Options;
use noughts_server::{Config, PublicUrl};
use regex_lite::Regex;

use self::keeper::Keeper;
use self::preset::Preset;
use self::process::Process;
use super::network;

#[derive(Args)]
#[command(next_help_heading = "Tunnel")]
pub(super) struct TunnelArgs {
    /// Reach a friend anywhere: `ssh`, `cloudflared`, or a command in which {port} is the server's port
    ///
    /// Alone, it takes cloudflared if that is installed, and else ssh, which goes through localhost.run.
    #[arg(long, env = "NOUGHTS_TUNNEL", value_name = "COMMAND")]
    tunnel: Option<Option<String>>,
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
    Preset(Preset),
    Pattern(Regex),
    Given(PublicUrl),
}

impl TunnelArgs {
    /// The tunnel asked for, if any, with `config` made to suit it.
    pub(super) fn choose(&self, config: &mut Config) -> Result<Option<Tunnel>, clap::Error> {
        let Some(command) = &self.tunnel else { return Ok(None) };
        let command = command.as_deref().unwrap_or_else(|| Preset::installed().program());
        let usage = |why: &str| {
            clap::Error::raw(clap::error::ErrorKind::ValueValidation, format!("--tunnel {why}\n"))
        };
        let words = shell_words::split(command).map_err(|why| usage(&format!("has a {why}")))?;
        let (program, arguments) = words.split_first().ok_or_else(|| usage("is empty"))?;
        let (mut program, mut arguments) = (program.clone(), arguments.to_vec());
        let preset = Preset::named(&program).filter(|_| arguments.is_empty());
        let source = match (preset, &self.tunnel_pattern, &config.public_url) {
            (Some(preset), None, None) if config.tls.is_none() => {
                (program, arguments) = (preset.program().into(), preset.arguments());
                if preset == Preset::Cloudflared {
                    // Cloudflare appends each visitor's address, so each gets limits of their own.
                    // Through a plain TCP tunnel that header would be the visitor's own word.
                    config.trusted_proxies.extend("127.0.0.1".parse::<noughts_server::Network>());
                }
                Source::Preset(preset)
            }
            (Some(_), ..) => {
                return Err(usage(&format!(
                    "{program} brings its own address and certificate; \
                     leave out --public-url, --tunnel-pattern and --tls-cert"
                )));
            }
            (None, Some(pattern), _) => Source::Pattern(pattern.clone()),
            (None, None, Some(url)) => Source::Given(url.clone()),
            (None, None, None) => {
                return Err(usage(
                    "is `ssh`, `cloudflared`, or a command with {port} in it. A command also needs \
                     --public-url, or a --tunnel-pattern that finds the address in its output",
                ));
            }
        };
        Ok(Some(Tunnel { program, arguments, source }))
    }
}

impl Tunnel {
    /// Runs the program for the first time. The link is checked as a client with these options would open it.
    pub(super) fn start(
        mut self,
        mut listener: SocketAddr,
        options: Options,
    ) -> anyhow::Result<Keeper> {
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
        Ok(Keeper::new(self, process, options))
    }

    fn spawn(&self) -> std::io::Result<Process> {
        Process::spawn(&self.program, &self.arguments)
    }
}

fn how_to_get(program: &str) -> &'static str {
    match (program, std::env::consts::OS) {
        ("cloudflared", "macos") => "install it with `brew install cloudflared`",
        ("cloudflared", "windows") => "install it with `winget install Cloudflare.cloudflared`",
        ("cloudflared", _) => "install it from https://github.com/cloudflare/cloudflared/releases",
        ("ssh", "windows") => "install OpenSSH Client, one of Windows' optional features",
        ("ssh", _) => "install OpenSSH's client, on Debian with `apt install openssh-client`",
        _ => "install it, or give its full path in --tunnel",
    }
}

impl Source {
    /// The public address, if this line of output gives it.
    fn address_in(&self, line: &str) -> Option<PublicUrl> {
        match self {
            Source::Given(_) => None,
            Source::Preset(preset) => preset.address_in(line),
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
        match self {
            Source::Preset(Preset::Cloudflared) => registered,
            Source::Preset(Preset::LocalhostRun) | Source::Pattern(_) => true,
            Source::Given(_) => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cloudflared_is_ready_once_a_connection_is_registered() {
        let source = Source::Preset(Preset::Cloudflared);
        assert!(source.is_ready("INF Registered tunnel connection connIndex=0"));
        assert!(!source.is_ready("INF Unregistered tunnel connection"));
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

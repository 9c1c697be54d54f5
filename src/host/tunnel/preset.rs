//! The public tunnel services that need no account: how each is run, and what its output means.

use std::sync::LazyLock;

use noughts_server::PublicUrl;
use regex_lite::Regex;

/// `api.trycloudflare.com`, which failures mention, is no tunnel's address.
const CLOUDFLARE_API: &str = "https://api.trycloudflare.com";
const EMPTY_FILE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

/// In the order in which `--tunnel` alone looks for them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Preset {
    Cloudflared,
    LocalhostRun,
}

impl Preset {
    const ALL: [Preset; 2] = [Preset::Cloudflared, Preset::LocalhostRun];

    pub(super) fn named(word: &str) -> Option<Preset> {
        Preset::ALL.into_iter().find(|preset| preset.program().eq_ignore_ascii_case(word))
    }

    /// If neither is installed, the one that is easier to get.
    pub(super) fn installed() -> Preset {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let is_installed = |preset: &Preset| {
            let file = format!("{}{}", preset.program(), std::env::consts::EXE_SUFFIX);
            std::env::split_paths(&path).any(|folder| folder.join(&file).is_file())
        };
        Preset::ALL.into_iter().find(is_installed).unwrap_or(Preset::LocalhostRun)
    }

    pub(super) fn program(self) -> &'static str {
        match self {
            Preset::Cloudflared => "cloudflared",
            Preset::LocalhostRun => "ssh",
        }
    }

    /// Neither reads the user's own set-up, which could publish another service of theirs.
    pub(super) fn arguments(self) -> Vec<String> {
        let line = match self {
            // Unlike the default, HTTP/2 works where UDP is blocked.
            Preset::Cloudflared => &format!(
                "tunnel --config {EMPTY_FILE} --no-autoupdate --protocol http2 --url http://{{address}}"
            ),
            Preset::LocalhostRun => {
                "-T -F none -o BatchMode=yes -o PubkeyAuthentication=no \
                 -o StrictHostKeyChecking=accept-new -o ConnectTimeout=10 -o ServerAliveInterval=15 \
                 -o ExitOnForwardFailure=yes -R 80:{address} -- nokey@localhost.run --output json"
            }
        };
        line.split_whitespace().map(Into::into).collect()
    }

    pub(super) fn address_in(self, line: &str) -> Option<PublicUrl> {
        static CLOUDFLARE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"https://[a-z0-9-]+\.trycloudflare\.com").expect("a test compiles this")
        });
        match self {
            Preset::Cloudflared => {
                let mut found = CLOUDFLARE.find_iter(line).map(|found| found.as_str());
                found.find(|&url| url != CLOUDFLARE_API)?.parse().ok()
            }
            Preset::LocalhostRun => {
                let said: serde_json::Value = serde_json::from_str(line).ok()?;
                let host = said["address"].as_str().filter(|_| said["event"] == "tcpip-forward")?;
                format!("https://{host}").parse().ok()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cloudflared_s_address_is_told_from_its_other_links() {
        let found = |line| Preset::Cloudflared.address_in(line).map(|url| url.to_string());
        for other in [
            "INF the terms (https://www.cloudflare.com/website-terms/)",
            "INF Requesting new quick Tunnel on trycloudflare.com...",
            r#"failed: Post "https://api.trycloudflare.com/tunnel": no such host"#,
        ] {
            assert_eq!(found(other), None, "{other}");
        }
        let address = "https://api-of-words.trycloudflare.com";
        assert_eq!(found("INF |  https://api-of-words.trycloudflare.com  |").unwrap(), address);
    }

    #[test]
    fn localhost_run_s_address_is_that_of_a_forwarding_event() {
        let found = |line| Preset::LocalhostRun.address_in(line).map(|url| url.to_string());
        assert_eq!(found("To set up a domain, go to https://admin.localhost.run/"), None);
        assert_eq!(found(r#"{"event":"authn","address":"192.0.2.1"}"#), None);
        let forward = r#"{"event":"tcpip-forward","address":"ab12.lhr.life"}"#;
        assert_eq!(found(forward).unwrap(), "https://ab12.lhr.life");
    }
}

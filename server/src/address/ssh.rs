//! Where invites tell people to go with ssh.

use noughts_protocol::SshAddress;
use url::Url;

#[derive(Clone, Debug)]
pub(crate) struct SshPlace {
    /// Without it, the host at which each visitor has reached the server.
    pub host: Option<String>,
    pub port: u16,
}

impl SshPlace {
    pub(crate) fn as_seen_from(&self, base_url: &str) -> Option<SshAddress> {
        let reached = || Some(Url::parse(base_url).ok()?.host_str()?.to_owned());
        let host = self.host.clone().or_else(reached)?;
        Some(SshAddress::new(host.trim_matches(['[', ']']).to_owned(), self.port))
    }
}

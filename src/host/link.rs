//! The link to send, and what the host is told about it.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use noughts_client_cli::Update;
use noughts_server::Config;
use tokio::sync::mpsc;

use super::memo::Memo;
use super::network;
use crate::serve::scheme;

const TUNNEL: &str = "quit and run `noughts host --tunnel`.";

/// What the link starts with when there is no tunnel, and who can open it.
pub(super) fn direct(config: &Config, listener: SocketAddr) -> (String, String) {
    let (ip, port) = (network::address_for(listener.ip()), listener.port());
    if let Some(url) = &config.public_url {
        return (url.to_string(), format!("The link works if it leads to port {port} here."));
    }
    let advice = if listener.ip().is_loopback() {
        "This link works on this computer only. For a friend, leave out --listen.".into()
    } else if ip.is_loopback() {
        "This link works on this computer only, as it has no network. Connect it and start again."
            .into()
    } else if network::is_public(ip) {
        format!(
            "This link works from anywhere, unless a firewall blocks port {port}. If so, {TUNNEL}"
        )
    } else {
        format!(
            "This link works only on your local network, such as the same Wi-Fi. \
             For a friend anywhere else, {TUNNEL}"
        )
    };
    (format!("{}://{}", scheme(config), SocketAddr::new(ip, port)), advice)
}

/// Keeps the client and the memo up to date with the link.
pub(super) struct Announcer {
    updates: mpsc::Sender<Update>,
    folder: PathBuf,
    memo: Memo,
}

impl Announcer {
    pub(super) fn new(updates: mpsc::Sender<Update>, folder: &Path, port: u16) -> Announcer {
        let base = Memo::read(folder).map(|(memo, _)| memo.base).unwrap_or_default();
        let announcer = Announcer { updates, folder: folder.into(), memo: Memo { port, base } };
        announcer.save();
        announcer
    }

    pub(super) async fn send(&self, update: Update) {
        // The client stops listening when it leaves, or goes to another server.
        let _ = self.updates.send(update).await;
    }

    /// Shows the link, and says whether its address has changed.
    pub(super) async fn link(&mut self, base: String, advice: String) -> bool {
        let before = std::mem::replace(&mut self.memo.base, base.clone());
        self.save();
        let moved = !before.is_empty() && before != base;
        self.send(Update::Link { base, advice, moved }).await;
        moved
    }

    pub(super) fn save(&self) {
        self.memo.write(&self.folder);
    }
}

//! Who is banned, kept in step with the database.

use std::collections::HashSet;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use noughts_protocol::PlayerId;
use parking_lot::RwLock;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpListener;

use super::{Site, accept};
use crate::Network;
use crate::service::Service;
use crate::store::StoreError;
use crate::store::{BadSubject, Subject};

/// For a command that cannot reach the bell, such as one in another container.
const REREAD_EVERY: Duration = Duration::from_secs(10);

pub(crate) struct Bans(RwLock<List>);

#[derive(Default, PartialEq)]
struct List {
    players: HashSet<PlayerId>,
    networks: Vec<Network>,
}

impl List {
    async fn read(service: &Service) -> Result<List, StoreError> {
        let mut list = List::default();
        for subject in service.bans().await? {
            match subject.parse() {
                Ok(Subject::Player(player)) => drop(list.players.insert(player)),
                Ok(Subject::Address(network)) => list.networks.push(network),
                Err(BadSubject) => tracing::warn!(?subject, "a ban names no player or address"),
            }
        }
        Ok(list)
    }
}

impl Bans {
    pub(crate) async fn load(service: &Service) -> Result<Bans, StoreError> {
        List::read(service).await.map(|list| Bans(RwLock::new(list)))
    }

    pub(super) fn covers(&self, ip: IpAddr, player: Option<PlayerId>) -> bool {
        let list = self.0.read();
        player.is_some_and(|player| list.players.contains(&player))
            || list.networks.iter().any(|network| network.contains(ip))
    }
}

/// Reads the bans again whenever someone connects to the `bell`, and answers once they hold.
/// Without a bell, it is the shared store that says when.
///
/// Nothing is read from the caller, so the bell needs no secret: only the database has a say.
pub(crate) async fn follow_bans(bell: Option<TcpListener>, site: Arc<Site>) {
    loop {
        let ring = async {
            match &bell {
                Some(bell) => Some(accept::next(bell).await),
                None => {
                    site.service.bans_changed().await;
                    None
                }
            }
        };
        let caller = tokio::time::timeout(REREAD_EVERY, ring).await;
        match List::read(&site.service).await {
            Ok(list) if list == *site.bans.0.read() => {}
            Ok(list) => {
                let (players, addresses) = (list.players.len(), list.networks.len());
                *site.bans.0.write() = list;
                site.recheck.notify_waiters();
                tracing::info!(players, addresses, "the bans have changed");
            }
            Err(error) => {
                tracing::warn!(error = &error as &dyn std::error::Error, "keeping the old bans");
                continue;
            }
        }
        if let Ok(Some((mut caller, _))) = caller {
            // A caller who has gone needs no answer.
            let _ = caller.write_all(b"\n").await;
        }
    }
}

//! The way in for visitors whose client runs in this process, as over ssh. They meet the same bans and limits.

use std::future::poll_fn;
use std::net::IpAddr;
use std::sync::Arc;
use std::task::Poll;

use axum::Router;
use noughts_protocol::{ErrorCode, PlayerId, Refusal, Token};
use tokio::io::{DuplexStream, duplex};

use super::connection::{self, Peer};
use super::failure::Failure;
use super::{Site, api};
use crate::base::task::detach_on;

/// What may wait in each direction of a connection.
const PIPE_BYTES: usize = 8 * 1024;

/// A handle on a [`Server`](crate::Server), for use from any runtime.
#[derive(Clone)]
pub struct Door {
    site: Arc<Site>,
    router: Router,
    seed: [u8; 32],
}

/// One visitor, who counts as a connection from their address. A stopping server waits 3 s for it to be dropped.
pub struct Caller {
    door: Door,
    peer: Arc<Peer>,
}

impl Door {
    pub(crate) fn to(site: &Arc<Site>) -> Door {
        let (router, seed) = (api::public(site), site.service.host_key_seed());
        Door { site: site.clone(), router, seed }
    }

    /// A secret to make a host key from. It stays with the data, and is the same on every node.
    pub fn host_key_seed(&self) -> [u8; 32] {
        self.seed
    }

    pub fn admit(&self, address: IpAddr) -> Result<Caller, Refusal> {
        let peer = Peer::admit_direct(&self.site, address.to_canonical());
        let peer = Arc::new(peer.map_err(|failure| failure.refusal)?);
        let caller = Caller { door: self.clone(), peer };
        caller.obstacle().map_or(Ok(caller), Err)
    }
}

impl Caller {
    /// A connection to the server's HTTP routes, without TLS.
    pub fn connect(&self) -> DuplexStream {
        let (near, far) = duplex(PIPE_BYTES);
        let (peer, site, router) =
            (self.peer.clone(), self.door.site.clone(), self.door.router.clone());
        let serve = connection::serve_stream(Box::new(far), peer, site, router);
        detach_on(self.door.site.service.reactor().runtime(), serve);
        near
    }

    /// A token of the player who has this public key, and the notes kept with it. Ask only for a key that
    /// the visitor has proved to be theirs. The token lasts as long as the process, and must not leave it.
    pub async fn recall(&self, key: &[u8]) -> Result<Option<(Token, String)>, Refusal> {
        let site = &self.door.site;
        site.with_permit(site.service.keyholder(key)).await
    }

    /// Gives the key to the token's player, with up to 2 KiB of notes. It is taken from nobody but `former`.
    pub async fn remember(
        &self,
        key: &[u8],
        token: &Token,
        notes: String,
        former: Option<PlayerId>,
    ) -> Result<(), Refusal> {
        let site = &self.door.site;
        site.with_permit(site.service.claim_key(key, token, notes, former)).await
    }

    /// Resolves when the server stops or the address is banned, and says which.
    pub async fn dismissed(&self) -> Refusal {
        // Sockets are numbered from 1.
        let entry =
            self.door.site.roster.enter(rand::random_range(1 << 63..=u64::MAX), self.peer.ip);
        let mut is_first = true;
        poll_fn(|cx| {
            let is_due = entry.was_alerted(cx) | std::mem::take(&mut is_first);
            is_due.then(|| self.obstacle()).flatten().map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    fn obstacle(&self) -> Option<Refusal> {
        let is_banned = self.door.site.bans.covers(self.peer.ip, None);
        let is_stopping = *self.door.site.stopping.borrow();
        is_banned.then(|| Failure::banned().refusal).or(is_stopping.then(stopping))
    }
}

fn stopping() -> Refusal {
    let sentence = "The server has stopped. Your games are kept, so come back when it has started.";
    Refusal::new(ErrorCode::Unavailable, sentence)
}

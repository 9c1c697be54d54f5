//! The server's outside: ports, HTTP, WebSockets, and the limits in front of the game service.

mod accept;
mod api;
#[cfg(test)]
mod autobahn;
mod bans;
mod connection;
mod door;
mod failure;
mod gate;
mod limits;
mod page;
mod quota;
mod rate;
mod roster;
mod socket;
mod tls;
mod turn_away;
mod upgrade;
mod visitor;
mod wire;

use std::net::SocketAddr;
use std::sync::Arc;

use tokio::sync::{Semaphore, watch};

pub(crate) use self::accept::{listen, raise_file_limit, serve_metrics, serve_public};
pub(crate) use self::bans::{Bans, follow_bans};
pub use self::door::{Caller, Door};
pub(crate) use self::limits::{Limits, sweep_limits};
use self::roster::Roster;
pub(crate) use self::tls::Certificate;
use crate::Config;
use crate::base::metrics::Metrics;
use crate::service::Service;

/// Reads for HTTP that may be with the store at once, and so the most that a commit waits behind.
const STORE_READS: usize = 2;
/// Uploads that are parsed at once. Each takes a thread, and may be decoded to three times its size.
const RECORD_READERS: usize = 2;

/// What every connection shares.
pub(crate) struct Site {
    pub(crate) service: Service,
    config: Config,
    address: SocketAddr,
    metrics: Arc<Metrics>,
    limits: Limits,
    bans: Bans,
    store_reads: Semaphore,
    record_readers: Arc<Semaphore>,
    roster: Roster,
    /// Every connection holds a receiver, so the last one's end can be awaited.
    stopping: watch::Sender<bool>,
}

impl Site {
    pub(crate) fn new(
        config: Config,
        address: SocketAddr,
        service: Service,
        metrics: Arc<Metrics>,
        limits: Limits,
        bans: Bans,
    ) -> Site {
        Site {
            service,
            config,
            address,
            metrics,
            limits,
            bans,
            store_reads: Semaphore::new(STORE_READS),
            record_readers: Arc::new(Semaphore::new(RECORD_READERS)),
            roster: Roster::default(),
            stopping: watch::Sender::new(false),
        }
    }

    /// Runs a query of the service as one of the few that may be under way at once.
    async fn with_permit<T>(&self, query: impl Future<Output = T>) -> T {
        let _permit = self.store_reads.acquire().await;
        query.await
    }

    /// Tells every connection to end, and waits until all have.
    pub(crate) async fn close_connections(&self) {
        self.stopping.send_replace(true);
        self.roster.alert_all();
        self.stopping.closed().await;
    }
}

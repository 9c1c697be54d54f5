//! The shared store: any number of nodes on one PostgreSQL database.
//!
//! A commit takes one row lock, reads what other nodes have appended to the journal since this node
//! last looked, leaves out whatever conflicts with that, and appends the rest as one row. Finished
//! games and players go to their tables in the same transaction, so reads need no journal.

mod address;
mod bans;
mod connection;
mod exchange;
mod import;
mod join;
mod journal;
mod liveness;
mod reads;
mod schema;
mod tables;
mod tidy;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, Notify};

pub use self::address::{BadDatabaseUrl, DatabaseUrl};
pub(crate) use self::bans::SharedBans;
use self::connection::{Connection, Signals};
use self::exchange::Writer;
pub(crate) use self::import::import;
use self::join::Joined;
use super::game_ids::GameKey;
use super::{Batch, Exchange, OpenError, Restored, StoreError};
use crate::base::time::Timekeeper;

/// Also how often a node looks for news, in case a notification was lost.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// Longer than the lock timeout, so that it is the database that gives up first if it can.
const PATIENCE: Duration = Duration::from_secs(6);

pub(crate) struct Postgres {
    url: DatabaseUrl,
    key: GameKey,
    clock: Arc<Timekeeper>,
    signals: Arc<Signals>,
    writer: Mutex<Writer>,
    /// For all that a move need not wait for.
    reader: Mutex<Option<Connection>>,
    tidy_wanted: Notify,
}

impl Postgres {
    pub(crate) async fn open(
        url: &DatabaseUrl,
        clock: Arc<Timekeeper>,
    ) -> Result<(Postgres, Restored), OpenError> {
        let signals = Arc::new(Signals::default());
        schema::open_migrated(url).await?;
        let Joined { connection, key, last, restored } =
            join::join(url, &signals, &clock).await.map_err(|cause| url.failure(cause))?;
        let store = Postgres {
            url: url.clone(),
            key,
            clock,
            signals,
            writer: Mutex::new(Writer::new(restored.node, last, connection)),
            reader: Mutex::new(None),
            tidy_wanted: Notify::new(),
        };
        Ok((store, restored))
    }

    pub(crate) async fn exchange(&self, batch: Batch) -> Exchange {
        let (housekeeping, forgets) = (batch.housekeeping, batch.forgets());
        let outcome = self.writer.lock().await.exchange(self, batch).await;
        if forgets {
            // So that their latest games have lost their name by the time that they are told.
            let _ = self.tidy_step().await;
        }
        if housekeeping || forgets {
            self.tidy_wanted.notify_one();
        }
        outcome
    }

    /// Resolves when there may be news, and at least once a heartbeat.
    pub(crate) async fn stirred(&self) {
        let _ = tokio::time::timeout(HEARTBEAT, self.signals.news.notified()).await;
    }

    pub(crate) fn bans_changed(&self) -> &Notify {
        &self.signals.bans
    }

    /// Says goodbye, so that the other nodes need not find out.
    pub(crate) async fn close(&self) {
        self.writer.lock().await.leave(self).await;
        *self.reader.lock().await = None;
    }

    fn require_own(&self, key: GameKey) -> Result<(), StoreError> {
        if key.0 == self.key.0 { Ok(()) } else { Err(StoreError::Replaced) }
    }

    /// Runs `work` on the second connection, which is made anew after any failure.
    async fn read<T, Work>(&self, work: impl FnOnce(Connection) -> Work) -> Result<T, StoreError>
    where
        Work: Future<Output = Result<T, StoreError>>,
    {
        within_patience(async {
            let mut slot = self.reader.lock().await;
            let connection = match slot.take().filter(|connection| !connection.is_closed()) {
                Some(connection) => connection,
                None => Connection::open(&self.url, None).await?,
            };
            let answer = work(connection.clone()).await?;
            *slot = Some(connection);
            Ok(answer)
        })
        .await
    }
}

async fn within_patience<T>(
    work: impl Future<Output = Result<T, StoreError>>,
) -> Result<T, StoreError> {
    tokio::time::timeout(PATIENCE, work).await.unwrap_or(Err(StoreError::Unreachable))
}

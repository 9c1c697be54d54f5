//! A connection beside the one that a node writes on, for work that no move may wait for.

use std::time::Duration;

use tokio::sync::{Mutex, watch};

use super::connection::Connection;
use super::{DatabaseUrl, within_patience};
use crate::store::StoreError;

/// It is made when first needed, and anew after any failure.
#[derive(Default)]
pub(super) struct Side {
    /// With the era in which it was made.
    kept: Mutex<Option<(u64, Connection)>>,
    era: watch::Sender<u64>,
}

impl Side {
    /// Callers share the connection, and do not wait for each other.
    pub(super) async fn run<T>(
        &self,
        url: &DatabaseUrl,
        longest: Duration,
        work: impl AsyncFnOnce(Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let mut eras = self.era.subscribe();
        let era = *eras.borrow_and_update();
        let work = async { work(self.connection(url, era).await?).await };
        let outcome = tokio::select! {
            outcome = tokio::time::timeout(longest, work) => outcome.ok(),
            _ = eras.changed() => None,
        };
        let outcome = outcome.unwrap_or(Err(StoreError::Unreachable));
        if let (Err(_), Ok(mut kept)) = (&outcome, self.kept.try_lock()) {
            kept.take_if(|(made_in, _)| *made_in <= era);
        }
        outcome
    }

    /// Gives up the connection and what waits on it. A server that has fallen silent closes nothing.
    pub(super) fn abandon(&self) {
        self.era.send_modify(|era| *era += 1);
        self.kept.try_lock().into_iter().for_each(|mut kept| *kept = None);
    }

    async fn connection(&self, url: &DatabaseUrl, era: u64) -> Result<Connection, StoreError> {
        let mut kept = self.kept.lock().await;
        let sound = kept.take().filter(|(made_in, open)| *made_in >= era && !open.is_closed());
        let made = match sound {
            Some(made) => made,
            None => (era, within_patience(Connection::open(url)).await?),
        };
        Ok(kept.insert(made).1.clone())
    }
}

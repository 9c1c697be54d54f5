//! The embedded store: one SQLite connection on a thread of its own.
//!
//! A commit appends one row to the journal, however many games it changes. Their latest states also
//! stay in memory, until they are archived in bulk and the journal is cut.

mod bans;
mod database;
mod draft;
mod erase;
mod files;
mod filings;
mod games;
mod inspect;
mod journal;
mod open;
mod players;
mod prune;
mod rivals;
mod schema;
mod ssh_keys;
mod tournaments;
mod wal;
mod wal_index;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, mpsc};

use tokio::sync::oneshot;

pub(super) use self::bans::list_bans;
pub(crate) use self::database::Database;
pub(super) use self::draft::{Draft, clear_drafts};
pub(super) use self::files::{FILE_NAME, Files};
pub(super) use self::filings::list_reports;
pub(super) use self::inspect::check;
pub(super) use self::open::{Export, export, make_folder};
pub(super) use self::schema::{APPLICATION_ID, FORMAT};
use super::game_ids::GameKey;
use super::{Batch, OpenError, Receipt, Restored, StoreError, Written};
use crate::base::time::Time;

enum Order {
    Run(Box<dyn FnOnce(&mut Database) + Send>),
    Close(Time, oneshot::Sender<()>),
}

/// The handle to the thread. Its queue is as long as the number of requests in flight, which are limited.
#[derive(Clone)]
pub(crate) struct Sqlite {
    orders: mpsc::Sender<Order>,
    file: Arc<Path>,
    key: GameKey,
}

impl Sqlite {
    pub(crate) async fn open(folder: &Path) -> Result<(Sqlite, Restored), OpenError> {
        let (orders, inbox) = mpsc::channel();
        let (report, opened) = oneshot::channel();
        let path = folder.to_owned();
        let failed = |cause| OpenError::Folder { folder: folder.to_owned(), cause };
        let work = move || match open::folder(&path) {
            Ok((lock, database, restored)) => {
                let _ = report.send(Ok(restored));
                let closed = serve(database, &inbox);
                drop(lock);
                closed.map(|closed| closed.send(()));
            }
            Err(error) => drop(report.send(Err(error))),
        };
        std::thread::Builder::new().name("store".into()).spawn(work).map_err(failed)?;
        let restored = opened.await.map_err(|stopped| failed(std::io::Error::other(stopped)))??;
        Ok((
            Sqlite { orders, file: folder.join(FILE_NAME).into(), key: restored.game_ids.key() },
            restored,
        ))
    }

    pub(super) fn key(&self) -> GameKey {
        self.key
    }

    pub(crate) async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (answer, answered) = oneshot::channel();
        let order = Order::Run(Box::new(move |database| drop(answer.send(work(database)))));
        self.orders.send(order).map_err(|_| StoreError::Unreachable)?;
        answered.await.map_err(|_| StoreError::Unreachable)?
    }

    pub(crate) async fn exchange(&self, batch: Batch) -> Receipt {
        // Shared, so that the batch comes back to be refused even if the thread never answers.
        let batch = Arc::new(batch);
        let sent = batch.clone();
        let outcome = self.call(move |database| Ok(database.exchange(&sent))).await;
        let batch = Arc::unwrap_or_clone(batch);
        match outcome {
            Ok((written, loaded)) => {
                Receipt { written, transactions: batch.transactions, loaded, ..Receipt::default() }
            }
            Err(_) => Receipt::undone(batch, Written::Failed),
        }
    }

    pub(crate) async fn bans(&self) -> Result<Vec<String>, StoreError> {
        let file = self.file.clone();
        let read = tokio::task::spawn_blocking(move || bans::read(&file)).await;
        read.map_err(|_| StoreError::Unreachable)?
    }

    /// Returns once the data folder is free for another server.
    pub(crate) async fn close(&self, time: Time) {
        let (report, closed) = oneshot::channel();
        if self.orders.send(Order::Close(time, report)).is_ok() {
            let _ = closed.await;
        }
    }
}

fn serve(mut database: Database, inbox: &mpsc::Receiver<Order>) -> Option<oneshot::Sender<()>> {
    loop {
        let order = match inbox.try_recv() {
            Ok(order) => order,
            Err(mpsc::TryRecvError::Empty) if database.tidying => {
                Order::Run(Box::new(Database::tidy))
            }
            Err(_) => inbox.recv().ok()?,
        };
        match order {
            Order::Run(work) => {
                // The answer has gone by then, so archiving holds up only the next commit.
                let outcome = catch_unwind(AssertUnwindSafe(|| {
                    work(&mut database);
                    database.archive_if_due();
                }));
                database.tidying &= outcome.is_ok();
            }
            Order::Close(time, report) => {
                database.close(time);
                return Some(report);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[tokio::test]
    async fn the_bans_are_not_read_on_the_thread_that_commits() {
        let folder = tempfile::tempdir().unwrap();
        let (store, _) = Sqlite::open(folder.path()).await.unwrap();
        let (release, released) = mpsc::channel::<()>();
        let busy = store.call(move |_| Ok(released.recv().is_ok()));
        let bans = async {
            let bans = tokio::time::timeout(Duration::from_secs(40), store.bans()).await;
            release.send(()).unwrap();
            bans
        };
        let (busy, bans) = tokio::join!(biased; busy, bans);
        assert!(busy.unwrap() && bans.unwrap().unwrap().is_empty());
    }

    #[cfg(unix)]
    #[tokio::test]
    async fn a_database_that_is_emptied_while_open_keeps_its_log() {
        let folder = tempfile::tempdir().unwrap();
        let (store, _) = Sqlite::open(folder.path()).await.unwrap();
        let probe = |database: &mut Database| {
            Ok(database.exchange(&Batch { probe: true, ..Batch::default() }))
        };
        store.call(probe).await.unwrap();
        let files = Files::of(&store.file);
        std::fs::write(&files.database, "").unwrap();
        assert!(store.bans().await.is_err() && files.log.exists());
    }
}

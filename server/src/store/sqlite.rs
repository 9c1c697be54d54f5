//! The embedded store: one SQLite connection on a thread of its own.
//!
//! A commit appends one row to the journal, however many games it changes. Their latest states also
//! stay in memory, until they are archived in bulk and the journal is cut.

mod archive;
mod commit;
mod games;
mod open;
mod players;
mod prune;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, mpsc};

use rusqlite::Connection;
use tokio::sync::oneshot;

use self::archive::Recent;
pub(super) use self::open::{APPLICATION_ID, Export, FILE_NAME, MIGRATIONS, export, make_folder};
pub(super) use self::players::list_bans;
use super::game_ids::GameKey;
use super::{Batch, OpenError, Receipt, Restored, StoreError};
use crate::base::time::Time;

pub(crate) struct Database {
    connection: Connection,
    key: GameKey,
    recent: Recent,
    time: Time,
    /// Pruning or anonymising is under way, in small steps whenever nothing else waits.
    tidying: bool,
    failing: bool,
}

#[cfg(test)]
impl Database {
    /// Forgets all that is only in memory, as a crash does.
    pub(super) fn into_connection(self) -> Connection {
        self.connection
    }

    pub(super) fn key(&self) -> GameKey {
        self.key
    }

    pub(crate) fn all_games(&mut self) -> Vec<crate::game::Game> {
        self.archive().unwrap();
        let mut select = self.connection.prepare("SELECT record FROM games").unwrap();
        let records = select.query_map([], |row| row.get::<_, Vec<u8>>(0)).unwrap();
        records.map(|bytes| super::record::decode(&bytes.unwrap()).unwrap()).collect()
    }
}

enum Order {
    Run(Box<dyn FnOnce(&mut Database) + Send>),
    Close(Time, oneshot::Sender<()>),
}

/// The handle to the thread. Its queue is as long as the number of requests in flight, which are limited.
#[derive(Clone)]
pub(crate) struct Sqlite(mpsc::Sender<Order>);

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
        Ok((Sqlite(orders), restored))
    }

    pub(crate) async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (answer, answered) = oneshot::channel();
        let order = Order::Run(Box::new(move |database| drop(answer.send(work(database)))));
        self.0.send(order).map_err(|_| StoreError::Unreachable)?;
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
                Receipt { news: Vec::new(), written, transactions: batch.transactions, loaded }
            }
            Err(_) => Receipt::failed(batch),
        }
    }

    /// Returns once the data folder is free for another server.
    pub(crate) async fn close(&self, time: Time) {
        let (report, closed) = oneshot::channel();
        if self.0.send(Order::Close(time, report)).is_ok() {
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
                database.time = time;
                database.archive_or_log();
                return Some(report);
            }
        }
    }
}

//! The embedded store: one SQLite connection on a thread of its own.
//!
//! Most commits do not come here, but go to the move log. Any other appends one row to the journal,
//! however many games it changes. The latest states from both stay in memory, until they are
//! archived in bulk and both are cut.

mod backlog;
mod bans;
mod database;
mod draft;
mod erase;
mod files;
mod filings;
mod games;
mod inspect;
mod journal;
mod medium;
mod move_log;
mod open;
mod players;
mod prune;
mod ring;
mod rivals;
mod schema;
mod ssh_keys;
mod tournaments;
mod wal;
mod wal_index;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

pub(super) use self::backlog::complete_copy;
pub(super) use self::bans::list_bans;
pub(crate) use self::database::Database;
pub(super) use self::draft::{Draft, clear_drafts};
pub(super) use self::files::{FILE_NAME, Files};
pub(super) use self::filings::list_reports;
pub(super) use self::inspect::check;
#[cfg(test)]
pub(super) use self::medium::Memory;
pub(super) use self::move_log::Logged;
use self::move_log::MoveLog;
pub(super) use self::open::{Export, export, make_folder};
pub(super) use self::schema::{APPLICATION_ID, FORMAT};
use super::game_ids::GameKey;
use super::{Batch, OpenError, Receipt, Restored, StoreError, Written};
use crate::base::reactor::Reactor;
use crate::base::task::{blocking, spawn_thread};
use crate::base::time::Time;

/// The longest that a move is in the move log alone.
const SAVE_EVERY: Duration = Duration::from_secs(10);

enum Command {
    Run(Box<dyn FnOnce(&mut Database) + Send>),
    Close(Time, oneshot::Sender<()>),
}

/// The handle to the thread. Its queue is as long as the number of requests in flight, which are limited.
pub(crate) struct Sqlite {
    commands: mpsc::Sender<Command>,
    move_log: Arc<MoveLog>,
    file: Arc<Path>,
    key: GameKey,
}

impl Sqlite {
    pub(crate) async fn open(folder: &Path) -> Result<(Sqlite, Restored), OpenError> {
        let (commands, inbox) = mpsc::channel();
        let (report, opened) = oneshot::channel();
        let path = folder.to_owned();
        let failed = |cause| OpenError::Folder { folder: folder.to_owned(), cause };
        let work = move || match open::folder(&path) {
            Ok((lock, database, restored)) => {
                let _ = report.send(Ok((database.move_log().clone(), restored)));
                let closed = serve(database, &inbox);
                drop(lock);
                closed.map(|closed| closed.send(()));
            }
            Err(error) => drop(report.send(Err(error))),
        };
        spawn_thread("store", work).map_err(failed)?;
        let (move_log, restored) =
            opened.await.map_err(|stopped| failed(std::io::Error::other(stopped)))??;
        let (file, key) = (folder.join(FILE_NAME).into(), restored.game_ids.key());
        Ok((Sqlite { commands, move_log, file, key }, restored))
    }

    pub(super) fn key(&self) -> GameKey {
        self.key
    }

    pub(crate) async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (answer, answered) = oneshot::channel();
        let command = Command::Run(Box::new(move |database| drop(answer.send(work(database)))));
        self.commands.send(command).map_err(|_| StoreError::Unreachable)?;
        answered.await.map_err(|_| StoreError::Unreachable)?
    }

    pub(crate) async fn exchange(&self, batch: Batch, reactor: &Reactor) -> Receipt {
        // Shared, so that the batch comes back to be refused even if the thread never answers.
        let batch = Arc::new(batch);
        if MoveLog::takes(&batch) {
            let (log, sent) = (self.move_log.clone(), batch.clone());
            let logged = reactor.errand(move || log.commit(&sent)).await;
            if logged == Some(Logged::FarAhead) {
                let _ = self.commands.send(Command::Run(Box::new(|_| {})));
            }
            match logged {
                Some(Logged::No) => {}
                Some(_) => return Receipt::of_logged(Arc::unwrap_or_clone(batch)),
                None => return Receipt::undone(Arc::unwrap_or_clone(batch), Written::Failed),
            }
        }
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
        blocking(move || bans::read(&file)).await.ok_or(StoreError::Unreachable)?
    }

    /// Returns once the data folder is free for another server.
    pub(crate) async fn close(&self, time: Time) {
        let (report, closed) = oneshot::channel();
        if self.commands.send(Command::Close(time, report)).is_ok() {
            let _ = closed.await;
        }
    }
}

fn serve(mut database: Database, inbox: &mpsc::Receiver<Command>) -> Option<oneshot::Sender<()>> {
    let mut save_at = Instant::now() + SAVE_EVERY;
    loop {
        let until_save = save_at.saturating_duration_since(Instant::now());
        let command = if until_save.is_zero() {
            save_at = Instant::now() + SAVE_EVERY;
            Command::Run(Box::new(Database::keep_up))
        } else {
            match inbox.recv_timeout(if database.tidying { Duration::ZERO } else { until_save }) {
                Ok(command) => command,
                Err(RecvTimeoutError::Timeout) if database.tidying => {
                    Command::Run(Box::new(Database::tidy))
                }
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return None,
            }
        };
        match command {
            Command::Run(work) => {
                // The answer has gone by then, so archiving holds up only the next command.
                let outcome = catch_unwind(AssertUnwindSafe(|| {
                    database.catch_up();
                    work(&mut database);
                    database.archive_if_due();
                }));
                database.tidying &= outcome.is_ok();
            }
            Command::Close(time, report) => {
                database.close(time);
                return Some(report);
            }
        }
    }
}

#[cfg(test)]
mod tests {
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

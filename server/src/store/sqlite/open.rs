//! Opening a data folder for writing: its lock, its checks and its connection.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use rusqlite::Connection;

use super::database::{Database, Start};
use super::draft::clear_drafts;
use super::files::{FILE_NAME, Files};
use super::inspect::{BUSY_TIMEOUT, Found, classify, inspect};
use super::medium::Disk;
use super::schema;
use crate::base::time::Time;
use crate::store::game_ids::GameKey;
use crate::store::{OpenError, Restored, notice};

pub(super) fn folder(folder: &Path) -> Result<(File, Database, Restored), OpenError> {
    let (lock, files) = (lock(folder)?, Files::of(&folder.join(FILE_NAME)));
    let found = inspect(&files)?;
    clear_drafts(folder);
    if let Found::Nothing = found {
        // What an earlier database left would make this one look damaged, should its start be killed.
        for removed in [
            notice::take_down(folder),
            fs::remove_file(&files.index),
            fs::remove_file(&files.moves),
        ] {
            if let Some(cause) = removed.err().filter(|why| why.kind() != io::ErrorKind::NotFound) {
                return Err(OpenError::Folder { folder: folder.to_owned(), cause });
            }
        }
    }
    let (database, restored) = connect(&files, found)?;
    Ok((lock, database, restored))
}

fn connect(files: &Files, found: Found) -> Result<(Database, Restored), OpenError> {
    let explain = |cause| classify(&files.database, cause);
    let connect = || {
        let connection = Connection::open(&files.database)?;
        configure(&connection)?;
        Ok(connection)
    };
    let mut connection = connect().map_err(explain)?;
    let start = match found {
        Found::Current(start) => *start,
        Found::Nothing | Found::Older => {
            schema::migrate(&mut connection, rand::random()).map_err(explain)?;
            let start =
                Start::read(&connection, files.read_moves()?.as_deref()).map_err(explain)?;
            start.flaw.map_or(Ok(()), |flaw| files.judge_moves(flaw))?;
            start
        }
    };
    Ok(Database::resume(connection, start, Disk::among(files)))
}

/// A stopped server's database, with its journal archived, held until this is dropped.
pub(in crate::store) struct Export {
    pub connection: Connection,
    pub key: GameKey,
    pub time: Time,
    _lock: File,
}

pub(in crate::store) fn export(from: &Path) -> Result<Export, OpenError> {
    let failed = |cause| OpenError::Folder { folder: from.to_owned(), cause };
    let files = Files::of(&from.join(FILE_NAME));
    // Before the lock, which would make a folder that is not there.
    files.length()?;
    fs::metadata(&files.database).map_err(failed)?;
    let _lock = lock(from)?;
    let (database, _) = match inspect(&files)? {
        Found::Nothing => return Err(failed(io::Error::other("nothing was ever stored in it"))),
        found => connect(&files, found)?,
    };
    let (connection, key, time) =
        database.archived().map_err(|cause| classify(&files.database, cause))?;
    Ok(Export { connection, key, time, _lock })
}

/// Makes a data folder, for its owner only, unless it exists.
pub(in crate::store) fn make_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

fn lock(folder: &Path) -> Result<File, OpenError> {
    let failed = |cause| OpenError::Folder { folder: folder.to_owned(), cause };
    make_folder(folder).map_err(failed)?;
    let lock = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(folder.join("noughts.lock"))
        .map_err(failed)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse { folder: folder.to_owned() }),
        Err(TryLockError::Error(cause)) => Err(failed(cause)),
    }
}

fn configure(connection: &Connection) -> rusqlite::Result<()> {
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(48);
    // `fullfsync` is what makes a commit durable on macOS; elsewhere it has no effect.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -8192; PRAGMA secure_delete = ON;",
    )
}

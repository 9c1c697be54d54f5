//! Opening a data folder: its lock, the checks that come before any write, and the migrations.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use super::Database;
use super::archive::Recent;
use crate::base::time::Time;
use crate::store::game_ids::GameKey;
use crate::store::{GameIds, NodeId, OpenError, Restored, StoreError};

/// Never edit one that has been released; add the next. `user_version` counts those applied.
pub(crate) const MIGRATIONS: [&str; 1] =
    [include_str!("../../../migrations/sqlite/0001_start.sql")];
/// "NGHT", so that some other program's database is not taken for ours.
pub(crate) const APPLICATION_ID: u32 = 0x4e47_4854;
pub(in crate::store) const FILE_NAME: &str = "noughts.db";
/// How long a commit waits for another process's lock before it fails.
const BUSY_TIMEOUT: Duration = Duration::from_secs(1);
/// A file up to this size is checked page by page. Of a larger one, what a start reads is checked.
const FULL_CHECK_BYTES: u64 = 8 << 20;

pub(super) fn folder(folder: &Path) -> Result<(File, Database, Restored), OpenError> {
    let lock = lock(folder)?;
    let file = folder.join(FILE_NAME);
    let explain = |cause| classify(&file, cause);
    let exists = fs::metadata(&file).is_ok_and(|metadata| metadata.len() > 0);
    let inspected = if exists { inspect(&file)? } else { None };
    let connection = Connection::open(&file).map_err(|error| explain(error.into()))?;
    configure(&connection).map_err(|error| explain(error.into()))?;
    let (database, restored) = match inspected {
        Some((database, restored)) => (Database { connection, ..database }, restored),
        None => Database::start(connection, rand::random()).map_err(explain)?,
    };
    Ok((lock, database, restored))
}

/// A stopped server's database, with its journal archived, held until this is dropped.
pub(in crate::store) struct Export {
    pub connection: Connection,
    pub key: GameKey,
    pub time: Time,
    _lock: File,
}

pub(in crate::store) fn export(from: &Path) -> Result<Export, OpenError> {
    let file = from.join(FILE_NAME);
    fs::metadata(&file).map_err(|cause| OpenError::Folder { folder: from.to_owned(), cause })?;
    let (_lock, mut database, _) = folder(from)?;
    database.archive().map_err(|cause| classify(&file, cause))?;
    Ok(Export { connection: database.connection, key: database.key, time: database.time, _lock })
}

/// Makes a data folder, for its owner only, unless it exists.
pub(in crate::store) fn make_folder(folder: &Path) -> std::io::Result<()> {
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

/// Looks at an existing file through a connection that cannot write, and reads what a start needs
/// unless a migration must come first.
fn inspect(file: &Path) -> Result<Option<(Database, Restored)>, OpenError> {
    let explain = |error: rusqlite::Error| classify(file, error.into());
    let damaged = |cause: String| OpenError::Damaged { file: file.to_owned(), cause };
    let connection =
        Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(explain)?;
    connection.busy_timeout(BUSY_TIMEOUT).map_err(explain)?;
    let number = |sql| connection.query_row(sql, [], |row| row.get::<_, i64>(0)).map_err(explain);
    let (found, known) = (number("PRAGMA user_version")? as u32, MIGRATIONS.len() as u32);
    if number("SELECT count(*) FROM sqlite_schema")? == 0 && found == 0 {
        return Ok(None);
    }
    if number("PRAGMA application_id")? != i64::from(APPLICATION_ID) {
        return Err(damaged("it belongs to another program".into()));
    }
    if found > known {
        return Err(OpenError::Newer { place: file.display().to_string(), found, known });
    }
    if fs::metadata(file).is_ok_and(|metadata| metadata.len() <= FULL_CHECK_BYTES) {
        let verdict: String =
            connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)).map_err(explain)?;
        if verdict != "ok" {
            return Err(damaged(verdict.replace('\n', " ")));
        }
    }
    let read = (found == known).then(|| Database::read(connection)).transpose();
    read.map_err(|cause| match classify(file, cause) {
        OpenError::Database { cause, .. } if !is_busy(&cause) => damaged(cause.to_string()),
        other => other,
    })
}

fn is_busy(error: &StoreError) -> bool {
    matches!(error, StoreError::Sqlite(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy))
}

fn classify(file: &Path, cause: StoreError) -> OpenError {
    let is_damage = match &cause {
        StoreError::Sqlite(error) => {
            matches!(
                error.sqlite_error_code(),
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
            )
        }
        other => matches!(other, StoreError::Damaged(_)),
    };
    let file = file.to_owned();
    if is_damage {
        OpenError::Damaged { file, cause: cause.to_string() }
    } else {
        OpenError::Database { place: file.display().to_string(), cause }
    }
}

fn configure(connection: &Connection) -> rusqlite::Result<()> {
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(32);
    // `fullfsync` is what makes a commit durable on macOS; elsewhere it has no effect.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -8192;",
    )
}

impl Database {
    /// Brings the schema up to date and reads what a start needs. `new_key` is for a new database only.
    pub(crate) fn start(
        mut connection: Connection,
        new_key: [u8; 16],
    ) -> Result<(Database, Restored), StoreError> {
        let applied: u32 = connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
        if (applied as usize) < MIGRATIONS.len() {
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            MIGRATIONS[applied as usize..]
                .iter()
                .try_for_each(|migration| transaction.execute_batch(migration))?;
            if applied == 0 {
                transaction.execute("INSERT INTO service VALUES (?1, 1, 0)", [new_key])?;
                transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            }
            transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
            transaction.commit()?;
        }
        Database::read(connection)
    }

    fn read(connection: Connection) -> Result<(Database, Restored), StoreError> {
        let (key, next_game, last_time): (_, i64, i64) = connection.query_row(
            "SELECT game_key, next_game, last_time FROM service",
            [],
            |row| row.try_into(),
        )?;
        let mut database = Database {
            connection,
            key: GameKey(key),
            recent: Recent::default(),
            time: Duration::from_millis(last_time as u64),
            tidying: true,
            failing: false,
        };
        database.replay_journal()?;
        let restored = Restored {
            time: database.time,
            game_ids: GameIds::new(database.key, next_game.max(database.recent.next_game())),
            games: database.unfinished_games()?,
            node: NodeId::default(),
            peers: None,
        };
        Ok((database, restored))
    }
}

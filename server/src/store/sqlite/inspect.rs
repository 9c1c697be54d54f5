//! The checks that come before any write, through connections that change no file.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::database::Start;
use super::files::{Contents, Files};
use super::ring::{self, Flaw};
use super::schema::{APPLICATION_ID, FORMAT};
use crate::store::{OpenError, StoreError};

/// How long a commit or a check waits for another process's lock before it fails.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(1);
/// A file up to this size is checked page by page. Of a larger one, what a start reads is checked.
const FULL_CHECK_BYTES: u64 = 8 << 20;
/// How often files are looked at that another command keeps writing to.
const MOST_LOOKS: usize = 20;
/// Under another database's key, an id gives any number of 60 bits.
const MOST_UNARCHIVED_GAMES: i64 = 1 << 36;
/// The option with which SQLite neither reads the side files nor makes them.
const WITHOUT_LOG: &str = "immutable=1";
/// With this one it reads the log, and rebuilds the index only in memory.
const WITH_LOG: &str = "readonly_shm=1";

pub(super) enum Found {
    Nothing,
    /// A migration must come before it can be read.
    Older,
    Current(Box<Start>),
}

/// Refuses what a start would refuse. Files that a server is writing are left to that server.
pub(in crate::store) fn check(database: &Path) -> Result<(), OpenError> {
    let files = Files::of(database);
    if files.is_being_served() { files.length().map(drop) } else { inspect(&files).map(drop) }
}

/// Another command's write can look like damage, so that is believed only of files that lie still.
pub(super) fn inspect(files: &Files) -> Result<Found, OpenError> {
    let mut stamps = files.stamps();
    let mut found = look(files);
    for _ in 1..MOST_LOOKS {
        if found.is_ok() {
            break;
        }
        let earlier = std::mem::replace(&mut stamps, files.stamps());
        found = look(files);
        if earlier == files.stamps() {
            break;
        }
    }
    found
}

fn look(files: &Files) -> Result<Found, OpenError> {
    let file = &files.database;
    let explain = |error: rusqlite::Error| classify(file, error.into());
    let contents = files.examine()?;
    let connection = match contents {
        Contents::Nothing => return Ok(Found::Nothing),
        Contents::Database => read_only(file, WITHOUT_LOG),
        Contents::DatabaseAndLog if files.index.exists() => read_only(file, WITH_LOG),
        // It cannot read a log without making an index.
        Contents::DatabaseAndLog => read_only(file, ""),
    };
    let connection = connection.map_err(explain)?;
    let number = |sql| connection.query_row(sql, [], |row| row.get::<_, i64>(0)).map_err(explain);
    let found = number("PRAGMA user_version")? as u32;
    if number("SELECT count(*) FROM sqlite_schema")? == 0 && found == 0 {
        let was_in_use = contents == Contents::DatabaseAndLog || files.was_served();
        let emptied = || files.damaged("it has no tables, but was in use");
        return if was_in_use { Err(emptied()) } else { Ok(Found::Nothing) };
    }
    if number("PRAGMA application_id")? != i64::from(APPLICATION_ID) {
        return Err(files.damaged("it belongs to another program"));
    }
    if found > FORMAT {
        return Err(OpenError::Newer { place: file.display().to_string(), found, known: FORMAT });
    }
    if contents == Contents::DatabaseAndLog {
        check_log_continues(files, &connection)?;
    }
    if fs::metadata(file).is_ok_and(|metadata| metadata.len() <= FULL_CHECK_BYTES) {
        let verdict: String =
            connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)).map_err(explain)?;
        if verdict != "ok" {
            return Err(files.damaged(verdict.replace('\n', " ")));
        }
    }
    if found < FORMAT {
        return Ok(Found::Older);
    }
    let moves = files.read_moves()?;
    let start = Start::read(&connection, moves.as_deref()).map_err(|cause| {
        match classify(file, cause) {
            OpenError::Database { cause, .. } if !is_busy(&cause) => {
                files.damaged(cause.to_string())
            }
            other => other,
        }
    })?;
    let unarchived = start.journal.next_game() - number("SELECT next_game FROM service")?;
    if contents == Contents::DatabaseAndLog && unarchived > MOST_UNARCHIVED_GAMES {
        return Err(files.foreign_log("its games are another server's"));
    }
    // With its own log beside it, a database may have finished with the move log just before a crash.
    let has_lost_its_log = contents == Contents::Database && files.was_served();
    if has_lost_its_log
        && start.backlog.needs_no_log()
        && moves.as_deref().is_some_and(ring::has_commits)
    {
        files.judge_moves(Flaw::Unknown)?;
    }
    start.flaw.map_or(Ok(()), |flaw| files.judge_moves(flaw))?;
    Ok(Found::Current(Box::new(start)))
}

/// SQLite ties a log to no database, so the file is read with it and without, and the two compared.
fn check_log_continues(files: &Files, with_log: &Connection) -> Result<(), OpenError> {
    let service = |connection: &Connection| {
        let sql = "SELECT game_key, last_time FROM service";
        connection.query_row(sql, [], |row| <([u8; 16], i64)>::try_from(row))
    };
    // Without its log, a sound file may be too young or half checkpointed, and then says nothing.
    let alone = read_only(&files.database, WITHOUT_LOG).and_then(|alone| service(&alone));
    match alone.ok().zip(service(with_log).ok()) {
        Some((alone, both)) if alone.0 != both.0 => {
            Err(files.foreign_log("it is another server's"))
        }
        Some((alone, both)) if alone.1 > both.1 => Err(files.foreign_log("the database is newer")),
        _ => Ok(()),
    }
}

fn read_only(file: &Path, options: &str) -> rusqlite::Result<Connection> {
    let path: String =
        url::form_urlencoded::byte_serialize(file.as_os_str().as_encoded_bytes()).collect();
    // A form writes a space as a plus, which SQLite would keep.
    let uri = format!("file:{}?{options}", path.replace('+', "%20"));
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(uri, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

fn is_busy(error: &StoreError) -> bool {
    matches!(error, StoreError::Sqlite(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy))
}

pub(super) fn classify(file: &Path, cause: StoreError) -> OpenError {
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

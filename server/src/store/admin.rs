//! What an operator does to the database from outside the server, on a connection of its own.

mod people;
mod shared;

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use noughts_protocol::PlayerId;
use rusqlite::{Connection, OpenFlags};

pub use self::people::{ListedPlayer, NameReset, players, reset_name};
pub use self::shared::migrate;
use super::sqlite::{self, APPLICATION_ID, Draft, FILE_NAME as DATABASE, FORMAT, Files};
use super::{DatabaseUrl, OpenError, Subject, ring_bell};

const BUSY_WAIT: Duration = Duration::from_secs(30);

/// Where a server keeps its data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Location {
    Folder(PathBuf),
    Database(Box<DatabaseUrl>),
}

/// Why an operator's command failed.
#[derive(Debug, thiserror::Error)]
#[error("{sentence}")]
pub struct AdminError {
    sentence: String,
    source: Option<Box<dyn std::error::Error + Send + Sync>>,
}

impl AdminError {
    fn new(sentence: String) -> AdminError {
        AdminError { sentence, source: None }
    }
}

fn told(error: impl std::error::Error) -> AdminError {
    AdminError::new(error.to_string())
}

/// Turns a cause into "cannot VERB PATH".
fn cannot<E>(verb: &str, path: &Path) -> impl Fn(E) -> AdminError
where
    E: std::error::Error + Send + Sync + 'static,
{
    move |cause| AdminError {
        sentence: format!("cannot {verb} {}", path.display()),
        source: Some(cause.into()),
    }
}

/// Writes a consistent copy of the database in `data` to the new file `to`. A server may be running.
pub fn backup(data: &Path, to: &Path) -> Result<(), AdminError> {
    let to = &std::path::absolute(to).map_err(cannot("write", to))?;
    sqlite::clear_drafts(to.parent().unwrap_or(to));
    let (path, database) = open_live(data)?;
    copy(&database, &path, to)
}

/// Makes a backup the database of `data`, which must not have one.
pub fn restore(from: &Path, data: &Path) -> Result<(), AdminError> {
    sqlite::clear_drafts(data);
    sqlite::check(from).map_err(|error| match error {
        OpenError::Damaged { cause, .. } => {
            AdminError::new(format!("{} is no sound backup ({cause})", from.display()))
        }
        error => told(error),
    })?;
    let backup = open(from, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    // SQLite would replay a log left by the old database into the new one.
    let Files { database, log, undo, .. } = Files::of(&data.join(DATABASE));
    for leftover in [database, log, undo] {
        if leftover.exists() {
            let sentence = format!(
                "{} exists; stop the server and move its folder aside, or restore to another folder",
                leftover.display()
            );
            return Err(AdminError::new(sentence));
        }
    }
    sqlite::make_folder(data).map_err(cannot("create", data))?;
    copy(&backup, from, &data.join(DATABASE))
}

/// The file `to` appears whole, checked and durable, or not at all.
fn copy(database: &Connection, from: &Path, to: &Path) -> Result<(), AdminError> {
    if to.exists() {
        return Err(AdminError::new(format!("{} exists; name a new file", to.display())));
    }
    let to = &std::path::absolute(to).map_err(cannot("write", to))?;
    let folder = to.parent().unwrap_or(to);
    if !folder.is_dir() {
        let folder = folder.display();
        return Err(AdminError::new(format!("cannot write in {folder}: there is no such folder")));
    }
    let draft = Draft::new_in(folder).map_err(cannot("write in", folder))?;
    // Before the copy, since a server writes over nothing in it that the database lacks.
    let files = Files::of(from);
    let before = files.read_moves().map_err(told)?;
    let name = rusqlite::types::ValueRef::Text(draft.path().as_os_str().as_encoded_bytes());
    database.execute("VACUUM INTO ?1", [name]).map_err(cannot("copy the database to", to))?;

    let mut copy = Connection::open(draft.path()).map_err(cannot("check", to))?;
    let after = files.read_moves().map_err(told)?;
    let is_whole = sqlite::complete_copy(&mut copy, before.as_deref(), after.as_deref());
    if !is_whole.map_err(cannot("write", to))? && files.is_being_served() {
        let moves = files.moves.display();
        return Err(AdminError::new(format!(
            "{moves} is gone or spoilt, so a copy would lack the last moves. The server makes it again within 10 s; try again then"
        )));
    }
    let verdict: String = copy
        .query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))
        .map_err(cannot("check", to))?;
    drop(copy);
    if verdict != "ok" {
        return Err(AdminError::new(format!("the database is damaged: {verdict}")));
    }
    draft.publish(to).map_err(cannot("write", to))
}

/// Everyone who is banned, oldest ban first.
pub fn bans(location: &Location) -> Result<Vec<Subject>, AdminError> {
    let subjects = match location {
        Location::Database(url) => shared::bans(url)?,
        Location::Folder(data) => {
            let (path, database) = open_live(data)?;
            sqlite::list_bans(&database).map_err(cannot("read the bans in", &path))?
        }
    };
    let unreadable =
        |text| AdminError::new(format!("the ban of {text:?} names no player or address"));
    subjects.iter().map(|text| text.parse().map_err(|_| unreadable(text))).collect()
}

/// Whether a player has this id.
pub fn has_player(location: &Location, player: PlayerId) -> Result<bool, AdminError> {
    let (path, database) = match location {
        Location::Database(url) => return shared::has_player(url, player),
        Location::Folder(data) => open_live(data)?,
    };
    let select = database.prepare("SELECT 1 FROM players WHERE id = ?1");
    let known = select.and_then(|mut select| select.exists([player.bits() as i64]));
    known.map_err(cannot("read the players in", &path))
}

/// Bans, with effect at once on a running server. False if the ban already stood.
pub fn ban(location: &Location, subject: Subject) -> Result<bool, AdminError> {
    if let Subject::Player(player) = subject
        && !has_player(location, player)?
    {
        return Err(no_such_player(player));
    }
    let data = match location {
        Location::Database(url) => return shared::set_ban(url, subject, true),
        Location::Folder(data) => data,
    };
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64;
    let insert = "INSERT OR IGNORE INTO bans (subject, created_ms) VALUES (?1, ?2)";
    change_bans(data, insert, (subject.to_string(), now))
}

/// Lifts a ban, with effect at once on a running server. False if there was no such ban.
pub fn unban(location: &Location, subject: Subject) -> Result<bool, AdminError> {
    match location {
        Location::Database(url) => shared::set_ban(url, subject, false),
        Location::Folder(data) => {
            change_bans(data, "DELETE FROM bans WHERE subject = ?1", [subject.to_string()])
        }
    }
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    pub at: SystemTime,
    pub text: String,
}

/// What players have reported, oldest first.
pub fn reports(location: &Location) -> Result<Vec<Report>, AdminError> {
    let reports = match location {
        Location::Database(url) => shared::reports(url)?,
        Location::Folder(data) => {
            let (path, database) = open_live(data)?;
            sqlite::list_reports(&database).map_err(cannot("read the reports in", &path))?
        }
    };
    let date = |unix_ms: i64| SystemTime::UNIX_EPOCH + Duration::from_millis(unix_ms as u64);
    Ok(reports.into_iter().map(|(at, text)| Report { at: date(at), text }).collect())
}

fn no_such_player(player: PlayerId) -> AdminError {
    AdminError::new(format!("there is no player {player} on this server"))
}

fn change_bans(data: &Path, sql: &str, values: impl rusqlite::Params) -> Result<bool, AdminError> {
    let (path, database) = open_live(data)?;
    let changed = database.execute(sql, values).map_err(cannot("change the bans in", &path))?;
    if let Err(error) = ring_bell(data) {
        tracing::warn!(%error, "stored, but the server did not answer; it reads its bans every 10 s");
    }
    Ok(changed > 0)
}

fn open_live(data: &Path) -> Result<(PathBuf, Connection), AdminError> {
    let path = data.join(DATABASE);
    sqlite::check(&path).map_err(told)?;
    open(&path, OpenFlags::SQLITE_OPEN_READ_WRITE).map(|database| (path, database))
}

/// Opens a Noughts database of a version that this program knows. It never makes one.
fn open(path: &Path, mode: OpenFlags) -> Result<Connection, AdminError> {
    if !path.try_exists().map_err(cannot("open", path))? {
        return Err(AdminError::new(format!("there is no database at {}", path.display())));
    }
    let database = Connection::open_with_flags(path, mode).map_err(cannot("open", path))?;
    database.busy_timeout(BUSY_WAIT).map_err(cannot("open", path))?;
    let number = |pragma| {
        let value = database.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
        value.map_err(cannot("read", path))
    };
    if number("application_id")? != i64::from(APPLICATION_ID) {
        return Err(AdminError::new(format!("{} is not a Noughts database", path.display())));
    }
    if number("user_version")? > i64::from(FORMAT) {
        let path = path.display();
        return Err(AdminError::new(format!("{path} was written by a newer version of Noughts")));
    }
    Ok(database)
}

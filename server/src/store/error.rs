//! How the store fails.

use std::path::PathBuf;
use std::{fmt, io};

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("{}", with_causes(.0))]
    Postgres(tokio_postgres::Error),
    /// Why each host of the database was of no use.
    #[error("{0}")]
    NoHost(String),
    #[error("this node has missed news for good")]
    LeftBehind,
    #[error("the database has moved on to format {0}, which this node cannot read; upgrade it")]
    Outdated(u32),
    #[error("a row is locked")]
    Busy,
    #[error("the database now holds another service's data; restart this node to serve that")]
    Replaced,
    #[error("its encoding is {0}; create the database with ENCODING 'UTF8'")]
    Encoding(String),
    #[error("{0}")]
    Damaged(String),
    #[error("the store cannot be reached")]
    Unreachable,
}

/// PostgreSQL's own words are in the causes.
fn with_causes(error: &tokio_postgres::Error) -> String {
    let chain =
        std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    let text = chain.map(ToString::to_string).collect::<Vec<_>>().join(": ");
    let advice = ADVICE.iter().find(|(symptom, _)| text.contains(symptom));
    advice.map_or_else(|| text.clone(), |(_, advice)| format!("{text}; {advice}"))
}

/// The first that fits is added to the driver's words.
const ADVICE: [(&str, &str); 6] = [
    ("does not support TLS", "turn ssl on in PostgreSQL, or go without with sslmode=disable"),
    (
        "TLS",
        "name its certificate authority with sslrootcert=FILE, or go without TLS with sslmode=disable",
    ),
    ("password missing", "put it in PGPASSWORD"),
    ("lock timeout", "another session holds a lock, or a commit waits for a synchronous standby"),
    ("permission denied for schema", "make this user the database's owner"),
    ("administrator command", "PostgreSQL is stopping, or this node was silent and taken for dead"),
];

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> StoreError {
        StoreError::Postgres(error)
    }
}

impl StoreError {
    pub(super) fn damaged(what: &str, why: impl fmt::Display) -> StoreError {
        StoreError::Damaged(format!("{what} cannot be read: {why}"))
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpenError {
    #[error("another server is already using the data folder {}; stop it first, or give a second server a folder of its own with --data", .folder.display())]
    InUse { folder: PathBuf },
    #[error("cannot use the data folder {}: {cause}", .folder.display())]
    Folder { folder: PathBuf, cause: io::Error },
    #[error(
        "{place} was written by a newer version of Noughts (format {found}; this one knows {known}) and is left untouched: upgrade to open it"
    )]
    Newer { place: String, found: u32, known: u32 },
    #[error("{} is damaged or is not a Noughts database ({cause}) and is left untouched: restore a backup, or move its folder aside to start afresh", .file.display())]
    Damaged { file: PathBuf, cause: String },
    #[error("{0}")]
    Log(Box<LogDamage>),
    #[error(
        "{} is not the log of the database beside it ({cause}), so none of its commits can be used. Both are left untouched. Put the right log back or restore a backup; to go on with the database alone, move the log and {} away",
        .log.display(), .index.display()
    )]
    ForeignLog { log: PathBuf, index: PathBuf, cause: &'static str },
    #[error(
        "{} cannot give the last moves that were played ({cause}). The folder is left untouched. Put the right file back or restore a backup; or, to go on with what the database has, see that neither it nor {} is in the folder",
        .file.display(), .notice.display()
    )]
    MoveLog { file: PathBuf, notice: PathBuf, cause: String },
    #[error("cannot read {}: {cause}", .file.display())]
    Unreadable { file: PathBuf, cause: io::Error },
    #[error(
        "{place} is in format {format}, and {nodes} still running on it with the older version. Nothing was changed. Stop all of them, then start this one again to upgrade it"
    )]
    OldNodesAlive { place: String, format: u32, nodes: String },
    #[error("cannot open {place}: {cause}")]
    Database { place: String, cause: StoreError },
    #[error(
        "{place} already holds a server's data, or a server is running on it; name an empty database"
    )]
    NotEmpty { place: String },
}

/// A write-ahead log that has lost commits which were shown.
#[derive(Debug)]
pub(crate) struct LogDamage {
    pub log: PathBuf,
    pub index: PathBuf,
    pub cause: String,
    /// As many as have left a trace.
    pub lost_commits: usize,
    pub usable_bytes: u64,
}

impl fmt::Display for LogDamage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let LogDamage { log, index, cause, lost_commits, usable_bytes } = self;
        let lost = match lost_commits {
            0 => "any of its commits".into(),
            1 => "its last commit".into(),
            count => format!("its last {count} commits"),
        };
        write!(
            f,
            "{} is damaged ({cause}) and cannot give {lost}. The folder is left untouched. \
             Restore a backup; or, to accept the loss, copy the folder, cut the log to {usable_bytes} bytes and delete {}",
            log.display(),
            index.display()
        )
    }
}

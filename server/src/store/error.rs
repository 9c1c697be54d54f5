//! How the store fails.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("{}", with_causes(.0))]
    Postgres(tokio_postgres::Error),
    #[error("the journal no longer reaches back to this node's position")]
    LeftBehind,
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
    let advice = "; name its certificate authority with sslrootcert=FILE, or go without TLS with sslmode=disable";
    if text.contains("TLS") { text + advice } else { text }
}

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> StoreError {
        StoreError::Postgres(error)
    }
}

impl StoreError {
    pub(super) fn damaged(what: &str, why: impl std::fmt::Display) -> StoreError {
        StoreError::Damaged(format!("{what} cannot be read: {why}"))
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpenError {
    #[error("another server is already using the data folder {}; stop it, or give this one its own with --data", .folder.display())]
    InUse { folder: PathBuf },
    #[error("cannot use the data folder {}: {cause}", .folder.display())]
    Folder { folder: PathBuf, cause: io::Error },
    #[error(
        "{place} was written by a newer version of Noughts (format {found}; this one knows {known}) and is left untouched: upgrade to open it"
    )]
    Newer { place: String, found: u32, known: u32 },
    #[error("{} is damaged or is not a Noughts database ({cause}) and is left untouched: restore a backup, or move it away", .file.display())]
    Damaged { file: PathBuf, cause: String },
    #[error("cannot open {place}: {cause}")]
    Database { place: String, cause: StoreError },
    #[error(
        "{place} already holds a server's data, or a server is running on it; name an empty database"
    )]
    NotEmpty { place: String },
}

//! How the store fails.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("{0}")]
    Damaged(String),
    #[error("the store cannot be reached")]
    Unreachable,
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
    #[error("{} was written by a newer version of Noughts (format {found}; this one knows {known}) and is left untouched: upgrade to open it", .file.display())]
    Newer { file: PathBuf, found: u32, known: u32 },
    #[error("{} is damaged or is not a Noughts database ({cause}) and is left untouched: restore a backup, or move it away", .file.display())]
    Damaged { file: PathBuf, cause: String },
    #[error("cannot open {}: {cause}", .file.display())]
    Database { file: PathBuf, cause: StoreError },
}

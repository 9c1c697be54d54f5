//! Reading the bans, which only an operator's commands write.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::files::Files;
use crate::store::StoreError;

/// On a connection of its own, so that no commit waits for a long list.
pub(super) fn read(database: &Path) -> Result<Vec<String>, StoreError> {
    // Had the file been emptied meanwhile, opening it would delete the log.
    Files::of(database).length().map_err(|error| StoreError::Damaged(error.to_string()))?;
    Ok(list_bans(&Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY)?)?)
}

pub(in crate::store) fn list_bans(connection: &Connection) -> rusqlite::Result<Vec<String>> {
    let mut statement =
        connection.prepare("SELECT subject FROM bans ORDER BY created_ms, subject")?;
    statement.query_map([], |row| row.get(0))?.collect()
}

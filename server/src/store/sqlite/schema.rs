//! The tables, and the migrations that make them.

use rusqlite::{Connection, TransactionBehavior};

use super::rivals;
use crate::store::StoreError;

/// Never edit one that has been released; add the next.
const MIGRATIONS: [&str; 5] = [
    include_str!("../../../migrations/sqlite/0001_start.sql"),
    include_str!("../../../migrations/sqlite/0002_friends.sql"),
    include_str!("../../../migrations/sqlite/0003_tournaments.sql"),
    include_str!("../../../migrations/sqlite/0004_reach.sql"),
    include_str!("../../../migrations/sqlite/0005_move_log.sql"),
];
/// The `user_version` of a database that has had them all.
pub(in crate::store) const FORMAT: u32 = MIGRATIONS.len() as u32;
/// "NGHT", so that some other program's database is not taken for ours.
pub(in crate::store) const APPLICATION_ID: u32 = 0x4e47_4854;

/// `new_key` is for a new database only.
pub(super) fn migrate(connection: &mut Connection, new_key: [u8; 16]) -> Result<(), StoreError> {
    let applied: u32 = connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
    if applied >= FORMAT {
        return Ok(());
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    MIGRATIONS[applied as usize..].iter().try_for_each(|step| transaction.execute_batch(step))?;
    if applied == 0 {
        transaction.execute("INSERT INTO service VALUES (?1, 1, 0)", [new_key])?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    }
    if applied == 1 {
        tracing::info!("upgrading the database, which reads every game once");
        rivals::count_stored_games(&transaction)?;
    }
    transaction.pragma_update(None, "user_version", FORMAT)?;
    transaction.commit()?;
    // The first format left deleted names in the file's free pages.
    if applied == 1
        && let Err(error) = connection.execute_batch("VACUUM")
    {
        tracing::warn!(%error, "the upgraded database could not be compacted");
    }
    // So that the file itself has the key, by which another database's log is told from its own.
    Ok(connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
}

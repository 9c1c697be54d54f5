//! What is left of a deleted player once their own rows are gone.

use std::time::Duration;

use noughts_protocol::PlayerId;
use rusqlite::{Connection, TransactionBehavior, params};

use super::inspect::BUSY_TIMEOUT;
use super::prune::{select, unlist};
use crate::store::{ROWS_A_STEP, StoreError, record};

/// Says whether there was anything to do. The journal must be empty.
pub(super) fn step(connection: &mut Connection) -> Result<bool, StoreError> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let busy = anonymise_games(&transaction)?;
    transaction.commit()?;
    Ok(busy)
}

/// The log has the pages as they were, with the name. Says whether it could be emptied: no move waits for a backup that reads it.
pub(super) fn empty_log(connection: &Connection) -> rusqlite::Result<bool> {
    connection.busy_timeout(Duration::ZERO)?;
    let is_busy =
        connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(!is_busy?)
}

/// Takes a deleted player's name off their games, which their opponents keep, and drops their records against others.
fn anonymise_games(connection: &Connection) -> Result<bool, StoreError> {
    let Some(&(player,)) =
        select::<(i64,)>(connection, "SELECT player FROM forgotten", [])?.first()
    else {
        return Ok(false);
    };
    let games = "SELECT shelf, ended_ms, game, record FROM history LEFT JOIN games ON number = game WHERE player = ?1";
    let games: Vec<(i64, i64, i64, Option<Vec<u8>>)> = select(connection, games, [player])?;
    let rivals: Vec<(i64,)> =
        select(connection, "SELECT DISTINCT other FROM rivals WHERE player = ?1", [player])?;
    for &(other,) in &rivals {
        let mut delete =
            connection.prepare_cached("DELETE FROM rivals WHERE player = ?1 AND other = ?2")?;
        delete.execute([player, other])?;
        delete.execute([other, player])?;
    }
    if games.len().max(rivals.len()) < ROWS_A_STEP {
        connection.execute("DELETE FROM forgotten WHERE player = ?1", [player])?;
    }
    for (shelf, ended_ms, number, bytes) in games {
        if let Some(mut game) = bytes.map(|bytes| record::decode(&bytes)).transpose()? {
            game.anonymise(PlayerId::from_bits(player as u64));
            let mut rewrite =
                connection.prepare_cached("UPDATE games SET record = ?2 WHERE number = ?1")?;
            rewrite.execute(params![number, record::encode(&game)])?;
        }
        unlist(connection, [player, shelf, ended_ms, number])?;
    }
    Ok(true)
}

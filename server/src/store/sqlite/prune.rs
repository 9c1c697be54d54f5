//! Removing what is no longer wanted, in steps short enough not to hold up a move.

use noughts_protocol::PlayerId;
use rusqlite::{Connection, Params, TransactionBehavior, params};

use super::players;
use crate::base::time::Time;
use crate::store::filing::MOST_REPORTS;
use crate::store::history::{self, Shelf};
use crate::store::{ChatLine, Cutoffs, ROWS_A_STEP, StoreError, record};

/// Says whether there may be more to do. The journal must be empty.
pub(super) fn step(
    connection: &mut Connection,
    now: Time,
    unix_ms: u64,
) -> Result<bool, StoreError> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let cutoffs = Cutoffs::at(now);
    let anonymised = anonymise_games(&transaction)?;
    let busy = anonymised
        || prune_aborted_games(&transaction, cutoffs.aborted_games)?
        || prune_players(&transaction, cutoffs.unseen_players)?
        || prune_chat(&transaction, unix_ms)?
        || prune_reports(&transaction)?;
    let has_erased =
        anonymised && !transaction.prepare_cached("SELECT 1 FROM forgotten")?.exists([])?;
    transaction.commit()?;
    if has_erased {
        // The log still has the pages as they were, with the name.
        connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    }
    Ok(busy)
}

fn select<T>(connection: &Connection, sql: &str, params: impl Params) -> rusqlite::Result<Vec<T>>
where
    T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>,
{
    connection
        .prepare_cached(sql)?
        .query_map(params, |row| T::try_from(row))?
        .take(ROWS_A_STEP)
        .collect()
}

fn unlist(connection: &Connection, entry: [i64; 4]) -> rusqlite::Result<()> {
    let sql =
        "DELETE FROM history WHERE player = ?1 AND shelf = ?2 AND ended_ms = ?3 AND game = ?4";
    connection.prepare_cached(sql)?.execute(entry).map(drop)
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

fn prune_aborted_games(connection: &Connection, cutoff: i64) -> Result<bool, StoreError> {
    let games: Vec<(i64, Vec<u8>)> =
        select(connection, "SELECT number, record FROM games WHERE aborted_time <= ?1", [cutoff])?;
    for (number, bytes) in &games {
        for (player, shelf, ended_ms) in history::entries(&record::decode(bytes)?) {
            unlist(connection, [player.bits() as i64, shelf as i64, ended_ms, *number])?;
        }
        connection.prepare_cached("DELETE FROM games WHERE number = ?1")?.execute([number])?;
    }
    Ok(!games.is_empty())
}

fn prune_players(connection: &Connection, cutoff: i64) -> Result<bool, StoreError> {
    let unseen = "SELECT id, EXISTS (SELECT 1 FROM history WHERE player = id AND shelf < ?2)
                  FROM players WHERE kept = 0 AND seen_time <= ?1";
    let unseen: Vec<(i64, bool)> = select(connection, unseen, [cutoff, Shelf::Unlisted as i64])?;
    for &(id, has_finished_a_game) in &unseen {
        if has_finished_a_game {
            connection
                .prepare_cached("UPDATE players SET kept = 1 WHERE id = ?1")?
                .execute([id])?;
        } else {
            players::delete(connection, id)?;
            connection.prepare_cached("DELETE FROM history WHERE player = ?1")?.execute([id])?;
        }
    }
    Ok(!unseen.is_empty())
}

fn prune_chat(connection: &Connection, unix_ms: u64) -> Result<bool, StoreError> {
    let due =
        "SELECT game, record FROM chat LEFT JOIN games ON number = game WHERE kept_until_ms < ?1";
    let games: Vec<(i64, Option<Vec<u8>>)> = select(connection, due, [unix_ms as i64])?;
    for (number, bytes) in &games {
        let game = bytes.as_deref().map(record::decode).transpose()?;
        match game
            .map(|game| ChatLine::kept_until(&game, unix_ms))
            .filter(|&until| until >= unix_ms)
        {
            Some(until) => connection
                .prepare_cached("UPDATE chat SET kept_until_ms = ?2 WHERE game = ?1")?
                .execute([*number, until as i64]),
            None => {
                connection.prepare_cached("DELETE FROM chat WHERE game = ?1")?.execute([number])
            }
        }?;
    }
    Ok(!games.is_empty())
}

fn prune_reports(connection: &Connection) -> Result<bool, StoreError> {
    let oldest = "DELETE FROM reports WHERE rowid IN (SELECT rowid FROM reports ORDER BY at_ms DESC LIMIT ?1 OFFSET ?2)";
    Ok(connection.prepare_cached(oldest)?.execute([ROWS_A_STEP as i64, MOST_REPORTS])? > 0)
}

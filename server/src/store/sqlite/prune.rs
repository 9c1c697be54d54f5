//! Removing what is no longer wanted, in steps short enough not to hold up a move.

use rusqlite::{Connection, Params, TransactionBehavior};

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
    let busy = prune_aborted_games(&transaction, cutoffs.aborted_games)?
        || prune_tournaments(&transaction, cutoffs.aborted_games)?
        || prune_players(&transaction, cutoffs.unseen_players)?
        || prune_chat(&transaction, unix_ms)?
        || prune_reports(&transaction)?;
    transaction.commit()?;
    Ok(busy)
}

pub(super) fn select<T>(
    connection: &Connection,
    sql: &str,
    params: impl Params,
) -> rusqlite::Result<Vec<T>>
where
    T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>,
{
    connection
        .prepare_cached(sql)?
        .query_map(params, |row| T::try_from(row))?
        .take(ROWS_A_STEP)
        .collect()
}

pub(super) fn unlist(connection: &Connection, entry: [i64; 4]) -> rusqlite::Result<()> {
    let sql =
        "DELETE FROM history WHERE player = ?1 AND shelf = ?2 AND ended_ms = ?3 AND game = ?4";
    connection.prepare_cached(sql)?.execute(entry).map(drop)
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

fn prune_tournaments(connection: &Connection, cutoff: i64) -> Result<bool, StoreError> {
    let oldest = "SELECT id FROM tournaments WHERE called_off_time <= ?1 LIMIT 1";
    let Some(&(id,)) = select::<(i64,)>(connection, oldest, [cutoff])?.first() else {
        return Ok(false);
    };
    connection.execute("DELETE FROM entries WHERE tournament = ?1", [id])?;
    connection.execute("DELETE FROM tournaments WHERE id = ?1", [id])?;
    Ok(true)
}

fn prune_players(connection: &Connection, cutoff: i64) -> Result<bool, StoreError> {
    let unseen = "SELECT id, EXISTS (SELECT 1 FROM history WHERE player = id AND shelf < ?2)
                      OR EXISTS (SELECT 1 FROM seats WHERE player = id AND NOT challenged)
                  FROM players WHERE kept = 0 AND seen_time <= ?1";
    let unseen: Vec<(i64, bool)> = select(connection, unseen, [cutoff, Shelf::Unlisted as i64])?;
    for &(id, has_played) in &unseen {
        if has_played {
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

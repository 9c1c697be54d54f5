//! Finding and claiming ssh keys.

use rusqlite::{Connection, OptionalExtension, params};

use crate::account::Hash;
use crate::store::ssh_keys::{CLAIM, FIND, MOST_SSH_KEYS};
use crate::store::{KeyClaim, Keyholder};

pub(super) fn find(connection: &Connection, key: Hash) -> rusqlite::Result<Option<Keyholder>> {
    let holder = |row: &rusqlite::Row| Ok(Keyholder::of_row(row.get(0)?, row.get(1)?));
    connection.prepare_cached(FIND)?.query_row([key], holder).optional()
}

pub(super) fn claim(connection: &Connection, claim: &KeyClaim) -> rusqlite::Result<bool> {
    let KeyClaim { key, holder, former } = claim;
    let [player, former] = [holder.player, *former].map(|id| id.bits() as i64);
    let mut statement = connection.prepare_cached(CLAIM)?;
    // Read to the end, since that is where a failed commit shows.
    let rows = statement
        .query_map(params![key, holder.notes, player, MOST_SSH_KEYS, former], |_| Ok(()))?;
    Ok(!rows.collect::<Result<Vec<()>, _>>()?.is_empty())
}

//! Finding and claiming ssh keys.

use super::connection::Connection;
use crate::account::Hash;
use crate::store::ssh_keys::{CLAIM, FIND, MOST_SSH_KEYS};
use crate::store::{KeyClaim, Keyholder, StoreError};

pub(super) async fn find(
    connection: &Connection,
    key: Hash,
) -> Result<Option<Keyholder>, StoreError> {
    let rows = connection.run(FIND, &[&key.as_slice()]).await?;
    rows.first().map(|row| Ok(Keyholder::of_row(row.try_get(0)?, row.try_get(1)?))).transpose()
}

pub(super) async fn claim(connection: &Connection, claim: &KeyClaim) -> Result<bool, StoreError> {
    let KeyClaim { key, holder, former } = claim;
    let [player, former] = [holder.player, *former].map(|id| id.bits() as i64);
    let key = key.as_slice();
    let rows =
        connection.run(CLAIM, &[&key, &holder.notes, &player, &MOST_SSH_KEYS, &former]).await?;
    Ok(!rows.is_empty())
}

//! What an operator does to a PostgreSQL database from outside its nodes.

use std::path::Path;

use super::{AdminError, no_such_player, told};
use crate::store::DatabaseUrl;
use crate::store::Subject;
use crate::store::postgres::{SharedBans, import, list_reports};

/// Copies all that a stopped server keeps in the folder `from` into an empty database, in one
/// transaction. The folder stays usable. Gives each table's name and its number of rows.
pub fn migrate(from: &Path, to: &DatabaseUrl) -> Result<Vec<(&'static str, u64)>, AdminError> {
    block_on(async { import(from, to).await.map_err(told) })
}

pub(super) fn bans(url: &DatabaseUrl) -> Result<Vec<String>, AdminError> {
    block_on(async { SharedBans::open(url).await.map_err(told)?.list().await.map_err(told) })
}

pub(super) fn reports(url: &DatabaseUrl) -> Result<Vec<(i64, String)>, AdminError> {
    block_on(async { list_reports(url).await.map_err(told) })
}

pub(super) fn set_ban(
    url: &DatabaseUrl,
    subject: Subject,
    banned: bool,
) -> Result<bool, AdminError> {
    block_on(async {
        let bans = SharedBans::open(url).await.map_err(told)?;
        if let (Subject::Player(player), true) = (subject, banned)
            && !bans.has_player(player).await.map_err(told)?
        {
            return Err(no_such_player(player));
        }
        bans.set(&subject.to_string(), banned).await.map_err(told)
    })
}

fn block_on<T>(work: impl Future<Output = Result<T, AdminError>>) -> Result<T, AdminError> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(told)?.block_on(work)
}

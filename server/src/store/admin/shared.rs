//! What an operator does to a PostgreSQL database from outside its nodes.

use std::path::Path;

use noughts_protocol::PlayerId;

use super::{AdminError, told};
use crate::store::DatabaseUrl;
use crate::store::postgres::{Desk, import, list_reports};
use crate::store::{StoreError, Subject};

/// Copies all that a stopped server keeps in the folder `from` into an empty database, in one
/// transaction. The folder stays usable. Gives each table's name and its number of rows.
pub fn migrate(from: &Path, to: &DatabaseUrl) -> Result<Vec<(&'static str, u64)>, AdminError> {
    block_on(async { import(from, to).await.map_err(told) })
}

pub(super) fn bans(url: &DatabaseUrl) -> Result<Vec<String>, AdminError> {
    operate(url, async |desk| desk.bans().await)
}

pub(super) fn reports(url: &DatabaseUrl) -> Result<Vec<(i64, String)>, AdminError> {
    block_on(async { list_reports(url).await.map_err(told) })
}

pub(super) fn set_ban(
    url: &DatabaseUrl,
    subject: Subject,
    banned: bool,
) -> Result<bool, AdminError> {
    operate(url, async |desk| desk.set_ban(&subject.to_string(), banned).await)
}

pub(super) fn has_player(url: &DatabaseUrl, player: PlayerId) -> Result<bool, AdminError> {
    operate(url, async |desk| desk.has_player(player).await)
}

pub(super) fn players(
    url: &DatabaseUrl,
    only_online: bool,
) -> Result<Vec<(i64, String, bool)>, AdminError> {
    operate(url, async |desk| desk.players(only_online).await)
}

pub(super) fn order_reset(url: &DatabaseUrl, player: i64) -> Result<bool, AdminError> {
    operate(url, async |desk| desk.order_reset(player).await)
}

pub(super) fn resets(url: &DatabaseUrl) -> Result<Vec<i64>, AdminError> {
    operate(url, async |desk| desk.resets().await)
}

fn operate<T>(
    url: &DatabaseUrl,
    work: impl AsyncFnOnce(Desk) -> Result<T, StoreError>,
) -> Result<T, AdminError> {
    block_on(async { work(Desk::open(url).await.map_err(told)?).await.map_err(told) })
}

fn block_on<T>(work: impl Future<Output = Result<T, AdminError>>) -> Result<T, AdminError> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(told)?.block_on(work)
}

//! Reading tournaments.

use futures::try_join;
use noughts_protocol::TournamentId;
use tokio_postgres::Row;

use super::connection::Connection;
use crate::store::tournament::{assemble, bout, entry, unless_damaged};
use crate::store::{Revision, StoreError};
use crate::tournament::Tournament;

const CHARTERS: &str = "SELECT id, charter, revision FROM tournaments WHERE id = ANY ($1)";
const ENTRIES: &str = "
    SELECT tournament, place, player, part, back_after, coalesce(name, '') AS name, coalesce(program, false) AS program
    FROM entries LEFT JOIN players ON id = player WHERE tournament = ANY ($1) ORDER BY tournament, place";
const BOUTS: &str = "SELECT tournament, number, game, x, o, winner, reason FROM bouts
                     WHERE tournament = ANY ($1) ORDER BY tournament, number";
pub(super) const STATEMENTS: &[&str] = &[CHARTERS, ENTRIES, BOUTS];

/// The rows of some tournaments.
#[derive(Default)]
pub(super) struct Found {
    charters: Vec<Row>,
    entries: Vec<Row>,
    bouts: Vec<Row>,
}

impl Found {
    /// Its statements are all sent when it is first polled.
    pub(super) async fn read(connection: &Connection, ids: &[i64]) -> Result<Found, StoreError> {
        if ids.is_empty() {
            return Ok(Found::default());
        }
        let select = async |sql| connection.run(sql, &[&ids]).await;
        let (charters, entries, bouts) =
            try_join!(select(CHARTERS), select(ENTRIES), select(BOUTS))?;
        Ok(Found { charters, entries, bouts })
    }

    pub(super) fn get(
        &self,
        id: TournamentId,
    ) -> Result<Option<(Tournament, Revision)>, StoreError> {
        let id = id.bits() as i64;
        let Some(row) = self.charters.iter().find(|row| owner(row) == Some(id)) else {
            return Ok(None);
        };
        let entries = rows_of(&self.entries, id).iter().map(entry);
        let tournament =
            assemble(row.try_get("charter")?, entries, rows_of(&self.bouts, id).iter().map(bout))?;
        Ok(Some((tournament, row.try_get("revision")?)))
    }
}

fn owner(row: &Row) -> Option<i64> {
    row.try_get(0).ok()
}

fn rows_of(sorted: &[Row], id: i64) -> &[Row] {
    let rest = &sorted[sorted.partition_point(|row| owner(row) < Some(id))..];
    &rest[..rest.partition_point(|row| owner(row) == Some(id))]
}

pub(super) async fn open(connection: &Connection) -> Result<Vec<Tournament>, StoreError> {
    let rows = connection.run("SELECT id FROM tournaments WHERE open", &[]).await?;
    let ids = Vec::from_iter(rows.iter().filter_map(owner));
    let found = Found::read(connection, &ids).await?;
    let reads =
        ids.iter().filter_map(|&id| found.get(TournamentId::from_bits(id as u64)).transpose());
    reads.filter_map(|read| unless_damaged(read.map(|(tournament, _)| tournament))).collect()
}

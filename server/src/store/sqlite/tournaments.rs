//! Writing and reading tournaments.

use noughts_protocol::TournamentId;
use rusqlite::{Connection, OptionalExtension, params};

use crate::store::tournament::{self, CharterRow};
use crate::store::{StoreError, Transaction};
use crate::tournament::{Amendment, Bout, Tournament};

pub(super) fn write(connection: &Connection, transaction: &Transaction) -> rusqlite::Result<()> {
    for bout in transaction.games.iter().filter_map(Bout::changed_by) {
        let put = "INSERT OR REPLACE INTO bouts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)";
        connection.prepare_cached(put)?.execute(tournament::bout_row(&bout))?;
    }
    match transaction.amendment.as_deref() {
        Some(Amendment::Opened(charter) | Amendment::Charter(charter)) => {
            let CharterRow { id, open, called_off_time, charter } = CharterRow::of(charter);
            let put = "INSERT OR REPLACE INTO tournaments VALUES (?1, ?2, ?3, ?4)";
            connection.prepare_cached(put)?.execute(params![id, open, called_off_time, charter])?;
        }
        Some(Amendment::Entry(id, entry)) => {
            let put = "INSERT OR REPLACE INTO entries VALUES (?1, ?2, ?3, ?4, ?5)";
            connection.prepare_cached(put)?.execute(tournament::entry_row(*id, entry))?;
        }
        Some(Amendment::Paired(_)) | None => {}
    }
    Ok(())
}

pub(super) fn by_id(
    connection: &Connection,
    id: TournamentId,
) -> Result<Option<Tournament>, StoreError> {
    let key = [id.bits() as i64];
    let mut charters =
        connection.prepare_cached("SELECT charter FROM tournaments WHERE id = ?1")?;
    let Some(charter) = charters.query_row(key, |row| row.get::<_, Vec<u8>>(0)).optional()? else {
        return Ok(None);
    };
    let mut entries = connection.prepare_cached(
        "SELECT entries.*, coalesce(name, '') AS name, coalesce(program, 0) AS program
         FROM entries LEFT JOIN players ON id = player WHERE tournament = ?1 ORDER BY place",
    )?;
    let mut bouts =
        connection.prepare_cached("SELECT * FROM bouts WHERE tournament = ?1 ORDER BY number")?;
    let entries = entries.query_and_then(key, |row| tournament::entry(row))?;
    let bouts = bouts.query_and_then(key, |row| tournament::bout(row))?;
    tournament::assemble(&charter, entries, bouts).map(Some)
}

pub(super) fn open(connection: &Connection) -> Result<Vec<Tournament>, StoreError> {
    let mut select = connection.prepare("SELECT id FROM tournaments WHERE open = 1")?;
    let ids = select.query_map([], |row| row.get(0))?.collect::<Result<Vec<i64>, _>>()?;
    let read = |id: i64| by_id(connection, TournamentId::from_bits(id as u64)).transpose();
    ids.into_iter().filter_map(read).filter_map(tournament::unless_damaged).collect()
}

//! Making the tables, or bringing them up to date.

use super::connection::{ADVISORY_LOCKS, Connection, first};
use super::format::Format;
use super::{DatabaseUrl, journal_format, rivals, routines, within_patience};
use crate::store::{OpenError, StoreError};

/// What a process needs of the database.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// For an operator's command, which upgrades nothing.
    AnyFormat,
    Everything,
}

/// Migrates as far as is needed, one process at a time, and gives the connection that did.
pub(super) async fn open(url: &DatabaseUrl, need: Need) -> Result<Connection, OpenError> {
    let (failed, place) = (|cause| url.failure(cause), url.to_string());
    let connection = within_patience(Connection::open(url)).await.map_err(failed)?;
    require_unicode(&connection).await.map_err(failed)?;
    let (found, known) = (lock_format(&connection).await.map_err(failed)?, Format::newest());
    if found > known {
        return Err(OpenError::Newer { place, found: found.0, known: known.0 });
    }
    let is_too_old =
        need == Need::Everything && Format::EMPTY < found && found < Format::OLDEST_RUNNING;
    if is_too_old {
        let format = found.0;
        tracing::info!(
            "the database is in format {format}; upgrading it once nothing else uses its tables"
        );
        let nodes = match journal_format::live_nodes(&connection).await.map_err(failed)? {
            0 => None,
            1 => Some("1 node is".into()),
            many => Some(format!("{many} nodes are")),
        };
        if let Some(nodes) = nodes {
            return Err(OpenError::OldNodesAlive { place, format, nodes });
        }
    }
    make_ready(&connection, found, need).await.map_err(failed)?;
    if is_too_old {
        tracing::info!(format = Format::OLDEST_RUNNING.0, "the database is upgraded");
    }
    Ok(connection)
}

async fn make_ready(connection: &Connection, found: Format, need: Need) -> Result<(), StoreError> {
    if found == Format::EMPTY {
        migrate(connection, found, Format::newest()).await?;
        let game_key = rand::random::<[u8; 16]>();
        connection.run("INSERT INTO service VALUES ($1)", &[&game_key.as_slice()]).await?;
    } else if need == Need::Everything && found < Format::OLDEST_RUNNING {
        let migration = async {
            migrate(connection, found, Format::OLDEST_RUNNING).await?;
            routines::install(connection).await?;
            if found < Format::RIVALS {
                rivals::count_stored_games(connection).await
            } else {
                Ok(())
            }
        };
        match found {
            Format::JOURNAL => journal_format::leave(connection, migration).await?,
            _ => migration.await?,
        }
    }
    if need == Need::Everything {
        routines::install(connection).await?;
    }
    connection.command("COMMIT").await
}

/// Moves on to the newest format that every node reads, those that may yet come back included.
pub(super) async fn roll_forward(connection: &Connection) -> Result<(), StoreError> {
    let found = lock_format(connection).await?;
    // Moves queue behind a migration that waits for its table, so it gives up soon and is tried again.
    let haste =
        "SET LOCAL lock_timeout = '200ms'; SET LOCAL idle_in_transaction_session_timeout = '2s'";
    connection.command(haste).await?;
    let all_read = "SELECT least(min(reads), $1) FROM nodes WHERE stage < 'closed'";
    let all_read = connection.run(all_read, &[&(Format::newest().0 as i32)]).await?;
    let all_read = Format(first::<i32>(&all_read)? as u32);
    if all_read > found {
        migrate(connection, found, all_read).await?;
        tracing::info!(format = all_read.0, "every node reads the new format; upgrading to it");
    }
    connection.command("COMMIT").await
}

/// Otherwise one player's name could fail the commit that it shares with everybody's moves.
async fn require_unicode(connection: &Connection) -> Result<(), StoreError> {
    match first(&connection.run("SHOW server_encoding", &[]).await?)? {
        // The second passes any bytes through.
        "UTF8" | "SQL_ASCII" => Ok(()),
        other => Err(StoreError::Encoding(other.into())),
    }
}

/// Begins a transaction during which no other process migrates, imports or joins.
pub(super) async fn lock_format(connection: &Connection) -> Result<Format, StoreError> {
    let lock = format!(
        "BEGIN; SET LOCAL lock_timeout = '60s'; SET LOCAL idle_in_transaction_session_timeout = '30s';
         SELECT pg_advisory_xact_lock({ADVISORY_LOCKS}, 0)"
    );
    connection.command(&lock).await?;
    if !first(&connection.run("SELECT to_regclass('noughts_format') IS NOT NULL", &[]).await?)? {
        return Ok(Format::EMPTY);
    }
    format(connection).await
}

pub(super) const FORMAT: &str = "SELECT version FROM noughts_format";

pub(super) async fn format(connection: &Connection) -> Result<Format, StoreError> {
    Ok(Format(first::<i32>(&connection.run(FORMAT, &[]).await?)? as u32))
}

async fn migrate(connection: &Connection, from: Format, to: Format) -> Result<(), StoreError> {
    for migration in from.migrations_to(to) {
        connection.command(migration).await?;
    }
    connection.run("UPDATE noughts_format SET version = $1", &[&(to.0 as i32)]).await.map(drop)
}

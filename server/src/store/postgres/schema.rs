//! Making the tables, or bringing them up to date.

use super::connection::{ADVISORY_LOCKS, Connection, first};
use super::{DatabaseUrl, within_patience};
use crate::store::{OpenError, StoreError};

/// Never edit one that has been released; add the next. `noughts_format` counts those applied.
const MIGRATIONS: [&str; 1] = [include_str!("../../../migrations/postgres/0001_start.sql")];

/// Migrates, one process at a time, and gives the connection that did.
pub(super) async fn open_migrated(url: &DatabaseUrl) -> Result<Connection, OpenError> {
    let failed = |cause| url.failure(cause);
    let connection = within_patience(Connection::open(url, None)).await.map_err(failed)?;
    require_unicode(&connection).await.map_err(failed)?;
    let (found, known) = (lock_format(&connection).await.map_err(failed)?, MIGRATIONS.len());
    if found > known {
        let (found, known) = (found as u32, known as u32);
        return Err(OpenError::Newer { place: url.to_string(), found, known });
    }
    apply_migrations(&connection, found).await.map_err(failed)?;
    Ok(connection)
}

/// Otherwise one player's name could fail the commit that it shares with everybody's moves.
async fn require_unicode(connection: &Connection) -> Result<(), StoreError> {
    match first(&connection.run("SHOW server_encoding", &[]).await?)? {
        // The second passes any bytes through.
        "UTF8" | "SQL_ASCII" => Ok(()),
        other => Err(StoreError::Encoding(other.into())),
    }
}

async fn lock_format(connection: &Connection) -> Result<usize, StoreError> {
    let lock = format!("SELECT pg_advisory_xact_lock({ADVISORY_LOCKS}, 0)");
    connection.command(&format!("BEGIN; SET LOCAL lock_timeout = '60s'; {lock}")).await?;
    if !first(&connection.run("SELECT to_regclass('noughts_format') IS NOT NULL", &[]).await?)? {
        return Ok(0);
    }
    Ok(first::<i32>(&connection.run("SELECT version FROM noughts_format", &[]).await?)? as usize)
}

async fn apply_migrations(connection: &Connection, applied: usize) -> Result<(), StoreError> {
    for migration in &MIGRATIONS[applied..] {
        connection.command(migration).await?;
    }
    if applied == 0 {
        let game_key = rand::random::<[u8; 16]>();
        connection.run("INSERT INTO service VALUES ($1)", &[&game_key.as_slice()]).await?;
    }
    let record = "UPDATE noughts_format SET version = $1 WHERE version < $1";
    connection.run(record, &[&(MIGRATIONS.len() as i32)]).await?;
    connection.command("COMMIT").await
}

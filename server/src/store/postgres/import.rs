//! Moving a SQLite server's data into an empty PostgreSQL database, in one transaction.

use std::path::Path;
use std::pin::pin;

use tokio_postgres::binary_copy::BinaryCopyInWriter;
use tokio_postgres::types::{ToSql, Type};

use super::connection::{Connection, first};
use super::schema::{self, Need};
use super::{DatabaseUrl, adopt, liveness};
use crate::base::time::millis;
use crate::store::sqlite::{self, Export};
use crate::store::{OpenError, StoreError, record};

/// Their columns have the same names in PostgreSQL, which has more. Of those only `seq` has no default.
const TABLES: [&str; 15] = [
    "games",
    "history",
    "players",
    "standings",
    "forgotten",
    "bans",
    "rivals",
    "chat",
    "subscriptions",
    "reports",
    "tournaments",
    "entries",
    "bouts",
    "ssh_keys",
    "name_resets",
];

/// Gives the number of rows copied from each table.
pub(crate) async fn import(
    folder: &Path,
    url: &DatabaseUrl,
) -> Result<Vec<(&'static str, u64)>, OpenError> {
    let source = sqlite::export(folder)?;
    copy_all(&source, &schema::open(url, Need::Everything).await?)
        .await
        .map_err(|cause| url.failure(cause))?
        .ok_or_else(|| OpenError::NotEmpty { place: url.to_string() })
}

async fn copy_all(
    source: &Export,
    connection: &Connection,
) -> Result<Option<Vec<(&'static str, u64)>>, StoreError> {
    schema::lock_format(connection).await?;
    connection.command("SET LOCAL idle_in_transaction_session_timeout = 0").await?;
    liveness::bury_the_dead(connection, source.time).await?;
    let in_use = "SELECT EXISTS (TABLE players) OR EXISTS (TABLE games) OR EXISTS (TABLE bans) OR EXISTS (SELECT FROM nodes WHERE stage = 'alive')";
    if first(&connection.run(in_use, &[]).await?)? {
        return Ok(None);
    }
    connection.run("UPDATE service SET game_key = $1", &[&source.key.0.as_slice()]).await?;
    let mut counts = Vec::new();
    for table in TABLES {
        counts.push((table, copy_table(&source.connection, connection, table).await?));
    }
    adopt::games_in_play(connection, millis(source.time) as i64).await?;
    connection.command("COMMIT").await?;
    Ok(Some(counts))
}

async fn copy_table(
    source: &rusqlite::Connection,
    target: &Connection,
    table: &str,
) -> Result<u64, StoreError> {
    let mut statement = source.prepare(&format!("SELECT * FROM {table}"))?;
    let mut names = Vec::from_iter(statement.column_names());
    names.extend((table == "games").then_some("seq"));
    let names = names.join(", ");
    let shape = target.prepare(&format!("SELECT {names} FROM {table}")).await?;
    let types: Vec<Type> = shape.columns().iter().map(|column| column.type_().clone()).collect();
    let mut copy = pin!(BinaryCopyInWriter::new(
        target.copy_in(&format!("COPY {table} ({names}) FROM STDIN BINARY")).await?,
        &types
    ));
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let values = shape.columns().iter().map(|column| value(row, column.name(), column.type_()));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        copy.as_mut().write_raw(values.iter().map(|value| &**value as &dyn ToSql)).await?;
    }
    Ok(copy.finish().await?)
}

fn value(row: &rusqlite::Row, name: &str, kind: &Type) -> Result<Box<dyn ToSql>, StoreError> {
    Ok(match *kind {
        _ if name == "seq" => {
            Box::new(record::decode(&row.get::<_, Vec<u8>>("record")?)?.seq as i64)
        }
        Type::BOOL => Box::new(row.get::<_, bool>(name)?),
        Type::FLOAT8 => Box::new(row.get::<_, f64>(name)?),
        Type::TEXT => Box::new(row.get::<_, String>(name)?),
        Type::BYTEA => Box::new(row.get::<_, Vec<u8>>(name)?),
        _ => Box::new(row.get::<_, Option<i64>>(name)?),
    })
}

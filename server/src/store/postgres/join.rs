//! Becoming a node: the migrations, a row in `nodes`, and the games in play.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio_postgres::Row;

use super::connection::{Connection, Signals, first};
use super::exchange::{self, LOCK, Mark, Writer};
use super::{DatabaseUrl, reads, tables, within_patience};
use crate::game::Game;
use crate::store::game_ids::GameKey;
use crate::store::{GameIds, NodeId, OpenError, Restored, StoreError, entry, record};
use crate::time::Clock;

/// Never edit one that has been released; add the next. `noughts_format` counts those applied.
const MIGRATIONS: [&str; 1] = [include_str!("../../../migrations/postgres/0001_start.sql")];
/// Each node numbers its games from its id times 2^36. Numbers below that come from SQLite.
const GAME_NUMBER_BITS: u32 = 36;

/// Brings the schema up to date, one starting node at a time, and gives the key of the game ids.
pub(super) async fn migrate(url: &DatabaseUrl) -> Result<GameKey, OpenError> {
    let failed = |cause| url.failure(cause);
    let connection = within_patience(Connection::open(url, None)).await.map_err(failed)?;
    let (found, known) = (lock_format(&connection).await.map_err(failed)?, MIGRATIONS.len());
    if found > known {
        return Err(OpenError::Newer {
            place: url.to_string(),
            found: found as u32,
            known: known as u32,
        });
    }
    apply_migrations(&connection, found).await.map_err(failed)
}

async fn lock_format(connection: &Connection) -> Result<usize, StoreError> {
    connection
        .command(
            "BEGIN; SET LOCAL lock_timeout = '60s'; SELECT pg_advisory_xact_lock(1313294420, 0)",
        )
        .await?;
    if !first(&connection.run("SELECT to_regclass('noughts_format') IS NOT NULL", &[]).await?)? {
        return Ok(0);
    }
    Ok(first::<i32>(&connection.run("SELECT version FROM noughts_format", &[]).await?)? as usize)
}

async fn apply_migrations(connection: &Connection, applied: usize) -> Result<GameKey, StoreError> {
    for migration in &MIGRATIONS[applied..] {
        connection.command(migration).await?;
    }
    if applied == 0 {
        connection.command("CREATE TABLE noughts_format AS SELECT 0 AS version").await?;
        connection
            .run("INSERT INTO service VALUES ($1)", &[&rand::random::<[u8; 16]>().as_slice()])
            .await?;
    }
    connection
        .run(
            "UPDATE noughts_format SET version = $1 WHERE version < $1",
            &[&(MIGRATIONS.len() as i32)],
        )
        .await?;
    let rows = connection.run("SELECT game_key FROM service", &[]).await?;
    connection.command("COMMIT").await?;
    first::<&[u8]>(&rows)?
        .try_into()
        .map(GameKey)
        .map_err(|why| StoreError::damaged("the game key", why))
}

impl Writer {
    pub(super) async fn join(
        url: &DatabaseUrl,
        key: GameKey,
        signals: &Arc<Signals>,
        clock: &Clock,
    ) -> Result<(Writer, Restored), StoreError> {
        let connection = within_patience(Connection::open(url, Some(signals.clone()))).await?;
        let id: i64 = first(&connection.run("SELECT nextval('node_ids')", &[]).await?)?;
        let node = NodeId(id as u32);
        present(&connection, node).await?;

        // In this order, since archiving moves games from the journal to their table meanwhile.
        connection.command("BEGIN").await?;
        connection.run(LOCK, &[]).await?;
        let last = connection
            .run("SELECT position, node, at_time FROM journal ORDER BY 1 DESC LIMIT 1", &[])
            .await?;
        let last = Mark::of(
            last.first().ok_or_else(|| StoreError::damaged("the journal", "it is empty"))?,
        )?;
        let journal = "SELECT entry FROM journal WHERE position > (SELECT position FROM archive) ORDER BY position";
        let journal = connection.run(journal, &[]).await?;
        let archived = connection.run("SELECT record FROM games WHERE unfinished", &[]).await?;
        let peers = connection.run("SELECT id FROM nodes", &[]).await?;
        clock.advance_to(Duration::from_millis(last.at_time as u64));
        exchange::read_clock(&connection, clock).await?;
        exchange::enlist(&connection, node, clock.now().time, last.position).await?;
        connection.command("COMMIT").await?;

        let mut games = latest_states(&journal, key)?;
        for row in &archived {
            let game = record::decode(row.try_get(0)?)?;
            let number = key.number(game.id);
            if games.get(&number).is_none_or(|newer| newer.seq < game.seq) {
                games.insert(number, game);
            }
        }
        let restored = Restored {
            time: clock.now().time,
            game_ids: GameIds::new(key, id << GAME_NUMBER_BITS),
            games: games.into_values().filter(|game| !game.is_over()).collect(),
            node,
            peers: Some(exchange::node_ids(&peers)?),
        };
        tracing::info!(node = node.0, database = %url, "joined");
        Ok((Writer::new(node, last, connection), restored))
    }
}

/// The last state of each game in these journal entries, by number.
pub(super) fn latest_states(
    entries: &[Row],
    key: GameKey,
) -> Result<BTreeMap<i64, Game>, StoreError> {
    let mut games = BTreeMap::new();
    for row in entries {
        let states = entry::decode(row.try_get("entry")?)?
            .into_iter()
            .flat_map(|transaction| transaction.games);
        states.for_each(|game| drop(games.insert(key.number(game.id), game)));
    }
    Ok(games)
}

/// Readies a writer's connection. It holds the node's advisory lock, whose release tells the others
/// at once that the process has died. Sessions that may be stuck holding a lock are ended first:
/// this node's last one, and those of nodes whose heart has stopped.
pub(super) async fn present(connection: &Connection, node: NodeId) -> Result<(), StoreError> {
    let end_stuck = "
        SELECT pg_terminate_backend(pid) FROM pg_locks
        WHERE locktype = 'advisory' AND classid = 1313294420 AND mode = 'ExclusiveLock' AND granted
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
          AND (objid::bigint = $1 OR objid::bigint IN (SELECT id FROM nodes WHERE beat < clock_timestamp() - interval '5s'))";
    connection.run(end_stuck, &[&i64::from(node.0)]).await?;
    connection.run("SELECT pg_advisory_lock(1313294420, $1)", &[&(node.0 as i32)]).await?;
    let statements = [exchange::STATEMENTS, tables::STATEMENTS, reads::STATEMENTS].concat();
    futures::future::try_join_all(statements.into_iter().map(|sql| connection.statement(sql)))
        .await
        .map(drop)
}

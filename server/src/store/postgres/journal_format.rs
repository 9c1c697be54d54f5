//! Leaving the first format, in which the newest states of games in play stood only in a shared journal.

use std::time::Duration;

use serde::Deserialize;

use super::connection::{ADVISORY_LOCKS, Connection, first};
use super::{adopt, join};
use crate::game::Game;
use crate::store::letter::SeekV1;
use crate::store::record::VariantV1;
use crate::store::{StoreError, record};

const ENTRIES_A_STEP: i64 = 1000;

/// Only the games are wanted, but postcard is positional, so the rest must be read past.
#[derive(Deserialize)]
enum Entry {
    V1(Vec<Transaction>),
}

type Transaction = (Vec<Vec<u8>>, Vec<(u64, Change)>, Option<Note>, Vec<u64>, bool);

#[derive(Deserialize)]
#[expect(dead_code, reason = "the fields say how many bytes to pass over")]
enum Change {
    Identity(bool, String, [u8; 32], bool, Duration),
    Standing(VariantV1, [f64; 3], u32, u64, (f32, u32)),
    Forget,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "the fields say how many bytes to pass over")]
enum Note {
    Seek(u64, Option<SeekV1>),
    RematchOffer(Vec<u8>, Option<(u8, Duration)>),
    GotUp(u64, u64),
    Chat(u64, u64, String, String, bool),
    Presence(u64, bool, Option<u64>),
    Watchers(u64, u32),
    Turn(u64, u64, Duration),
    NodeUp,
    NodeDown(u32),
}

/// Counts the connected nodes. If there are none, none can commit or join until this transaction ends.
pub(super) async fn live_nodes(connection: &Connection) -> Result<i64, StoreError> {
    let count = async || {
        let count = "SELECT count(DISTINCT objid::bigint) FROM pg_locks
                     WHERE locktype = 'advisory' AND classid::bigint = $1::int AND objid <> 0 AND mode = 'ExclusiveLock'
                       AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
        first::<i64>(&connection.run(count, &[&ADVISORY_LOCKS]).await?)
    };
    // Counted first without the lock, so that a refusal holds up no move.
    match count().await? {
        0 => connection.command("LOCK TABLE service").await?,
        alive => return Ok(alive),
    }
    count().await
}

/// Moves what only the journal holds into the games' rows, around the `migration` that drops it.
pub(super) async fn leave(
    connection: &Connection,
    migration: impl Future<Output = Result<(), StoreError>>,
) -> Result<(), StoreError> {
    let mut position: i64 = first(&connection.run("SELECT position FROM archive", &[]).await?)?;
    loop {
        let next = "SELECT position, entry FROM journal WHERE position > $1 ORDER BY 1 LIMIT $2";
        let entries = connection.run(next, &[&position, &ENTRIES_A_STEP]).await?;
        let Some(last) = entries.last() else { break };
        position = last.try_get(0)?;
        let mut games = Vec::new();
        for entry in &entries {
            games.extend(games_in(entry.try_get(1)?)?);
        }
        // Finished games went to their rows with their commit.
        games.retain(|game| !game.is_over());
        put(connection, &games).await?;
    }
    let time = "SELECT greatest((SELECT max(at_time) FROM journal), (SELECT max(beat_time) FROM nodes), 0)";
    let time: i64 = first(&connection.run(time, &[]).await?)?;
    migration.await?;
    adopt::games_in_play(connection, time).await
}

fn games_in(entry: &[u8]) -> Result<Vec<Game>, StoreError> {
    let Entry::V1(transactions) =
        postcard::from_bytes(entry).map_err(|why| StoreError::damaged("the journal", why))?;
    transactions.iter().flat_map(|(games, ..)| games).map(|bytes| record::decode(bytes)).collect()
}

/// Never replaces a later state.
async fn put(connection: &Connection, games: &[Game]) -> Result<(), StoreError> {
    let put = "
        INSERT INTO games (number, unfinished, invite, record, seq)
        SELECT DISTINCT ON (number) number, true, invite, record, seq
        FROM unnest($1::bigint[], $2::bigint[], $3::bytea[], $4::bigint[]) AS state (number, invite, record, seq)
        ORDER BY number, seq DESC
        ON CONFLICT (number) DO UPDATE SET record = excluded.record, seq = excluded.seq WHERE games.seq < excluded.seq";
    let key = join::game_key(connection).await?;
    let mut columns: (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = Default::default();
    columns.extend(games.iter().map(|game| {
        let invite = game.invite.map(|invite| invite.bits() as i64);
        (key.number(game.id), invite, record::encode(game), game.seq as i64)
    }));
    connection.run(put, &[&columns.0, &columns.1, &columns.2, &columns.3]).await.map(drop)
}

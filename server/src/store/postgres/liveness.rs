//! Which nodes are alive, and what time it is for them.
//!
//! A node's writing connection holds an advisory lock, whose release tells at once that it has died.
//! A node that stands still makes no trips, and its connection is then ended by the others.

use std::time::Duration;

use super::connection::{ADVISORY_LOCKS, Connection, first};
use crate::base::time::{Time, Timekeeper, millis};
use crate::store::{Census, NodeId, StoreError};

/// A session that waits for a standby is spared: ending it would show a commit that the standby lacks.
const END_SESSIONS: &str = "
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND classid::bigint = $1::int AND mode = 'ExclusiveLock' AND granted
      AND datname = current_database() AND wait_event IS DISTINCT FROM 'SyncRep'
      AND objid::bigint = ANY ($2::int[]) AND backend_start < clock_timestamp() - make_interval(secs => $3)";
const SILENT: &str = "SELECT coalesce(array_agg(id), '{}') FROM last_trips
                      WHERE stage = 'alive' AND id <> $1 AND at < clock_timestamp() - make_interval(secs => $2)";
const CENSUS: &str = "SELECT * FROM census__build($1, $2, $3)";
/// The second case is a node that ran through the outage, and is back after one that started during it.
const NOTE_OUTAGE: &str = "
    UPDATE service SET resumed_time = $1 WHERE (
        SELECT max(at) < greatest(clock_timestamp() - interval '2.5s', pg_postmaster_start_time())
               OR max(sent_time) < $1::bigint - 2500
        FROM last_trips)";
const CLOCK: &str = "
    SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint,
           greatest((SELECT last_time FROM service), max(sent_time),
                    max(sent_time + extract(epoch FROM clock_timestamp() - at) * 1000)
                    FILTER (WHERE stage = 'alive' AND at > clock_timestamp() - interval '2s'))::bigint
    FROM last_trips";
pub(super) const STATEMENTS: &[&str] = &[SILENT, CENSUS, NOTE_OUTAGE, CLOCK];

/// A node whose last trip is older is taken for dead.
const LONGEST_SILENCE_SECONDS: f64 = 5.0;

/// Takes the node's advisory lock. After this, nothing that its last session sent can still be committed.
pub(super) async fn claim(connection: &Connection, node: NodeId) -> Result<(), StoreError> {
    connection.run(END_SESSIONS, &[&ADVISORY_LOCKS, &vec![node.number()], &0.0]).await?;
    let lock = "SELECT pg_advisory_lock($1, $2)";
    connection.run(lock, &[&ADVISORY_LOCKS, &node.number()]).await.map(drop)
}

/// Undoes a burial. It fails for a node that has been away for so long that it gets no more mail.
pub(super) async fn revive(
    connection: &Connection,
    node: NodeId,
    now: Time,
) -> Result<(), StoreError> {
    // Written even for a node that is alive: its commit shows that a standby has all that went before.
    let revive = "UPDATE nodes SET stage = 'alive', trouble_time = CASE stage WHEN 'alive' THEN trouble_time ELSE $2 END
                  WHERE id = $1 AND stage < 'closed' RETURNING 1";
    let revived = connection.run(revive, &[&node.number(), &(millis(now) as i64)]).await?;
    if revived.is_empty() { Err(StoreError::LeftBehind) } else { Ok(()) }
}

/// Writes the node's own obituary. It will not be back, so it no longer holds up a new format.
pub(super) async fn leave(
    connection: &Connection,
    node: NodeId,
    now: Time,
) -> Result<(), StoreError> {
    let leave = "UPDATE nodes SET reads = NULL WHERE id = $1";
    connection.run(leave, &[&node.number()]).await?;
    connection
        .run("SELECT bury__build($1, $2)", &[&node.number(), &(millis(now) as i64)])
        .await
        .map(drop)
}

/// Buries every node whose connection has closed.
pub(super) async fn bury_the_dead(connection: &Connection, now: Time) -> Result<(), StoreError> {
    let bury = "SELECT bury__build(id, $1) FROM nodes WHERE stage = 'alive' ORDER BY id";
    connection.run(bury, &[&(millis(now) as i64)]).await.map(drop)
}

pub(super) async fn silent(connection: &Connection, judge: NodeId) -> Result<Vec<i32>, StoreError> {
    first(&connection.run(SILENT, &[&judge.number(), &LONGEST_SILENCE_SECONDS]).await?)
}

/// Says whether there were any. A session that has only just begun is left its time to make a trip.
pub(super) async fn end_sessions(
    connection: &Connection,
    nodes: &[i32],
) -> Result<bool, StoreError> {
    let ended =
        connection.run(END_SESSIONS, &[&ADVISORY_LOCKS, &nodes, &LONGEST_SILENCE_SECONDS]).await?;
    Ok(!ended.is_empty())
}

/// A node that `judges` first buries those that have died.
pub(super) async fn census(
    connection: &Connection,
    node: NodeId,
    now: Time,
    judges: bool,
) -> Result<Census, StoreError> {
    let rows = connection.run(CENSUS, &[&node.number(), &(millis(now) as i64), &judges]).await?;
    let online_elsewhere = first::<i64>(&rows)? as usize;
    let count = |column| rows[0].try_get::<_, i64>(column).map(|count| count.max(0) as usize);
    Ok(Census { online_elsewhere, games: count(1)?, bot_games: count(2)? })
}

/// Notes it if no node at all has reached the database lately, for the games that no node holds.
pub(super) async fn note_outage(connection: &Connection, now: Time) -> Result<(), StoreError> {
    connection.run(NOTE_OUTAGE, &[&(millis(now) as i64)]).await.map(drop)
}

/// Takes the date from the database, and catches up with the service time of the other nodes.
pub(super) async fn read_clock(
    connection: &Connection,
    clock: &Timekeeper,
    tolerance: Duration,
) -> Result<(), StoreError> {
    let rows = connection.run(CLOCK, &[]).await?;
    clock.set_date(first::<i64>(&rows)? as u64);
    let theirs = Duration::from_millis(rows[0].try_get::<_, i64>(1)? as u64);
    if theirs > clock.now().time + tolerance {
        clock.advance_to(theirs);
    }
    Ok(())
}

//! Which nodes are alive, and what time it is for them.
//!
//! A node has a row in `nodes` with its heartbeat, and its writing connection holds an advisory lock.
//! The lock's release tells at once that a process has died; a late heartbeat, that it stands still.

use std::time::Duration;

use tokio_postgres::Row;

use super::connection::{ADVISORY_LOCKS, Connection, first};
use crate::base::time::{Time, Timekeeper, millis};
use crate::store::{NodeId, StoreError};

/// A node whose heartbeat is older is taken for dead.
const LONGEST_SILENCE_SECONDS: f64 = 5.0;

const DEAD: &str = "SELECT id FROM nodes WHERE id <> $1
                    AND (beat < clock_timestamp() - make_interval(secs => $2)
                         OR pg_try_advisory_xact_lock_shared($3, id::int))";
const BURY: &str = "DELETE FROM nodes WHERE id = $1";
const ENLIST: &str =
    "INSERT INTO nodes VALUES ($1, clock_timestamp(), $2, $3) ON CONFLICT DO NOTHING";
const BEAT: &str =
    "UPDATE nodes SET beat = clock_timestamp(), beat_time = $2, position = $3 WHERE id = $1";
const CLOCK: &str = "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint, coalesce(max(beat_time), 0),
                            coalesce(max(beat_time + extract(epoch FROM clock_timestamp() - beat) * 1000)
                                     FILTER (WHERE beat > clock_timestamp() - interval '2s'), 0)::bigint
                     FROM nodes";
pub(super) const STATEMENTS: &[&str] = &[DEAD, BURY, ENLIST, BEAT, CLOCK];

/// Takes the node's advisory lock. Sessions that may be stuck holding the journal's lock are ended
/// first: this node's last one, and those of nodes whose heart has stopped.
pub(super) async fn claim(connection: &Connection, node: NodeId) -> Result<(), StoreError> {
    let end_stuck = "
        SELECT pg_terminate_backend(pid) FROM pg_locks
        WHERE locktype = 'advisory' AND classid::bigint = $3::int AND mode = 'ExclusiveLock' AND granted
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
          AND (objid::bigint = $1
               OR objid::bigint IN (SELECT id FROM nodes WHERE beat < clock_timestamp() - make_interval(secs => $2)))";
    connection
        .run(end_stuck, &[&i64::from(node.0), &LONGEST_SILENCE_SECONDS, &ADVISORY_LOCKS])
        .await?;
    let lock = "SELECT pg_advisory_lock($1, $2)";
    connection.run(lock, &[&ADVISORY_LOCKS, &(node.0 as i32)]).await.map(drop)
}

/// What a node's row says about it.
#[derive(Clone, Copy)]
pub(super) struct Heartbeat {
    pub node: NodeId,
    pub time: Time,
    /// The journal is not cut beyond this.
    pub position: i64,
}

impl Heartbeat {
    pub(super) async fn enlist(self, connection: &Connection) -> Result<(), StoreError> {
        self.write(connection, ENLIST).await
    }

    /// Does nothing for a node that has been buried.
    pub(super) async fn beat(self, connection: &Connection) -> Result<(), StoreError> {
        self.write(connection, BEAT).await
    }

    async fn write(self, connection: &Connection, sql: &'static str) -> Result<(), StoreError> {
        let (node, time) = (i64::from(self.node.0), millis(self.time) as i64);
        connection.run(sql, &[&node, &time, &self.position]).await.map(drop)
    }
}

pub(super) async fn enlisted(connection: &Connection) -> Result<Vec<NodeId>, StoreError> {
    node_ids(&connection.run("SELECT id FROM nodes", &[]).await?)
}

pub(super) async fn dead(
    connection: &Connection,
    judge: NodeId,
) -> Result<Vec<NodeId>, StoreError> {
    let judge = i64::from(judge.0);
    node_ids(&connection.run(DEAD, &[&judge, &LONGEST_SILENCE_SECONDS, &ADVISORY_LOCKS]).await?)
}

pub(super) async fn bury(connection: &Connection, node: NodeId) -> Result<(), StoreError> {
    connection.run(BURY, &[&i64::from(node.0)]).await.map(drop)
}

/// Takes the date from the database, and catches up with the service time of the other nodes.
pub(super) async fn read_clock(
    connection: &Connection,
    clock: &Timekeeper,
) -> Result<(), StoreError> {
    /// A heartbeat's time is read a little before it is written, so small differences are noise.
    const TOLERANCE: Duration = Duration::from_millis(50);
    let rows = connection.run(CLOCK, &[]).await?;
    clock.set_date(first::<i64>(&rows)? as u64);
    let (last_beat, running): (i64, i64) = (rows[0].try_get(1)?, rows[0].try_get(2)?);
    let theirs = Duration::from_millis(last_beat.max(running) as u64);
    if theirs > clock.now().time + TOLERANCE {
        clock.advance_to(theirs);
    }
    Ok(())
}

fn node_ids(rows: &[Row]) -> Result<Vec<NodeId>, StoreError> {
    rows.iter().map(|row| Ok(NodeId(row.try_get::<_, i64>(0)? as u32))).collect()
}

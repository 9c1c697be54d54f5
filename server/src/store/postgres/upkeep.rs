//! What a node sees to once a second, ahead of a trip and in the same round trip.

use std::time::Duration;

use futures::try_join;

use super::connection::{Connection, first};
use super::format::Format;
use super::mail::{self, Cursors};
use super::{Shared, liveness, schema};
use crate::base::time::millis;
use crate::store::{NodeId, StoreError};

/// A trip's time is read a little before it is written, so small differences are noise.
const CLOCK_TOLERANCE: Duration = Duration::from_millis(50);

/// A game is taken a second early, and left to the taker for five.
const TAKE_DUE: &str = "
    UPDATE games SET due_time = $1::bigint + 6000 WHERE number = ANY (ARRAY(
        SELECT number FROM games WHERE due_time <= $1::bigint + 1000 ORDER BY due_time LIMIT 500 FOR UPDATE SKIP LOCKED
    )) RETURNING number";
/// A node's last trip is never deleted, even if the database has lost the one that the node takes for it.
const DISCARD_TRIPS: &str = "DELETE FROM trips WHERE node = $1 AND serial >= $2 AND serial < $3
                             AND EXISTS (SELECT FROM trips WHERE node = $1 AND serial = $3)";
/// The oldest node tidies up after the others, so that they do not all do it.
const NEEDS_TIDYING: &str = "
    SELECT $1 = min(id) FILTER (WHERE stage = 'alive')
           AND (bool_or(stage > 'alive') OR EXISTS (TABLE forgotten)
                OR min(reads) FILTER (WHERE stage < 'closed') > (SELECT version FROM noughts_format))
    FROM nodes WHERE stage < 'retired'";
pub(super) const STATEMENTS: &[&str] = &[TAKE_DUE, DISCARD_TRIPS, NEEDS_TIDYING, schema::FORMAT];

/// How far a node has come: the serial of its last trip, and the mail that it has read.
#[derive(Clone, Default)]
pub(super) struct Progress {
    pub serial: i64,
    pub cursors: Cursors,
}

pub(super) struct Findings {
    /// The numbers of games that no node follows, and that this one is to look at.
    pub due: Vec<i64>,
    pub silent: Vec<i32>,
    pub senders: Vec<i32>,
    pub format: Format,
    pub needs_tidying: bool,
}

/// Everything before `discarded` has been deleted already.
pub(super) async fn run(
    connection: &Connection,
    shared: &Shared,
    node: NodeId,
    discarded: &Progress,
    progress: &Progress,
) -> Result<Findings, StoreError> {
    let (me, now) = (node.number(), shared.clock.now().time);
    let ((), (), senders, silent, format, needs_tidying, (), due, _, (), ()) = try_join!(
        // None of this is shown to anyone, and the trip that follows is synced.
        connection.command("BEGIN; SET LOCAL synchronous_commit = off"),
        liveness::read_clock(connection, &shared.clock, CLOCK_TOLERANCE),
        mail::senders(connection, &progress.cursors),
        liveness::silent(connection, node),
        schema::format(connection),
        async { connection.run(NEEDS_TIDYING, &[&me]).await },
        liveness::note_outage(connection, now),
        async { connection.run(TAKE_DUE, &[&(millis(now) as i64)]).await },
        async { connection.run(DISCARD_TRIPS, &[&me, &discarded.serial, &progress.serial]).await },
        mail::discard(connection, node, &discarded.cursors, &progress.cursors),
        connection.command("COMMIT"),
    )?;
    let due = due.iter().map(|row| row.try_get(0)).collect::<Result<_, _>>()?;
    let needs_tidying = first::<Option<bool>>(&needs_tidying)? == Some(true);
    Ok(Findings { due, silent, senders, format, needs_tidying })
}

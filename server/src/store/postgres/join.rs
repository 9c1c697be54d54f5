//! Becoming a node. It reads no game, so it takes the same time however many are in play.

use std::time::Duration;

use futures::future::try_join_all;
use futures::try_join;

use super::connection::{Connection, first};
use super::format::Format;
use super::{Shared, liveness, mail, reads, schema, tournaments, trip, upkeep, within_patience};
use crate::base::time::millis;
use crate::store::game_ids::GameKey;
use crate::store::{GameIds, NodeId, Restored, StoreError};
use crate::tournament::Tournament;

/// Each node numbers its games from its id times 2^36. Numbers below that come from SQLite.
const GAME_NUMBER_BITS: u32 = 36;

pub(super) struct Joined {
    pub connection: Connection,
    pub node: NodeId,
    pub key: GameKey,
    /// The open ones, which the node has yet to follow.
    pub tournaments: Vec<Tournament>,
}

impl Joined {
    pub(super) fn restored(&mut self, shared: &Shared) -> Restored {
        let game_ids = GameIds::new(self.key, i64::from(self.node.0) << GAME_NUMBER_BITS);
        let (time, shared_as) = (shared.clock.now().time, Some(self.node));
        let tournaments = std::mem::take(&mut self.tournaments);
        Restored { time, game_ids, games: Vec::new(), tournaments, shared_as }
    }
}

pub(super) async fn join(shared: &Shared) -> Result<Joined, StoreError> {
    let join = async {
        let connection = Connection::open_listening(&shared.url, shared.signals.clone()).await?;
        // An import changes the key and the time unless it finds a node, and a format waits for the nodes.
        shared.format.set(schema::lock_format(&connection).await?)?;
        let id: i64 = first(&connection.run("SELECT nextval('node_ids')", &[]).await?)?;
        let (node, key) = (NodeId(id as u32), game_key(&connection).await?);
        take_post(&connection, node).await?;
        enlist(&connection, shared, node).await?;
        connection.command("COMMIT").await?;
        let tournaments = tournaments::open(&connection).await?;
        Ok(Joined { connection, node, key, tournaments })
    };
    let joined = within_patience(join).await?;
    tracing::info!(node = joined.node.0, database = %shared.url, "joined");
    Ok(joined)
}

/// Makes a connection the one that this node writes on.
pub(super) async fn take_post(connection: &Connection, node: NodeId) -> Result<(), StoreError> {
    // Every statement here finds its rows by a key, and keeps its plan while the tables grow and shrink.
    let settings = format!(
        "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off;
         SET enable_hashjoin = off; SET enable_mergejoin = off; LISTEN {}",
        mail::channel(node)
    );
    let statements = [
        trip::STATEMENTS,
        mail::STATEMENTS,
        liveness::STATEMENTS,
        upkeep::STATEMENTS,
        reads::STATEMENTS,
        tournaments::STATEMENTS,
    ];
    let prepare = statements.into_iter().flatten().map(|sql| connection.statement(sql));
    try_join!(
        connection.command(&settings),
        liveness::claim(connection, node),
        try_join_all(prepare)
    )
    .map(drop)
}

/// It is random, so it also tells one service's database from another's.
pub(super) async fn game_key(connection: &Connection) -> Result<GameKey, StoreError> {
    let rows = connection.run("SELECT game_key FROM service", &[]).await?;
    let key = first::<&[u8]>(&rows)?.try_into();
    key.map(GameKey).map_err(|why| StoreError::damaged("the game key", why))
}

async fn enlist(connection: &Connection, shared: &Shared, node: NodeId) -> Result<(), StoreError> {
    liveness::read_clock(connection, &shared.clock, Duration::ZERO).await?;
    let now = millis(shared.clock.now().time) as i64;
    liveness::bury_the_dead(connection, shared.clock.now().time).await?;
    let enlist = "
        WITH resumed AS (UPDATE service SET resumed_time = $3 WHERE NOT EXISTS (SELECT FROM nodes WHERE stage = 'alive')),
             enlisted AS (INSERT INTO nodes (id, reads) VALUES ($1, $2))
        INSERT INTO trips VALUES ($1, 0, clock_timestamp(), $3, 0, '{}', '', 0, 0, 0)";
    liveness::note_outage(connection, shared.clock.now().time).await?;
    connection.run(enlist, &[&node.number(), &(Format::newest().0 as i32), &now]).await.map(drop)
}

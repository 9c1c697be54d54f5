//! Becoming a node: an id, a row in `nodes`, and the games in play.

use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use futures::try_join;

use super::connection::{Connection, Signals, first};
use super::journal::{self, Stamp};
use super::liveness::{self, Heartbeat};
use super::{DatabaseUrl, reads, tables, within_patience};
use crate::base::time::Timekeeper;
use crate::game::Game;
use crate::store::game_ids::GameKey;
use crate::store::{GameIds, NodeId, Restored, StoreError, record};

/// Each node numbers its games from its id times 2^36. Numbers below that come from SQLite.
const GAME_NUMBER_BITS: u32 = 36;
/// For reading every game in play.
const LONGEST_READ: Duration = Duration::from_secs(60);

pub(super) struct Joined {
    pub connection: Connection,
    pub key: GameKey,
    /// The entry after which the games were as `restored` has them.
    pub last: Stamp,
    pub restored: Restored,
}

pub(super) async fn join(
    url: &DatabaseUrl,
    signals: &Arc<Signals>,
    clock: &Timekeeper,
) -> Result<Joined, StoreError> {
    let connection = within_patience(Connection::open(url, Some(signals.clone()))).await?;
    let (node, key) = within_patience(enlist(&connection, clock)).await?;
    let read = tokio::time::timeout(LONGEST_READ, snapshot(&connection, key)).await;
    let (last, games, peers) = read.map_err(|_| StoreError::Unreachable)??;
    let game_ids = GameIds::new(key, i64::from(node.0) << GAME_NUMBER_BITS);
    let restored = Restored { time: clock.now().time, game_ids, games, node, peers: Some(peers) };
    tracing::info!(node = node.0, database = %url, "joined");
    Ok(Joined { connection, key, last, restored })
}

/// Makes a connection the one that this node writes on.
pub(super) async fn take_post(connection: &Connection, node: NodeId) -> Result<(), StoreError> {
    liveness::claim(connection, node).await?;
    let statements =
        [journal::STATEMENTS, liveness::STATEMENTS, tables::STATEMENTS, reads::STATEMENTS].concat();
    try_join_all(statements.into_iter().map(|sql| connection.statement(sql))).await.map(drop)
}

/// It is random, so it also tells one service's database from another's.
pub(super) async fn game_key(connection: &Connection) -> Result<GameKey, StoreError> {
    let rows = connection.run("SELECT game_key FROM service", &[]).await?;
    let key = first::<&[u8]>(&rows)?.try_into();
    key.map(GameKey).map_err(|why| StoreError::damaged("the game key", why))
}

/// Under the journal's lock, since an import changes the key and the time unless it finds a node.
async fn enlist(
    connection: &Connection,
    clock: &Timekeeper,
) -> Result<(NodeId, GameKey), StoreError> {
    let id: i64 = first(&connection.run("SELECT nextval('node_ids')", &[]).await?)?;
    let node = NodeId(id as u32);
    take_post(connection, node).await?;
    connection.command("BEGIN").await?;
    journal::lock(connection).await?;
    let key = game_key(connection).await?;
    let last = journal::end(connection).await?;
    clock.advance_to(Duration::from_millis(last.at_time as u64));
    liveness::read_clock(connection, clock).await?;
    Heartbeat { node, time: clock.now().time, position: last.position }.enlist(connection).await?;
    connection.command("COMMIT").await?;
    Ok((node, key))
}

/// The games in play and the nodes as of one entry. It takes no lock, so play goes on meanwhile.
async fn snapshot(
    connection: &Connection,
    key: GameKey,
) -> Result<(Stamp, Vec<Game>, Vec<NodeId>), StoreError> {
    connection.command("BEGIN ISOLATION LEVEL REPEATABLE READ").await?;
    let (last, entries, archived, peers) = try_join!(
        journal::end(connection),
        journal::unarchived(connection, None),
        connection.run("SELECT record FROM games WHERE unfinished", &[]),
        liveness::enlisted(connection),
    )?;
    connection.command("COMMIT").await?;

    let mut games = journal::latest_states(&entries, key)?;
    for row in &archived {
        let game = record::decode(row.try_get(0)?)?;
        let number = key.number(game.id);
        if games.get(&number).is_none_or(|newer| newer.seq < game.seq) {
            games.insert(number, game);
        }
    }
    Ok((last, games.into_values().filter(|game| !game.is_over()).collect(), peers))
}

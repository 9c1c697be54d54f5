//! The one order of all commits: reading on from a node's place in it, and appending to it.

use std::collections::BTreeMap;

use tokio_postgres::Row;

use super::connection::{Connection, JOURNAL_CHANNEL};
use crate::game::Game;
use crate::store::game_ids::GameKey;
use crate::store::{News, NodeId, StoreError, entry};

const LOCK: &str = "SELECT FROM service FOR UPDATE";
const READ_ON: &str =
    "SELECT position, node, at_time, CASE WHEN position > $1 THEN entry END AS entry
                       FROM journal WHERE position >= $1 ORDER BY position";
const APPEND: &str = "INSERT INTO journal VALUES ($1, $2, $3, $4)";
const TELL: &str = "SELECT pg_notify($1, $2::bigint::text)";
pub(super) const STATEMENTS: &[&str] = &[LOCK, READ_ON, APPEND, TELL];

/// Names an entry by more than its position, so that a database that has lost commits is noticed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    pub position: i64,
    pub node: i64,
    pub at_time: i64,
}

impl Stamp {
    fn of(row: &Row) -> Result<Stamp, StoreError> {
        Ok(Stamp {
            position: row.try_get("position")?,
            node: row.try_get("node")?,
            at_time: row.try_get("at_time")?,
        })
    }
}

/// A node's place in the journal.
#[derive(Clone, Copy)]
pub(super) struct Bookmark {
    /// The last entry that the hub has been given.
    pub last: Stamp,
    /// An entry whose commit was sent and never answered.
    pub doubt: Option<Stamp>,
}

impl Bookmark {
    pub(super) fn at(last: Stamp) -> Bookmark {
        Bookmark { last, doubt: None }
    }

    /// Gives the news and the place after it. A doubt is settled too, which takes the [`lock`]:
    /// only then can that commit no longer be on its way.
    pub(super) async fn read_on(
        self,
        connection: &Connection,
    ) -> Result<(Vec<News>, Bookmark), StoreError> {
        let Bookmark { mut last, mut doubt } = self;
        let rows = connection.run(READ_ON, &[&last.position]).await?;
        if rows.first().map(Stamp::of).transpose()? != Some(last) {
            return Err(StoreError::LeftBehind);
        }
        let mut news = Vec::new();
        for row in &rows[1..] {
            last = Stamp::of(row)?;
            news.push(match doubt.take_if(|doubt| *doubt == last) {
                Some(_) => News::Settled { stored: true },
                None => {
                    News::Commit(NodeId(last.node as u32), entry::decode(row.try_get("entry")?)?)
                }
            });
        }
        news.splice(..0, doubt.map(|_| News::Settled { stored: false }));
        Ok((news, Bookmark::at(last)))
    }
}

/// Keeps everyone else from appending until this transaction ends.
pub(super) async fn lock(connection: &Connection) -> Result<(), StoreError> {
    connection.run(LOCK, &[]).await.map(drop)
}

pub(super) async fn append(
    connection: &Connection,
    stamp: Stamp,
    entry: &[u8],
) -> Result<(), StoreError> {
    connection.run(APPEND, &[&stamp.position, &stamp.node, &stamp.at_time, &entry]).await.map(drop)
}

/// For after the commit: inside it, notifications would queue every committer on one more lock.
pub(super) async fn tell(connection: &Connection, stamp: Stamp) -> Result<(), StoreError> {
    connection.run(TELL, &[&JOURNAL_CHANNEL, &stamp.position]).await.map(drop)
}

pub(super) async fn end(connection: &Connection) -> Result<Stamp, StoreError> {
    let last = "SELECT position, node, at_time FROM journal ORDER BY 1 DESC LIMIT 1";
    let rows = connection.run(last, &[]).await?;
    Stamp::of(rows.first().ok_or_else(|| StoreError::damaged("the journal", "it is empty"))?)
}

/// The oldest entries whose games in play have not been copied to their table; all, without a limit.
pub(super) async fn unarchived(
    connection: &Connection,
    limit: Option<i64>,
) -> Result<Vec<Row>, StoreError> {
    let entries =
        "SELECT position, entry FROM journal WHERE position > (SELECT position FROM archive)
                   ORDER BY 1 LIMIT $1";
    connection.run(entries, &[&limit]).await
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

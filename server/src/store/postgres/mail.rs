//! A node's mail: how far it has read, and the bell that tells it of more.
//!
//! Mail is written in the commit that it tells of, so it is neither lost nor read twice. The bell is
//! a `NOTIFY`, and may be both lost and repeated.

use std::collections::BTreeMap;

use tokio::sync::Notify;
use tokio_postgres::Row;

use super::connection::{Connection, first};
use super::format;
use crate::store::{News, NodeId, StoreError};

const UNREAD: &str = "SELECT * FROM unread__build($1, $2, $3)";
const RING: &str = "SELECT pg_notify('noughts_node_' || unnest(recipients), node || ' ' || stamp)
                    FROM trips WHERE node = $1 AND serial = $2";
/// `OFFSET 0` keeps the range in the index's condition, whatever the statistics say.
const DISCARD: &str = "
    DELETE FROM mail WHERE ctid = ANY (ARRAY(
        SELECT place FROM unnest($2::int[], $3::bigint[], $4::bigint[]) AS read (writer, after, up_to), LATERAL (
            SELECT ctid AS place FROM mail WHERE recipient = $1 AND sender = writer AND id > after AND id <= up_to OFFSET 0
        ) AS found))";
const KNOWN_SENDERS: &str = "
    SELECT coalesce(array_agg(id), '{}'), coalesce(bool_or(greatest(stamp, obituary) < mail_id OR stamp < letter_id), false)
    FROM last_trips LEFT JOIN unnest($1::int[], $2::bigint[], $3::bigint[]) AS read (id, mail_id, letter_id) USING (id)";
pub(super) const STATEMENTS: &[&str] = &[UNREAD, RING, DISCARD, KNOWN_SENDERS];

pub(super) fn channel(node: NodeId) -> String {
    format!("noughts_node_{}", node.0)
}

/// For each sender, the id of the last mail that the hub has been given. A sender commits one batch
/// at a time, so nothing older can turn up later.
#[derive(Clone, Default)]
pub(super) struct Cursors(BTreeMap<i32, Cursor>);

#[derive(Clone, Copy, Default)]
struct Cursor {
    mail: i64,
    /// The last that was no obituary. A later obituary would hide that the database has lost it.
    letter: i64,
}

impl Cursors {
    pub(super) fn senders(&self) -> Vec<i32> {
        self.0.keys().copied().collect()
    }

    pub(super) fn ids(&self) -> Vec<i64> {
        self.0.values().map(|cursor| cursor.mail).collect()
    }

    fn of(&self, sender: i32) -> i64 {
        self.0.get(&sender).map_or(0, |cursor| cursor.mail)
    }

    /// The news in these rows of mail, in order and each with its id, and the cursors after it.
    pub(super) fn read(&self, rows: &[Row]) -> Result<(Vec<(i64, News)>, Cursors), StoreError> {
        let (mut news, mut after) = (Vec::new(), self.clone());
        for row in rows {
            let (sender, id): (i32, i64) = (row.try_get("sender")?, row.try_get("id")?);
            let cursor = after.0.entry(sender).or_default();
            cursor.mail = cursor.mail.max(id);
            let node = NodeId(sender as u32);
            let Some(letters) = row.try_get::<_, Option<Vec<&[u8]>>>("letters")? else {
                news.push((id, News::NodeDown(node)));
                continue;
            };
            cursor.letter = cursor.letter.max(id);
            for (letter, followed) in letters.into_iter().zip(row.try_get::<_, Vec<_>>("follows")?)
            {
                let transaction = Box::new(format::read_letter(letter).map_err(|error| {
                    tracing::error!(%error, sender, "mail is lost");
                    StoreError::LeftBehind
                })?);
                news.push((id, News::Commit { node, transaction, followed }));
            }
        }
        news.sort_by_key(|&(id, _)| id);
        Ok((news, after))
    }

    pub(super) fn forget<'a>(&mut self, retired: impl Iterator<Item = &'a i32>) {
        retired.for_each(|sender| _ = self.0.remove(sender));
    }
}

pub(super) async fn unread(
    connection: &Connection,
    node: NodeId,
    cursors: &Cursors,
) -> Result<Vec<Row>, StoreError> {
    connection.run(UNREAD, &[&node.number(), &cursors.senders(), &cursors.ids()]).await
}

/// For after that trip's commit: inside it, notifications would queue every committer on one lock.
pub(super) async fn ring(
    connection: &Connection,
    node: NodeId,
    serial: i64,
) -> Result<(), StoreError> {
    connection.run(RING, &[&node.number(), &serial]).await.map(drop)
}

/// Deletes what was read between two points. The first spares it a walk over what is deleted already.
pub(super) async fn discard(
    connection: &Connection,
    node: NodeId,
    from: &Cursors,
    to: &Cursors,
) -> Result<(), StoreError> {
    let after = Vec::from_iter(to.0.keys().map(|&sender| from.of(sender)));
    connection.run(DISCARD, &[&node.number(), &to.senders(), &after, &to.ids()]).await.map(drop)
}

/// The nodes that can still have sent mail. It fails if the database has lost some that was read.
pub(super) async fn senders(
    connection: &Connection,
    read: &Cursors,
) -> Result<Vec<i32>, StoreError> {
    let letters = Vec::from_iter(read.0.values().map(|cursor| cursor.letter));
    let rows = connection.run(KNOWN_SENDERS, &[&read.senders(), &read.ids(), &letters]).await?;
    let senders = first(&rows)?;
    if rows[0].try_get(1)? { Err(lost_commits()) } else { Ok(senders) }
}

pub(super) fn lost_commits() -> StoreError {
    tracing::error!(
        "the database has lost its last commits, as in a failover to an asynchronous standby; \
         moves that were shown may be gone"
    );
    StoreError::LeftBehind
}

#[derive(Default)]
pub(super) struct Bell {
    pub rung: Notify,
    /// What it has announced since it was last asked.
    announced: parking_lot::Mutex<BTreeMap<i32, i64>>,
}

impl Bell {
    /// Takes a notification's payload: a sender, and the id of its mail.
    pub(super) fn hear(&self, payload: &str) {
        let Some((Ok(sender), Ok(id))) =
            payload.split_once(' ').map(|(sender, id)| (sender.parse(), id.parse::<i64>()))
        else {
            return;
        };
        let mut announced = self.announced.lock();
        let last = announced.entry(sender).or_default();
        *last = id.max(*last);
        self.rung.notify_one();
    }

    /// False if a trip has meanwhile brought all that was announced.
    pub(super) fn tells_of_more_than(&self, read: &Cursors) -> bool {
        let announced = std::mem::take(&mut *self.announced.lock());
        announced.into_iter().any(|(sender, id)| id > read.of(sender))
    }
}

//! One trip to the database: the heartbeat, the news, and the commit.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use futures::try_join;
use tokio_postgres::Row;

use super::connection::{Connection, first};
use super::{HEARTBEAT, Postgres, join, reads, tables, within_patience};
use crate::store::{
    Batch, Exchange, News, NodeId, Note, Reads, Receipt, StoreError, Transaction, Written, entry,
};
use crate::time::{Clock, Time, millis};

/// After losing the database a node judges no other for this long, since they may have lost it too.
const BENEFIT_OF_DOUBT: Duration = Duration::from_secs(2);

pub(super) const LOCK: &str = "SELECT FROM service FOR UPDATE";
const NEWS: &str = "SELECT position, node, at_time, CASE WHEN position > $1 THEN entry END AS entry
                    FROM journal WHERE position >= $1 ORDER BY position";
const DEAD: &str = "SELECT id FROM nodes WHERE id <> $1
                    AND (beat < clock_timestamp() - interval '5s' OR pg_try_advisory_xact_lock_shared(1313294420, id::int))";
const BURY: &str = "DELETE FROM nodes WHERE id = $1";
const ENLIST: &str =
    "INSERT INTO nodes VALUES ($1, clock_timestamp(), $2, $3) ON CONFLICT DO NOTHING";
const BEAT: &str =
    "UPDATE nodes SET beat = clock_timestamp(), beat_time = $2, position = $3 WHERE id = $1";
const CLOCK: &str = "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint, coalesce(max(beat_time), 0),
                            coalesce(max(beat_time + extract(epoch FROM clock_timestamp() - beat) * 1000)
                                     FILTER (WHERE beat > clock_timestamp() - interval '2s'), 0)::bigint
                     FROM nodes";
const APPEND: &str = "INSERT INTO journal VALUES ($1, $2, $3, $4)";
/// After the commit: inside it, notifications would queue every committer on one more lock.
const TELL: &str = "SELECT pg_notify('noughts_journal', $1::bigint::text)";
pub(super) const STATEMENTS: &[&str] = &[LOCK, NEWS, DEAD, BURY, ENLIST, BEAT, CLOCK, APPEND, TELL];

/// A journal row by more than its position, so that a database that has lost commits is noticed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mark {
    pub position: i64,
    node: i64,
    pub at_time: i64,
}

impl Mark {
    pub(super) fn of(row: &Row) -> Result<Mark, StoreError> {
        Ok(Mark {
            position: row.try_get("position")?,
            node: row.try_get("node")?,
            at_time: row.try_get("at_time")?,
        })
    }
}

pub(super) struct Writer {
    node: NodeId,
    /// The last entry that the hub has been given.
    last: Mark,
    /// An entry whose commit was sent and never answered.
    doubt: Option<Mark>,
    /// Another node has deleted this one's row.
    buried: bool,
    connection: Option<Connection>,
    next_beat: Instant,
    judges_from: Instant,
    failing: bool,
}

/// What a trip has learnt before it writes.
struct Outlook {
    news: Vec<News>,
    last: Mark,
    dead: Vec<NodeId>,
}

impl Writer {
    pub(super) fn new(node: NodeId, last: Mark, connection: Connection) -> Writer {
        let (now, connection) = (Instant::now(), Some(connection));
        Writer {
            node,
            last,
            doubt: None,
            buried: false,
            connection,
            next_beat: now,
            judges_from: now,
            failing: false,
        }
    }

    pub(super) async fn exchange(&mut self, store: &Postgres, batch: Batch) -> Exchange {
        let outcome = match within_patience(self.look(store, &batch)).await {
            Ok((_, outlook, Some(loaded))) => Ok((self.accept(outlook), Written::Nothing, loaded)),
            Ok((connection, outlook, None)) => {
                Ok(self.commit(store, &connection, outlook, &batch).await)
            }
            Err(StoreError::LeftBehind) => {
                self.connection = None;
                match Writer::join(&store.url, store.key, &store.signals, &store.clock).await {
                    Ok((writer, restored)) => {
                        *self = writer;
                        return Exchange::StartedAfresh(restored);
                    }
                    Err(error) => Err(error),
                }
            }
            Err(error) => Err(error),
        };
        store.signals.known.store(self.last.position, Ordering::Relaxed);
        Exchange::Done(match outcome {
            Ok((news, written, loaded)) => {
                Receipt { news, written, transactions: batch.transactions, loaded }
            }
            Err(error) => {
                self.fail(&error);
                Receipt::failed(batch)
            }
        })
    }

    pub(super) async fn leave(&mut self, store: &Postgres) {
        let batch = Batch { time: store.clock.now().time, probe: true, ..Batch::default() };
        if let Ok((connection, mut outlook, _)) = within_patience(self.look(store, &batch)).await {
            outlook.dead.push(self.node);
            self.commit(store, &connection, outlook, &Batch { probe: false, ..batch }).await;
        }
        self.connection = None;
    }

    /// Reads the news. It gives the reads if that is all there is to do, and otherwise holds the lock.
    async fn look(
        &mut self,
        store: &Postgres,
        batch: &Batch,
    ) -> Result<(Connection, Outlook, Option<Reads>), StoreError> {
        let connection = self.connect(store).await?;
        let (node, position) = (i64::from(self.node.0), self.last.position);
        let beats = Instant::now() >= self.next_beat;
        if beats {
            connection
                .run(BEAT, &[&node, &(millis(store.clock.now().time) as i64), &position])
                .await?;
            read_clock(&connection, &store.clock).await?;
            self.next_beat = Instant::now() + HEARTBEAT / 2;
        }
        // A request that waits for news may be a player who comes from a node that has just died.
        let judges = (beats || batch.catch_up) && Instant::now() >= self.judges_from;
        let news = || async { connection.run(NEWS, &[&position]).await };
        let dead = || async {
            if judges { node_ids(&connection.run(DEAD, &[&node]).await?) } else { Ok(Vec::new()) }
        };
        if !batch.writes() && self.doubt.is_none() {
            let (_, rows, dead, loaded, _) = try_join!(
                connection.command("BEGIN ISOLATION LEVEL REPEATABLE READ"),
                news(),
                dead(),
                reads::load(&connection, store.key, &batch.loads),
                connection.command("COMMIT"),
            )?;
            if dead.is_empty() {
                let outlook = self.outlook(&rows, dead)?;
                return Ok((connection, outlook, Some(loaded)));
            }
        }
        let (_, _, rows, dead) =
            try_join!(connection.command("BEGIN"), connection.run(LOCK, &[]), news(), dead())?;
        let outlook = self.outlook(&rows, dead)?;
        Ok((connection, outlook, None))
    }

    fn outlook(&self, rows: &[Row], dead: Vec<NodeId>) -> Result<Outlook, StoreError> {
        if rows.first().map(Mark::of).transpose()? != Some(self.last) {
            return Err(StoreError::LeftBehind);
        }
        let (mut news, mut last, mut doubt) = (Vec::new(), self.last, self.doubt);
        for row in &rows[1..] {
            last = Mark::of(row)?;
            news.push(match doubt.take_if(|doubt| *doubt == last) {
                Some(_) => News::Settled { stored: true },
                None => {
                    News::Commit(NodeId(last.node as u32), entry::decode(row.try_get("entry")?)?)
                }
            });
        }
        news.splice(..0, doubt.map(|_| News::Settled { stored: false }));
        Ok(Outlook { news, last, dead })
    }

    /// From here on the news is the hub's, whatever becomes of the trip.
    fn accept(&mut self, outlook: Outlook) -> Vec<News> {
        let own_death = Some(Note::NodeDown(self.node));
        self.buried |=
            News::transactions(&outlook.news).any(|transaction| transaction.note == own_death);
        (self.last, self.doubt) = (outlook.last, None);
        outlook.news
    }

    async fn commit(
        &mut self,
        store: &Postgres,
        connection: &Connection,
        mut outlook: Outlook,
        batch: &Batch,
    ) -> (Vec<News>, Written, Reads) {
        let dead = std::mem::take(&mut outlook.dead);
        let mut news = self.accept(outlook);
        let changed = News::changed_keys(&news);
        let accepted: Vec<_> =
            batch.transactions.iter().filter(|staged| !staged.conflicts_with(&changed)).collect();
        let obituaries: Vec<_> =
            dead.iter().map(|&node| Transaction::of_note(Note::NodeDown(node))).collect();
        let mut entries = vec![entry::encode(accepted.iter().copied())];
        // Apart from the batch, so that they are ordinary news if its commit has to be looked up.
        entries.splice(..0, (!dead.is_empty()).then(|| entry::encode(&obituaries)));
        if dead.contains(&self.node) {
            entries.pop();
        }

        let (node, at_time, after) =
            (i64::from(self.node.0), millis(batch.time) as i64, self.last.position);
        let own = Mark { position: after + entries.len() as i64, node, at_time };
        store.signals.known.store(own.position, Ordering::Relaxed);
        let append = entries.iter().zip(after + 1..).map(|(entry, position)| async move {
            connection.run(APPEND, &[&position, &node, &at_time, entry]).await
        });
        let bury =
            dead.iter().map(|node| async { connection.run(BURY, &[&i64::from(node.0)]).await });
        let write = async {
            try_join!(
                async {
                    if self.buried {
                        enlist(connection, self.node, batch.time, after).await
                    } else {
                        Ok(())
                    }
                },
                tables::in_order(append),
                tables::in_order(bury),
                tables::write(connection, store.key, &accepted, batch),
                reads::load(connection, store.key, &batch.loads),
                connection.command("COMMIT"),
                async { connection.run(TELL, &[&own.position]).await },
            )
        };
        match within_patience(write).await {
            Ok((_, _, _, _, loaded, _, _)) => {
                (self.last, self.buried, self.failing) = (own, false, false);
                news.extend((!dead.is_empty()).then_some(News::Commit(self.node, obituaries)));
                (news, Written::All, loaded)
            }
            Err(error) => {
                self.fail(&error);
                self.doubt = Some(own);
                (news, Written::InDoubt, batch.failed_reads())
            }
        }
    }

    async fn connect(&mut self, store: &Postgres) -> Result<Connection, StoreError> {
        if let Some(connection) =
            self.connection.as_ref().filter(|connection| !connection.is_closed())
        {
            return Ok(connection.clone());
        }
        let connection = Connection::open(&store.url, Some(store.signals.clone())).await?;
        join::present(&connection, self.node).await?;
        (self.next_beat, self.judges_from) = (Instant::now(), Instant::now() + BENEFIT_OF_DOUBT);
        // Notifications are not replayed.
        store.signals.bans.notify_one();
        Ok(self.connection.insert(connection).clone())
    }

    fn fail(&mut self, error: &StoreError) {
        self.connection = None;
        if !std::mem::replace(&mut self.failing, true) {
            tracing::error!(%error, "the database failed");
        }
    }
}

pub(super) async fn enlist(
    connection: &Connection,
    node: NodeId,
    time: Time,
    position: i64,
) -> Result<(), StoreError> {
    connection.run(ENLIST, &[&i64::from(node.0), &(millis(time) as i64), &position]).await.map(drop)
}

/// Takes the date from the database, and catches up with the service time of the other nodes.
pub(super) async fn read_clock(connection: &Connection, clock: &Clock) -> Result<(), StoreError> {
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

pub(super) fn node_ids(rows: &[Row]) -> Result<Vec<NodeId>, StoreError> {
    rows.iter().map(|row| Ok(NodeId(row.try_get::<_, i64>(0)? as u32))).collect()
}

//! One trip to the database: the heartbeat, the news, and the commit.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use futures::try_join;

use super::connection::{Connection, in_order};
use super::journal::{self, Bookmark, Stamp};
use super::liveness::{self, Heartbeat};
use super::{HEARTBEAT, Postgres, join, reads, tables, within_patience};
use crate::base::time::{Time, millis};
use crate::store::{
    Batch, Exchange, News, NodeId, Note, Outdated, Reads, Receipt, StoreError, Transaction,
    Written, entry,
};

/// After losing the database a node judges no other for this long, since they may have lost it too.
const BENEFIT_OF_DOUBT: Duration = Duration::from_secs(2);

pub(super) struct Writer {
    node: NodeId,
    bookmark: Bookmark,
    /// Another node has deleted this one's row.
    buried: bool,
    connection: Option<Connection>,
    next_beat: Instant,
    judges_from: Instant,
    /// What was last logged, while the database fails.
    failure: Option<String>,
}

/// What a trip has learnt before it writes.
struct Outlook {
    news: Vec<News>,
    bookmark: Bookmark,
    dead: Vec<NodeId>,
    rest: Rest,
}

/// What is left to do after looking.
enum Rest {
    Nothing(Reads),
    /// This connection holds the journal's lock.
    Commit(Connection),
}

impl Writer {
    pub(super) fn new(node: NodeId, last: Stamp, connection: Connection) -> Writer {
        Writer {
            node,
            bookmark: Bookmark::at(last),
            buried: false,
            connection: Some(connection),
            next_beat: Instant::now(),
            judges_from: Instant::now(),
            failure: None,
        }
    }

    pub(super) async fn exchange(&mut self, store: &Postgres, batch: Batch) -> Exchange {
        let outcome = match within_patience(self.look(store, &batch)).await {
            Ok(outlook) => Ok(Exchange::Done(self.conclude(store, outlook, batch).await)),
            Err(StoreError::LeftBehind) => {
                self.start_afresh(store).await.map_err(|why| (why, batch))
            }
            Err(error) => Err((error, batch)),
        };
        store.signals.known.store(self.bookmark.last.position, Ordering::Relaxed);
        outcome.unwrap_or_else(|(error, batch)| {
            self.fail(&error);
            Exchange::Done(Receipt::failed(batch))
        })
    }

    /// Writes its own obituary.
    pub(super) async fn leave(&mut self, store: &Postgres) {
        let batch = Batch { time: store.clock.now().time, probe: true, ..Batch::default() };
        if let Ok(mut outlook) = within_patience(self.look(store, &batch)).await {
            outlook.dead.push(self.node);
            self.conclude(store, outlook, batch).await;
        }
        self.connection = None;
    }

    async fn start_afresh(&mut self, store: &Postgres) -> Result<Exchange, StoreError> {
        self.connection = None;
        let joined = join::join(&store.url, &store.signals, &store.clock).await?;
        store.require_own(joined.key)?;
        *self = Writer::new(joined.restored.node, joined.last, joined.connection);
        Ok(Exchange::StartedAfresh(joined.restored))
    }

    /// Reads the news, and takes the lock only if there is something to write or to settle.
    async fn look(&mut self, store: &Postgres, batch: &Batch) -> Result<Outlook, StoreError> {
        let connection = self.connect(store).await?;
        let beats = Instant::now() >= self.next_beat;
        if beats {
            self.heartbeat(store.clock.now().time).beat(&connection).await?;
            liveness::read_clock(&connection, &store.clock).await?;
            self.next_beat = Instant::now() + HEARTBEAT / 2;
        }
        // A request that waits for news may be a player who comes from a node that has just died.
        let judges = (beats || batch.catch_up) && Instant::now() >= self.judges_from;
        let dead = || async {
            if judges { liveness::dead(&connection, self.node).await } else { Ok(Vec::new()) }
        };
        if !batch.writes() && self.bookmark.doubt.is_none() {
            let ((), (news, bookmark), dead, loaded, ()) = try_join!(
                connection.command("BEGIN ISOLATION LEVEL REPEATABLE READ"),
                self.bookmark.read_on(&connection),
                dead(),
                reads::load(&connection, store.key, &batch.loads),
                connection.command("COMMIT"),
            )?;
            if dead.is_empty() {
                return Ok(Outlook { news, bookmark, dead, rest: Rest::Nothing(loaded) });
            }
        }
        let ((), (), (news, bookmark), dead) = try_join!(
            connection.command("BEGIN"),
            journal::lock(&connection),
            self.bookmark.read_on(&connection),
            dead(),
        )?;
        Ok(Outlook { news, bookmark, dead, rest: Rest::Commit(connection) })
    }

    /// From here on the news is the hub's, whatever becomes of the commit.
    async fn conclude(&mut self, store: &Postgres, outlook: Outlook, batch: Batch) -> Receipt {
        let Outlook { mut news, bookmark, dead, rest } = outlook;
        let outdated = Outdated::by(&news, self.node);
        self.bookmark = bookmark;
        self.buried |= outdated.taken_for_dead;
        let (written, loaded) = match rest {
            Rest::Nothing(loaded) => (Written::Nothing, loaded),
            Rest::Commit(connection) => {
                match self.commit(store, &connection, &dead, &batch, &outdated).await {
                    Ok(loaded) => {
                        (self.buried, self.failure) = (false, None);
                        news.extend(obituaries(&dead).map(|notes| News::Commit(self.node, notes)));
                        (Written::All, loaded)
                    }
                    Err(error) => {
                        self.fail(&error);
                        (Written::InDoubt, batch.failed_reads())
                    }
                }
            }
        };
        Receipt { news, written, transactions: batch.transactions, loaded }
    }

    /// Sends everything in one round trip. If it fails, the bookmark is left in doubt.
    async fn commit(
        &mut self,
        store: &Postgres,
        connection: &Connection,
        dead: &[NodeId],
        batch: &Batch,
        outdated: &Outdated,
    ) -> Result<Reads, StoreError> {
        let accepted: Vec<_> =
            batch.transactions.iter().filter(|staged| !outdated.covers(staged)).collect();
        // Apart from the batch, so that they are ordinary news if its commit has to be looked up.
        let mut entries = Vec::from_iter(obituaries(dead).as_ref().map(entry::encode));
        // An entry after a node's own obituary would be a sign of life.
        if !dead.contains(&self.node) {
            entries.push(entry::encode(accepted.iter().copied()));
        }
        let (node, at_time) = (i64::from(self.node.0), millis(batch.time) as i64);
        let after = self.bookmark.last.position;
        let stamp = |number: usize| Stamp { position: after + number as i64, node, at_time };
        let own = stamp(entries.len());
        self.bookmark.doubt = Some(own);
        store.signals.known.store(own.position, Ordering::Relaxed);

        let append = |(entry, number)| journal::append(connection, stamp(number), entry);
        let write = async {
            try_join!(
                in_order(self.buried.then(|| self.heartbeat(batch.time).enlist(connection))),
                in_order(
                    entries.iter().map(Vec::as_slice).zip(1..).map(append).collect::<Vec<_>>()
                ),
                in_order(dead.iter().map(|&node| liveness::bury(connection, node))),
                tables::write(connection, store.key, &accepted, batch),
                reads::load(connection, store.key, &batch.loads),
                connection.command("COMMIT"),
                journal::tell(connection, own),
            )
        };
        let ((), (), (), (), loaded, (), ()) = within_patience(write).await?;
        self.bookmark = Bookmark::at(own);
        Ok(loaded)
    }

    fn heartbeat(&self, time: Time) -> Heartbeat {
        Heartbeat { node: self.node, time, position: self.bookmark.last.position }
    }

    async fn connect(&mut self, store: &Postgres) -> Result<Connection, StoreError> {
        if let Some(connection) =
            self.connection.as_ref().filter(|connection| !connection.is_closed())
        {
            return Ok(connection.clone());
        }
        let connection = Connection::open(&store.url, Some(store.signals.clone())).await?;
        // In another service this node's id is someone else's, whose session it would end.
        store.require_own(join::game_key(&connection).await?)?;
        join::take_post(&connection, self.node).await?;
        (self.next_beat, self.judges_from) = (Instant::now(), Instant::now() + BENEFIT_OF_DOUBT);
        // Notifications are not replayed.
        store.signals.bans.notify_one();
        Ok(self.connection.insert(connection).clone())
    }

    fn fail(&mut self, error: &StoreError) {
        self.connection = None;
        if self.failure.replace(error.to_string()) != self.failure {
            tracing::error!(%error, "the database failed");
        }
    }
}

fn obituaries(dead: &[NodeId]) -> Option<Vec<Transaction>> {
    let obituary = |&node| Transaction::of_note(Note::NodeDown(node));
    (!dead.is_empty()).then(|| dead.iter().map(obituary).collect())
}

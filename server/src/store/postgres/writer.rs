//! A node's one writing connection, and what it must remember when that breaks.

use std::time::{Duration, Instant};

use futures::try_join;

use super::connection::Connection;
use super::join::{self, Joined};
use super::mail::Cursors;
use super::trip::{self, Trip, maybe};
use super::upkeep::{self, Findings, Progress};
use super::{HEARTBEAT, Shared, liveness, mail, schema, within_patience};
use crate::store::game_ids::GameKey;
use crate::store::order::followed;
use crate::store::{
    Batch, Curiosity, Exchange, News, NodeId, Receipt, StoreError, Verdict, Written,
};

/// After losing the database a node judges no other for this long, since they may have lost it too.
const BENEFIT_OF_DOUBT: Duration = Duration::from_secs(2);
/// Time for a session that was told to end to let go of its lock.
const SESSION_ENDS_WITHIN: Duration = Duration::from_millis(50);

pub(super) struct Writer {
    node: NodeId,
    key: GameKey,
    connection: Option<Connection>,
    progress: Progress,
    discarded: Progress,
    doubt: Option<Doubt>,
    next_upkeep: Instant,
    judges_from: Instant,
    /// What was last logged, while the database fails.
    failure: Option<String>,
}

/// About a trip that was sent and never answered, until the hub has been told what became of it.
enum Doubt {
    Open,
    Lost,
    Made { stamp: i64, verdicts: Vec<Verdict> },
}

/// Upkeep always commits, since that is how a node shows that it lives.
fn writes(batch: &Batch, keeps_up: bool) -> bool {
    keeps_up || batch.writes() || !batch.chores.is_empty() || followed(batch).next().is_some()
}

impl Writer {
    pub(super) fn new(Joined { connection, node, key, .. }: Joined) -> Writer {
        Writer {
            node,
            key,
            connection: Some(connection),
            progress: Progress::default(),
            discarded: Progress::default(),
            doubt: None,
            next_upkeep: Instant::now(),
            judges_from: Instant::now(),
            failure: None,
        }
    }

    pub(super) fn cursors(&self) -> &Cursors {
        &self.progress.cursors
    }

    /// When a trip is needed, even with nothing to store and no mail.
    pub(super) fn next_trip(&self) -> Instant {
        match &self.connection {
            Some(connection) if connection.is_closed() => Instant::now(),
            Some(_) | None => self.next_upkeep,
        }
    }

    pub(super) async fn exchange(&mut self, shared: &Shared, mut batch: Batch) -> Exchange {
        let Some(connection) = self.connection.take().filter(|open| !open.is_closed()) else {
            return self.come_back(shared, batch).await;
        };
        let keeps_up = Instant::now() >= self.next_upkeep;
        if keeps_up {
            batch.curiosity = batch.curiosity.max(Curiosity::Census);
        }
        let writes = writes(&batch, keeps_up);
        Exchange::Done(
            match within_patience(self.travel(shared, &connection, &batch, keeps_up)).await {
                Ok((news, receipt)) => {
                    self.connection = Some(connection);
                    let news = news.into_iter().map(|(_, news)| news).collect();
                    Receipt { news, transactions: batch.transactions, ..receipt }
                }
                Err(error) => {
                    self.log(&error);
                    self.doubt = writes.then_some(Doubt::Open);
                    Receipt::undone(batch, if writes { Written::InDoubt } else { Written::Failed })
                }
            },
        )
    }

    /// Notes the time, and writes its own obituary.
    pub(super) async fn leave(&mut self, shared: &Shared) {
        let time = shared.clock.now().time;
        self.exchange(shared, Batch { time, probe: true, ..Batch::default() }).await;
        if let Some(connection) = self.connection.take() {
            let _ = within_patience(liveness::leave(&connection, self.node, time)).await;
        }
    }

    /// Nothing is remembered of a trip that fails.
    async fn travel(
        &mut self,
        shared: &Shared,
        connection: &Connection,
        batch: &Batch,
        keeps_up: bool,
    ) -> Result<(Vec<(i64, News)>, Receipt), StoreError> {
        let (node, key, progress) = (self.node, self.key, &self.progress);
        let (writes, judges) = (writes(batch, keeps_up), Instant::now() >= self.judges_from);
        let upkeep = || upkeep::run(connection, shared, node, &self.discarded, progress);
        let trip = Trip { shared, connection, node, key, progress, batch, writes, judges };
        let (findings, (mail, receipt)) = try_join!(maybe(keeps_up.then(upkeep)), trip.make())?;
        let (mut news, mut cursors) = progress.cursors.read(&mail)?;
        if let Some(Findings { due, silent, senders, format, needs_tidying }) = findings {
            shared.format.set(format)?;
            let ends_sessions = judges && !silent.is_empty();
            let ended =
                maybe(ends_sessions.then(|| liveness::end_sessions(connection, &silent))).await?;
            self.next_upkeep =
                Instant::now() + if ended == Some(true) { SESSION_ENDS_WITHIN } else { HEARTBEAT };
            if needs_tidying {
                shared.tidy_wanted.notify_one();
            }
            news.extend(due.into_iter().map(|number| (i64::MAX, News::Due(key.id(number)))));
            cursors
                .forget(self.progress.cursors.senders().iter().filter(|id| !senders.contains(id)));
            self.discarded = self.progress.clone();
        }
        self.progress = Progress { serial: self.progress.serial + i64::from(writes), cursors };
        Ok((news, receipt))
    }

    /// The batch was decided without knowing what this node has missed, so only news comes back.
    async fn come_back(&mut self, shared: &Shared, batch: Batch) -> Exchange {
        let outcome = match within_patience(self.reconnect(shared)).await {
            Ok(news) => {
                self.failure = None;
                return Exchange::Done(Receipt { news, ..Receipt::undone(batch, Written::Void) });
            }
            Err(StoreError::LeftBehind) => self.start_afresh(shared).await,
            Err(error) => Err(error),
        };
        outcome.unwrap_or_else(|error| {
            self.log(&error);
            self.next_upkeep = Instant::now() + HEARTBEAT;
            Exchange::Done(Receipt::undone(batch, Written::Failed))
        })
    }

    async fn reconnect(&mut self, shared: &Shared) -> Result<Vec<News>, StoreError> {
        let connection = Connection::open_listening(&shared.url, shared.signals.clone()).await?;
        // They may still lead to the server that this one has replaced.
        shared.reader.abandon();
        shared.tidier.abandon();
        // In another service this node's id is someone else's, whose session it would end.
        let (key, format) = try_join!(join::game_key(&connection), schema::format(&connection))?;
        self.require_own(key)?;
        shared.format.set(format)?;
        join::take_post(&connection, self.node).await?;
        liveness::revive(&connection, self.node, shared.clock.now().time).await?;
        self.look_up_last_trip(&connection).await?;
        self.judges_from = Instant::now() + BENEFIT_OF_DOUBT;
        let batch = Batch { time: shared.clock.now().time, ..Batch::default() };
        let (mut news, _) = self.travel(shared, &connection, &batch, true).await?;

        let settled = self.doubt.take().map(|doubt| match doubt {
            Doubt::Made { stamp, verdicts } => (stamp, News::Settled(Some(verdicts))),
            Doubt::Open | Doubt::Lost => (0, News::Settled(None)),
        });
        news.extend(settled);
        news.sort_by_key(|&(id, _)| id);
        self.connection = Some(connection);
        // Notifications are not replayed.
        shared.signals.bans.notify_one();
        Ok(news.into_iter().map(|(_, news)| news).collect())
    }

    /// Settles an open doubt, and notices a database that has lost this node's commits.
    async fn look_up_last_trip(&mut self, connection: &Connection) -> Result<(), StoreError> {
        let last = "SELECT serial, stamp, verdicts FROM trips WHERE node = $1 ORDER BY serial DESC LIMIT 1";
        let rows = connection.run(last, &[&self.node.number()]).await?;
        let last = rows.first().ok_or(StoreError::LeftBehind)?;
        let (serial, stamp): (i64, i64) = (last.try_get(0)?, last.try_get(1)?);
        if serial < self.progress.serial {
            return Err(mail::lost_commits());
        }
        if matches!(self.doubt, Some(Doubt::Open)) {
            let made = Doubt::Made { stamp, verdicts: trip::verdicts(last.try_get(2)?) };
            self.doubt = Some(if serial > self.progress.serial { made } else { Doubt::Lost });
        }
        self.progress.serial = serial;
        Ok(())
    }

    async fn start_afresh(&mut self, shared: &Shared) -> Result<Exchange, StoreError> {
        let mut joined = join::join(shared).await?;
        self.require_own(joined.key)?;
        let restored = joined.restored(shared);
        *self = Writer::new(joined);
        Ok(Exchange::StartedAfresh(restored))
    }

    fn require_own(&self, key: GameKey) -> Result<(), StoreError> {
        if key.0 == self.key.0 { Ok(()) } else { Err(StoreError::Replaced) }
    }

    fn log(&mut self, error: &StoreError) {
        if self.failure.replace(error.to_string()) != self.failure {
            tracing::error!(%error, "the database failed");
        }
    }
}

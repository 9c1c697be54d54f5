//! The shared store: any number of nodes on one PostgreSQL database.
//!
//! Each game and each player is a row, with a revision and the nodes that follow it. A batch changes
//! the rows whose revisions are as expected, and leaves mail for their followers in the same commit.

mod address;
mod adopt;
mod connection;
mod desk;
mod estate;
mod filings;
mod format;
mod import;
mod join;
mod journal_format;
mod liveness;
mod mail;
mod orders;
mod reads;
mod rivals;
mod routines;
mod schema;
mod side;
mod ssh_keys;
mod tidy;
mod tournaments;
mod trip;
mod upkeep;
mod writer;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use noughts_protocol::{PlayerId, Subscription, Tally};
use noughts_rules::Variant;
use tokio::sync::{Mutex, Notify};

pub use self::address::{BadDatabaseUrl, DatabaseUrl};
use self::connection::{Connection, Signals};
pub(crate) use self::desk::Desk;
pub(crate) use self::filings::list_reports;
use self::format::{Format, FormatInUse};
pub(crate) use self::import::import;
use self::schema::Need;
use self::side::Side;
use self::writer::Writer;
use super::game_ids::GameKey;
use super::{
    Answer, Batch, Exchange, Key, KeyClaim, Keyholder, Ladder, Loaded, OpenError, Page, PageQuery,
    Question, Ranked, Restored, StoreError,
};
use crate::account::Hash;
use crate::base::time::Timekeeper;

/// Also how often a node looks for mail, in case the bell was lost.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// Longer than the lock timeout, so that it is the database that gives up first if it can.
const PATIENCE: Duration = Duration::from_secs(6);
/// Tidying may walk over every game in play.
const LONGEST_TIDYING: Duration = Duration::from_secs(120);

pub(crate) struct Postgres {
    shared: Shared,
    key: GameKey,
    writer: Mutex<Writer>,
    housekeeping_wanted: AtomicBool,
}

/// What all of a node's connections go by.
struct Shared {
    url: DatabaseUrl,
    clock: Arc<Timekeeper>,
    format: FormatInUse,
    signals: Arc<Signals>,
    tidy_wanted: Notify,
    /// For what HTTP asks, and whatever else is read beside the batches.
    reader: Side,
    tidier: Side,
}

impl Postgres {
    pub(crate) async fn open(
        url: &DatabaseUrl,
        clock: Arc<Timekeeper>,
    ) -> Result<(Postgres, Restored), OpenError> {
        schema::open(url, Need::Everything).await?;
        let (format, signals, tidy_wanted, reader, tidier) = Default::default();
        let shared =
            Shared { url: url.clone(), clock, format, signals, tidy_wanted, reader, tidier };
        let mut joined = join::join(&shared).await.map_err(|cause| url.failure(cause))?;
        let restored = joined.restored(&shared);
        let store = Postgres {
            shared,
            key: joined.key,
            writer: Mutex::new(Writer::new(joined)),
            housekeeping_wanted: AtomicBool::new(true),
        };
        Ok((store, restored))
    }

    pub(crate) async fn exchange(&self, batch: Batch) -> Exchange {
        let wants_tidying = batch.housekeeping || batch.forgets();
        self.housekeeping_wanted.fetch_or(batch.housekeeping, Ordering::Relaxed);
        let outcome = self.writer.lock().await.exchange(&self.shared, batch).await;
        if wants_tidying {
            self.shared.tidy_wanted.notify_one();
        }
        outcome
    }

    /// Calls `stirred` when there is unread mail, and whenever the node has to show that it lives.
    pub(crate) async fn listen(&self, stirred: impl Fn()) {
        let bell = &self.shared.signals.mail;
        loop {
            // Taking the lock lets a trip that is under way end first. It may bring that very mail.
            let (has_mail, next_trip) = {
                let writer = self.writer.lock().await;
                (bell.tells_of_more_than(writer.cursors()), writer.next_trip())
            };
            let wait = next_trip.saturating_duration_since(std::time::Instant::now());
            if has_mail || wait.is_zero() {
                stirred();
            }
            let wait = if wait.is_zero() { HEARTBEAT / 20 } else { wait };
            let _ = tokio::time::timeout(wait, bell.rung.notified()).await;
        }
    }

    pub(crate) async fn keep_tidy(&self) {
        // A node that has just started has players to let in first.
        tokio::time::sleep(HEARTBEAT).await;
        let Shared { url, tidier, tidy_wanted, .. } = &self.shared;
        loop {
            let tidy = async |connection| self.tidy(connection).await;
            if let Err(error) = tidier.run(url, LONGEST_TIDYING, tidy).await {
                tracing::debug!(%error, "tidying failed");
            }
            tidy_wanted.notified().await;
        }
    }

    async fn tidy(&self, connection: Connection) -> Result<(), StoreError> {
        let Shared { clock, format, .. } = &self.shared;
        if join::game_key(&connection).await?.0 != self.key.0 {
            return Err(StoreError::Replaced);
        }
        estate::settle(&connection, clock.now().time).await?;
        if format.get() < Format::newest() {
            schema::roll_forward(&connection).await?;
        }
        while tidy::anonymise(&connection, format.get()).await? {}
        if self.housekeeping_wanted.swap(false, Ordering::Relaxed) {
            estate::mark_unattended_games(&connection).await?;
            while tidy::prune(&connection, clock.now()).await? {}
        }
        Ok(())
    }

    pub(crate) fn bans_changed(&self) -> &Notify {
        &self.shared.signals.bans
    }

    /// Tells the other nodes that this one leaves, so that they need not wait for its silence.
    pub(crate) async fn close(&self) {
        self.writer.lock().await.leave(&self.shared).await;
        self.shared.reader.abandon();
    }

    pub(crate) async fn load(&self, key: Key) -> Result<Option<Loaded>, StoreError> {
        let load = async |connection: Connection| reads::load(&connection, self.key, &[key]).await;
        self.read(load).await?.pop().map_or(Ok(None), |(_, found)| found)
    }

    pub(crate) async fn is_playing(&self, player: PlayerId) -> Result<bool, StoreError> {
        self.read(async |connection| reads::is_playing(&connection, player).await).await
    }

    pub(crate) async fn history(
        &self,
        player: PlayerId,
        query: PageQuery,
    ) -> Result<Page, StoreError> {
        self.read(async |connection| reads::history(&connection, self.key, player, query).await)
            .await
    }

    pub(crate) async fn leaderboard(&self, ladder: Ladder) -> Result<Vec<Ranked>, StoreError> {
        self.read(async |connection| reads::leaderboard(&connection, ladder).await).await
    }

    pub(crate) async fn versus(
        &self,
        player: PlayerId,
        other: PlayerId,
        with_private: bool,
    ) -> Result<Vec<(Variant, Tally)>, StoreError> {
        self.read(async |connection| rivals::versus(&connection, player, other, with_private).await)
            .await
    }

    pub(crate) async fn answer(&self, question: &Question) -> Result<Answer, StoreError> {
        self.read(async |connection| match question {
            Question::Chat(games) => {
                filings::chat(&connection, self.key, games).await.map(Answer::Chat)
            }
            Question::People(search) => {
                rivals::search(&connection, self.key, search).await.map(Answer::People)
            }
        })
        .await
    }

    pub(crate) async fn subscriptions(
        &self,
        player: PlayerId,
    ) -> Result<Vec<Subscription>, StoreError> {
        self.read(async |connection| filings::subscriptions(&connection, player).await).await
    }

    pub(crate) async fn drop_subscription(&self, endpoint: &str) -> Result<(), StoreError> {
        self.read(async |connection| filings::drop_subscription(&connection, endpoint).await).await
    }

    pub(crate) async fn keyholder(&self, key: Hash) -> Result<Option<Keyholder>, StoreError> {
        self.read(async |connection| ssh_keys::find(&connection, key).await).await
    }

    pub(crate) async fn claim_key(&self, claim: &KeyClaim) -> Result<bool, StoreError> {
        self.read(async |connection| ssh_keys::claim(&connection, claim).await).await
    }

    pub(super) fn key(&self) -> GameKey {
        self.key
    }

    pub(crate) async fn bans(&self) -> Result<Vec<String>, StoreError> {
        self.read(async |connection| desk::bans(&connection).await).await
    }

    pub(crate) async fn name_resets(&self) -> Result<Vec<i64>, StoreError> {
        self.read(async |connection| desk::resets(&connection).await).await
    }

    pub(crate) async fn finish_reset(&self, player: i64) -> Result<(), StoreError> {
        let finish = super::name_resets::FINISH;
        self.read(async |connection| connection.run(finish, &[&player]).await.map(drop)).await
    }

    async fn read<T>(
        &self,
        work: impl AsyncFnOnce(Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.shared.reader.run(&self.shared.url, PATIENCE, work).await
    }
}

async fn within_patience<T>(
    work: impl Future<Output = Result<T, StoreError>>,
) -> Result<T, StoreError> {
    tokio::time::timeout(PATIENCE, work).await.unwrap_or(Err(StoreError::Unreachable))
}

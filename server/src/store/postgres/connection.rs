//! One connection, whose statements are prepared once and can be sent together without waiting.

use std::future::poll_fn;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use foldhash::HashMap;
use futures::future::maybe_done;
use futures::poll;
use tokio::sync::Notify;
use tokio::task::AbortHandle;
use tokio_postgres::types::ToSql;
use tokio_postgres::{AsyncMessage, Client, Row, Statement};

use super::DatabaseUrl;
use crate::store::StoreError;

/// The first key of every advisory lock: "NGHT". The second is a node's id, or 0 for migrating.
pub(super) const ADVISORY_LOCKS: i32 = i32::from_be_bytes(*b"NGHT");
pub(super) const JOURNAL_CHANNEL: &str = "noughts_journal";
pub(super) const BANS_CHANNEL: &str = "noughts_bans";
/// A node that freezes inside a transaction holds the others up for two seconds at most. An answer
/// must mean that the commit is on disk, whatever the database's default.
const SETTINGS: &str = "
    SET idle_in_transaction_session_timeout = '2s'; SET lock_timeout = '4s'; SET jit = off;
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

/// What the listening connection hears.
#[derive(Default)]
pub(super) struct Signals {
    pub news: Notify,
    pub bans: Notify,
    /// The journal position that needs no telling.
    pub known: AtomicI64,
}

#[derive(Clone)]
pub(super) struct Connection(Arc<Inner>);

struct Inner {
    client: Client,
    statements: parking_lot::Mutex<HashMap<&'static str, Statement>>,
    driver: AbortHandle,
}

impl Drop for Inner {
    /// Closes the socket even if a query is stuck on it.
    fn drop(&mut self) {
        self.driver.abort();
    }
}

impl Deref for Connection {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.0.client
    }
}

type Values<'a> = &'a [&'a (dyn ToSql + Sync)];

impl Connection {
    pub(super) async fn open(
        url: &DatabaseUrl,
        signals: Option<Arc<Signals>>,
    ) -> Result<Connection, StoreError> {
        let (client, mut socket) = url.config.connect(url.tls()?).await?;
        let listen =
            signals.as_ref().map(|_| format!("; LISTEN {JOURNAL_CHANNEL}; LISTEN {BANS_CHANNEL}"));
        let driver = tokio::spawn(async move {
            while let Some(Ok(message)) = poll_fn(|cx| socket.poll_message(cx)).await {
                if let (AsyncMessage::Notification(heard), Some(signals)) = (message, &signals) {
                    if heard.channel() == BANS_CHANNEL {
                        signals.bans.notify_one();
                    } else if heard
                        .payload()
                        .parse()
                        .is_ok_and(|at: i64| at > signals.known.load(Ordering::Relaxed))
                    {
                        signals.news.notify_one();
                    }
                }
            }
            drop(socket);
            // Looking for news is also what reconnects.
            signals.into_iter().for_each(|signals| signals.news.notify_one());
        });
        let session =
            Inner { client, statements: Default::default(), driver: driver.abort_handle() };
        session.client.batch_execute(&format!("{SETTINGS}{}", listen.unwrap_or_default())).await?;
        Ok(Connection(Arc::new(session)))
    }

    /// A statement that is already prepared goes out when this is first polled, so those in one
    /// `try_join!` go in their order and in one round trip.
    pub(super) async fn run(
        &self,
        sql: &'static str,
        values: Values<'_>,
    ) -> Result<Vec<Row>, StoreError> {
        Ok(self.query(&self.statement(sql).await?, values).await?)
    }

    pub(super) async fn command(&self, sql: &str) -> Result<(), StoreError> {
        Ok(self.batch_execute(sql).await?)
    }

    pub(super) async fn statement(&self, sql: &'static str) -> Result<Statement, StoreError> {
        if let Some(statement) = self.0.statements.lock().get(sql) {
            return Ok(statement.clone());
        }
        let statement = self.prepare(sql).await?;
        self.0.statements.lock().insert(sql, statement.clone());
        Ok(statement)
    }
}

/// Sends every statement when first polled. `join_all` would start a long list only a few at a time,
/// and the rest after the `COMMIT` that follows it.
pub(super) async fn in_order<T>(
    statements: impl IntoIterator<Item = impl Future<Output = Result<T, StoreError>>>,
) -> Result<(), StoreError> {
    let mut statements: Vec<_> =
        statements.into_iter().map(|statement| Box::pin(maybe_done(statement))).collect();
    for statement in &mut statements {
        let _ = poll!(statement.as_mut());
    }
    for statement in &mut statements {
        statement.as_mut().await;
        statement.as_mut().take_output().transpose()?;
    }
    Ok(())
}

/// The first column of the first row.
pub(super) fn first<'a, T: tokio_postgres::types::FromSql<'a>>(
    rows: &'a [Row],
) -> Result<T, StoreError> {
    Ok(rows
        .first()
        .ok_or_else(|| StoreError::damaged("the database", "a row is missing"))?
        .try_get(0)?)
}

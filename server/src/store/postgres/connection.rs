//! One connection, whose statements are prepared once and can be sent together without waiting.

use std::future::poll_fn;
use std::ops::Deref;
use std::sync::Arc;

use foldhash::HashMap;
use tokio::sync::Notify;
use tokio::task::AbortHandle;
use tokio_postgres::types::ToSql;
use tokio_postgres::{AsyncMessage, Client, Row, Statement};

use super::mail::Bell;
use super::{DatabaseUrl, routines};
use crate::store::StoreError;

/// The first key of every advisory lock: "NGHT". The second is a node's id, or 0 for the format.
pub(super) const ADVISORY_LOCKS: i32 = i32::from_be_bytes(*b"NGHT");
pub(super) const BANS_CHANNEL: &str = "noughts_bans";
/// A node that freezes inside a transaction keeps its rows locked for two seconds at most. An answer
/// must mean that the commit is on disk, whatever the database's default.
const SETTINGS: &str = "
    SET idle_in_transaction_session_timeout = '2s'; SET lock_timeout = '4s'; SET jit = off;
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

/// What the listening connection hears.
#[derive(Default)]
pub(super) struct Signals {
    pub mail: Bell,
    pub bans: Notify,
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
    pub(super) async fn open(url: &DatabaseUrl) -> Result<Connection, StoreError> {
        Connection::open_with(url, None).await
    }

    pub(super) async fn open_listening(
        url: &DatabaseUrl,
        signals: Arc<Signals>,
    ) -> Result<Connection, StoreError> {
        Connection::open_with(url, Some(signals)).await
    }

    async fn open_with(
        url: &DatabaseUrl,
        signals: Option<Arc<Signals>>,
    ) -> Result<Connection, StoreError> {
        let (client, mut socket) = url.connect().await?;
        let listen = signals.as_ref().map(|_| format!("; LISTEN {BANS_CHANNEL}"));
        let driver = tokio::spawn(async move {
            while let Some(Ok(message)) = poll_fn(|cx| socket.poll_message(cx)).await {
                if let (AsyncMessage::Notification(heard), Some(signals)) = (message, &signals) {
                    if heard.channel() == BANS_CHANNEL {
                        signals.bans.notify_one();
                    } else {
                        signals.mail.hear(heard.payload());
                    }
                }
            }
            drop(socket);
            // So that the node finds its connection closed, and makes another.
            if let Some(signals) = signals {
                signals.mail.rung.notify_one();
            }
        });
        let inner = Inner { client, statements: Default::default(), driver: driver.abort_handle() };
        inner.client.batch_execute(&format!("{SETTINGS}{}", listen.unwrap_or_default())).await?;
        Ok(Connection(Arc::new(inner)))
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
        let statement = self.prepare(&routines::named(sql)).await?;
        self.0.statements.lock().insert(sql, statement.clone());
        Ok(statement)
    }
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

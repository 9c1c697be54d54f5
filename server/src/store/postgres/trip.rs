//! One batch's statements, all sent at once.

use futures::future::OptionFuture;
use futures::try_join;
use tokio_postgres::Row;

use super::connection::Connection;
use super::orders::Orders;
use super::upkeep::Progress;
use super::{Shared, liveness, mail, reads};
use crate::base::time::millis;
use crate::store::game_ids::GameKey;
use crate::store::order::{followed, invites};
use crate::store::{Batch, Curiosity, Key, NodeId, Receipt, StoreError, Verdict, Written};

const EXCHANGE: &str =
    "SELECT * FROM exchange__build($1, $2, $3, $4, $5, $6, $7, $8::text::jsonb, $9)";
const SEEN: &str = "UPDATE players SET seen_time = $2
                    WHERE id = ANY (ARRAY(SELECT id FROM players WHERE id = ANY ($1) FOR UPDATE SKIP LOCKED))";
pub(super) const STATEMENTS: &[&str] = &[EXCHANGE, SEEN];

pub(super) struct Trip<'a> {
    pub shared: &'a Shared,
    pub connection: &'a Connection,
    pub node: NodeId,
    pub key: GameKey,
    pub progress: &'a Progress,
    pub batch: &'a Batch,
    pub writes: bool,
    pub judges: bool,
}

impl Trip<'_> {
    /// Gives the unread mail, and a receipt that lacks only its news and its transactions.
    pub(super) async fn make(&self) -> Result<(Vec<Row>, Receipt), StoreError> {
        let Trip { connection, node, key, batch, .. } = *self;
        let asks = |for_what| batch.curiosity >= for_what;
        let census = || liveness::census(connection, node, batch.time, self.judges);
        let (invites, follows) = (Vec::from_iter(invites(batch)), Vec::from_iter(followed(batch)));
        let (census, invited, (mail, verdicts, found), listing) = try_join!(
            maybe(asks(Curiosity::Census).then(census)),
            // Before the mail, so that no mail is older than these games.
            reads::load(connection, key, &invites),
            self.exchange(&follows),
            maybe(asks(Curiosity::Listing).then(|| reads::listing(connection))),
        )?;

        let written = if self.writes { Written::All } else { Written::Nothing };
        let mut receipt =
            Receipt { written, census, listing, loaded: invited, ..Receipt::default() };
        let mut verdicts = verdicts.into_iter();
        receipt.verdicts.extend(verdicts.by_ref().take(batch.transactions.len()));
        let chores = batch.chores.iter().zip(verdicts.by_ref());
        receipt
            .undone
            .extend(chores.filter(|&(_, got)| got != Verdict::Stored).map(|(&chore, _)| chore));
        receipt.loaded.extend(found.into_iter().zip(verdicts).map(|((key, found), verdict)| {
            (key, if verdict == Verdict::Stored { found } else { Err(StoreError::Busy) })
        }));
        Ok((mail, receipt))
    }

    async fn exchange(
        &self,
        follows: &[Key],
    ) -> Result<(Vec<Row>, Vec<Verdict>, crate::store::Reads), StoreError> {
        let Trip { connection, node, key, batch, progress, .. } = *self;
        if !self.writes {
            let mail = mail::unread(connection, node, &progress.cursors).await?;
            return Ok((mail, Vec::new(), Vec::new()));
        }
        // What is to be followed is read while its rows are still locked.
        let around = |command| maybe((!follows.is_empty()).then(|| connection.command(command)));
        let seen = Vec::from_iter(batch.seen.iter().map(|id| id.bits() as i64));
        let mark_seen =
            || async { connection.run(SEEN, &[&seen, &(millis(batch.time) as i64)]).await };
        let (_, mut mail, found, _, (), _) = try_join!(
            around("BEGIN"),
            self.send_orders(),
            reads::followed(connection, key, node, follows),
            around("COMMIT"),
            mail::ring(connection, node, progress.serial + 1),
            maybe((!seen.is_empty()).then(mark_seen)),
        )?;
        let summary =
            mail.pop().ok_or_else(|| StoreError::damaged("a trip", "it has no verdicts"))?;
        Ok((mail, verdicts(summary.try_get("verdicts")?), found))
    }

    async fn send_orders(&self) -> Result<Vec<Row>, StoreError> {
        let Trip { shared, connection, node, key, batch, progress, .. } = *self;
        let Orders { json, blobs } = Orders::of(batch, key, shared.format.get());
        let now = shared.clock.now();
        let date_offset = millis(now.time) as i64 - now.unix_ms as i64;
        let (senders, ids) = (progress.cursors.senders(), progress.cursors.ids());
        let (me, sent, online) = (node.number(), millis(now.time) as i64, batch.online as i64);
        connection
            .run(
                EXCHANGE,
                &[
                    &me,
                    &senders,
                    &ids,
                    &progress.serial,
                    &sent,
                    &date_offset,
                    &online,
                    &json,
                    &blobs,
                ],
            )
            .await
    }
}

pub(super) fn verdicts(letters: &str) -> Vec<Verdict> {
    let verdict = |letter| match letter {
        's' => Verdict::Stored,
        'c' => Verdict::Conflict,
        _ => Verdict::Busy,
    };
    letters.chars().map(verdict).collect()
}

pub(super) async fn maybe<T>(
    step: Option<impl Future<Output = Result<T, StoreError>>>,
) -> Result<Option<T>, StoreError> {
    OptionFuture::from(step).await.transpose()
}

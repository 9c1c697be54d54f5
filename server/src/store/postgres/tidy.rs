//! Work in the background, by whichever node gets to it: cutting the journal, pruning, anonymising.

use std::time::Duration;

use noughts_protocol::PlayerId;

use super::connection::{Connection, first};
use super::{Postgres, journal, tables};
use crate::base::time::{Time, millis};
use crate::store::game_ids::GameKey;
use crate::store::history::{self, Shelf};
use crate::store::{Cutoffs, ROWS_A_STEP, StoreError, record};

const ARCHIVE_INTERVAL: Duration = Duration::from_secs(5);
/// A node that was taken for dead and is back within this time catches up; later, it starts afresh.
const JOURNAL_KEPT: Duration = Duration::from_secs(30);
const ENTRIES_A_STEP: i64 = 1000;

impl Postgres {
    pub(crate) async fn keep_tidy(&self) {
        let mut pruning = true;
        loop {
            let step = async {
                let now = self.clock.now().time;
                let archive = |connection| async move { archive(&connection, self.key, now).await };
                let archiving = self.read(archive).await?;
                pruning = pruning && self.tidy_step().await?;
                Ok::<_, StoreError>(archiving || pruning)
            };
            let step = step.await.inspect_err(|error| tracing::debug!(%error, "tidying failed"));
            if !step.unwrap_or(false) {
                let wanted = tokio::time::timeout(ARCHIVE_INTERVAL, self.tidy_wanted.notified());
                pruning |= wanted.await.is_ok();
            }
        }
    }

    /// Says whether there may be more to do.
    pub(super) async fn tidy_step(&self) -> Result<bool, StoreError> {
        let cutoffs = Cutoffs::at(self.clock.now().time);
        self.read(|connection| async move {
            let busy = anonymise_games(&connection).await?
                || prune_aborted_games(&connection, cutoffs.aborted_games).await?
                || prune_players(&connection, cutoffs.unseen_players).await?;
            Ok(busy)
        })
        .await
    }
}

/// Copies the games in play from the journal to their table, and cuts what every node has read.
/// Each statement is safe to repeat, so nodes need not take turns.
async fn archive(connection: &Connection, key: GameKey, now: Time) -> Result<bool, StoreError> {
    let entries = journal::unarchived(connection, Some(ENTRIES_A_STEP)).await?;
    let more = entries.len() as i64 == ENTRIES_A_STEP;
    if let Some(position) = entries.last().map(|row| row.try_get::<_, i64>(0)).transpose()? {
        let games = tokio::task::spawn_blocking(move || journal::latest_states(&entries, key));
        let games = games.await.map_err(|_| StoreError::Unreachable)??;
        tracing::debug!(games = games.len(), "archiving");
        tables::put_games(connection, key, games.values().filter(|game| !game.is_over()).collect())
            .await?;
        connection
            .run("UPDATE archive SET position = $1 WHERE position < $1", &[&position])
            .await?;
        tracing::debug!("archived");
    }
    let cut = "DELETE FROM journal WHERE position < least(
                   (SELECT position FROM archive), (SELECT min(position) FROM nodes),
                   (SELECT position - 1 FROM journal WHERE at_time > $1 ORDER BY position LIMIT 1))";
    connection.run(cut, &[&(millis(now) as i64 - millis(JOURNAL_KEPT) as i64)]).await?;
    Ok(more)
}

const UNLIST: &str = "DELETE FROM history WHERE (player, shelf, ended_ms, game) = ($1, $2, $3, $4)";

/// Takes a deleted player's name off their games, which their opponents keep.
async fn anonymise_games(connection: &Connection) -> Result<bool, StoreError> {
    let forgotten = connection.run("SELECT player FROM forgotten LIMIT 1", &[]).await?;
    let Ok(player) = first::<i64>(&forgotten) else { return Ok(false) };
    let games = "SELECT shelf, ended_ms, game, record FROM history LEFT JOIN games ON number = game WHERE player = $1 LIMIT $2";
    let games = connection.run(games, &[&player, &(ROWS_A_STEP as i64)]).await?;
    if games.is_empty() {
        connection.run("DELETE FROM forgotten WHERE player = $1", &[&player]).await?;
    }
    for row in games {
        let (shelf, ended_ms, number): (i64, i64, i64) =
            (row.try_get(0)?, row.try_get(1)?, row.try_get(2)?);
        if let Some(stored) = row.try_get::<_, Option<&[u8]>>(3)? {
            let mut game = record::decode(stored)?;
            game.anonymise(PlayerId::from_bits(player as u64));
            let rewrite =
                "UPDATE games SET record = $3 WHERE number = $1 AND record = $2 RETURNING 1";
            if connection
                .run(rewrite, &[&number, &stored, &record::encode(&game)])
                .await?
                .is_empty()
            {
                continue;
            }
        }
        connection.run(UNLIST, &[&player, &shelf, &ended_ms, &number]).await?;
    }
    Ok(true)
}

async fn prune_aborted_games(connection: &Connection, cutoff: i64) -> Result<bool, StoreError> {
    let aborted = "SELECT number, record FROM games WHERE aborted_time <= $1 LIMIT $2";
    let games = connection.run(aborted, &[&cutoff, &(ROWS_A_STEP as i64)]).await?;
    for row in &games {
        let (number, game): (i64, _) = (row.try_get(0)?, record::decode(row.try_get(1)?)?);
        for (player, shelf, ended_ms) in history::entries(&game).collect::<Vec<_>>() {
            connection
                .run(UNLIST, &[&(player.bits() as i64), &(shelf as i64), &ended_ms, &number])
                .await?;
        }
        connection.run("DELETE FROM games WHERE number = $1", &[&number]).await?;
    }
    Ok(!games.is_empty())
}

async fn prune_players(connection: &Connection, cutoff: i64) -> Result<bool, StoreError> {
    let prune = "
        WITH unseen AS (
            SELECT id, EXISTS (SELECT FROM history WHERE player = id AND shelf < $2) AS has_finished_a_game
            FROM players WHERE NOT kept AND seen_time <= $1 LIMIT $3 FOR UPDATE SKIP LOCKED
        ), pruned AS (SELECT id FROM unseen WHERE NOT has_finished_a_game),
        keep AS (UPDATE players SET kept = true WHERE id IN (SELECT id FROM unseen WHERE has_finished_a_game)),
        player AS (DELETE FROM players WHERE id IN (TABLE pruned)),
        lists AS (DELETE FROM history WHERE player IN (TABLE pruned))
        SELECT FROM unseen";
    Ok(!connection
        .run(prune, &[&cutoff, &(Shelf::Unlisted as i64), &(ROWS_A_STEP as i64)])
        .await?
        .is_empty())
}

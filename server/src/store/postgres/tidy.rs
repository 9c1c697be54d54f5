//! Work in the background, on a connection of its own so that nothing waits for it: pruning and anonymising.

use noughts_protocol::PlayerId;

use super::connection::{Connection, first};
use super::format::{self, Format};
use crate::base::time::Now;
use crate::store::filing::MOST_REPORTS;
use crate::store::history::{self, Shelf};
use crate::store::{ChatLine, Cutoffs, ROWS_A_STEP, StoreError};

/// Says whether there may be more to do.
pub(super) async fn prune(connection: &Connection, now: Now) -> Result<bool, StoreError> {
    let cutoffs = Cutoffs::at(now.time);
    Ok(prune_aborted_games(connection, cutoffs.aborted_games).await?
        || prune_tournaments(connection, cutoffs.aborted_games).await?
        || prune_players(connection, cutoffs.unseen_players).await?
        || prune_chat(connection, now.unix_ms).await?
        || prune_reports(connection).await?)
}

/// Takes deleted players' names off some of their games, which their opponents keep. Says whether it found any.
pub(super) async fn anonymise(connection: &Connection, format: Format) -> Result<bool, StoreError> {
    let part = "
        WITH pairs AS (SELECT player, other FROM forgotten JOIN rivals USING (player) LIMIT $1)
        DELETE FROM rivals WHERE (player, other) IN (TABLE pairs UNION SELECT other, player FROM pairs) RETURNING 1";
    while !connection.run(part, &[&(ROWS_A_STEP as i64)]).await?.is_empty() {}
    let finish = "DELETE FROM forgotten WHERE NOT EXISTS (SELECT FROM history WHERE player = forgotten.player)
                  AND NOT EXISTS (SELECT FROM rivals WHERE player = forgotten.player)";
    connection.run(finish, &[]).await?;
    let games = "SELECT player, game, record FROM forgotten JOIN history USING (player) LEFT JOIN games ON number = game LIMIT $1";
    let mut columns: (Vec<i64>, Vec<i64>, Vec<_>, Vec<_>) = Default::default();
    let rows = connection.run(games, &[&(ROWS_A_STEP as i64)]).await?;
    for row in &rows {
        let (player, stored): (i64, Option<&[u8]>) = (row.try_get(0)?, row.try_get(2)?);
        let mut game = stored.map(format::read_record).and_then(format::unless_damaged);
        if let Some(game) = &mut game {
            game.anonymise(PlayerId::from_bits(player as u64));
        }
        columns.extend([(
            player,
            row.try_get::<_, i64>(1)?,
            stored,
            game.map(|game| format.record(&game)),
        )]);
    }
    // A game that is locked, or has changed meanwhile, stays in its player's history for the next time.
    let rewrite = "
        WITH given AS (SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bytea[], $4::bytea[]) AS given (player, game, old, new)),
        rewritten AS (
            UPDATE games SET record = new FROM given WHERE number = game AND record = old AND new IS NOT NULL
              AND number = ANY (ARRAY(SELECT number FROM games WHERE number = ANY ($2) FOR UPDATE SKIP LOCKED))
            RETURNING player, game
        ), unlisted AS (
            DELETE FROM history WHERE player = ANY ($1)
              AND (player, game) IN (TABLE rewritten UNION SELECT player, game FROM given WHERE new IS NULL) RETURNING 1
        ) SELECT EXISTS (TABLE unlisted)";
    first(&connection.run(rewrite, &[&columns.0, &columns.1, &columns.2, &columns.3]).await?)
}

async fn prune_aborted_games(connection: &Connection, cutoff: i64) -> Result<bool, StoreError> {
    let aborted = "SELECT number, record FROM games WHERE aborted_time <= $1 LIMIT $2";
    let mut numbers = Vec::<i64>::new();
    let mut entries: (Vec<i64>, Vec<i64>, Vec<i64>, Vec<i64>) = Default::default();
    for row in connection.run(aborted, &[&cutoff, &(ROWS_A_STEP as i64)]).await? {
        let number = row.try_get(0)?;
        numbers.push(number);
        let game = format::unless_damaged(format::read_record(row.try_get(1)?));
        let listed = game.iter().flat_map(history::entries);
        entries.extend(
            listed
                .map(|(player, shelf, ended)| (player.bits() as i64, shelf as i64, ended, number)),
        );
    }
    let prune = "
        WITH unlisted AS (
            DELETE FROM history WHERE (player, shelf, ended_ms, game) IN (SELECT * FROM unnest($2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[]))
        ) DELETE FROM games WHERE number = ANY ($1)";
    connection.run(prune, &[&numbers, &entries.0, &entries.1, &entries.2, &entries.3]).await?;
    Ok(!numbers.is_empty())
}

async fn prune_tournaments(connection: &Connection, cutoff: i64) -> Result<bool, StoreError> {
    let prune = "
        WITH pruned AS (
            DELETE FROM tournaments WHERE id = (SELECT id FROM tournaments WHERE called_off_time <= $1 LIMIT 1) RETURNING id
        ), emptied AS (DELETE FROM entries WHERE tournament IN (TABLE pruned))
        TABLE pruned";
    Ok(!connection.run(prune, &[&cutoff]).await?.is_empty())
}

async fn prune_players(connection: &Connection, cutoff: i64) -> Result<bool, StoreError> {
    let prune = "
        WITH unseen AS (
            SELECT id, EXISTS (SELECT FROM history WHERE player = id AND shelf < $2) OR playing || slow <> '{}' AS has_played
            FROM players WHERE NOT kept AND seen_time <= $1 LIMIT $3 FOR UPDATE SKIP LOCKED
        ), pruned AS (SELECT id FROM unseen WHERE NOT has_played),
        keep AS (UPDATE players SET kept = true WHERE id IN (SELECT id FROM unseen WHERE has_played)),
        player AS (DELETE FROM players WHERE id IN (TABLE pruned)),
        lists AS (DELETE FROM history WHERE player IN (TABLE pruned)),
        lines AS (DELETE FROM chat WHERE player IN (TABLE pruned)),
        pushes AS (DELETE FROM subscriptions WHERE player IN (TABLE pruned)),
        keys AS (DELETE FROM ssh_keys WHERE player IN (TABLE pruned)),
        complaints AS (DELETE FROM reports WHERE reporter IN (TABLE pruned) OR x IN (TABLE pruned) OR o IN (TABLE pruned))
        SELECT FROM unseen";
    Ok(!connection
        .run(prune, &[&cutoff, &(Shelf::Unlisted as i64), &(ROWS_A_STEP as i64)])
        .await?
        .is_empty())
}

async fn prune_chat(connection: &Connection, unix_ms: u64) -> Result<bool, StoreError> {
    let due = "SELECT game, record FROM (SELECT DISTINCT game FROM (SELECT game FROM chat WHERE kept_until_ms < $1 LIMIT $2) AS lines) AS due
               LEFT JOIN games ON number = game";
    let mut columns: (Vec<i64>, Vec<Option<i64>>) = Default::default();
    for row in connection.run(due, &[&(unix_ms as i64), &(ROWS_A_STEP as i64)]).await? {
        let game = row
            .try_get::<_, Option<&[u8]>>(1)?
            .map(format::read_record)
            .and_then(format::unless_damaged);
        let until =
            game.map(|game| ChatLine::kept_until(&game, unix_ms)).filter(|&until| until >= unix_ms);
        columns.extend([(row.try_get::<_, i64>(0)?, until.map(|until| until as i64))]);
    }
    let prune = "
        WITH given AS (SELECT * FROM unnest($1::bigint[], $2::bigint[]) AS given (number, until)),
        kept AS (UPDATE chat SET kept_until_ms = until FROM given WHERE game = number AND until IS NOT NULL)
        DELETE FROM chat USING given WHERE game = number AND until IS NULL";
    connection.run(prune, &[&columns.0, &columns.1]).await?;
    Ok(!columns.0.is_empty())
}

async fn prune_reports(connection: &Connection) -> Result<bool, StoreError> {
    let oldest = "DELETE FROM reports WHERE (game, reporter) IN (SELECT game, reporter FROM reports ORDER BY at_ms DESC LIMIT $1 OFFSET $2)
                  RETURNING 1";
    Ok(!connection.run(oldest, &[&(ROWS_A_STEP as i64), &MOST_REPORTS]).await?.is_empty())
}

//! Clearing up after a dead node: its games, its spectators, its mail, and at last its row.

use super::connection::{Connection, first};
use crate::base::time::{DAY, Time, millis};
use crate::store::StoreError;

/// A node that was taken for dead and is back within this time catches up; later, it starts afresh.
const MAIL_KEPT_MS: i64 = 30_000;
const GAMES_A_STEP: i64 = 2000;

/// Moves each dead node on by the stages that are due. Every step is safe to repeat.
pub(super) async fn settle(connection: &Connection, now: Time) -> Result<(), StoreError> {
    let now = millis(now) as i64;
    let buried = "SELECT id, obituary FROM nodes WHERE stage = 'buried'";
    let buried = connection.run(buried, &[]).await?;
    // No mail from these is still to be read.
    let closed = "SELECT id FROM nodes WHERE stage = 'closed' AND NOT EXISTS (
                      SELECT FROM mail JOIN nodes AS reader ON reader.id = recipient
                      WHERE sender = nodes.id AND reader.stage < 'closed')";
    let closed = connection.run(closed, &[]).await?;
    // Done at both stages, since the first passes over rows that are locked.
    if !buried.is_empty() || !closed.is_empty() {
        mark_unattended_games(connection).await?;
    }
    for row in buried {
        let clear = "UPDATE nodes SET stage = 'cleared' WHERE id = $1 AND obituary = $2 AND stage = 'buried'";
        connection.run(clear, &[&row.try_get::<_, i32>(0)?, &row.try_get::<_, i64>(1)?]).await?;
    }
    for row in closed {
        retire(connection, row.try_get(0)?).await?;
    }
    let close = "UPDATE nodes SET stage = 'closed' WHERE stage = 'cleared' AND trouble_time < $1";
    connection.run(close, &[&(now - MAIL_KEPT_MS)]).await?;
    // Until then a player's row may name it, and need the time of its death.
    let delete = "DELETE FROM nodes WHERE stage = 'retired' AND trouble_time < $1";
    connection.run(delete, &[&(now - millis(DAY) as i64)]).await.map(drop)
}

/// Puts each unfinished game that no live node follows in the index of due games.
pub(super) async fn mark_unattended_games(connection: &Connection) -> Result<(), StoreError> {
    let step = "
        WITH page AS (SELECT number FROM games WHERE unfinished AND number > $1 ORDER BY number LIMIT $2),
        marked AS (
            UPDATE games SET due_time = due__build(deadline_time, list, unlisted) WHERE number = ANY (ARRAY(
                SELECT number FROM games WHERE number = ANY (ARRAY(TABLE page)) AND unfinished AND due_time IS NULL
                  AND NOT followers && ARRAY(SELECT id FROM nodes WHERE stage = 'alive') FOR UPDATE SKIP LOCKED))
        ) SELECT max(number) FROM page";
    let mut after = Some(-1_i64);
    while let Some(number) = after {
        after = first(&connection.run(step, &[&number, &GAMES_A_STEP]).await?)?;
    }
    Ok(())
}

async fn retire(connection: &Connection, node: i32) -> Result<(), StoreError> {
    let unwatch = "
        WITH free AS (SELECT number FROM games WHERE number IN (SELECT game FROM watchers WHERE node = $1) FOR UPDATE SKIP LOCKED),
        gone AS (DELETE FROM watchers WHERE node = $1 AND (game IN (TABLE free) OR NOT EXISTS (SELECT FROM games WHERE number = game))
                 RETURNING game, sockets)
        UPDATE games SET watching = watching - sockets FROM gone WHERE number = game";
    connection.run(unwatch, &[&node]).await?;
    // So that the index of those online is not crowded by players who never came back.
    let log_off = "
        UPDATE players SET online_at = array_remove(online_at, $1),
            cut_off_time = greatest(cut_off_time, (SELECT trouble_time FROM nodes WHERE id = $1))
        WHERE id = ANY (ARRAY(SELECT id FROM players WHERE online_at <> '{}' AND $1 = ANY (online_at) LIMIT $2 FOR UPDATE SKIP LOCKED))
        RETURNING 1";
    while !connection.run(log_off, &[&node, &GAMES_A_STEP]).await?.is_empty() {}
    let retire = "
        WITH retired AS (
            UPDATE nodes SET stage = 'retired'
            WHERE id = $1 AND stage = 'closed' AND NOT EXISTS (SELECT FROM watchers WHERE node = $1) RETURNING id
        ), unread AS (DELETE FROM mail WHERE recipient IN (TABLE retired)),
        made AS (DELETE FROM trips WHERE node IN (TABLE retired) RETURNING serial, sent_time, games, bot_games)
        UPDATE service SET last_time = greatest(last_time, sent_time),
            games = service.games + last.games, bot_games = service.bot_games + last.bot_games
        FROM (SELECT * FROM made ORDER BY serial DESC LIMIT 1) AS last";
    connection.run(retire, &[&node]).await.map(drop)
}

//! Writing and reading chat, push subscriptions and reports.

use noughts_protocol::{GameId, PlayerId, Subscription};
use rusqlite::{Connection, params};

use crate::store::filing::{MOST_CHAT_LINES, MOST_SUBSCRIPTIONS};
use crate::store::game_ids::GameKey;
use crate::store::{ChatLine, Filing, Report, Said, StoreError, columns};

pub(super) fn write(
    connection: &Connection,
    key: GameKey,
    filing: &Filing,
) -> rusqlite::Result<()> {
    let run = |sql, values: &[&dyn rusqlite::ToSql]| {
        connection.prepare_cached(sql)?.execute(values).map(drop)
    };
    let number = |player: PlayerId| player.bits() as i64;
    match filing {
        Filing::Said(Said {
            line: ChatLine { game, from, text, at_ms }, kept_until_ms, ..
        }) => {
            let game = key.number(*game);
            run(
                "INSERT INTO chat SELECT ?1, coalesce(max(line), 0) + 1, ?2, ?3, ?4, ?5, ?6 FROM chat WHERE game = ?1",
                params![
                    game,
                    number(from.id),
                    from.name.as_str(),
                    text.as_str(),
                    *at_ms as i64,
                    *kept_until_ms as i64
                ],
            )?;
            run(
                "DELETE FROM chat WHERE game = ?1 AND line <= (SELECT max(line) FROM chat WHERE game = ?1) - ?2",
                params![game, MOST_CHAT_LINES],
            )
        }
        Filing::Subscribe(player, Subscription { endpoint, keys, .. }) => {
            run(
                "INSERT OR REPLACE INTO subscriptions SELECT ?1, ?2, ?3, ?4, coalesce(max(serial), 0) + 1 FROM subscriptions WHERE player = ?2",
                params![endpoint, number(*player), keys.p256dh, keys.auth],
            )?;
            run(
                "DELETE FROM subscriptions WHERE rowid IN (SELECT rowid FROM subscriptions WHERE player = ?1 ORDER BY serial DESC LIMIT -1 OFFSET ?2)",
                params![number(*player), MOST_SUBSCRIPTIONS],
            )
        }
        Filing::Unsubscribe(player, endpoint) => run(
            "DELETE FROM subscriptions WHERE player = ?1 AND endpoint = coalesce(?2, endpoint)",
            params![number(*player), endpoint],
        ),
        Filing::Report(Report { game, reporter, players: [x, o], at_ms, text }) => run(
            "INSERT OR REPLACE INTO reports VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
            params![
                key.number(*game),
                number(*reporter),
                x.map(number),
                o.map(number),
                *at_ms as i64,
                text
            ],
        ),
    }
}

pub(super) fn chat(
    connection: &Connection,
    key: GameKey,
    games: &[GameId],
) -> Result<Vec<ChatLine>, StoreError> {
    let mut select =
        connection.prepare_cached("SELECT * FROM chat WHERE game = ?1 ORDER BY line")?;
    let mut lines = Vec::new();
    for &game in games {
        for line in
            select.query_and_then([key.number(game)], |row| columns::chat_line(game, row))?
        {
            lines.push(line?);
        }
    }
    Ok(lines)
}

pub(super) fn subscriptions(
    connection: &Connection,
    player: PlayerId,
) -> Result<Vec<Subscription>, StoreError> {
    let mut select = connection.prepare_cached("SELECT * FROM subscriptions WHERE player = ?1")?;
    select.query_and_then([player.bits() as i64], |row| columns::subscription(row))?.collect()
}

pub(super) fn drop_subscription(connection: &Connection, endpoint: &str) -> rusqlite::Result<()> {
    connection.execute("DELETE FROM subscriptions WHERE endpoint = ?1", [endpoint]).map(drop)
}

/// Oldest first, each with its date. A database that no server has upgraded yet has none.
pub(in crate::store) fn list_reports(
    connection: &Connection,
) -> rusqlite::Result<Vec<(i64, String)>> {
    if !connection.table_exists(None, "reports")? {
        return Ok(Vec::new());
    }
    let mut select = connection.prepare("SELECT at_ms, text FROM reports ORDER BY at_ms")?;
    select.query_map([], |row| row.try_into())?.collect()
}

//! The records between players, and whom a player knows or can find.

use noughts_protocol::{PlayerId, Tally};
use noughts_rules::Variant;
use serde_json::{Value, json};
use tokio_postgres::Row;

use super::connection::Connection;
use super::format;
use crate::store::game_ids::GameKey;
use crate::store::inquiry::MOST_RIVAL_ROWS;
use crate::store::rivals::{Additions, Meetings, Rivalry};
use crate::store::{Acquaintance, MOST_PEOPLE, MOST_SEARCHED, Search, StoreError, columns};

const GAMES_A_STEP: i64 = 5000;

/// As the routine `add_rivals` takes them.
pub(super) fn rows(additions: &Additions) -> Vec<Value> {
    let row = |(player, key, meetings): (PlayerId, &Rivalry, &Meetings)| {
        let Tally { wins, draws, losses } = meetings.tally;
        json!({"player": player.bits(), "other": key.other.bits(), "variant": key.variant, "private": key.private,
               "wins": wins, "draws": draws, "losses": losses, "last_ms": meetings.last_ms})
    };
    additions.all().map(row).collect()
}

/// For the migration that makes the table.
pub(super) async fn count_stored_games(connection: &Connection) -> Result<(), StoreError> {
    let next = "SELECT number, record FROM games WHERE NOT unfinished AND number > $1 ORDER BY number LIMIT $2";
    let mut after = -1_i64;
    loop {
        let games = connection.run(next, &[&after, &GAMES_A_STEP]).await?;
        let Some(last) = games.last() else { return Ok(()) };
        after = last.try_get(0)?;
        let mut additions = Additions::default();
        for row in &games {
            if let Some(game) = format::unless_damaged(format::read_record(row.try_get(1)?)) {
                additions.count(&game);
            }
        }
        let rows = json!(rows(&additions)).to_string();
        connection.run("SELECT add_rivals__build($1::text::jsonb)", &[&rows]).await?;
    }
}

pub(super) async fn versus(
    connection: &Connection,
    player: PlayerId,
    other: PlayerId,
    with_private: bool,
) -> Result<Vec<(Variant, Tally)>, StoreError> {
    let tallies = "SELECT variant, wins, draws, losses FROM rivals WHERE player = $1 AND other = $2 AND private <= $3";
    let (player, other) = (player.bits() as i64, other.bits() as i64);
    connection
        .run(tallies, &[&player, &other, &with_private])
        .await?
        .iter()
        .map(columns::tally)
        .collect()
}

/// Names are compared here, since what the database takes for lower case depends on its locale.
pub(super) async fn search(
    connection: &Connection,
    key: GameKey,
    search: &Search,
) -> Result<Vec<Acquaintance>, StoreError> {
    let candidates = r#"
        WITH wanted (player, kind, place) AS (
            SELECT player, 0, place FROM unnest($2::bigint[]) WITH ORDINALITY AS given (player, place)
            UNION ALL (SELECT other, 1, -max(last_ms) FROM (SELECT other, last_ms FROM rivals WHERE player = $1 LIMIT $6) AS own
                       GROUP BY other ORDER BY 3 LIMIT $5)
            UNION ALL SELECT unnest($3::bigint[]), 2, 0
            UNION ALL (SELECT id, 3, 0 FROM players WHERE online_at <> '{}' AND NOT hidden AND lower(name) COLLATE "C" >= $4
                       ORDER BY lower(name) COLLATE "C" LIMIT $5)
            UNION ALL (SELECT id, 4, 0 FROM players WHERE online_at <> '{}' AND NOT hidden AND $4 <> ''
                       ORDER BY lower(name) COLLATE "C" LIMIT $5)
        )
        SELECT id, name, program, kind < 2 AS met, online, game
        FROM wanted, LATERAL (
            SELECT id, name, program, online_at && ARRAY(SELECT id FROM nodes WHERE stage = 'alive') AS online,
                (SELECT max(number) FROM games WHERE number = ANY (playing) AND list % 2 = 1) AS game
            FROM players WHERE id = player OFFSET 0
        ) AS found WHERE kind < 3 OR online ORDER BY kind, place, lower(name) COLLATE "C""#;
    let ids =
        |players: &[PlayerId]| Vec::from_iter(players.iter().map(|player| player.bits() as i64));
    // Without a name nearly every candidate fits, but for those of a node that has just died.
    let depth = if search.part_of_name.is_empty() { 4 * MOST_PEOPLE } else { MOST_SEARCHED } as i64;
    let (asker, opponents, blocked) =
        (search.asker.bits() as i64, ids(&search.opponents), ids(&search.blocked));
    let rows = connection
        .run(
            candidates,
            &[&asker, &opponents, &blocked, &search.part_of_name, &depth, &MOST_RIVAL_ROWS],
        )
        .await?;
    search.choose(rows.iter().map(|row: &Row| {
        Ok(Acquaintance {
            online: row.try_get("online")?,
            game: row.try_get::<_, Option<i64>>("game")?.map(|number| key.id(number)),
            ..columns::acquaintance(row, row.try_get("met")?)?
        })
    }))
}

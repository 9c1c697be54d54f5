//! Filling in what nodes keep around a game in play, for games that came as bare records.

use serde_json::json;

use super::connection::Connection;
use super::orders::Billing;
use crate::base::time::millis;
use crate::store::{StoreError, record};

const GAMES_A_STEP: i64 = 2000;

/// Each game is left with no node, as if the service had stopped at `time`.
pub(super) async fn games_in_play(connection: &Connection, time: i64) -> Result<(), StoreError> {
    let next = "SELECT number, record FROM games WHERE unfinished AND number > $1 ORDER BY number LIMIT $2";
    let adopt = "
        WITH given AS (
            SELECT * FROM jsonb_to_recordset($1::text::jsonb)
            AS given (game bigint, bot boolean, list int, place bigint, began bigint, due bigint, people bigint[])
        ), adopted AS (
            UPDATE games SET against_bot = bot, list = given.list, place = given.place, turn_time = began,
                deadline_time = due, due_time = due__build(due, given.list, unlisted)
            FROM given WHERE number = game
        )
        UPDATE players SET playing = playing || games
        FROM (SELECT person, array_agg(game) AS games FROM given, unnest(people) AS person GROUP BY 1) AS seats
        WHERE id = person";
    let mut after = -1_i64;
    loop {
        let mut given = Vec::new();
        for row in connection.run(next, &[&after, &GAMES_A_STEP]).await? {
            after = row.try_get(0)?;
            let game = record::decode(row.try_get(1)?)?;
            let (list, place) = Billing::of(&game).map(|at| (at.list, at.place)).unzip();
            given.push(json!({
                "game": after, "bot": game.bot().is_some(), "list": list, "place": place,
                "began": millis(game.turn_began), "due": millis(game.due()),
                "people": Vec::from_iter(game.people().map(|person| person.bits())),
            }));
        }
        if given.is_empty() {
            break;
        }
        connection.run(adopt, &[&json!(given).to_string()]).await?;
    }
    let tally = "UPDATE service SET last_time = $1, (games, bot_games) =
                     (SELECT count(*), count(*) FILTER (WHERE against_bot) FROM games WHERE unfinished)";
    connection.run(tally, &[&time]).await.map(drop)
}

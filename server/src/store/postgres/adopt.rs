//! Filling in what nodes keep around a game in play, for games that came as bare records.

use serde_json::json;

use super::connection::Connection;
use super::orders::LobbyColumns;
use crate::base::time::millis;
use crate::store::{StoreError, record};

const GAMES_A_STEP: i64 = 2000;

/// Each game is left with no node, as if the service had stopped at `time`.
pub(super) async fn games_in_play(connection: &Connection, time: i64) -> Result<(), StoreError> {
    let next = "SELECT number, record FROM games WHERE unfinished AND number > $1 ORDER BY number LIMIT $2";
    let adopt = "
        WITH given AS (
            SELECT * FROM jsonb_to_recordset($1::text::jsonb)
            AS given (game bigint, bot boolean, list int, place bigint, began bigint, due bigint, people bigint[],
                      is_slow boolean, challenged bigint)
        ), adopted AS (
            UPDATE games SET against_bot = bot, slow = is_slow, list = given.list, place = given.place, turn_time = began,
                deadline_time = due, due_time = due__build(due, given.list, unlisted)
            FROM given WHERE number = game
        )
        UPDATE players SET playing = playing || live_games, slow = slow || slow_games, challenges = challenges || waiting
        FROM (SELECT person, array_agg(game ORDER BY game) FILTER (WHERE person = ANY (people) AND NOT is_slow) AS live_games,
                  array_agg(game ORDER BY game) FILTER (WHERE person = ANY (people) AND is_slow) AS slow_games,
                  array_agg(game ORDER BY game) FILTER (WHERE person = challenged) AS waiting
              FROM given, unnest(people || challenged) AS person GROUP BY 1) AS seats
        WHERE id = person";
    let mut after = -1_i64;
    loop {
        let mut given = Vec::new();
        for row in connection.run(next, &[&after, &GAMES_A_STEP]).await? {
            after = row.try_get(0)?;
            let game = record::decode(row.try_get(1)?)?;
            let (list, place) = LobbyColumns::of(&game).map(|at| (at.list, at.place)).unzip();
            given.push(json!({
                "game": after, "bot": game.bot().is_some(), "list": list, "place": place,
                "began": millis(game.turn_began), "due": millis(game.due()),
                "is_slow": game.is_slow(), "challenged": game.challenged().map(|player| player.bits()),
                "people": Vec::from_iter(game.people().map(|person| person.bits())),
            }));
        }
        if given.is_empty() {
            break;
        }
        connection.run(adopt, &[&json!(given).to_string()]).await?;
    }
    let tally = "UPDATE service SET last_time = $1, (games, bot_games) =
                     (SELECT count(*), count(*) FILTER (WHERE against_bot) FROM games WHERE unfinished AND NOT slow)";
    connection.run(tally, &[&time]).await.map(drop)
}

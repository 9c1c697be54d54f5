//! What a commit writes beside the journal: finished games, their players' lists, and players.

use futures::try_join;

use super::connection::{Connection, in_order};
use crate::account::{Identity, Standing};
use crate::base::time::millis;
use crate::game::Game;
use crate::store::game_ids::GameKey;
use crate::store::record::GameRow;
use crate::store::{Batch, PlayerChange, StoreError, Transaction, history};

const PUT_GAMES: &str = "
    INSERT INTO games SELECT * FROM unnest($1::bigint[], $2::boolean[], $3::bigint[], $4::bigint[], $5::bytea[], $6::bigint[])
    ORDER BY 1
    ON CONFLICT (number) DO UPDATE
    SET unfinished = excluded.unfinished, aborted_time = excluded.aborted_time, record = excluded.record, seq = excluded.seq
    WHERE games.seq < excluded.seq";
const LIST: &str = "INSERT INTO history SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[])
                    ON CONFLICT DO NOTHING";
const SAVE: &str = "INSERT INTO players VALUES ($1, $2, $3, $4, $5) ON CONFLICT (id) DO UPDATE SET name = $2, program = $4";
const RATE: &str = "
    INSERT INTO standings VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (player, variant) DO UPDATE
    SET (rating, deviation, volatility, rated_games, rated_ms, ranked, bot_strength, bot_games) = ($3, $4, $5, $6, $7, $8, $9, $10)";
const FORGET: &str = "WITH player AS (DELETE FROM players WHERE id = $1), ratings AS (DELETE FROM standings WHERE player = $1)
                      INSERT INTO forgotten VALUES ($1) ON CONFLICT DO NOTHING";
const SEEN: &str = "UPDATE players SET seen_time = $2 WHERE id = ANY($1)";
pub(super) const STATEMENTS: &[&str] = &[PUT_GAMES, LIST, SAVE, RATE, FORGET, SEEN];

pub(super) async fn write(
    connection: &Connection,
    key: GameKey,
    transactions: &[&Transaction],
    batch: &Batch,
) -> Result<(), StoreError> {
    let games = || transactions.iter().flat_map(|transaction| &transaction.games);
    let changes = transactions.iter().flat_map(|transaction| &transaction.players);
    let seen: Vec<i64> = batch.seen.iter().map(|id| id.bits() as i64).collect();
    try_join!(
        put_games(connection, key, games().filter(|game| game.is_over()).collect()),
        list(connection, key, games().filter(|game| game.next.is_none()).collect()),
        in_order(changes.map(|change| change_player(connection, change)).collect::<Vec<_>>()),
        in_order((!seen.is_empty()).then_some(async {
            connection.run(SEEN, &[&seen, &(millis(batch.time) as i64)]).await
        })),
    )
    .map(drop)
}

/// Never replaces a later state.
pub(super) async fn put_games(
    connection: &Connection,
    key: GameKey,
    games: Vec<&Game>,
) -> Result<(), StoreError> {
    let mut columns: (Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>) = Default::default();
    columns.extend(games.iter().map(|game| {
        let GameRow { unfinished, aborted_time, invite, record } = GameRow::of(game);
        (
            key.number(game.id),
            unfinished,
            aborted_time,
            invite.map(|invite| invite.bits() as i64),
            record,
            game.seq as i64,
        )
    }));
    if !games.is_empty() {
        connection
            .run(
                PUT_GAMES,
                &[&columns.0, &columns.1, &columns.2, &columns.3, &columns.4, &columns.5],
            )
            .await?;
    }
    Ok(())
}

async fn list(connection: &Connection, key: GameKey, games: Vec<&Game>) -> Result<(), StoreError> {
    let mut columns: (Vec<i64>, Vec<i64>, Vec<i64>, Vec<i64>) = Default::default();
    for game in games {
        let entries = history::entries(game);
        columns.extend(entries.map(|(player, shelf, ended_ms)| {
            (player.bits() as i64, shelf as i64, ended_ms, key.number(game.id))
        }));
    }
    if !columns.0.is_empty() {
        connection.run(LIST, &[&columns.0, &columns.1, &columns.2, &columns.3]).await?;
    }
    Ok(())
}

async fn change_player(connection: &Connection, change: &PlayerChange) -> Result<(), StoreError> {
    let id = change.player().bits() as i64;
    match change {
        PlayerChange::Enrol(identity) | PlayerChange::Update(identity) => {
            let Identity { name, token_hash, program, seen, .. } = identity;
            connection
                .run(
                    SAVE,
                    &[
                        &id,
                        &name.as_str(),
                        &token_hash.as_slice(),
                        program,
                        &(millis(*seen) as i64),
                    ],
                )
                .await
        }
        PlayerChange::Rate(_, Standing { variant, rating, adaptive }) => {
            let glicko = rating.glicko;
            connection
                .run(
                    RATE,
                    &[
                        &id,
                        &variant.to_string(),
                        &glicko.rating,
                        &glicko.deviation,
                        &glicko.volatility,
                        &i64::from(rating.games),
                        &(rating.last_game_unix_ms as i64),
                        &!rating.is_provisional(),
                        &f64::from(adaptive.strength),
                        &i64::from(adaptive.games),
                    ],
                )
                .await
        }
        PlayerChange::Forget(_) => connection.run(FORGET, &[&id]).await,
    }
    .map(drop)
}

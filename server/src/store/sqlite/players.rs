//! Reading and writing players and their standings.

use std::time::Duration;

use noughts_bot::Adaptive;
use noughts_protocol::PlayerId;
use noughts_rules::Variant;
use rusqlite::{Connection, Row, params};
use skillratings::glicko2::Glicko2Rating;

use super::Database;
use crate::account::{Account, Identity, Standing};
use crate::rating::Rating;
use crate::store::{PlayerChange, Ranked, StoreError, StoredPlayer};
use crate::time::{Time, millis};

impl Database {
    pub(crate) fn player(&self, id: PlayerId) -> Result<Option<StoredPlayer>, StoreError> {
        let key = [id.bits() as i64];
        let mut players = self.connection.prepare_cached("SELECT * FROM players WHERE id = ?1")?;
        let Some(identity) = players.query_and_then(key, identity)?.next().transpose()? else {
            return Ok(None);
        };
        let mut standings =
            self.connection.prepare_cached("SELECT * FROM standings WHERE player = ?1")?;
        let standings = standings.query_and_then(key, standing)?.collect::<Result<_, _>>()?;
        Ok(Some(StoredPlayer {
            account: Account { identity, standings },
            last_game: self.last_game(id)?,
        }))
    }

    pub(crate) fn leaderboard(
        &self,
        variant: Variant,
        limit: usize,
    ) -> Result<Vec<Ranked>, StoreError> {
        let mut statement = self.connection.prepare_cached(
            "SELECT * FROM standings INDEXED BY standings_ranked CROSS JOIN players ON id = player
             WHERE variant = ?1 AND ranked = 1 ORDER BY rating DESC",
        )?;
        let rows = statement.query_and_then([variant.to_string()], |row| {
            Ok((identity(row)?, standing(row)?.rating))
        })?;
        rows.take(limit).collect()
    }
}

pub(super) fn write(connection: &Connection, change: &PlayerChange) -> rusqlite::Result<()> {
    let id = change.player().bits() as i64;
    match change {
        PlayerChange::Enrol(identity) | PlayerChange::Update(identity) => {
            let Identity { name, token_hash, program, seen, .. } = identity;
            let save = "INSERT INTO players (id, name, token_hash, program, seen_time) VALUES (?1, ?2, ?3, ?4, ?5)
                        ON CONFLICT (id) DO UPDATE SET name = ?2, program = ?4";
            connection.prepare_cached(save)?.execute(params![
                id,
                name.as_str(),
                token_hash,
                program,
                millis(*seen) as i64
            ])?;
        }
        PlayerChange::Rate(_, Standing { variant, rating, adaptive }) => {
            let rate =
                "INSERT OR REPLACE INTO standings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)";
            connection.prepare_cached(rate)?.execute(params![
                id,
                variant.to_string(),
                rating.glicko.rating,
                rating.glicko.deviation,
                rating.glicko.volatility,
                rating.games,
                rating.last_game_unix_ms as i64,
                !rating.is_provisional(),
                adaptive.strength,
                adaptive.games,
            ])?;
        }
        PlayerChange::Forget(_) => {
            delete(connection, id)?;
            connection.execute("INSERT OR IGNORE INTO forgotten VALUES (?1)", [id])?;
        }
    }
    Ok(())
}

pub(super) fn delete(connection: &Connection, id: i64) -> rusqlite::Result<()> {
    connection.prepare_cached("DELETE FROM players WHERE id = ?1")?.execute([id])?;
    connection.prepare_cached("DELETE FROM standings WHERE player = ?1")?.execute([id]).map(drop)
}

pub(super) fn mark_seen(connection: &Connection, id: PlayerId, time: Time) -> rusqlite::Result<()> {
    let mut statement =
        connection.prepare_cached("UPDATE players SET seen_time = ?2 WHERE id = ?1")?;
    statement.execute([id.bits() as i64, millis(time) as i64]).map(drop)
}

fn identity(row: &Row) -> Result<Identity, StoreError> {
    Ok(Identity {
        id: PlayerId::from_bits(row.get::<_, i64>("id")? as u64),
        name: row
            .get::<_, String>("name")?
            .parse()
            .map_err(|why| StoreError::damaged("a player", why))?,
        token_hash: row.get("token_hash")?,
        program: row.get("program")?,
        seen: Duration::from_millis(row.get::<_, i64>("seen_time")? as u64),
    })
}

fn standing(row: &Row) -> Result<Standing, StoreError> {
    let glicko = Glicko2Rating {
        rating: row.get("rating")?,
        deviation: row.get("deviation")?,
        volatility: row.get("volatility")?,
    };
    Ok(Standing {
        variant: row
            .get::<_, String>("variant")?
            .parse()
            .map_err(|why| StoreError::damaged("a rating", why))?,
        rating: Rating {
            glicko,
            games: row.get("rated_games")?,
            last_game_unix_ms: row.get::<_, i64>("rated_ms")? as u64,
        },
        adaptive: Adaptive { strength: row.get("bot_strength")?, games: row.get("bot_games")? },
    })
}

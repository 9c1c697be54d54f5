//! Reading and writing players and their standings.

use noughts_protocol::PlayerId;

use rusqlite::{Connection, Row, params};

use crate::account::{Account, Identity, Standing};
use crate::base::time::{Time, millis};
use crate::store::columns::{self, Columns};
use crate::store::{Ladder, PlayerChange, Ranked, StoreError, particulars};

pub(super) fn account(
    connection: &Connection,
    id: PlayerId,
) -> Result<Option<Account>, StoreError> {
    let key = [id.bits() as i64];
    let mut players = connection.prepare_cached("SELECT * FROM players WHERE id = ?1")?;
    let Some(identity) =
        players.query_and_then(key, |row| columns::identity(row))?.next().transpose()?
    else {
        return Ok(None);
    };
    let mut standings = connection.prepare_cached("SELECT * FROM standings WHERE player = ?1")?;
    let standings =
        standings.query_and_then(key, |row| columns::standing(row))?.collect::<Result<_, _>>()?;
    Ok(Some(Account { identity, standings }))
}

pub(super) fn leaderboard(
    connection: &Connection,
    Ladder { variant, ranked, active_since_ms, limit }: Ladder,
) -> Result<Vec<Ranked>, StoreError> {
    let mut statement = connection.prepare_cached(
        "SELECT * FROM standings INDEXED BY standings_listed CROSS JOIN players ON id = player
         WHERE variant = ?1 AND ranked = ?2 AND rated_games > 0 AND rated_ms >= ?3 ORDER BY rating DESC",
    )?;
    statement
        .query_and_then(params![variant.to_string(), ranked, active_since_ms as i64], |row| {
            columns::ranked(row)
        })?
        .take(limit)
        .collect()
}

pub(super) fn write(connection: &Connection, change: &PlayerChange) -> rusqlite::Result<()> {
    let id = change.player().bits() as i64;
    match change {
        PlayerChange::Enrol(identity) | PlayerChange::Update(identity) => {
            let Identity { name, token_hash, program, seen, hidden, particulars, .. } = identity;
            let save = "INSERT INTO players (id, name, token_hash, program, seen_time, hidden, particulars) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
                        ON CONFLICT (id) DO UPDATE SET name = ?2, program = ?4, hidden = ?6, particulars = ?7";
            connection.prepare_cached(save)?.execute(params![
                id,
                name.as_str(),
                token_hash,
                program,
                millis(*seen) as i64,
                hidden,
                particulars::encode(particulars)
            ])?;
        }
        PlayerChange::Rate(_, standing @ Standing { variant, rating, adaptive, opponents }) => {
            let rate = "INSERT OR REPLACE INTO standings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)";
            connection.prepare_cached(rate)?.execute(params![
                id,
                variant.to_string(),
                rating.glicko.rating,
                rating.glicko.deviation,
                rating.glicko.volatility,
                rating.games,
                rating.last_game_unix_ms as i64,
                standing.is_ranked(),
                adaptive.strength,
                adaptive.games,
                opponents.count,
                opponents.first[0] as i64,
                opponents.first[1] as i64,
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
    let deletions = [
        "DELETE FROM players WHERE id = ?1",
        "DELETE FROM standings WHERE player = ?1",
        "DELETE FROM chat WHERE player = ?1",
        "DELETE FROM subscriptions WHERE player = ?1",
        "DELETE FROM ssh_keys WHERE player = ?1",
        "DELETE FROM reports WHERE rowid IN (SELECT rowid FROM reports INDEXED BY reports_by_people WHERE ?1 IN (reporter, x, o))",
    ];
    deletions
        .into_iter()
        .try_for_each(|sql| connection.prepare_cached(sql)?.execute([id]).map(drop))
}

pub(super) fn mark_seen(connection: &Connection, id: PlayerId, time: Time) -> rusqlite::Result<()> {
    let mut statement =
        connection.prepare_cached("UPDATE players SET seen_time = ?2 WHERE id = ?1")?;
    statement.execute([id.bits() as i64, millis(time) as i64]).map(drop)
}

impl Columns for Row<'_> {
    fn integer(&self, name: &str) -> Result<i64, StoreError> {
        Ok(self.get(name)?)
    }

    fn real(&self, name: &str) -> Result<f64, StoreError> {
        Ok(self.get(name)?)
    }

    fn flag(&self, name: &str) -> Result<bool, StoreError> {
        Ok(self.get(name)?)
    }

    fn text(&self, name: &str) -> Result<String, StoreError> {
        Ok(self.get(name)?)
    }

    fn bytes(&self, name: &str) -> Result<Vec<u8>, StoreError> {
        Ok(self.get(name)?)
    }
}

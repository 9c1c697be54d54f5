//! The records between players, and whom a player knows.

use std::cmp::Reverse;

use noughts_protocol::{PlayerId, Tally};
use noughts_rules::Variant;
use rusqlite::{Connection, params};

use crate::store::inquiry::MOST_RIVAL_ROWS;
use crate::store::rivals::{Additions, Meetings, Rivalry};
use crate::store::{Acquaintance, MOST_SEARCHED, Search, StoreError, columns, record};

const GAMES_A_STEP: usize = 10_000;

/// A deleted player gets no row, and is in none. An `IN` would build a table for each row.
pub(super) fn add(connection: &Connection, additions: &Additions) -> rusqlite::Result<()> {
    let mut add = connection.prepare_cached(
        "INSERT INTO rivals SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8
         WHERE EXISTS (SELECT 1 FROM players WHERE id = ?1) AND EXISTS (SELECT 1 FROM players WHERE id = ?2)
         ON CONFLICT DO UPDATE SET wins = wins + ?5, draws = draws + ?6, losses = losses + ?7, last_ms = max(last_ms, ?8)",
    )?;
    for (player, Rivalry { variant, other, private }, Meetings { tally, last_ms }) in
        additions.all()
    {
        let (player, other, last_ms) = (player.bits() as i64, other.bits() as i64, *last_ms as i64);
        add.execute(params![
            player,
            other,
            variant.to_string(),
            private,
            tally.wins,
            tally.draws,
            tally.losses,
            last_ms
        ])?;
    }
    Ok(())
}

/// For the migration that makes the table. The results in the journal are counted when that is archived.
pub(super) fn count_stored_games(connection: &Connection) -> Result<(), StoreError> {
    let mut finished = connection.prepare("SELECT record FROM games WHERE unfinished = 0")?;
    let mut records = finished.query_map([], |row| row.get::<_, Vec<u8>>(0))?.peekable();
    while records.peek().is_some() {
        let mut additions = Additions::default();
        for bytes in records.by_ref().take(GAMES_A_STEP) {
            match record::decode(&bytes?) {
                Ok(game) => additions.count(&game),
                Err(error) => tracing::warn!(%error, "a game is passed over"),
            }
        }
        add(connection, &additions)?;
    }
    Ok(())
}

/// The rows, with what the journal has yet to add to them.
pub(super) struct Rivals<'a> {
    pub connection: &'a Connection,
    pub unarchived: &'a Additions,
}

impl Rivals<'_> {
    pub(super) fn versus(
        &self,
        player: PlayerId,
        other: PlayerId,
        with_private: bool,
    ) -> Result<Vec<(Variant, Tally)>, StoreError> {
        let mut select = self.connection.prepare_cached(
            "SELECT * FROM rivals WHERE player = ?1 AND other = ?2 AND private <= ?3",
        )?;
        let wanted = params![player.bits() as i64, other.bits() as i64, with_private];
        let recent = self
            .unarchived
            .of(player)
            .filter(|(key, _)| key.other == other && (with_private || !key.private));
        let recent = recent.map(|(key, meetings)| Ok((key.variant, meetings.tally)));
        select.query_and_then(wanted, |row| columns::tally(row))?.chain(recent).collect()
    }

    pub(super) fn search(&self, search: &Search) -> Result<Vec<Acquaintance>, StoreError> {
        let met = search.opponents.iter().copied().chain(self.latest_opponents(search.asker)?);
        let candidates =
            met.map(|id| (id, true)).chain(search.blocked.iter().map(|&id| (id, false)));
        let mut select = self
            .connection
            .prepare_cached("SELECT id, name, program FROM players WHERE id = ?1")?;
        let mut read = |id: PlayerId, met| {
            select
                .query_and_then([id.bits() as i64], |row| columns::acquaintance(row, met))?
                .next()
                .transpose()
        };
        search.choose(candidates.filter_map(|(id, met)| read(id, met).transpose()))
    }

    fn latest_opponents(&self, player: PlayerId) -> Result<Vec<PlayerId>, StoreError> {
        let mut select = self.connection.prepare_cached(
            "SELECT max(last_ms), other FROM (SELECT other, last_ms FROM rivals WHERE player = ?1 LIMIT ?2) GROUP BY other",
        )?;
        let stored = select.query_map([player.bits() as i64, MOST_RIVAL_ROWS], |row| {
            Ok((row.get::<_, i64>(0)? as u64, PlayerId::from_bits(row.get::<_, i64>(1)? as u64)))
        })?;
        let recent =
            self.unarchived.of(player).map(|(key, meetings)| Ok((meetings.last_ms, key.other)));
        let mut opponents = stored.chain(recent).collect::<Result<Vec<_>, _>>()?;
        opponents.sort_unstable_by_key(|&last| Reverse(last));
        Ok(opponents.into_iter().take(MOST_SEARCHED).map(|(_, other)| other).collect())
    }
}

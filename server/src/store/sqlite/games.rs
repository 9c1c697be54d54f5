//! Reading games: by id, by invite, and by player.

use noughts_protocol::{GameId, Invite, PlayerId};
use rusqlite::{OptionalExtension, params};

use super::Database;
use crate::game::Game;
use crate::store::history::{END, Shelf, SortKey};
use crate::store::{Page, PageQuery, StoreError, record};

impl Database {
    pub(crate) fn game(&self, id: GameId) -> Result<Option<Game>, StoreError> {
        self.numbered_game(self.key.number(id))
    }

    pub(crate) fn invited_game(&self, invite: Invite) -> Result<Option<Game>, StoreError> {
        let number = match self.recent.invites.get(&invite) {
            Some(&number) => Some(number),
            None => self
                .connection
                .prepare_cached("SELECT max(number) FROM games WHERE invite = ?1")?
                .query_row([invite.bits() as i64], |row| row.get(0))?,
        };
        number.map_or(Ok(None), |number| self.numbered_game(number))
    }

    pub(crate) fn history(&self, player: PlayerId, query: PageQuery) -> Result<Page, StoreError> {
        let places =
            self.newest(player, query.shelves(), query.start(self.key), query.limit + 1)?;
        let games = places.iter().filter_map(|&(_, number)| self.numbered_game(number).transpose());
        Ok(query.page(games.collect::<Result<_, _>>()?))
    }

    pub(super) fn last_game(&self, player: PlayerId) -> Result<Option<GameId>, StoreError> {
        let newest =
            self.newest(player, &[Shelf::Public, Shelf::Private, Shelf::Unlisted], END, 1)?;
        Ok(newest.first().map(|&(_, number)| self.key.id(number)))
    }

    pub(super) fn unfinished_games(&self) -> Result<Vec<Game>, StoreError> {
        let mut statement =
            self.connection.prepare("SELECT number, record FROM games WHERE unfinished = 1")?;
        let mut games = Vec::new();
        for row in statement.query_map([], |row| <(i64, Vec<u8>)>::try_from(row))? {
            let (number, bytes) = row?;
            if !self.recent.games.contains_key(&number) {
                games.push(record::decode(&bytes)?);
            }
        }
        for row in self.recent.games.values().filter(|row| row.unfinished) {
            games.push(record::decode(&row.record)?);
        }
        Ok(games)
    }

    fn numbered_game(&self, number: i64) -> Result<Option<Game>, StoreError> {
        if let Some(row) = self.recent.games.get(&number) {
            return record::decode(&row.record).map(Some);
        }
        let mut statement =
            self.connection.prepare_cached("SELECT record FROM games WHERE number = ?1")?;
        let bytes: Option<Vec<u8>> = statement.query_row([number], |row| row.get(0)).optional()?;
        bytes.map(|bytes| record::decode(&bytes)).transpose()
    }

    /// One index range a shelf, so that the cost does not depend on how much is stored or hidden.
    fn newest(
        &self,
        player: PlayerId,
        shelves: &[Shelf],
        before: SortKey,
        limit: usize,
    ) -> Result<Vec<SortKey>, StoreError> {
        let mut statement = self.connection.prepare_cached(
            "SELECT ended_ms, game FROM history WHERE player = ?1 AND shelf = ?2 AND (ended_ms, game) < (?3, ?4)
             ORDER BY ended_ms DESC, game DESC",
        )?;
        let mut places = Vec::new();
        for &shelf in shelves {
            let recent = self.recent.history.range(..(player, shelf, before.0, before.1)).rev();
            let own = recent.take_while(|entry| (entry.0, entry.1) == (player, shelf));
            places.extend(own.take(limit).map(|entry| (entry.2, entry.3)));
            let from = params![player.bits() as i64, shelf as i64, before.0, before.1];
            for place in statement.query_map(from, |row| SortKey::try_from(row))?.take(limit) {
                places.push(place?);
            }
        }
        places.sort_unstable_by(|a, b| b.cmp(a));
        places.dedup();
        places.truncate(limit);
        Ok(places)
    }
}

//! Reading games: by id, by invite, and by player.

use noughts_protocol::{GameId, Invite, PlayerId};
use rusqlite::{Connection, OptionalExtension, params};

use super::journal::Journal;
use crate::game::Game;
use crate::store::history::{END, Shelf, SortKey};
use crate::store::{Page, PageQuery, StoreError, record};

pub(super) struct Games<'a> {
    pub connection: &'a Connection,
    pub journal: &'a Journal,
}

impl Games<'_> {
    pub(super) fn by_id(&self, id: GameId) -> Result<Option<Game>, StoreError> {
        self.numbered_game(self.journal.key().number(id))
    }

    pub(super) fn by_invite(&self, invite: Invite) -> Result<Option<Game>, StoreError> {
        let number = match self.journal.invited_game(invite) {
            Some(number) => Some(number),
            None => self
                .connection
                .prepare_cached("SELECT max(number) FROM games WHERE invite = ?1")?
                .query_row([invite.bits() as i64], |row| row.get(0))?,
        };
        number.map_or(Ok(None), |number| self.numbered_game(number))
    }

    pub(super) fn history(&self, player: PlayerId, query: PageQuery) -> Result<Page, StoreError> {
        let places =
            self.newest(player, query.shelves(), query.start(self.journal.key()), query.limit + 1)?;
        let games = places.iter().filter_map(|&(_, number)| self.numbered_game(number).transpose());
        Ok(query.page(games.collect::<Result<_, _>>()?))
    }

    pub(super) fn last_of(&self, player: PlayerId) -> Result<Option<GameId>, StoreError> {
        let newest =
            self.newest(player, &[Shelf::Public, Shelf::Private, Shelf::Unlisted], END, 1)?;
        Ok(newest.first().map(|&(_, number)| self.journal.key().id(number)))
    }

    pub(super) fn unfinished(&self) -> Result<Vec<Game>, StoreError> {
        let mut statement =
            self.connection.prepare("SELECT number, record FROM games WHERE unfinished = 1")?;
        let mut games = Vec::new();
        for row in statement.query_map([], |row| <(i64, Vec<u8>)>::try_from(row))? {
            let (number, bytes) = row?;
            if self.journal.game(number).is_none() {
                games.push(record::decode(&bytes)?);
            }
        }
        for (_, row) in self.journal.games().into_iter().filter(|(_, row)| row.unfinished) {
            games.push(record::decode(&row.record)?);
        }
        Ok(games)
    }

    fn numbered_game(&self, number: i64) -> Result<Option<Game>, StoreError> {
        if let Some(row) = self.journal.game(number) {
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
            places.extend(self.journal.history(player, shelf, before).take(limit));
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

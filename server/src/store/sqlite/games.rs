//! Reading games: by id, by invite, and by player.

use std::collections::BTreeMap;

use noughts_protocol::{GameId, Invite, PlayerId};
use rusqlite::{Connection, OptionalExtension, params};

use super::journal::Journal;
use crate::base::time::{Time, millis};
use crate::game::{Game, Role};
use crate::store::history::{END, Shelf, SortKey};
use crate::store::{Page, PageQuery, SLOW_GAMES_WAKE_AHEAD, StoreError, record};

/// More slow games than this that are due together wait for the next housekeeping.
const MOST_WOKEN: i64 = 10_000;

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

    /// The player's slow games, and the challenges that wait for them.
    pub(super) fn seats_of(&self, player: PlayerId) -> Result<Vec<(GameId, Role)>, StoreError> {
        let mut statement = self
            .connection
            .prepare_cached("SELECT game, challenged FROM seats WHERE player = ?1")?;
        let stored = statement.query_map([player.bits() as i64], |row| {
            Ok((row.get(0)?, Some(if row.get(1)? { Role::Challenged } else { Role::Slow })))
        })?;
        let mut seats = stored.collect::<Result<BTreeMap<i64, _>, _>>()?;
        seats.extend(self.journal.seats(player));
        Ok(seats
            .into_iter()
            .filter_map(|(number, role)| Some((self.journal.key().id(number), role?)))
            .collect())
    }

    /// The slow games that will soon end by themselves. A damaged one is left for whoever opens it to find.
    pub(super) fn due_soon(&self, now: Time) -> Result<Vec<Game>, StoreError> {
        let horizon = millis(now + SLOW_GAMES_WAKE_AHEAD) as i64;
        let mut statement = self.connection.prepare_cached(
            "SELECT number FROM games WHERE due_time <= ?1 ORDER BY due_time LIMIT ?2",
        )?;
        let mut numbers = statement
            .query_map([horizon, MOST_WOKEN], |row| row.get(0))?
            .collect::<Result<Vec<i64>, _>>()?;
        numbers.retain(|&number| self.journal.game(number).is_none());
        let recent = self
            .journal
            .games()
            .into_iter()
            .filter(|(_, row)| row.due_time.is_some_and(|due| due <= horizon));
        numbers.extend(recent.map(|&(number, _)| number));
        Ok(numbers.into_iter().filter_map(|number| self.numbered_game(number).ok()?).collect())
    }

    /// All that a start must hold.
    pub(super) fn unfinished(&self) -> Result<Vec<Game>, StoreError> {
        let mut statement = self.connection.prepare(
            "SELECT number, record FROM games WHERE unfinished = 1 AND due_time IS NULL",
        )?;
        let mut games = self.due_soon(self.journal.time())?;
        for row in statement.query_map([], |row| <(i64, Vec<u8>)>::try_from(row))? {
            let (number, bytes) = row?;
            if self.journal.game(number).is_none() {
                games.push(record::decode(&bytes)?);
            }
        }
        for (_, row) in self
            .journal
            .games()
            .into_iter()
            .filter(|(_, row)| row.unfinished && row.due_time.is_none())
        {
            games.push(record::decode(&row.record)?);
        }
        // The latest is a player's current one.
        games.sort_by_cached_key(|game| self.journal.key().number(game.id));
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

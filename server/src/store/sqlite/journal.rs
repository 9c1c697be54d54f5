//! The journal: commits as rows of game records, mirrored in memory until their games are archived in key order.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use foldhash::HashMap;
use noughts_protocol::{GameId, Invite, PlayerId};
use rusqlite::{Connection, params};

use super::rivals;
use crate::base::time::{Time, millis};
use crate::game::{Game, Role};
use crate::store::game_ids::GameKey;
use crate::store::history::{self, Shelf, SortKey};
use crate::store::record::{self, GameRow};
use crate::store::rivals::Additions;
use crate::store::{Batch, StoreError};

/// These bound the journal, the memory that mirrors it, a start's replay, and the pause for archiving.
const MOST_BYTES: usize = 1 << 20;
const MOST_ENTRIES: usize = 500;
/// A probe is as large as a busy commit, so that a nearly full disk does not pass for a healthy one.
const PROBE_BYTES: usize = 16 * 1024;

/// One commit's row.
pub(super) struct Entry<'a> {
    time: Time,
    games: Vec<(&'a Game, GameRow)>,
    /// A run of records, each after its length in two bytes. A length of 0 begins padding.
    bytes: Vec<u8>,
}

impl Entry<'_> {
    pub(super) fn of(batch: &Batch) -> Entry<'_> {
        let games = batch.transactions.iter().flat_map(|transaction| &transaction.games);
        let games: Vec<_> = games.map(|game| (game, GameRow::of(game))).collect();
        let mut bytes = Vec::with_capacity(games.iter().map(|(_, row)| row.record.len() + 2).sum());
        for (_, row) in &games {
            bytes.extend((row.record.len() as u16).to_le_bytes());
            bytes.extend(&row.record);
        }
        if batch.probe {
            bytes.resize(bytes.len() + PROBE_BYTES, 0);
        }
        Entry { time: batch.time, games, bytes }
    }

    pub(super) fn records(&self) -> &[u8] {
        &self.bytes
    }
}

pub(super) fn append(connection: &Connection, time: Time, records: &[u8]) -> rusqlite::Result<()> {
    let mut append =
        connection.prepare_cached("INSERT INTO journal (at_time, games) VALUES (?1, ?2)")?;
    append.execute(params![millis(time) as i64, records]).map(drop)
}

/// What the journal and the move log hold and the tables do not yet. Every read looks here first.
pub(super) struct Journal {
    key: GameKey,
    time: Time,
    /// Each with its number, which is worked out once a game and not once a move.
    games: HashMap<GameId, (i64, GameRow)>,
    invites: HashMap<Invite, i64>,
    /// Player, shelf, date and game number.
    history: BTreeSet<(PlayerId, Shelf, i64, i64)>,
    /// By player and game number: the rows of `seats` that are to be written, or else deleted.
    seats: BTreeMap<(PlayerId, i64), Option<Role>>,
    results: Additions,
    /// The first number that no archived game has had.
    next_archived: i64,
    bytes: usize,
    entries: usize,
}

impl Journal {
    pub(super) fn empty(key: GameKey, time: Time) -> Journal {
        let (games, invites, history, seats, results) = Default::default();
        Journal {
            key,
            time,
            games,
            invites,
            history,
            seats,
            results,
            next_archived: 0,
            bytes: 0,
            entries: 0,
        }
    }

    /// Reads the stored journal back.
    pub(super) fn replay(connection: &Connection) -> Result<Journal, StoreError> {
        let service = "SELECT game_key, next_game, last_time FROM service";
        let (key, next_archived, last_time): (_, i64, i64) =
            connection.query_row(service, [], |row| row.try_into())?;
        let time = Duration::from_millis(last_time as u64);
        let mut journal = Journal { next_archived, ..Journal::empty(GameKey(key), time) };
        let mut statement =
            connection.prepare("SELECT at_time, games FROM journal ORDER BY position")?;
        let mut entries = statement.query([])?;
        while let Some(entry) = entries.next()? {
            let (time, records): (i64, Vec<u8>) = entry.try_into()?;
            journal.replay_entry(Duration::from_millis(time as u64), &records)?;
        }
        Ok(journal)
    }

    pub(super) fn replay_entry(&mut self, time: Time, mut rest: &[u8]) -> Result<(), StoreError> {
        self.time = self.time.max(time);
        self.count_entry(rest.len());
        while let Some((length, tail)) =
            rest.split_first_chunk().filter(|(length, _)| **length != [0, 0])
        {
            let (bytes, tail) = tail
                .split_at_checked(u16::from_le_bytes(*length).into())
                .ok_or_else(|| StoreError::damaged("the journal", "an entry is cut short"))?;
            let game = record::decode(bytes)?;
            self.put(&game, GameRow::of(&game));
            rest = tail;
        }
        Ok(())
    }

    /// Takes in an entry that has been committed.
    pub(super) fn remember(&mut self, entry: Entry) {
        self.time = self.time.max(entry.time);
        self.count_entry(entry.bytes.len());
        entry.games.into_iter().for_each(|(game, row)| self.put(game, row));
    }

    /// Takes in the entries that came after its own. They count as one, since they are saved so.
    pub(super) fn absorb(&mut self, later: Journal) {
        if later.is_empty() {
            return;
        }
        self.time = self.time.max(later.time);
        self.count_entry(later.bytes);
        self.games.extend(later.games);
        self.invites.extend(later.invites);
        self.history.extend(later.history);
        self.seats.extend(later.seats);
        self.results.absorb(later.results);
    }

    fn put(&mut self, game: &Game, row: GameRow) {
        let held = self.games.get(&game.id).map(|&(number, _)| number);
        let number = held.unwrap_or_else(|| self.key.number(game.id));
        self.history.extend(
            history::entries(game)
                .map(|(player, shelf, ended_ms)| (player, shelf, ended_ms, number)),
        );
        self.invites.extend(row.invite.filter(|_| held.is_none()).map(|invite| (invite, number)));
        self.games.insert(game.id, (number, row));
        if game.has_just_ended() {
            self.results.count(game);
        }
        // A private game without an invite may have been a challenge until this state.
        let may_end_challenge = game.terms.private && game.invite.is_none() && game.ply() == 0;
        if game.is_slow() || may_end_challenge {
            let row = |player| {
                ((player, number), game.role_of(player).filter(|&role| role != Role::Live))
            };
            self.seats.extend(game.party().map(row));
        }
    }

    fn count_entry(&mut self, bytes: usize) {
        self.bytes += bytes;
        self.entries += 1;
    }

    pub(super) fn key(&self) -> GameKey {
        self.key
    }

    /// The service's time at the last commit.
    pub(super) fn time(&self) -> Time {
        self.time
    }

    pub(super) fn stop_at(&mut self, time: Time) {
        self.time = time;
    }

    pub(super) fn game(&self, number: i64) -> Option<&GameRow> {
        self.games.get(&self.key.id(number)).map(|(_, row)| row)
    }

    /// In the order of their numbers.
    pub(super) fn games(&self) -> Vec<&(i64, GameRow)> {
        let mut games = Vec::from_iter(self.games.values());
        games.sort_unstable_by_key(|(number, _)| number);
        games
    }

    pub(super) fn invited_game(&self, invite: Invite) -> Option<i64> {
        self.invites.get(&invite).copied()
    }

    /// A player's games on one shelf, newest first.
    pub(super) fn history(
        &self,
        player: PlayerId,
        shelf: Shelf,
        before: SortKey,
    ) -> impl Iterator<Item = SortKey> {
        let earlier = self.history.range(..(player, shelf, before.0, before.1)).rev();
        let own = earlier.take_while(move |entry| (entry.0, entry.1) == (player, shelf));
        own.map(|entry| (entry.2, entry.3))
    }

    pub(super) fn seats(&self, player: PlayerId) -> impl Iterator<Item = (i64, Option<Role>)> {
        self.seats
            .range((player, i64::MIN)..=(player, i64::MAX))
            .map(|(&(_, number), &role)| (number, role))
    }

    pub(super) fn results(&self) -> &Additions {
        &self.results
    }

    /// The first number that no game has had.
    pub(super) fn next_game(&self) -> i64 {
        self.games.values().map(|(number, _)| number + 1).fold(self.next_archived, i64::max)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries == 0
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes >= MOST_BYTES || self.entries >= MOST_ENTRIES
    }

    pub(super) fn postpone_archiving(&mut self) {
        (self.bytes, self.entries) = (0, 1);
    }

    /// [`Journal::clear`] follows the transaction's commit.
    pub(super) fn archive(&self, transaction: &Connection) -> rusqlite::Result<()> {
        let mut put = transaction
            .prepare_cached("INSERT OR REPLACE INTO games VALUES (?1, ?2, ?3, ?4, ?5, ?6)")?;
        for (number, row) in self.games() {
            let invite = row.invite.map(|invite| invite.bits() as i64);
            put.execute(params![
                number,
                row.unfinished,
                row.aborted_time,
                invite,
                row.record,
                row.due_time
            ])?;
        }
        let mut list =
            transaction.prepare_cached("INSERT OR IGNORE INTO history VALUES (?1, ?2, ?3, ?4)")?;
        for &(player, shelf, ended_ms, number) in &self.history {
            list.execute(params![player.bits() as i64, shelf as i64, ended_ms, number])?;
        }
        let mut seat =
            transaction.prepare_cached("INSERT OR REPLACE INTO seats VALUES (?1, ?2, ?3)")?;
        let mut unseat =
            transaction.prepare_cached("DELETE FROM seats WHERE player = ?1 AND game = ?2")?;
        for (&(player, number), role) in &self.seats {
            match role {
                Some(role) => {
                    seat.execute(params![player.bits() as i64, number, *role == Role::Challenged])
                }
                None => unseat.execute([player.bits() as i64, number]),
            }?;
        }
        rivals::add(transaction, &self.results)?;
        transaction.execute(
            "UPDATE service SET next_game = max(next_game, ?1), last_time = max(last_time, ?2)",
            [self.next_game(), millis(self.time) as i64],
        )?;
        transaction.execute("DELETE FROM journal", []).map(drop)
    }

    pub(super) fn clear(&mut self) {
        *self = Journal { next_archived: self.next_game(), ..Journal::empty(self.key, self.time) };
    }
}

//! The group commit, and reading the journal back.

use std::time::Duration;

use rusqlite::{TransactionBehavior, params};

use super::{Database, players};
use crate::base::time::millis;
use crate::store::record::GameRow;
use crate::store::{Batch, Key, Loaded, Reads, StoreError, Written, record};

/// A probe is as large as a busy commit, so that a nearly full disk does not pass for a healthy one.
const PROBE_BYTES: usize = 16 * 1024;

impl Database {
    pub(crate) fn exchange(&mut self, batch: &Batch) -> (Written, Reads) {
        let written = match batch.writes().then(|| self.commit(batch)) {
            None => Written::Nothing,
            Some(Ok(())) => Written::All,
            Some(Err(error)) => {
                if !self.failing {
                    tracing::error!(%error, "a commit failed");
                }
                Written::Failed
            }
        };
        if written != Written::Nothing {
            self.failing = written == Written::Failed;
        }
        let load =
            |key| self.load(key).inspect_err(|error| tracing::error!(%error, "a read failed"));
        (written, batch.loads.iter().map(|&key| (key, load(key))).collect())
    }

    pub(crate) fn load(&self, key: Key) -> Result<Option<Loaded>, StoreError> {
        let boxed = |game| Loaded::Game(Box::new(game));
        match key {
            Key::Game(id) => self.game(id).map(|game| game.map(boxed)),
            Key::Invite(invite) => self.invited_game(invite).map(|game| game.map(boxed)),
            Key::Player(id) => self.player(id).map(|player| player.map(Loaded::Player)),
        }
    }

    fn commit(&mut self, batch: &Batch) -> Result<(), StoreError> {
        let games = || batch.transactions.iter().flat_map(|transaction| &transaction.games);
        let rows: Vec<GameRow> = games().map(GameRow::of).collect();
        let mut entry = Vec::with_capacity(rows.iter().map(|row| row.record.len() + 2).sum());
        for row in &rows {
            entry.extend((row.record.len() as u16).to_le_bytes());
            entry.extend(&row.record);
        }
        if batch.probe {
            entry.resize(entry.len() + PROBE_BYTES, 0);
        }

        let changes = || batch.transactions.iter().flat_map(|transaction| &transaction.players);
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let append = "INSERT INTO journal (at_time, games) VALUES (?1, ?2)";
        transaction.prepare_cached(append)?.execute(params![millis(batch.time) as i64, entry])?;
        changes().try_for_each(|change| players::write(&transaction, change))?;
        batch.seen.iter().try_for_each(|&id| players::mark_seen(&transaction, id, batch.time))?;
        transaction.commit()?;

        self.time = batch.time;
        self.tidying |= batch.housekeeping;
        self.recent.count_entry(entry.len());
        games()
            .zip(rows)
            .for_each(|(game, row)| self.recent.put(self.key.number(game.id), game, row));
        if batch.forgets() {
            // So that their latest games have lost their name by the time that they are told.
            self.tidy();
        }
        Ok(())
    }

    /// An entry is a run of records, each after its length in two bytes. A length of 0 begins padding.
    pub(super) fn replay_journal(&mut self) -> Result<(), StoreError> {
        let mut statement =
            self.connection.prepare("SELECT at_time, games FROM journal ORDER BY position")?;
        let mut entries = statement.query([])?;
        while let Some(entry) = entries.next()? {
            let (time, entry): (i64, Vec<u8>) = entry.try_into()?;
            self.time = self.time.max(Duration::from_millis(time as u64));
            self.recent.count_entry(entry.len());
            let mut rest = &entry[..];
            while let Some((length, tail)) =
                rest.split_first_chunk().filter(|(length, _)| **length != [0, 0])
            {
                let (bytes, tail) = tail
                    .split_at_checked(u16::from_le_bytes(*length).into())
                    .ok_or_else(|| StoreError::damaged("the journal", "an entry is cut short"))?;
                let game = record::decode(bytes)?;
                self.recent.put(self.key.number(game.id), &game, GameRow::of(&game));
                rest = tail;
            }
        }
        Ok(())
    }
}

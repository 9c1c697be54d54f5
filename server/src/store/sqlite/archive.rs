//! Moving the journal's games into their tables, in bulk and in key order.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use noughts_protocol::{Invite, PlayerId};
use rusqlite::{TransactionBehavior, params};

use super::Database;
use crate::base::time::millis;
use crate::game::Game;
use crate::store::StoreError;
use crate::store::history::{self, Shelf};
use crate::store::record::GameRow;

/// These bound the journal, the memory that mirrors it, a start's replay, and the pause for archiving.
const MOST_JOURNAL_BYTES: usize = 1 << 20;
const MOST_JOURNAL_ENTRIES: usize = 2000;

/// What the journal holds and the tables do not yet. Every read looks here first.
#[derive(Default)]
pub(super) struct Recent {
    pub games: BTreeMap<i64, GameRow>,
    pub invites: HashMap<Invite, i64>,
    /// Player, shelf, date and game number.
    pub history: BTreeSet<(PlayerId, Shelf, i64, i64)>,
    journal_bytes: usize,
    journal_entries: usize,
}

impl Recent {
    pub(super) fn put(&mut self, number: i64, game: &Game, row: GameRow) {
        self.history.extend(
            history::entries(game)
                .map(|(player, shelf, ended_ms)| (player, shelf, ended_ms, number)),
        );
        self.invites.extend(row.invite.map(|invite| (invite, number)));
        self.games.insert(number, row);
    }

    pub(super) fn count_entry(&mut self, bytes: usize) {
        self.journal_bytes += bytes;
        self.journal_entries += 1;
    }

    pub(super) fn next_game(&self) -> i64 {
        self.games.last_key_value().map_or(0, |(number, _)| number + 1)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.journal_entries == 0
    }
}

impl Database {
    pub(crate) fn archive_if_due(&mut self) {
        let Recent { journal_bytes, journal_entries, .. } = self.recent;
        if !self.failing
            && (journal_bytes >= MOST_JOURNAL_BYTES || journal_entries >= MOST_JOURNAL_ENTRIES)
        {
            self.archive_or_log();
        }
    }

    /// A failure loses nothing: the journal stays, and is archived when it has grown as much again.
    pub(crate) fn archive_or_log(&mut self) {
        if let Err(error) = self.archive() {
            tracing::error!(%error, "archiving failed");
            (self.recent.journal_bytes, self.recent.journal_entries) = (0, 1);
        }
    }

    pub(super) fn archive(&mut self) -> Result<(), StoreError> {
        tracing::debug!(games = self.recent.games.len(), "archiving");
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        {
            let mut put = transaction
                .prepare_cached("INSERT OR REPLACE INTO games VALUES (?1, ?2, ?3, ?4, ?5)")?;
            for (number, row) in &self.recent.games {
                let invite = row.invite.map(|invite| invite.bits() as i64);
                put.execute(params![number, row.unfinished, row.aborted_time, invite, row.record])?;
            }
            let mut list = transaction
                .prepare_cached("INSERT OR IGNORE INTO history VALUES (?1, ?2, ?3, ?4)")?;
            for &(player, shelf, ended_ms, number) in &self.recent.history {
                list.execute(params![player.bits() as i64, shelf as i64, ended_ms, number])?;
            }
        }
        transaction.execute(
            "UPDATE service SET next_game = max(next_game, ?1), last_time = max(last_time, ?2)",
            [self.recent.next_game(), millis(self.time) as i64],
        )?;
        transaction.execute("DELETE FROM journal", [])?;
        transaction.commit()?;
        self.recent = Recent::default();
        tracing::debug!("archived");
        Ok(())
    }
}

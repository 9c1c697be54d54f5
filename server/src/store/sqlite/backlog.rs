//! The database's side of the move log: what it has yet to save of it.
//!
//! Every write of games or players saves all of that first. So the database always holds the
//! commits up to some place in the log, which it notes, and the log holds the rest.

use rusqlite::{Connection, OptionalExtension};

use super::journal::{self, Journal};
use super::move_log::{Lead, MoveLog, Unsaved};
use super::players;
use super::ring::{Flaw, Place};
use crate::account::Account;
use crate::base::time::Time;
use crate::store::{PlayerChange, StoreError};

/// The default belongs to a database that needs no log.
#[derive(Default)]
pub(super) struct Backlog {
    unsaved: Unsaved,
    /// Where the log ends, if it is open.
    end: Option<Place>,
    /// What the database has noted.
    saved: Option<Place>,
}

impl Backlog {
    /// Reads what a crash left in the log's `file`, as far as it can be read.
    pub(super) fn recover(
        connection: &Connection,
        file: Option<&[u8]>,
        journal: &mut Journal,
    ) -> Result<(Backlog, Option<Flaw>), StoreError> {
        let place = |row: &rusqlite::Row| {
            let (mark, position): (i64, i64) = row.try_into()?;
            Ok(Place { mark: mark as u64, position: position as u64 })
        };
        let saved = connection.query_row("SELECT * FROM move_log", [], place).optional()?;
        let reading = saved.map(|saved| saved.read(file)).unwrap_or_default();
        let mut unsaved = Unsaved::default();
        for commit in reading.commits {
            let (time, records) = unsaved.replay(commit)?;
            journal.replay_entry(time, records)?;
        }
        Ok((Backlog { unsaved, end: None, saved }, reading.flaw))
    }

    pub(super) fn catch_up(&mut self, log: &MoveLog, journal: &mut Journal) {
        let Lead { journal: recent, unsaved, end } = log.take_lead();
        journal.absorb(recent);
        self.unsaved.records.extend(unsaved.records);
        self.unsaved.standings.extend(unsaved.standings);
        self.end = end;
    }

    pub(super) fn is_saved(&self) -> bool {
        self.end == self.saved
    }

    pub(super) fn needs_no_log(&self) -> bool {
        self.end.is_none() && self.saved.is_none()
    }

    pub(super) fn has_standings(&self) -> bool {
        !self.unsaved.standings.is_empty()
    }

    pub(super) fn update(&self, account: &mut Account) {
        let id = account.identity.id;
        let own = self.unsaved.standings.iter().filter(|&(&(player, _), _)| player == id);
        own.for_each(|(_, &standing)| account.set_standing(standing));
    }

    /// Saves the games as a row of the journal, and the rest.
    pub(super) fn save(&self, transaction: &Connection, time: Time) -> rusqlite::Result<()> {
        if !self.unsaved.records.is_empty() {
            journal::append(transaction, time, &self.unsaved.records)?;
        }
        self.save_all_but_games(transaction)
    }

    /// For a transaction that archives the games.
    pub(super) fn save_all_but_games(&self, transaction: &Connection) -> rusqlite::Result<()> {
        for (&(player, _), &standing) in &self.unsaved.standings {
            players::write(transaction, &PlayerChange::Rate(player, standing))?;
        }
        if self.is_saved() { Ok(()) } else { note(transaction, self.end) }
    }

    /// The transaction that saved it has been committed.
    pub(super) fn clear(&mut self, log: &MoveLog) {
        (self.unsaved, self.saved) = (Unsaved::default(), self.end);
        if let Some(place) = self.saved {
            log.release(place);
        }
    }

    /// The database learns of the file only once that is whole, and before any commit is in it.
    pub(super) fn begin_log(
        &mut self,
        log: &MoveLog,
        connection: &mut Connection,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let (start, transaction) = (log.prepare()?, connection.transaction()?);
        note(&transaction, Some(start))?;
        // Should the commit fail and yet be stored, the next one takes the note back.
        self.saved = Some(start);
        transaction.commit()?;
        self.end = Some(start);
        log.open(start);
        Ok(())
    }
}

fn note(transaction: &Connection, place: Option<Place>) -> rusqlite::Result<()> {
    match place {
        None => transaction.execute("DELETE FROM move_log", []),
        Some(Place { mark, position }) => transaction
            .prepare_cached("REPLACE INTO move_log (rowid, mark, position) VALUES (1, ?1, ?2)")?
            .execute([mark as i64, position as i64]),
    }
    .map(drop)
}

/// Makes a copy of a database whole with what its log held `before` the copy was made. A running
/// server may have written on since, or begun the log that was there `after`, but only with later commits.
/// False if the copy needs a log that is neither.
pub(in crate::store) fn complete_copy(
    copy: &mut Connection,
    before: Option<&[u8]>,
    after: Option<&[u8]>,
) -> Result<bool, StoreError> {
    if !copy.table_exists(None, "move_log")? {
        return Ok(true);
    }
    let transaction = copy.transaction()?;
    let mut journal = Journal::replay(&transaction)?;
    let (backlog, _) = Backlog::recover(&transaction, before, &mut journal)?;
    backlog.save(&transaction, journal.time())?;
    transaction.commit()?;
    Ok(backlog
        .saved
        .is_none_or(|place| [before, after].into_iter().flatten().any(|file| place.is_in(file))))
}

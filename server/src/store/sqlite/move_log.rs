//! The short way to the disk, for a batch that changes only games and ratings: one write and one
//! sync, on the caller's thread. The database catches up later, and no move waits while it does.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use noughts_protocol::PlayerId;
use noughts_rules::Variant;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::journal::{Entry, Journal};
use super::medium::Medium;
use super::ring::{self, Place, RING_BYTES};
use crate::account::Standing;
use crate::base::time::{Time, millis};
use crate::store::game_ids::GameKey;
use crate::store::standing::StandingV1;
use crate::store::{Batch, PlayerChange, StoreError, Transaction};
use crate::tournament::Bout;

/// The database is asked to catch up whenever the log has grown by this much.
const STRIDE: u64 = RING_BYTES / 8;

/// Postcard is positional. A change needs a new `MAGIC` and a migration.
#[derive(Serialize, Deserialize)]
struct CommitV1<'a> {
    time_ms: u64,
    /// As in a row of the journal.
    records: &'a [u8],
    standings: Vec<(u64, StandingV1)>,
}

/// Commits that the database does not have.
#[derive(Default)]
pub(super) struct Unsaved {
    pub records: Vec<u8>,
    pub standings: BTreeMap<(PlayerId, Variant), Standing>,
}

impl Unsaved {
    /// Takes in a commit that was read back, and gives its time and its records.
    pub(super) fn replay<'a>(&mut self, commit: &'a [u8]) -> Result<(Time, &'a [u8]), StoreError> {
        let CommitV1 { time_ms, records, standings } = postcard::from_bytes(commit)
            .map_err(|error| StoreError::damaged("the move log", error))?;
        self.records.extend(records);
        for (player, standing) in standings {
            self.rate(PlayerId::from_bits(player), standing.read()?);
        }
        Ok((Time::from_millis(time_ms), records))
    }

    fn rate(&mut self, player: PlayerId, standing: Standing) {
        self.standings.insert((player, standing.variant), standing);
    }
}

/// What has been committed since the database last looked.
pub(super) struct Lead {
    pub journal: Journal,
    pub unsaved: Unsaved,
    /// Absent while the log is closed.
    pub end: Option<Place>,
}

#[derive(Debug, PartialEq)]
pub(in crate::store) enum Logged {
    Yes,
    /// And the database should now catch up.
    FarAhead,
    /// The batch is for the database.
    No,
}

pub(in crate::store) struct MoveLog {
    /// Held through a sync. Whoever needs both locks takes this one first.
    medium: Mutex<Box<dyn Medium>>,
    lead: Mutex<Lead>,
    /// The ring before this position may be written over.
    saved: AtomicU64,
    key: GameKey,
}

impl MoveLog {
    pub(super) fn closed(medium: Box<dyn Medium>, key: GameKey) -> MoveLog {
        let (medium, lead) = (Mutex::new(medium), Mutex::new(Lead::none(key, None)));
        MoveLog { medium, lead, saved: AtomicU64::new(0), key }
    }

    pub(in crate::store) fn takes(batch: &Batch) -> bool {
        let is_plain = |Transaction { games, players, filing, amendment, .. }: &Transaction| {
            filing.is_none()
                && amendment.is_none()
                && players.iter().all(|change| matches!(change, PlayerChange::Rate(..)))
                && games.iter().all(|game| Bout::changed_by(game).is_none())
        };
        let Batch { transactions, seen, probe, housekeeping, loads, .. } = batch;
        !(transactions.is_empty() || *probe || *housekeeping)
            && seen.is_empty()
            && loads.is_empty()
            && transactions.iter().all(is_plain)
    }

    /// Blocks until the batch is on the disk, unless it is declined.
    pub(in crate::store) fn commit(&self, batch: &Batch) -> Logged {
        // Only a log that is being made, checked or closed is held by another.
        let Some(mut medium) = self.medium.try_lock() else { return Logged::No };
        let Some(start) = self.lead.lock().end.filter(|_| MoveLog::takes(batch)) else {
            return Logged::No;
        };
        let entry = Entry::of(batch);
        let standings = ratings(batch).map(|(id, standing)| (id.bits(), StandingV1::of(standing)));
        let (time_ms, records) = (millis(batch.time), entry.records());
        let commit = CommitV1 { time_ms, records, standings: standings.collect() };
        let commit = postcard::to_extend(&commit, Vec::with_capacity(records.len() + 16));
        let framed = start.frame(&commit.expect("writing to memory cannot fail"));
        if framed.end.position - self.saved.load(Ordering::Acquire) > RING_BYTES {
            return Logged::No;
        }
        if let Err(error) = medium.overwrite(framed.offset, &framed.bytes) {
            tracing::warn!(%error, "the move log cannot be written, so moves go to the database");
            // The commit may be there or not, so the database's next one disowns the file.
            self.lead.lock().end = None;
            return Logged::No;
        }
        let lead = &mut *self.lead.lock();
        lead.end = Some(framed.end);
        lead.unsaved.records.extend(records);
        ratings(batch).for_each(|(id, standing)| lead.unsaved.rate(id, *standing));
        lead.journal.remember(entry);
        match start.position / STRIDE == framed.end.position / STRIDE {
            true => Logged::Yes,
            false => Logged::FarAhead,
        }
    }

    pub(super) fn take_lead(&self) -> Lead {
        let lead = &mut *self.lead.lock();
        std::mem::replace(lead, Lead::none(self.key, lead.end))
    }

    pub(super) fn release(&self, saved: Place) {
        self.saved.store(saved.position, Ordering::Release);
    }

    /// Makes a new file, which takes no commit before [`MoveLog::open`].
    pub(super) fn prepare(&self) -> io::Result<Place> {
        let mark = rand::random();
        self.medium.lock().replace(&ring::blank(mark))?;
        Ok(Place { mark, position: 0 })
    }

    pub(super) fn open(&self, start: Place) {
        self.release(start);
        self.lead.lock().end = Some(start);
    }

    /// Waits for a commit that is under way.
    pub(super) fn close(&self) {
        let _medium = self.medium.lock();
        self.lead.lock().end = None;
    }

    /// It is open, but its file has been deleted or cut short.
    pub(super) fn is_lost(&self) -> bool {
        let length = self.medium.lock().length();
        self.lead.lock().end.is_some() && length != Some(ring::FILE_BYTES as u64)
    }

    pub(super) fn remove(&self) -> io::Result<()> {
        self.medium.lock().remove()
    }
}

impl Lead {
    fn none(key: GameKey, end: Option<Place>) -> Lead {
        Lead { journal: Journal::empty(key, Time::ZERO), unsaved: Unsaved::default(), end }
    }
}

fn ratings(batch: &Batch) -> impl Iterator<Item = (PlayerId, &Standing)> {
    let changes = batch.transactions.iter().flat_map(|transaction| &transaction.players);
    changes.filter_map(|change| match change {
        PlayerChange::Rate(id, standing) => Some((*id, standing)),
        PlayerChange::Enrol(_) | PlayerChange::Update(_) | PlayerChange::Forget(_) => None,
    })
}

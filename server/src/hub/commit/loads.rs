//! The reads that have been asked for.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use noughts_protocol::Refusal;

use super::busy::gives_up;
use crate::base::refusal::store_unavailable;
use crate::base::time::Time;
use crate::hub::job::Stop;
use crate::store::{Key, Loaded, StoreError};

#[derive(Default)]
pub(super) struct Loads {
    /// With when each was first asked for.
    asked: HashMap<Key, Time>,
    absent: HashMap<Key, Absence>,
}

enum Absence {
    Missing,
    Unreadable,
    Damaged,
}

#[derive(Debug)]
pub(in crate::hub) enum Read {
    Found(Loaded),
    Missing,
    /// A shared store may have had this node follow it all the same.
    Failed,
}

impl Loads {
    pub(super) fn stop_for(&self, key: Key, missing: fn() -> Refusal) -> Stop {
        match self.absent.get(&key) {
            Some(Absence::Missing) => missing().into(),
            Some(Absence::Unreadable | Absence::Damaged) => store_unavailable().into(),
            None => Stop::Load(key),
        }
    }

    pub(super) fn is_lost(&self, key: Key) -> bool {
        matches!(self.absent.get(&key), Some(Absence::Missing | Absence::Damaged))
    }

    /// Says whether nobody has asked for it yet.
    pub(super) fn ask(&mut self, key: Key, now: Time) -> bool {
        let Entry::Vacant(unasked) = self.asked.entry(key) else { return false };
        unasked.insert(now);
        true
    }

    /// Remembers what was not found. Fails, with when it was first asked for, if its row was busy.
    pub(super) fn take_in(
        &mut self,
        key: Key,
        read: Result<Option<Loaded>, StoreError>,
        now: Time,
    ) -> Result<Read, Time> {
        let since = self.asked.get(&key).copied().unwrap_or(now);
        let (read, absence) = match read {
            Err(StoreError::Busy) if !gives_up(since, now) => return Err(since),
            Ok(Some(loaded)) => (Read::Found(loaded), None),
            Ok(None) => (Read::Missing, Some(Absence::Missing)),
            Err(StoreError::Damaged(_)) => (Read::Failed, Some(Absence::Damaged)),
            Err(_) => (Read::Failed, Some(Absence::Unreadable)),
        };
        self.asked.remove(&key);
        self.absent.extend(absence.map(|absence| (key, absence)));
        Ok(read)
    }

    pub(super) fn forget_absences(&mut self) {
        self.absent = HashMap::default();
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.asked.is_empty() && self.absent.is_empty()
    }
}

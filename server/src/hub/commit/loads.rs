//! The reads that jobs wait for.

use foldhash::{HashMap, HashSet};
use noughts_protocol::Refusal;

use crate::base::refusal::store_unavailable;
use crate::hub::job::Stop;
use crate::store::{Key, Loaded, Reads};

#[derive(Default)]
pub(super) struct Loads {
    asked: HashSet<Key>,
    absent: HashMap<Key, Absence>,
}

enum Absence {
    Missing,
    Unreadable,
}

impl Loads {
    pub(super) fn stop_for(&self, key: Key, missing: fn() -> Refusal) -> Stop {
        match self.absent.get(&key) {
            Some(Absence::Missing) => missing().into(),
            Some(Absence::Unreadable) => store_unavailable().into(),
            None => Stop::Load(key),
        }
    }

    /// Says whether nobody has asked for it yet.
    pub(super) fn ask(&mut self, key: Key) -> bool {
        self.asked.insert(key)
    }

    /// Gives what was found, and remembers what was not.
    pub(super) fn take_in(&mut self, reads: Reads) -> Vec<Loaded> {
        let mut found = Vec::new();
        for (key, read) in reads {
            self.asked.remove(&key);
            match read {
                Ok(Some(loaded)) => found.push(loaded),
                Ok(None) => _ = self.absent.insert(key, Absence::Missing),
                Err(_) => _ = self.absent.insert(key, Absence::Unreadable),
            }
        }
        found
    }

    pub(super) fn forget_absences(&mut self) {
        self.absent = HashMap::default();
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.asked.is_empty() && self.absent.is_empty()
    }
}

//! The transposition table: what a search has found out about the positions it met.

use noughts_rules::Cell;

use super::board::scramble;

/// 4 MiB of entries.
const ENTRIES: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    AtLeast,
    AtMost,
    Exactly,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) score: i16,
    pub(super) bound: Bound,
    pub(super) depth: i8,
    pub(super) best: Cell,
}

#[derive(Default)]
pub(crate) struct Table {
    entries: Vec<(u64, Entry)>,
    searches: u64,
    salt: u64,
}

impl Table {
    /// Forgets everything, at no cost: earlier entries no longer match any key.
    pub(super) fn forget(&mut self) {
        let blank = Entry { score: 0, bound: Bound::Exactly, depth: 0, best: Cell(0) };
        self.entries.resize(ENTRIES, (0, blank));
        self.searches += 1;
        self.salt = scramble(self.searches << 16);
    }

    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let (stored, entry) = self.entries[key as usize % ENTRIES];
        (stored == key ^ self.salt).then_some(entry)
    }

    pub(super) fn put(&mut self, key: u64, entry: Entry) {
        self.entries[key as usize % ENTRIES] = (key ^ self.salt, entry);
    }
}

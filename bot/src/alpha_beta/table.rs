//! The transposition table: what a search has found out about the positions it met.

use noughts_rules::Cell;

use super::{FORCED, Window, scramble};

/// 4 MiB of entries.
const ENTRIES: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bound {
    AtLeast,
    AtMost,
    Exactly,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) score: i16,
    pub(crate) bound: Bound,
    pub(crate) depth: i16,
    pub(crate) best: Option<Cell>,
}

impl Entry {
    /// What a search within `window` has found. A move that failed to reach it is no better than the `known` one.
    pub(crate) fn new(
        (cell, score): (Cell, i16),
        depth: i16,
        window: Window,
        known: Option<Cell>,
    ) -> Entry {
        if score <= window.alpha {
            return Entry { score, bound: Bound::AtMost, depth, best: known };
        }
        let bound = if score >= window.beta { Bound::AtLeast } else { Bound::Exactly };
        Entry { score, bound, depth, best: Some(cell) }
    }

    /// Whether it makes a search to this depth and between these bounds needless.
    pub(crate) fn decides(&self, depth: i16, Window { alpha, beta }: Window) -> bool {
        let (is_floor, is_ceiling) = (self.bound != Bound::AtMost, self.bound != Bound::AtLeast);
        let is_proven = (is_floor && self.score > FORCED) || (is_ceiling && self.score < -FORCED);
        (is_proven || self.depth >= depth)
            && (is_floor || self.score <= alpha)
            && (is_ceiling || self.score >= beta)
    }
}

#[derive(Default)]
pub(crate) struct Table {
    entries: Vec<(u32, Entry)>,
    searches: u64,
    salt: u64,
}

impl Table {
    /// Forgets everything, at no cost: earlier entries no longer match any key.
    pub(crate) fn forget(&mut self) {
        self.searches += 1;
        self.salt = scramble(self.searches << 16);
    }

    pub(crate) fn get(&self, key: u64) -> Option<Entry> {
        let (stored, entry) = *self.entries.get(key as usize % ENTRIES)?;
        (stored == self.check(key)).then_some(entry)
    }

    pub(crate) fn put(&mut self, key: u64, entry: Entry) {
        if self.entries.is_empty() {
            let blank = Entry { score: 0, bound: Bound::AtLeast, depth: i16::MIN, best: None };
            self.entries = vec![(0, blank); ENTRIES];
        }
        self.entries[key as usize % ENTRIES] = (self.check(key), entry);
    }

    /// The bits of a key that its place in the table does not tell.
    fn check(&self, key: u64) -> u32 {
        ((key ^ self.salt) >> 32) as u32
    }
}

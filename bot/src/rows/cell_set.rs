//! A set of cells, as bits.

use std::ops::BitOr;

use noughts_rules::Cell;

/// Enough for the 400 cells of the largest board.
const WORDS: usize = 7;

/// Iterating takes the cells out, ascending.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct CellSet([u64; WORDS]);

impl CellSet {
    pub(super) fn toggle(&mut self, cell: Cell) {
        self.0[cell.index() / 64] ^= 1 << (cell.0 % 64);
    }

    /// Its cell, if it has exactly one.
    #[inline(always)]
    pub(super) fn only(mut self) -> Option<Cell> {
        self.next().filter(|_| self.is_empty())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }
}

impl BitOr for CellSet {
    type Output = CellSet;

    fn bitor(self, other: CellSet) -> CellSet {
        CellSet(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Iterator for CellSet {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let cell = Cell(index as u16 * 64 + word.trailing_zeros() as u16);
        *word &= *word - 1;
        Some(cell)
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> CellSet {
        let mut set = CellSet::default();
        cells.into_iter().for_each(|cell| set.0[cell.index() / 64] |= 1 << (cell.0 % 64));
        set
    }
}

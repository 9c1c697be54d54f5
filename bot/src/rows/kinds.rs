//! Five in a row as its network sees it: the kind of each line through each free cell, for each side.

use std::sync::LazyLock;

use super::shape::Shape;

/// The length of row for which there is a network.
pub(super) const ROW: u32 = 5;
const LONGEST_STRETCH: u32 = 2 * ROW - 1;
/// Lower kinds have no mark but the one that is tried, and differ only in their room.
const FOUR: u8 = 8;
const FIRST_LISTED: u8 = FOUR + 3;

/// A cell's kinds: by side, and then by direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(8))]
pub(super) struct Kinds(pub(super) [[u8; 4]; 2]);

/// The kinds of the side to move, and then the other's.
#[cfg(test)]
pub(super) const FEATURES: usize = 2 * 256;

impl Kinds {
    /// Whether the cell is taken or has no mark in line. Such cells count for nothing, so a board's size does not.
    #[inline(always)]
    pub(super) fn is_idle(self) -> bool {
        self.bits() & u64::from_ne_bytes([!(FOUR - 1); 8]) == 0
    }

    #[inline(always)]
    pub(super) fn bits(self) -> u64 {
        let [[a, b, c, d], [e, f, g, h]] = self.0;
        u64::from_ne_bytes([a, b, c, d, e, f, g, h])
    }

    /// As the side `turn` sees them.
    #[inline(always)]
    pub(super) fn features(self, turn: usize) -> [usize; 8] {
        std::array::from_fn(|index| {
            256 * ((index / 4) ^ turn) + usize::from(self.0[index / 4][index % 4])
        })
    }
}

/// By a stretch's marks under a bit that gives its length. Mirror images share a kind.
static LISTED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (mut kinds, mut next) = (vec![0; 2 << LONGEST_STRETCH], FIRST_LISTED);
    for len in ROW..=LONGEST_STRETCH {
        for marks in 0..1u32 << len {
            let mirrored = marks.reverse_bits() >> (32 - len);
            let is_within_reach = (len - ROW..ROW).any(|tried| marks >> tried & 1 == 1);
            let has_four = (0..=len - ROW).any(|from| (marks >> from & 31).count_ones() >= ROW - 1);
            if marks <= mirrored && marks.count_ones() > 1 && is_within_reach && !has_four {
                kinds[(1 << len | marks) as usize] = next;
                kinds[(1 << len | mirrored) as usize] = next;
                next += 1;
            }
        }
    }
    kinds
});

/// The kind of a stretch in which a row fits.
pub(super) fn of(shape: Shape, len: u32, marks: u32) -> u8 {
    match shape {
        Shape::Four => FOUR,
        Shape::OpenFour => FOUR + 1,
        Shape::Five => FOUR + 2,
        _ if marks.count_ones() == 1 => (len + 1 - ROW) as u8,
        _ => LISTED[(1 << len | marks) as usize],
    }
}

/// Where a cell lies from another: each distance that a row spans, and one class for all beyond.
#[inline(always)]
pub(super) fn nearness((row, col): (u8, u8), from: (u8, u8)) -> u8 {
    let (rows, cols) = (row.abs_diff(from.0), col.abs_diff(from.1));
    let (far, near) = (rows.max(cols), rows.min(cols));
    if u32::from(far) < ROW { far * (far + 1) / 2 + near } else { NEARNESSES - 1 }
}

pub(super) const NEARNESSES: u8 = 16;

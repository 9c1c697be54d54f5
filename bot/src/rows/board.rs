//! A k-in-a-row board that keeps, move by move, what each side could make in each free cell.

use noughts_rules::{Cell, Variant};

use super::cell_set::CellSet;
use super::shape::{Pattern, Patterns, Threat};
use crate::stones::Stones;

/// Rows, columns and both diagonals, of which the largest board has 39 each.
const MOST_LINES: usize = 4 * LINES_A_DIRECTION;
const LINES_A_DIRECTION: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    /// The side to move.
    Own,
    Other,
}

/// What each side would make by playing one cell. All zero once the cell is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Prospect {
    patterns: [[Pattern; 4]; 2],
    points: [i16; 2],
    threats: [Threat; 2],
}

/// What `undo` needs.
struct Played {
    cell: Cell,
    changes: usize,
    totals: [i32; 2],
}

pub(super) struct Board {
    variant: Variant,
    patterns: Patterns,
    /// For each cell and direction: which line it is on, and its bit there, from 1.
    crossings: Vec<[(u8, u8); 4]>,
    /// The bits of each line that are off the board.
    walls: [u32; MOST_LINES],
    marks: [[u32; MOST_LINES]; 2],
    prospects: Vec<Prospect>,
    /// By side and threat, the cells that make it. Unused for `Threat::None`.
    threats: [[CellSet; Threat::COUNT]; 2],
    totals: [i32; 2],
    free: CellSet,
    turn: usize,
    key: u64,
    changes: Vec<(Cell, Prospect)>,
    played: Vec<Played>,
}

impl Board {
    pub(super) fn new(stones: &Stones) -> Board {
        let variant = stones.variant;
        let crossing = |cell| {
            let (row, col) = variant.row_col(cell);
            let lines =
                [(row, col), (col, row), (row + variant.cols() - col, row), (row + col, row)];
            std::array::from_fn(|way| {
                ((way * LINES_A_DIRECTION + lines[way].0) as u8, lines[way].1 as u8 + 1)
            })
        };
        let mut board = Board {
            variant,
            patterns: Patterns::new(variant),
            crossings: variant.cells().map(crossing).collect(),
            walls: [u32::MAX; MOST_LINES],
            marks: [[0; MOST_LINES]; 2],
            prospects: vec![Prospect::default(); variant.cell_count()],
            threats: Default::default(),
            totals: [0; 2],
            free: CellSet::default(),
            turn: 0,
            key: 0,
            changes: Vec::new(),
            played: Vec::new(),
        };
        for cell in variant.cells() {
            board.free.toggle(cell);
            for (line, place) in board.crossings[cell.index()] {
                board.walls[usize::from(line)] &= !(1 << place);
            }
        }
        stones.own.iter().for_each(|&cell| board.toggle(0, cell));
        stones.other.iter().for_each(|&cell| board.toggle(1, cell));
        for cell in board.free() {
            (0..4).for_each(|way| board.look_again(cell, way));
        }
        board
    }

    pub(super) fn key(&self) -> u64 {
        self.key
    }

    pub(super) fn free(&self) -> CellSet {
        self.free.clone()
    }

    /// The cells in which `side` would make exactly this threat.
    pub(super) fn cells(&self, side: Side, threat: Threat) -> CellSet {
        self.threats[self.index(side)][threat as usize].clone()
    }

    pub(super) fn has(&self, side: Side, threat: Threat) -> bool {
        !self.threats[self.index(side)][threat as usize].is_empty()
    }

    pub(super) fn threat(&self, side: Side, cell: Cell) -> Threat {
        self.prospects[cell.index()].threats[self.index(side)]
    }

    pub(super) fn points(&self, side: Side, cell: Cell) -> i32 {
        self.prospects[cell.index()].points[self.index(side)].into()
    }

    /// How good a move looks before any search: what it makes, and what it spoils.
    pub(super) fn promise(&self, cell: Cell) -> i32 {
        let blocks = i32::from(self.threat(Side::Other, cell) == Threat::Five);
        3 * self.points(Side::Own, cell) + 2 * self.points(Side::Other, cell) + 10_000 * blocks
    }

    /// The points of all free cells together.
    pub(super) fn total(&self, side: Side) -> i32 {
        self.totals[self.index(side)]
    }

    /// Whether one row could hold both cells.
    pub(super) fn in_line(&self, a: Cell, b: Cell) -> bool {
        let mut ways = self.crossings[a.index()].iter().zip(&self.crossings[b.index()]);
        ways.any(|(a, b)| a.0 == b.0 && usize::from(a.1.abs_diff(b.1)) < self.variant.k())
    }

    /// Only the cells that could share a row with this one change.
    pub(super) fn play(&mut self, cell: Cell) {
        self.played.push(Played { cell, changes: self.changes.len(), totals: self.totals });
        self.toggle(self.turn, cell);
        self.turn ^= 1;
        self.change(cell, Prospect::default());
        let (cols, reach) = (self.variant.cols() as i32, self.patterns.reach());
        for (way, stride) in [1, cols, cols + 1, cols - 1].into_iter().enumerate() {
            let (line, place) = self.crossings[cell.index()][way];
            let line = usize::from(line);
            let near = (((1u64 << (2 * reach + 1)) - 1) << place >> reach) as u32;
            let mut free = near & !(self.walls[line] | self.marks[0][line] | self.marks[1][line]);
            while free != 0 {
                let steps = free.trailing_zeros() as i32 - i32::from(place);
                self.look_again(Cell((i32::from(cell.0) + steps * stride) as u16), way);
                free &= free - 1;
            }
        }
    }

    /// Gives the other side the move. Doing so again gives it back.
    pub(super) fn pass(&mut self) {
        self.turn ^= 1;
        self.key = !self.key;
    }

    pub(super) fn undo(&mut self) {
        let Some(Played { cell, changes, totals }) = self.played.pop() else { return };
        self.turn ^= 1;
        self.toggle(self.turn, cell);
        for change in changes..self.changes.len() {
            let (cell, before) = self.changes[change];
            self.set(cell, before);
        }
        self.changes.truncate(changes);
        self.totals = totals;
    }

    fn index(&self, side: Side) -> usize {
        (self.turn ^ side as usize) & 1
    }

    fn toggle(&mut self, side: usize, cell: Cell) {
        self.free.toggle(cell);
        self.key ^= scramble(u64::from(cell.0) * 2 + side as u64 + 1);
        for (line, place) in self.crossings[cell.index()] {
            self.marks[side][usize::from(line)] ^= 1 << place;
        }
    }

    #[inline]
    fn look_again(&mut self, cell: Cell, way: usize) {
        let (line, place) = self.crossings[cell.index()][way];
        let line = usize::from(line);
        let mut prospect = self.prospects[cell.index()];
        for side in 0..2 {
            let blocked = self.walls[line] | self.marks[1 - side][line];
            prospect.patterns[side][way] =
                self.patterns.at(self.marks[side][line], blocked, place.into());
            (prospect.threats[side], prospect.points[side]) = Threat::of(&prospect.patterns[side]);
        }
        self.change(cell, prospect);
    }

    #[inline]
    fn change(&mut self, cell: Cell, prospect: Prospect) {
        let before = self.prospects[cell.index()];
        self.changes.push((cell, before));
        for side in 0..2 {
            self.totals[side] += i32::from(prospect.points[side] - before.points[side]);
        }
        self.set(cell, prospect);
    }

    #[inline]
    fn set(&mut self, cell: Cell, prospect: Prospect) {
        let before = std::mem::replace(&mut self.prospects[cell.index()], prospect);
        if before.threats != prospect.threats {
            for side in 0..2 {
                self.threats[side][before.threats[side] as usize].toggle(cell);
                self.threats[side][prospect.threats[side] as usize].toggle(cell);
            }
        }
    }
}

/// Well-mixed bits for each number, in place of a table of random keys.
pub(super) fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    mixed ^ mixed >> 32
}

#[cfg(test)]
mod tests {
    use noughts_rules::Position;
    use rand::prelude::*;

    use super::*;

    #[test]
    fn moves_and_undoing_keep_what_a_fresh_look_and_the_rules_would_find() {
        let mut rng = SmallRng::seed_from_u64(2);
        for name in [
            "gomoku", "exact5", "exact5", "exact5", "4x7x3", "20x3x4", "3x20x6", "9x8x4",
            "20x20x20",
        ] {
            let mut position = Position::new(name.parse().unwrap());
            let mut board = Board::new(&Stones::of(&position));
            while let Some(cell) = position.legal_moves().choose(&mut rng) {
                board.play(board.free().choose(&mut rng).unwrap());
                board.undo();
                let fresh = Board::new(&Stones::of(&position));
                for side in [Side::Own, Side::Other] {
                    assert_eq!(board.total(side), fresh.total(side), "{name}");
                    for threat in [Threat::Three, Threat::Four, Threat::Unstoppable, Threat::Five] {
                        assert_eq!(board.cells(side, threat), fresh.cells(side, threat), "{name}");
                    }
                }
                let wins: Vec<Cell> = position
                    .legal_moves()
                    .filter(|&cell| {
                        let mut next = position.clone();
                        next.play(cell).unwrap();
                        next.outcome().is_some_and(|outcome| outcome.winner.is_some())
                    })
                    .collect();
                assert_eq!(
                    board.cells(Side::Own, Threat::Five).collect::<Vec<_>>(),
                    wins,
                    "{name}"
                );
                position.play(cell).unwrap();
                board.play(cell);
            }
        }
    }
}

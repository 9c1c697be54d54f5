//! A k-in-a-row board that keeps, move by move, what each side could make in each free cell.

use std::mem::replace;

use noughts_rules::{Cell, Variant};

use super::cell_set::CellSet;
use super::kinds::Kinds;
use super::shape::{Pattern, Patterns};
use super::tally::{Tally, Threat};
use crate::alpha_beta::scramble;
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

/// What one side would make by playing one cell. All zero once the cell is taken.
#[derive(Clone, Copy, Default)]
struct Prospect {
    ways: [Tally; 4],
    sum: Tally,
}

/// One line through one cell, for one side.
#[derive(Clone, Copy)]
struct Slot {
    cell: Cell,
    side: u8,
    way: u8,
}

pub(super) struct Board {
    variant: Variant,
    patterns: Patterns,
    /// For each cell and direction: which line it is on, and its bit there, from 1.
    crossings: Vec<[(u8, u8); 4]>,
    /// The bits of each line that are off the board.
    walls: [u32; MOST_LINES],
    marks: [[u32; MOST_LINES]; 2],
    prospects: Vec<[Prospect; 2]>,
    kinds: Vec<Kinds>,
    /// By side and threat, the cells that make it. Unused for `Threat::None`.
    threats: [[CellSet; Threat::COUNT]; 2],
    line_points: [i32; 2],
    free: CellSet,
    turn: usize,
    key: u64,
    /// What each slot held before it was changed.
    changes: Vec<(Slot, Tally, u8)>,
    /// Each move, with the number of changes before it. It starts with the last two that were given.
    played: Vec<(Cell, usize)>,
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
            prospects: vec![Default::default(); variant.cell_count()],
            kinds: vec![Kinds::default(); variant.cell_count()],
            threats: Default::default(),
            line_points: [0; 2],
            free: CellSet::default(),
            turn: 0,
            key: 0,
            changes: Vec::new(),
            played: stones
                .own
                .last()
                .into_iter()
                .chain(stones.other.last())
                .map(|&cell| (cell, 0))
                .collect(),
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
            for (way, (line, place)) in board.crossings[cell.index()].into_iter().enumerate() {
                for side in 0..2 {
                    let (own, blocked) = board.line(line.into(), side);
                    let Pattern { tally, kind, .. } = board.patterns.at(own, blocked, place.into());
                    board.set(Slot { cell, side: side as u8, way: way as u8 }, tally, kind);
                }
            }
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
        self.tally(side, cell).threat()
    }

    pub(super) fn tally(&self, side: Side, cell: Cell) -> Tally {
        self.prospects[cell.index()][self.index(side)].sum
    }

    pub(super) fn points(&self, side: Side, cell: Cell) -> i32 {
        let tally = self.tally(side, cell);
        tally.line_points() + tally.bonus()
    }

    /// For each cell. The side to move is the one at `turn`.
    pub(super) fn kinds(&self) -> &[Kinds] {
        &self.kinds
    }

    pub(super) fn turn(&self) -> usize {
        self.index(Side::Own)
    }

    /// The row and the column.
    #[inline(always)]
    pub(super) fn place(&self, cell: Cell) -> (u8, u8) {
        let (row, col) = self.crossings[cell.index()][0];
        (row, col - 1)
    }

    /// The last move, and the one before.
    pub(super) fn latest(&self) -> [Option<Cell>; 2] {
        [0, 1].map(|back| self.played.iter().rev().nth(back).map(|&(cell, _)| cell))
    }

    /// How good a move looks before any search: what it makes, and what it spoils.
    pub(super) fn promise(&self, cell: Cell) -> i32 {
        let blocks = i32::from(self.threat(Side::Other, cell) == Threat::Five);
        3 * self.points(Side::Own, cell) + 2 * self.points(Side::Other, cell) + 10_000 * blocks
    }

    /// The most promising first. Equals keep their order.
    pub(super) fn by_promise(&self, cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
        let mut cells = Vec::from_iter(cells);
        cells.sort_by_cached_key(|&cell| -self.promise(cell));
        cells
    }

    /// The points of all free cells together.
    pub(super) fn total(&self, side: Side) -> i32 {
        let threats = [Threat::Three, Threat::Four, Threat::Unstoppable];
        let cells = threats.into_iter().flat_map(|threat| self.cells(side, threat));
        let bonus: i32 = cells.map(|cell| self.tally(side, cell).bonus()).sum();
        self.line_points[self.index(side)] + bonus
    }

    /// Whether neither side can still make a row.
    pub(super) fn is_dead(&self) -> bool {
        self.line_points == [0; 2]
    }

    /// Whether one row could hold both cells.
    pub(super) fn in_line(&self, a: Cell, b: Cell) -> bool {
        let mut ways = self.crossings[a.index()].iter().zip(&self.crossings[b.index()]);
        ways.any(|(a, b)| a.0 == b.0 && usize::from(a.1.abs_diff(b.1)) < self.variant.k())
    }

    /// Only the cells that could share a row with this one change.
    pub(super) fn play(&mut self, cell: Cell) {
        self.played.push((cell, self.changes.len()));
        let (cols, reach) = (self.variant.cols() as i32, self.patterns.reach());
        for (way, stride) in [1, cols, cols + 1, cols - 1].into_iter().enumerate() {
            let (line, place) = self.crossings[cell.index()][way];
            let (line, place) = (usize::from(line), u32::from(place));
            self.marks[self.turn][line] ^= 1 << place;
            for side in 0..2 {
                let slot = Slot { cell, side: side as u8, way: way as u8 };
                self.change(slot, Pattern::default());
                let (own, blocked) = self.line(line, side);
                let above = (blocked >> place >> 1).trailing_zeros().min(reach);
                let below = (blocked << (32 - place)).leading_zeros().min(reach);
                let mut free = ((2 << (above + below)) - 1) << (place - below) & !(own | blocked);
                while free != 0 {
                    let near = free.trailing_zeros();
                    let steps = near as i32 - place as i32;
                    let cell = Cell((i32::from(cell.0) + steps * stride) as u16);
                    let pattern = self.patterns.at(own, blocked, near);
                    self.change(Slot { cell, ..slot }, pattern);
                    free &= free - 1;
                }
            }
        }
        self.occupy(self.turn, cell);
        self.turn ^= 1;
    }

    /// Gives the other side the move. Doing so again gives it back.
    pub(super) fn pass(&mut self) {
        self.turn ^= 1;
        self.key = !self.key;
    }

    pub(super) fn undo(&mut self) {
        let Some((cell, changes)) = self.played.pop() else { return };
        self.turn ^= 1;
        self.toggle(self.turn, cell);
        for change in changes..self.changes.len() {
            let (slot, tally, kind) = self.changes[change];
            self.set(slot, tally, kind);
        }
        self.changes.truncate(changes);
    }

    fn index(&self, side: Side) -> usize {
        (self.turn ^ side as usize) & 1
    }

    /// The side's marks on a line, and what blocks it there.
    #[inline]
    fn line(&self, line: usize, side: usize) -> (u32, u32) {
        (self.marks[side][line], self.walls[line] | self.marks[1 - side][line])
    }

    fn occupy(&mut self, side: usize, cell: Cell) {
        self.free.toggle(cell);
        self.key ^= scramble(u64::from(cell.0) * 2 + side as u64 + 1);
    }

    fn toggle(&mut self, side: usize, cell: Cell) {
        self.occupy(side, cell);
        for (line, place) in self.crossings[cell.index()] {
            self.marks[side][usize::from(line)] ^= 1 << place;
        }
    }

    #[inline(always)]
    fn change(&mut self, slot: Slot, pattern: Pattern) {
        let (tally, kind) = self.set(slot, pattern.tally, pattern.kind);
        self.changes.push((slot, tally, kind));
    }

    /// Gives what the slot held.
    #[inline(always)]
    fn set(&mut self, Slot { cell, side, way }: Slot, tally: Tally, kind: u8) -> (Tally, u8) {
        let (side, way) = (usize::from(side & 1), usize::from(way & 3));
        let prospect = &mut self.prospects[cell.index()][side];
        let (old, before) = (replace(&mut prospect.ways[way], tally), prospect.sum);
        prospect.sum = before - old + tally;
        self.line_points[side] += tally.line_points() - old.line_points();
        if !prospect.sum.threatens_like(before) {
            self.threats[side][before.threat() as usize].toggle(cell);
            self.threats[side][prospect.sum.threat() as usize].toggle(cell);
        }
        (old, replace(&mut self.kinds[cell.index()].0[side][way], kind))
    }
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
                let seen = |board: &Board, cell: Cell| {
                    let mut features = board.kinds()[cell.index()].features(board.turn());
                    features.sort();
                    features
                };
                for cell in position.variant().cells() {
                    assert_eq!(seen(&board, cell), seen(&fresh, cell), "{name}");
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

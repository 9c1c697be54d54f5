//! A board as the side to move sees it, which need not come from a known order of moves.

use noughts_rules::{Cell, Position, Variant};

/// The lines of a 3x3 board.
pub(crate) const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

pub(crate) struct Stones {
    pub(crate) variant: Variant,
    pub(crate) own: Vec<Cell>,
    /// The latest move is last.
    pub(crate) other: Vec<Cell>,
}

impl Stones {
    pub(crate) fn of(position: &Position) -> Stones {
        let moves = position.moves();
        let every_other = |first| moves.iter().skip(first).step_by(2).copied().collect();
        Stones {
            variant: position.variant(),
            own: every_other(moves.len() % 2),
            other: every_other(1 - moves.len() % 2),
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.own.len() + self.other.len()
    }

    /// The board after one more move, as the other side sees it.
    pub(crate) fn after(&self, cell: Cell) -> Stones {
        let other = self.own.iter().copied().chain([cell]).collect();
        Stones { variant: self.variant, own: self.other.clone(), other }
    }

    /// Whether either side has a line, on a k-in-a-row board.
    pub(crate) fn has_line(&self) -> bool {
        let holds = |marks: &[Cell], row: &[Cell]| {
            let beyond = |from: Cell, end: Cell| {
                let ((row, col), (last_row, last_col)) =
                    (self.variant.row_col(from), self.variant.row_col(end));
                self.variant
                    .cell_at((2 * last_row).checked_sub(row)?, (2 * last_col).checked_sub(col)?)
            };
            let ends = [beyond(row[1], row[0]), beyond(row[row.len() - 2], row[row.len() - 1])];
            let extra = || ends.iter().flatten().filter(|cell| marks.contains(cell)).count();
            row.iter().all(|cell| marks.contains(cell)) && self.variant.is_line(row.len() + extra())
        };
        rows(self.variant).any(|row| holds(&self.own, &row) || holds(&self.other, &row))
    }

    /// Tells of any cell whether a mark of either side lies within so many rows and columns.
    pub(crate) fn near(&self, reach: usize) -> impl Fn(Cell) -> bool {
        let marks = self.own.iter().chain(&self.other);
        let marks = Vec::from_iter(marks.map(|&mark| self.variant.row_col(mark)));
        move |cell| {
            let at = self.variant.row_col(cell);
            marks.iter().any(|&mark| distance(at, mark) <= reach)
        }
    }

    pub(crate) fn is_free(&self, cell: Cell) -> bool {
        !self.own.contains(&cell) && !self.other.contains(&cell)
    }
}

/// In rows or in columns, whichever is more.
pub(crate) fn distance(one: (usize, usize), other: (usize, usize)) -> usize {
    one.0.abs_diff(other.0).max(one.1.abs_diff(other.1))
}

/// Every run of `k` cells on a k-in-a-row board.
pub(crate) fn rows(variant: Variant) -> impl Iterator<Item = Vec<Cell>> {
    let run = move |start: Cell, (down, right): (usize, isize)| {
        let (row, col) = variant.row_col(start);
        let cell = |step| {
            variant.cell_at(row + down * step, col.checked_add_signed(right * step as isize)?)
        };
        (0..variant.k()).map(cell).collect::<Option<Vec<Cell>>>()
    };
    let from =
        move |start| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|direction| run(start, direction));
    variant.cells().flat_map(from).flatten()
}

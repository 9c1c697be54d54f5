//! Where each cell goes: the largest way of drawing a board that fits the window.

use noughts_rules::Cell;
use ratatui::layout::Rect;

use super::canvas::{TooSmall, centred};
use crate::model::{Board, Grid};

/// Columns left of the board, for the row numbers.
const LABELS: u16 = 3;
const GAP: u16 = 2;
const PANEL_WIDTHS: (u16, u16) = (28, 40);
const PANEL_HEIGHT: u16 = 22;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lines {
    /// Around every cell.
    Grid,
    /// Around each of ultimate's small boards, with this much room inside the sides.
    Frames(u16),
    None,
}

#[derive(Clone, Copy)]
pub(super) struct Geometry {
    grid: Grid,
    pub lines: Lines,
    /// A cell's columns and rows, and the distance from one cell to the next.
    size: (u16, u16),
    step: (u16, u16),
    /// The top left of the board, inside its labels.
    pub origin: (u16, u16),
}

impl Geometry {
    /// Splits the window into a board and the panel beside it.
    pub(super) fn fit(board: &Board, area: Rect) -> Result<(Geometry, Rect), TooSmall> {
        let mut needed = TooSmall(0, 0);
        for mut way in Geometry::ways(board) {
            let (width, height) = way.extent();
            let (width, height) = (LABELS + width + GAP, height + 1);
            if width + PANEL_WIDTHS.0 <= area.width && height <= area.height {
                let whole = centred(area, width + PANEL_WIDTHS.1, height.max(PANEL_HEIGHT));
                way.origin = (whole.x + LABELS, whole.y + 1 + (whole.height - height) / 2);
                return Ok((way, Rect { x: whole.x + width, width: whole.width - width, ..whole }));
            }
            needed = TooSmall(width + PANEL_WIDTHS.0, height);
        }
        Err(needed)
    }

    /// The largest that fits at the top of an area, with no labels and no panel.
    pub(super) fn within(board: &Board, area: Rect) -> Option<Geometry> {
        let fits = |way: &Geometry| way.extent().0 <= area.width && way.extent().1 <= area.height;
        let way = Geometry::tight_ways(board).find(fits)?;
        Some(Geometry { origin: (area.x + (area.width - way.extent().0) / 2, area.y), ..way })
    }

    /// The columns and rows that this takes at least. A very small board keeps its grid.
    pub(super) fn least(board: &Board) -> (u16, u16) {
        let is_fit = |way: &Geometry| way.lines == Lines::Grid || !board.grid().takes_digits();
        Geometry::tight_ways(board).filter(is_fit).last().map_or((0, 0), |way| way.extent())
    }

    /// Where nobody plays, ultimate's cells may stand as close as gomoku's.
    fn tight_ways(board: &Board) -> impl Iterator<Item = Geometry> {
        let ways = Geometry::ways(board);
        let last = ways.last().filter(|_| board.small_boards().is_some());
        let tighter = last.map(|&way| Geometry { step: (2, 1), ..way });
        ways.into_iter().chain(tighter)
    }

    /// The ways to draw a board, the largest first.
    fn ways(board: &Board) -> Vec<Geometry> {
        let with =
            |lines, size, step| Geometry { grid: board.grid(), lines, size, step, origin: (0, 0) };
        let large = |tallest: u16| (3..=tallest).rev().map(|rows| (2 * rows + 2, rows));
        if board.small_boards().is_some() {
            let small =
                [with(Lines::Frames(1), (3, 1), (4, 2)), with(Lines::Frames(0), (3, 1), (3, 1))];
            large(5).map(|size| with(Lines::Frames(0), size, size)).chain(small).collect()
        } else {
            let grids = large(11)
                .chain([(3, 1)])
                .map(|size| with(Lines::Grid, size, (size.0 + 1, size.1 + 1)));
            grids.chain([3, 2].map(|step| with(Lines::None, (3, 1), (step, 1)))).collect()
        }
    }

    pub(super) fn extent(&self) -> (u16, u16) {
        let (cols, rows) = (self.grid.cols() as u16, self.grid.rows() as u16);
        match self.lines {
            Lines::Grid => (cols * self.step.0 + 1, rows * self.step.1 + 1),
            Lines::Frames(_) => (3 * self.frame(0).width, 3 * self.frame(0).height),
            Lines::None => ((cols - 1) * self.step.0 + self.size.0, rows),
        }
    }

    /// One of ultimate's small boards, with its frame.
    pub(super) fn frame(&self, board: usize) -> Rect {
        let room = if let Lines::Frames(room) = self.lines { room } else { 0 };
        let width = 2 * self.step.0 + self.size.0 + 2 * room + 2;
        let height = 2 * self.step.1 + self.size.1 + 2;
        let (col, row) = (board as u16 % 3, board as u16 / 3);
        Rect::new(self.origin.0 + col * width, self.origin.1 + row * height, width, height)
    }

    pub(super) fn cell(&self, cell: Cell) -> Rect {
        let (row, col) = self.grid.row_col(cell);
        let (left, top, row, col) = match self.lines {
            Lines::Grid => (self.origin.0 + 1, self.origin.1 + 1, row, col),
            Lines::None => (self.origin.0, self.origin.1, row, col),
            Lines::Frames(room) => {
                let frame = self.frame(noughts_rules::board_of(cell));
                (frame.x + 1 + room, frame.y + 1, row % 3, col % 3)
            }
        };
        Rect::new(
            left + col as u16 * self.step.0,
            top + row as u16 * self.step.1,
            self.size.0,
            self.size.1,
        )
    }
}

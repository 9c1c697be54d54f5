//! The cursor on a game's board.

use noughts_protocol::GameId;
use noughts_rules::{Cell, board_of};

use crate::model::{Grid, Table};

pub(super) struct Cursor {
    cell: Cell,
    /// The small board that a first digit picked.
    picked_board: Option<usize>,
    /// The game, its length and its hint when the cursor was last placed.
    followed: Option<(GameId, Grid, usize, Option<Cell>)>,
}

impl Default for Cursor {
    fn default() -> Cursor {
        Cursor { cell: Cell(0), picked_board: None, followed: None }
    }
}

impl Cursor {
    pub(super) fn cell(&self) -> Cell {
        self.cell
    }

    pub(super) fn point_at(&mut self, cell: Cell) {
        self.cell = cell;
    }

    pub(super) fn step(&mut self, grid: Grid, way: (isize, isize)) {
        self.cell = grid.neighbour(self.cell, way).unwrap_or(self.cell);
    }

    /// A digit is a cell of the board to play in. With a free choice, a first digit picks the board.
    pub(super) fn ultimate_digit(&mut self, target: Option<usize>, digit: usize) -> Option<Cell> {
        let within = |board: usize, cell: usize| {
            Cell(((board / 3 * 3 + cell / 3) * 9 + board % 3 * 3 + cell % 3) as u16)
        };
        let Some(board) = target.or(self.picked_board.take()) else {
            (self.picked_board, self.cell) = (Some(digit), within(digit, 4));
            return None;
        };
        self.cell = within(board, digit);
        Some(self.cell)
    }

    pub(super) fn unpick(&mut self) {
        self.picked_board = None;
    }

    /// Goes where it is wanted when a game begins or ultimate sends the player on.
    pub(super) fn follow(&mut self, table: Option<&Table>) {
        let Some(table) = table else {
            self.followed = None;
            return;
        };
        let (board, grid) = (table.board(), table.board().grid());
        let state = (table.game().game, grid, board.moves().len(), table.hint());
        let before = self.followed.replace(state);
        if before == Some(state) {
            return;
        }
        self.picked_board = None;
        let is_another = before.is_none_or(|before| (before.0, before.1) != (state.0, state.1));
        if is_another {
            self.cell = grid.centre();
        }
        if board.small_boards().is_some() && table.is_my_turn() && board.check(self.cell).is_err() {
            let from_centre = |cell: &Cell| {
                let (row, col) = grid.row_col(*cell);
                (board_of(*cell).abs_diff(4), (row % 3).abs_diff(1) + (col % 3).abs_diff(1))
            };
            self.cell = board.open_cells().min_by_key(from_centre).unwrap_or(self.cell);
        }
        self.cell = table.hint().unwrap_or(self.cell);
    }
}

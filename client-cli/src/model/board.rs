//! A board to draw and play on. With the rules it knows what is legal; without, only what lies where.

use noughts_rules::{Cell, Mark, Position, SmallBoard, Variant};

use super::event::Refused;
use super::grid::Grid;
use crate::wire::{Named, StatedBoard};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Board {
    variant: Named<Variant>,
    grid: Grid,
    squares: Vec<Square>,
    moves: Vec<Cell>,
    turn: Option<Mark>,
    line: Vec<Cell>,
    /// Absent if the variant is unknown, or if its rules would not give this board.
    position: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Square {
    Empty,
    Taken(Mark),
    /// Something that a later variant puts on a cell, as a character that is safe to print.
    Other(char),
}

impl Board {
    pub(crate) fn read(stated: &StatedBoard) -> Result<Board, Refused> {
        let ruled =
            stated.variant.known().map(|variant| Position::from_moves(variant, &stated.moves));
        let ruled = ruled.transpose().or(Err("The server sent a game that breaks the rules."))?;
        let squares: Vec<_> = stated.cells.chars().map(square).collect();
        let grid = Grid::new(stated.rows, stated.cols);
        let grid = grid.filter(|grid| grid.cells().len() == squares.len()).ok_or_else(|| {
            let StatedBoard { variant, rows, cols, .. } = stated;
            format!("This version of Noughts cannot draw this {rows}x{cols} board of {variant}.")
        })?;
        let agrees = |ruled: &Board| {
            (ruled.grid, &ruled.squares) == (grid, &squares)
                && stated.turn.is_none_or(|turn| ruled.turn == Some(turn))
        };
        Ok(ruled.map(Board::from).filter(agrees).unwrap_or_else(|| Board {
            variant: stated.variant.clone(),
            grid,
            squares,
            moves: stated.moves.clone(),
            turn: stated.turn,
            line: stated
                .line
                .iter()
                .copied()
                .filter(|cell| cell.index() < grid.cells().len())
                .collect(),
            position: None,
        }))
    }

    pub(crate) fn variant(&self) -> &Named<Variant> {
        &self.variant
    }

    pub(crate) fn grid(&self) -> Grid {
        self.grid
    }

    pub(super) fn number_rows(&mut self, rows_up: bool) {
        self.grid = self.grid.numbered(rows_up);
    }

    /// With its rows counted as on another board.
    pub(super) fn like(self, other: &Board) -> Board {
        Board { grid: self.grid.numbered(other.grid.counts_up()), ..self }
    }

    pub(crate) fn square(&self, cell: Cell) -> Square {
        self.squares.get(cell.index()).copied().unwrap_or(Square::Empty)
    }

    pub(crate) fn moves(&self) -> &[Cell] {
        &self.moves
    }

    /// The cell last played, if it shows a mark, and that mark.
    pub(crate) fn last_move(&self) -> Option<(Cell, Mark)> {
        let cell = *self.moves.last()?;
        if let Square::Taken(mark) = self.square(cell) { Some((cell, mark)) } else { None }
    }

    /// The mark that is laid next.
    pub(crate) fn turn(&self) -> Option<Mark> {
        self.turn
    }

    /// The cells of the completed lines; in ultimate, the numbers of small boards.
    pub(crate) fn line(&self) -> &[Cell] {
        &self.line
    }

    pub(crate) fn small_boards(&self) -> Option<&[SmallBoard; 9]> {
        self.position.as_ref()?.boards()
    }

    pub(crate) fn target(&self) -> Option<usize> {
        self.position.as_ref()?.target()
    }

    /// The position, or a sentence that says what cannot be done without the rules.
    pub(crate) fn position_to(&self, purpose: &str) -> Result<&Position, Refused> {
        self.position.as_ref().ok_or_else(|| {
            format!(
                "This version of Noughts does not know the rules of this {} game, so it cannot {purpose}.",
                self.variant
            )
        })
    }

    /// Why the cell may not be played. Without the rules that is for the server to say.
    pub(crate) fn check(&self, cell: Cell) -> Result<(), Refused> {
        let checked = self.position.as_ref().map_or(Ok(()), |position| position.check(cell));
        checked.map_err(|why| why.to_string())
    }

    pub(crate) fn open_cells(&self) -> impl Iterator<Item = Cell> {
        self.position.iter().flat_map(Position::legal_moves)
    }

    /// The board after one more move, where the rules say what it is.
    pub(crate) fn with(&self, cell: Cell) -> Option<Board> {
        let mut position = self.position.clone()?;
        position.play(cell).ok().map(|()| Board::from(position).like(self))
    }

    /// Whether earlier boards can be worked out: by the rules, or since each move laid one mark.
    pub(crate) fn can_rewind(&self) -> bool {
        let marks = self.squares.iter().filter(|square| matches!(square, Square::Taken(_)));
        let laid = |(ply, &cell)| self.square(cell) == Square::Taken(Mark::at_ply(ply));
        marks.count() == self.moves.len() && self.moves.iter().enumerate().all(laid)
    }

    /// The board as it stood after `ply` moves.
    pub(crate) fn rewound(&self, ply: usize) -> Board {
        let mut board = self.clone();
        for cell in board.moves.split_off(ply.min(self.moves.len())) {
            if let Some(square) = board.squares.get_mut(cell.index()) {
                *square = Square::Empty;
            }
            (board.turn, board.line) = (Some(Mark::at_ply(ply)), Vec::new());
            board.position.as_mut().and_then(Position::undo);
        }
        board
    }
}

impl From<Position> for Board {
    fn from(position: Position) -> Board {
        let squares = position.cells().iter().map(|cell| cell.map_or(Square::Empty, Square::Taken));
        Board {
            variant: position.variant().into(),
            grid: position.variant().into(),
            squares: squares.collect(),
            moves: position.moves().to_vec(),
            turn: position.outcome().is_none().then(|| position.turn()),
            line: position.outcome().map(|outcome| outcome.line.clone()).unwrap_or_default(),
            position: Some(position),
        }
    }
}

fn square(letter: char) -> Square {
    match letter {
        '.' => Square::Empty,
        'x' => Square::Taken(Mark::X),
        'o' => Square::Taken(Mark::O),
        // The first two would pass for marks.
        'X' | 'O' | ..'!' | '\x7f'.. => Square::Other('?'),
        other => Square::Other(other),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::samples::{classic, read};

    fn board(changes: Value) -> Result<Board, Refused> {
        Board::read(&read(classic(1, "a1 b1", changes)).board)
    }

    #[test]
    fn the_servers_board_is_drawn_where_the_rules_would_give_another() {
        assert!(board(json!({})).unwrap().check(Cell(0)).is_err());
        for changes in
            [json!({"variant": "hex"}), json!({"board": "xo#\u{1b}....."}), json!({"turn": "o"})]
        {
            let board = board(changes).unwrap();
            assert_eq!((board.check(Cell(0)), board.with(Cell(8))), (Ok(()), None));
            assert_eq!(board.last_move(), Some((Cell(1), Mark::O)));
        }
        let strange = board(json!({"board": "xo#\u{1b}....."})).unwrap();
        assert_eq!([2, 3].map(|at| strange.square(Cell(at))), ['#', '?'].map(Square::Other));
    }

    #[test]
    fn a_board_that_is_too_large_or_does_not_fill_its_grid_is_refused_by_name() {
        for (rows, cols, cells) in [(3, 3, 8), (1, 27, 27), (0, 0, 0)] {
            let changes =
                json!({"variant": "hex", "rows": rows, "cols": cols, "board": ".".repeat(cells)});
            assert!(board(changes).unwrap_err().contains("board of hex"));
        }
    }

    #[test]
    fn without_the_rules_a_board_rewinds_only_if_each_move_laid_its_mark() {
        let plain = board(json!({"variant": "hex"})).unwrap();
        assert!(plain.can_rewind());
        assert_eq!(
            [0, 1].map(|at| plain.rewound(1).square(Cell(at))),
            [Square::Taken(Mark::X), Square::Empty]
        );
        assert!(!board(json!({"variant": "drop", "board": "......xo."})).unwrap().can_rewind());
    }
}

//! A game in progress: its moves, the board they make, and how it ended.

use crate::ultimate::{self, SmallBoard, board_of, sends_to};
use crate::{Cell, Mark, Outcome, Variant, VariantKind, lines};

/// The moves of one game so far. Every one of them was legal.
#[derive(Debug, PartialEq, Eq)]
pub struct Position {
    variant: Variant,
    cells: Vec<Option<Mark>>,
    moves: Vec<Cell>,
    boards: Option<[SmallBoard; 9]>,
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    #[error("The game is over.")]
    GameOver,
    #[error("That cell is not on the board.")]
    OffBoard,
    #[error("That cell is already taken.")]
    Occupied,
    #[error("That small board is closed.")]
    ClosedBoard,
    #[error("The last move sends you to another small board.")]
    WrongBoard,
}

/// With room for one more move, since that is what most copies are made for.
impl Clone for Position {
    fn clone(&self) -> Position {
        let mut moves = Vec::with_capacity(self.moves.len() + 1);
        moves.extend_from_slice(&self.moves);
        Position { cells: self.cells.clone(), moves, outcome: self.outcome.clone(), ..*self }
    }
}

impl Position {
    pub fn new(variant: Variant) -> Position {
        Position {
            variant,
            cells: vec![None; variant.cell_count()],
            moves: Vec::new(),
            boards: match variant.kind() {
                VariantKind::InARow | VariantKind::Exact | VariantKind::Misere => None,
                VariantKind::Ultimate => Some([SmallBoard::Open; 9]),
            },
            outcome: None,
        }
    }

    pub fn from_moves(variant: Variant, moves: &[Cell]) -> Result<Position, IllegalMove> {
        let mut position = Position::new(variant);
        moves.iter().try_for_each(|&cell| position.play(cell))?;
        Ok(position)
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    pub fn moves(&self) -> &[Cell] {
        &self.moves
    }

    /// The board in reading order.
    pub fn cells(&self) -> &[Option<Mark>] {
        &self.cells
    }

    /// The side that moves next, if the game goes on.
    pub fn turn(&self) -> Mark {
        Mark::at_ply(self.moves.len())
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// Ultimate's small boards; absent in other variants.
    pub fn boards(&self) -> Option<&[SmallBoard; 9]> {
        self.boards.as_ref()
    }

    /// The small board that the next move must be in; absent for a free choice.
    pub fn target(&self) -> Option<usize> {
        let boards = self.boards.as_ref()?;
        let board = sends_to(*self.moves.last()?);
        (self.outcome.is_none() && boards[board] == SmallBoard::Open).then_some(board)
    }

    /// Says why the side to move may not play `cell`, if it may not.
    pub fn check(&self, cell: Cell) -> Result<(), IllegalMove> {
        if self.outcome.is_some() {
            return Err(IllegalMove::GameOver);
        }
        if self.cells.get(cell.index()).ok_or(IllegalMove::OffBoard)?.is_some() {
            return Err(IllegalMove::Occupied);
        }
        if self.boards.is_some_and(|boards| boards[board_of(cell)] != SmallBoard::Open) {
            return Err(IllegalMove::ClosedBoard);
        }
        if self.target().is_some_and(|target| target != board_of(cell)) {
            return Err(IllegalMove::WrongBoard);
        }
        Ok(())
    }

    pub fn legal_moves(&self) -> impl Iterator<Item = Cell> {
        self.variant.cells().filter(|&cell| self.check(cell).is_ok())
    }

    /// Makes a move for the side whose turn it is. A refused move changes nothing.
    pub fn play(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        self.check(cell)?;
        let mark = self.turn();
        self.cells[cell.index()] = Some(mark);
        self.moves.push(cell);
        self.outcome = match &mut self.boards {
            Some(boards) => {
                boards[board_of(cell)] = ultimate::judge_board(&self.cells, cell, mark);
                ultimate::judge_game(boards, board_of(cell))
            }
            None => self.judge_flat_board(cell, mark),
        };
        Ok(())
    }

    /// Takes the last move back and returns it.
    pub fn undo(&mut self) -> Option<Cell> {
        let cell = self.moves.pop()?;
        self.cells[cell.index()] = None;
        self.outcome = None;
        if let Some(boards) = &mut self.boards {
            boards[board_of(cell)] = SmallBoard::Open;
        }
        Some(cell)
    }

    fn judge_flat_board(&self, cell: Cell, mark: Mark) -> Option<Outcome> {
        let line =
            lines::through(self.variant, cell, |other| self.cells[other.index()] == Some(mark));
        if line.is_empty() {
            return (self.moves.len() == self.cells.len()).then(Outcome::draw);
        }
        let winner = match self.variant.kind() {
            VariantKind::InARow | VariantKind::Exact | VariantKind::Ultimate => mark,
            VariantKind::Misere => mark.other(),
        };
        Some(Outcome { winner: Some(winner), line })
    }
}

//! The board that a manager has set up.

use noughts_rules::{Cell, IllegalMove, Variant};

use super::command::{Point, Refusal};
use crate::stones::Stones;
use crate::ultimate;

const USUAL_ROW: usize = 5;

pub(super) struct Game {
    pub(super) variant: Variant,
    /// Each mark in the order given, and whether it is the engine's own.
    marks: Vec<(Cell, bool)>,
}

impl Game {
    /// An empty board of this size, played by the rules of `like`.
    pub(super) fn start(like: Option<Variant>, rows: usize, cols: usize) -> Result<Game, Refusal> {
        let variant = match like {
            Some(like) if (like.rows(), like.cols()) == (rows, cols) => like,
            Some(like @ (Variant::ULTIMATE | Variant::MISERE)) => {
                return Err(Refusal::FixedSize(like));
            }
            _ => Variant::k_in_a_row(
                rows,
                cols,
                like.map_or(USUAL_ROW.min(rows.max(cols)), Variant::k),
            )?,
        };
        Ok(Game { variant, marks: Vec::new() })
    }

    /// Plays on by the rule with this number in the protocol.
    pub(super) fn follow(&mut self, rule: u64) -> Result<(), Refusal> {
        self.variant = match (rule, self.variant) {
            (0, Variant::EXACT5) => Variant::GOMOKU,
            (0, variant) => variant,
            (1, Variant::GOMOKU | Variant::EXACT5) => Variant::EXACT5,
            _ => return Err(Refusal::Rule),
        };
        Ok(())
    }

    pub(super) fn count(&self) -> usize {
        self.marks.len()
    }

    /// Lays the next stone of an opening. The engine has X, until it `takes_o`.
    pub(super) fn lay(&mut self, point: Point) -> Result<(), Refusal> {
        self.set_up(point, self.count().is_multiple_of(2))
    }

    pub(super) fn takes_o(&mut self) {
        self.marks.iter_mut().for_each(|(_, own)| *own = !*own);
    }

    /// An opening, as the side sees it whose stone is next.
    pub(super) fn opening(&self) -> Stones {
        self.seen_by(self.count().is_multiple_of(2))
    }

    pub(super) fn emptied(&self) -> Game {
        Game { variant: self.variant, marks: Vec::new() }
    }

    /// Puts a mark on any free cell, as `BOARD` does.
    pub(super) fn set_up(&mut self, point: Point, own: bool) -> Result<(), Refusal> {
        self.marks.push((self.free_cell(point)?, own));
        Ok(())
    }

    pub(super) fn opponent_plays(&mut self, point: Point) -> Result<(), Refusal> {
        let cell = self.free_cell(point)?;
        let legal = legal_moves(&self.seen_by(false));
        if !legal.contains(&cell) {
            return Err(if legal.is_empty() {
                IllegalMove::GameOver
            } else {
                IllegalMove::WrongBoard
            }
            .into());
        }
        self.marks.push((cell, false));
        Ok(())
    }

    /// Makes the move that `choose` picks for the engine.
    pub(super) fn engine_plays(
        &mut self,
        choose: impl FnOnce(&Stones) -> Option<Cell>,
    ) -> Result<Point, Refusal> {
        if self.variant == Variant::ULTIMATE && self.marks.last().is_some_and(|&(_, own)| own) {
            return Err(Refusal::LatestMove);
        }
        let stones = self.seen_by(true);
        let cell = (!legal_moves(&stones).is_empty()).then(|| choose(&stones)).flatten();
        let cell = cell.ok_or(IllegalMove::GameOver)?;
        self.marks.push((cell, true));
        let (row, col) = self.variant.row_col(cell);
        Ok((col, row))
    }

    pub(super) fn take_back(&mut self, point: Point) -> Result<(), Refusal> {
        let index = self.index_of(self.cell(point)?).ok_or(Refusal::Empty)?;
        self.marks.remove(index);
        Ok(())
    }

    fn seen_by(&self, engine: bool) -> Stones {
        let of = |side| {
            self.marks.iter().filter(|&&(_, own)| own == side).map(|&(cell, _)| cell).collect()
        };
        Stones { variant: self.variant, own: of(engine), other: of(!engine) }
    }

    fn cell(&self, (x, y): Point) -> Result<Cell, IllegalMove> {
        self.variant.cell_at(y, x).ok_or(IllegalMove::OffBoard)
    }

    fn free_cell(&self, point: Point) -> Result<Cell, IllegalMove> {
        let cell = self.cell(point)?;
        self.index_of(cell).map_or(Ok(cell), |_| Err(IllegalMove::Occupied))
    }

    fn index_of(&self, cell: Cell) -> Option<usize> {
        self.marks.iter().position(|&(taken, _)| taken == cell)
    }
}

/// None once the game is over.
fn legal_moves(stones: &Stones) -> Vec<Cell> {
    if stones.variant == Variant::ULTIMATE {
        return ultimate::legal_moves(stones);
    }
    let over = stones.has_line();
    stones.variant.cells().filter(|&cell| !over && stones.is_free(cell)).collect()
}

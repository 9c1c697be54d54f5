//! The nine small boards of ultimate, numbered 0 to 8 in reading order.

use crate::{Cell, Mark, Outcome, Variant, lines};

/// The state of one small board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SmallBoard {
    Open,
    Won(Mark),
    Drawn,
}

/// The small board that holds a cell of the 9x9 grid.
pub const fn board_of(cell: Cell) -> usize {
    cell.index() / 27 * 3 + cell.index() % 9 / 3
}

/// The small board that playing this cell sends the opponent to, if it is then still open.
pub const fn sends_to(cell: Cell) -> usize {
    cell.index() / 9 % 3 * 3 + cell.index() % 3
}

/// The state of the small board in which `mark` has just played `cell`.
pub(crate) fn judge_board(cells: &[Option<Mark>], cell: Cell, mark: Mark) -> SmallBoard {
    let board = board_of(cell);
    let corner = board / 3 * 27 + board % 3 * 3;
    let mark_at = |small: Cell| cells[corner + small.index() / 3 * 9 + small.index() % 3];
    let played = Cell(sends_to(cell) as u16);
    if !lines::through(Variant::CLASSIC, played, |small| mark_at(small) == Some(mark)).is_empty() {
        SmallBoard::Won(mark)
    } else if Variant::CLASSIC.cells().all(|small| mark_at(small).is_some()) {
        SmallBoard::Drawn
    } else {
        SmallBoard::Open
    }
}

/// How the game ends, if it does, now that `board` has been played in.
pub(crate) fn judge_game(boards: &[SmallBoard; 9], board: usize) -> Option<Outcome> {
    if let SmallBoard::Won(mark) = boards[board] {
        let is_own = |other: Cell| boards[other.index()] == SmallBoard::Won(mark);
        let line = lines::through(Variant::CLASSIC, Cell(board as u16), is_own);
        if !line.is_empty() {
            return Some(Outcome { winner: Some(mark), line });
        }
    }
    (!boards.contains(&SmallBoard::Open)).then(Outcome::draw)
}

//! A game's board and result.

use noughts_protocol::Reason;
use noughts_rules::{Cell, Mark, Position, Variant};
use serde_json::Value;

use super::value::{Named, read};

/// Stands for a move that names no cell, so that the moves still count up to the right `ply`.
const NOWHERE: Cell = Cell(u16::MAX);

/// The board as the server describes it, unchecked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StatedBoard {
    pub variant: Named<Variant>,
    pub rows: usize,
    pub cols: usize,
    /// One character a cell.
    pub cells: String,
    pub moves: Vec<Cell>,
    pub turn: Option<Mark>,
    /// The cells of the completed lines. Empty where those are lines of small boards.
    pub line: Vec<Cell>,
    pub result: Option<GameResult>,
}

impl StatedBoard {
    pub(super) fn read(value: &Value) -> Option<StatedBoard> {
        let moves = value["moves"].as_array().into_iter().flatten();
        let line = read(&value["result"]["line"]).filter(|_| value["boards"].is_null());
        Some(StatedBoard {
            variant: Named::read(&value["variant"])?,
            rows: read(&value["rows"]).unwrap_or(0),
            cols: read(&value["cols"]).unwrap_or(0),
            cells: read(&value["board"]).unwrap_or_default(),
            moves: moves.map(|cell| read(cell).unwrap_or(NOWHERE)).collect(),
            turn: read(&value["turn"]),
            line: line.unwrap_or_default(),
            result: GameResult::read(&value["result"]),
        })
    }
}

impl From<&Position> for StatedBoard {
    fn from(position: &Position) -> StatedBoard {
        let board = noughts_protocol::Board::from(position);
        let result = board.result.as_ref();
        let line = result.filter(|_| board.boards.is_none()).map(|result| result.line.clone());
        StatedBoard {
            variant: board.variant.into(),
            rows: board.rows,
            cols: board.cols,
            line: line.unwrap_or_default(),
            result: result.map(|end| GameResult { winner: end.winner, reason: end.reason.into() }),
            cells: board.cells,
            moves: board.moves,
            turn: board.turn,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameResult {
    pub winner: Option<Mark>,
    pub reason: Named<Reason>,
}

impl GameResult {
    /// Nothing if the winner cannot be read, since no winner would mean a draw.
    fn read(value: &Value) -> Option<GameResult> {
        Some(GameResult { winner: read(&value["winner"])?, reason: Named::read(&value["reason"])? })
    }
}

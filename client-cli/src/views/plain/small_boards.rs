//! Ultimate in sentences: its small boards, one at a time or all together.

use noughts_rules::{Cell, Mark, SmallBoard, board_of};

use super::aloud::list;
use crate::model::{Board, Square};
use crate::words;

const ONLY_ULTIMATE: &str = "Only ultimate has small boards.";

/// A small board by its name, as people vary it, or by its digit.
pub(super) fn named(text: &str) -> Option<usize> {
    let text = text.to_lowercase().replace('-', " ");
    let is_centre = |word: &&str| matches!(*word, "centre" | "center" | "middle");
    let sides = Vec::from_iter(text.split_whitespace().filter(|word| !is_centre(word))).join(" ");
    let name = if sides.is_empty() && !text.trim().is_empty() { "centre" } else { &sides };
    (0..9).find(|&small| words::small_board(small) == name || name.parse() == Ok(small + 1))
}

/// A small board with its first and its last cell.
pub(super) fn place(board: &Board, small: usize) -> String {
    let name = |cell: Option<Cell>| cell.map(|it| board.grid().cell_name(it)).unwrap_or_default();
    let (first, last) = (name(cells(board, small).next()), name(cells(board, small).last()));
    format!("the {} board, {first} to {last}", words::small_board(small))
}

/// Whether the cell lies in a small board that is won or drawn.
pub(super) fn is_closed(board: &Board, cell: Cell) -> bool {
    board.small_boards().is_some_and(|all| all[board_of(cell)] != SmallBoard::Open)
}

/// The small board of this name, or without one the board in play.
pub(super) fn one(board: &Board, name: &str) -> Result<String, String> {
    let all = board.small_boards().ok_or(ONLY_ULTIMATE)?;
    let small = match name {
        "" => board.target().ok_or("No one board is in play. Name one, as in `board top left`.")?,
        name => named(name)
            .ok_or_else(|| format!("The boards are {}.", list((0..9).map(words::small_board))))?,
    };
    let holding = |square| {
        let held = cells(board, small).filter(|&cell| board.square(cell) == square);
        Some(list(held.map(|cell| board.grid().cell_name(cell)))).filter(|held| !held.is_empty())
    };
    let marks = Mark::BOTH
        .map(|mark| holding(Square::Taken(mark)).map(|held| format!(" {mark} has {held}.")));
    let marks = String::from_iter(marks.into_iter().flatten());
    let (state, free) = match all[small] {
        SmallBoard::Open if marks.is_empty() => ("empty".into(), None),
        SmallBoard::Open => ("open".into(), holding(Square::Empty)),
        SmallBoard::Won(mark) => (format!("won by {mark}"), None),
        SmallBoard::Drawn => ("drawn".into(), None),
    };
    let free = free.map(|free| format!(" Empty: {free}.")).unwrap_or_default();
    Ok(words::sentence(&format!("{}, is {state}", place(board, small))) + &marks + &free)
}

/// Who has won which, and which are left.
pub(super) fn all(board: &Board) -> Result<String, String> {
    board.small_boards().ok_or(ONLY_ULTIMATE)?;
    let Some(closed) = closed(board) else { return Ok("All nine boards are open.".into()) };
    let open = those(board, SmallBoard::Open).map(|open| format!(" Still open: {open}."));
    Ok(closed + &open.unwrap_or_default())
}

/// The boards that are won or drawn, if there are any.
pub(super) fn closed(board: &Board) -> Option<String> {
    let won = Mark::BOTH.map(|mark| {
        those(board, SmallBoard::Won(mark)).map(|won| format!("{mark} has won {won}."))
    });
    let drawn = those(board, SmallBoard::Drawn).map(|drawn| format!("Drawn: {drawn}."));
    Some(Vec::from_iter(won.into_iter().chain([drawn]).flatten()).join(" "))
        .filter(|closed| !closed.is_empty())
}

/// The boards that are in this state, such as "the top and centre boards".
pub(super) fn those(board: &Board, state: SmallBoard) -> Option<String> {
    let all = board.small_boards()?;
    let names = Vec::from_iter((0..9).filter(|&small| all[small] == state).map(words::small_board));
    let noun = if names.len() == 1 { "board" } else { "boards" };
    (!names.is_empty()).then(|| format!("the {} {noun}", list(&names)))
}

fn cells(board: &Board, small: usize) -> impl Iterator<Item = Cell> {
    board.grid().cells().filter(move |&cell| board_of(cell) == small)
}

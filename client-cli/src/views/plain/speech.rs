//! A board in sentences: each move as it is made, and any part of it on request.

use noughts_rules::{Cell, Mark, SmallBoard, board_of};

use crate::model::{Board, Square};
use crate::words;

/// With more legal cells than this, the taken ones are fewer to hear.
const MAX_LISTED: usize = 30;
const NEIGHBOURS: [(&str, isize, isize); 8] = [
    ("Above", -1, 0),
    ("Above right", -1, 1),
    ("Right", 0, 1),
    ("Below right", 1, 1),
    ("Below", 1, 0),
    ("Below left", 1, -1),
    ("Left", 0, -1),
    ("Above left", -1, -1),
];

/// What has happened to a board since it was as `before`.
pub(super) fn change(before: Option<&Board>, board: &Board) -> Vec<String> {
    let (earlier, moves) = (before.map(Board::moves), board.moves());
    let mut lines = match earlier {
        Some(earlier) if moves.starts_with(earlier) && board.can_rewind() => {
            (earlier.len() + 1..=moves.len()).map(|ply| last_move(&board.rewound(ply))).collect()
        }
        Some(earlier) if earlier.starts_with(moves) && earlier != moves => {
            let taken = names(board, earlier[moves.len()..].iter().copied());
            vec![format!("Taken back: {taken}.")]
        }
        _ if moves.is_empty() => vec![position(board)],
        _ => vec![position(board), last_move(board)],
    };
    lines.extend(super::board::winning_line(board));
    lines
}

pub(super) fn last_move(board: &Board) -> String {
    let Some((cell, mark)) = board.last_move() else { return "No move has been made.".into() };
    let played = format!("{mark} plays {}", board.grid().cell_name(cell));
    let Some(boards) = board.small_boards() else { return played + "." };
    let small = words::small_board(board_of(cell));
    let closed = match boards[board_of(cell)] {
        SmallBoard::Open => "",
        SmallBoard::Won(_) => ", and wins that board",
        SmallBoard::Drawn => ", which is now drawn",
    };
    let next = board.turn().map(|next| match board.target() {
        Some(target) => format!(
            " {next} must play in the {} board, {}.",
            words::small_board(target),
            span(board, target)
        ),
        None => format!(" {next} may play in any open board."),
    });
    format!("{played}, in the {small} board{closed}.{}", next.unwrap_or_default())
}

pub(super) fn position(board: &Board) -> String {
    let grid = board.grid();
    let size = format!("The board runs from a1 to {}", names(board, grid.cells().last()));
    let holding = |wanted: fn(Square) -> bool| {
        names(board, grid.cells().filter(|&cell| wanted(board.square(cell))))
    };
    let held = [
        ("X has", holding(|square| square == Square::Taken(Mark::X))),
        ("O has", holding(|square| square == Square::Taken(Mark::O))),
        ("Something else is on", holding(|square| matches!(square, Square::Other(_)))),
    ];
    let held = held.into_iter().filter(|(_, cells)| !cells.is_empty());
    let held: String = held.map(|(who, cells)| format!(" {who} {cells}.")).collect();
    let closed = super::board::closed_boards(board).map(|closed| format!(" {closed}"));
    if held.is_empty() {
        format!("{size}, and is empty.")
    } else {
        format!("{size}.{held}{}", closed.unwrap_or_default())
    }
}

pub(super) fn row(board: &Board, number: &str) -> Result<String, String> {
    let grid = board.grid();
    let row = number.parse().ok().filter(|row| (1..=grid.rows()).contains(row));
    let row: usize = row.ok_or_else(|| format!("The rows are 1 to {}.", grid.rows()))?;
    Ok(format!(
        "Row {row}: {}",
        line(board, (0..grid.cols()).filter_map(|col| grid.cell_at(row - 1, col)))
    ))
}

pub(super) fn column(board: &Board, letter: &str) -> Result<String, String> {
    let (grid, letter) = (board.grid(), letter.to_lowercase());
    let mut letters = ('a'..='z').take(grid.cols());
    let last = letters.clone().last().unwrap_or('a');
    let col = letters.position(|name| name.to_string() == letter);
    let col = col.ok_or_else(|| format!("The columns are a to {last}."))?;
    Ok(format!(
        "Column {letter}: {}",
        line(board, (0..grid.rows()).filter_map(|row| grid.cell_at(row, col)))
    ))
}

/// The cells around the one named, or else around the last move.
pub(super) fn neighbours(board: &Board, name: &str) -> Result<String, String> {
    let grid = board.grid();
    let cell = match board.last_move() {
        Some((last, _)) if name.is_empty() => last,
        _ => grid.parse_cell(name)?,
    };
    let (row, col) = grid.row_col(cell);
    let around = NEIGHBOURS.iter().filter_map(|&(way, down, right)| {
        let cell = grid.cell_at(row.checked_add_signed(down)?, col.checked_add_signed(right)?)?;
        Some(format!(" {way}, {}.", square(board, cell)))
    });
    Ok(format!("{}.{}", square(board, cell), String::from_iter(around)))
}

pub(super) fn legal(board: &Board) -> Result<String, String> {
    board.position_to("say where one may play")?;
    let Some(turn) = board.turn() else { return Ok("The game is over.".into()) };
    let open: Vec<_> = board.open_cells().collect();
    if open.len() <= MAX_LISTED {
        return Ok(format!("{turn} may play {}.", names(board, open)));
    }
    let is_open =
        |small: &usize| board.small_boards().is_some_and(|all| all[*small] == SmallBoard::Open);
    let boards = Vec::from_iter((0..9).filter(is_open).map(words::small_board)).join(", ");
    let within = if boards.is_empty() { boards } else { format!(", in these boards: {boards}") };
    let counts = |cell: &Cell| board.small_boards().is_none() || is_open(&board_of(*cell));
    let taken =
        board.grid().cells().filter(counts).filter(|&cell| board.square(cell) != Square::Empty);
    let taken = Some(names(board, taken)).filter(|taken| !taken.is_empty());
    let taken = taken.map(|taken| format!(" Taken: {taken}.")).unwrap_or_default();
    Ok(format!("{turn} may play any of {} empty cells{within}.{taken}", open.len()))
}

/// The cells in order, with each run of empty ones as one item.
fn line(board: &Board, cells: impl Iterator<Item = Cell>) -> String {
    let (cells, is_empty) =
        (Vec::from_iter(cells), |cell: &Cell| board.square(*cell) == Square::Empty);
    let item = |run: &[Cell]| match run {
        [first, .., last] => {
            format!("{} to {}", board.grid().cell_name(*first), square(board, *last))
        }
        _ => square(board, run[0]),
    };
    Vec::from_iter(cells.chunk_by(|one, next| is_empty(one) && is_empty(next)).map(item)).join(", ")
        + "."
}

fn square(board: &Board, cell: Cell) -> String {
    let holds = match board.square(cell) {
        Square::Empty => "empty".into(),
        Square::Taken(mark) => mark.to_string(),
        Square::Other(sign) => sign.to_string(),
    };
    format!("{} {holds}", board.grid().cell_name(cell))
}

/// The first and the last cell of one of ultimate's small boards.
fn span(board: &Board, small: usize) -> String {
    let cells = || board.grid().cells().filter(|&cell| board_of(cell) == small);
    format!("{} to {}", names(board, cells().next()), names(board, cells().last()))
}

fn names(board: &Board, cells: impl IntoIterator<Item = Cell>) -> String {
    let on_board = cells.into_iter().filter(|cell| cell.index() < board.grid().cells().len());
    Vec::from_iter(on_board.map(|cell| board.grid().cell_name(cell))).join(", ")
}

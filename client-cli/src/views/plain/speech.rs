//! A board in sentences: each move as it is made, and any part of it on request.

use noughts_rules::{Cell, Mark, SmallBoard, board_of};

use super::voice::Voice;
use super::{aloud, small_boards};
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

/// What has happened to a board since it was as `before`. Whose turn it is, and where, comes after.
pub(super) fn change(before: Option<&Board>, board: &Board, voice: Voice) -> Vec<String> {
    let (earlier, moves) = (before.map(Board::moves), board.moves());
    let mut lines = match earlier {
        Some(earlier) if moves.starts_with(earlier) && board.can_rewind() => {
            (earlier.len() + 1..=moves.len()).map(|ply| played(&board.rewound(ply))).collect()
        }
        Some(earlier) if earlier.starts_with(moves) && earlier != moves => {
            let taken = names(board, earlier[moves.len()..].iter().copied());
            vec![format!("Taken back: {taken}.")]
        }
        _ if moves.is_empty() => vec![position(board, voice)],
        _ => vec![position(board, voice), played(board)],
    };
    lines.extend(aloud::completed_line(board));
    lines
}

/// The last move, and in ultimate where it sends the other side.
pub(super) fn last_move(board: &Board) -> String {
    let is_sent = board.small_boards().is_some() && board.last_move().is_some();
    let next = board.turn().filter(|_| is_sent).map(|next| match board.target() {
        Some(target) => format!(" {next} must play in {}.", small_boards::place(board, target)),
        None => format!(" {next} may play in any open board."),
    });
    played(board) + &next.unwrap_or_default()
}

/// The last move alone.
pub(super) fn played(board: &Board) -> String {
    let Some((cell, mark)) = board.last_move() else { return "No move has been made.".into() };
    let played = format!("{mark} plays {}", board.grid().cell_name(cell));
    let Some(boards) = board.small_boards() else { return played + "." };
    let closed = match boards[board_of(cell)] {
        SmallBoard::Open => "",
        SmallBoard::Won(_) => ", and wins that board",
        SmallBoard::Drawn => ", which is now drawn",
    };
    format!("{played}, in the {} board{closed}.", words::small_board(board_of(cell)))
}

pub(super) fn position(board: &Board, voice: Voice) -> String {
    let grid = board.grid();
    let size = format!("The board runs from {}", grid.extent());
    let holding = |wanted: fn(Square) -> bool| {
        let counts = |&cell: &Cell| wanted(board.square(cell)) && !is_shut(board, cell, voice);
        names(board, grid.cells().filter(counts))
    };
    let held = [
        ("X has", holding(|square| square == Square::Taken(Mark::X))),
        ("O has", holding(|square| square == Square::Taken(Mark::O))),
        ("Something else is on", holding(|square| matches!(square, Square::Other(_)))),
    ];
    let held = held.into_iter().filter(|(_, cells)| !cells.is_empty());
    let held: String = held.map(|(who, cells)| format!(" {who} {cells}.")).collect();
    match small_boards::closed(board).filter(|_| voice.is_personal()) {
        Some(closed) if held.is_empty() => format!("{closed} No open board has a mark."),
        Some(closed) => format!("{closed} In the open boards,{held}"),
        None if held.is_empty() => format!("{size}, and is empty."),
        None => {
            let closed = super::board::closed_boards(board).map(|closed| format!(" {closed}"));
            format!("{size}.{held}{}", closed.unwrap_or_default())
        }
    }
}

pub(super) fn row(board: &Board, number: &str, voice: Voice) -> Result<String, String> {
    let grid = board.grid();
    let row = number.parse().ok().filter(|row| (1..=grid.rows()).contains(row));
    let row: usize = row.ok_or_else(|| format!("The rows are 1 to {}.", grid.rows()))?;
    Ok(format!(
        "Row {row}: {}",
        line(
            board,
            voice,
            (0..grid.cols()).filter_map(|col| grid.cell_at(grid.row_number(row - 1) - 1, col))
        )
    ))
}

pub(super) fn column(board: &Board, letter: &str, voice: Voice) -> Result<String, String> {
    let (grid, letter) = (board.grid(), letter.to_lowercase());
    let mut letters = ('a'..='z').take(grid.cols());
    let last = letters.clone().last().unwrap_or('a');
    let col = letters.position(|name| name.to_string() == letter);
    let col = col.ok_or_else(|| format!("The columns are a to {last}."))?;
    Ok(format!(
        "Column {letter}: {}",
        line(board, voice, (0..grid.rows()).filter_map(|row| grid.cell_at(row, col)))
    ))
}

/// The cells around the one named, or else around the last move.
pub(super) fn neighbours(board: &Board, name: &str, voice: Voice) -> Result<String, String> {
    let grid = board.grid();
    let cell = match board.last_move() {
        Some((last, _)) if name.is_empty() => last,
        _ => grid.parse_cell(name)?,
    };
    let around = NEIGHBOURS.iter().filter_map(|&(way, down, right)| {
        let cell = grid.neighbour(cell, (down, right))?;
        Some(format!(" {way}, {}.", square(board, cell, voice)))
    });
    Ok(format!("{}.{}", square(board, cell, voice), String::from_iter(around)))
}

pub(super) fn legal(board: &Board, voice: Voice) -> Result<String, String> {
    board.position_to("say where one may play")?;
    let Some(turn) = board.turn() else { return Ok("The game is over.".into()) };
    let open: Vec<_> = board.open_cells().collect();
    let is_free = voice.is_personal() && board.target().is_none();
    if let Some(boards) = small_boards::those(board, SmallBoard::Open).filter(|_| is_free) {
        let cells = (open.len() <= MAX_LISTED).then(|| format!(": {}", names(board, open)));
        return Ok(format!(
            "{turn} may play any empty cell of {boards}{}.",
            cells.unwrap_or_default()
        ));
    }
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
fn line(board: &Board, voice: Voice, cells: impl Iterator<Item = Cell>) -> String {
    let (cells, is_empty) =
        (Vec::from_iter(cells), |cell: &Cell| board.square(*cell) == Square::Empty);
    let item = |run: &[Cell]| match run {
        [first, .., last] => {
            format!("{} to {}", board.grid().cell_name(*first), square(board, *last, voice))
        }
        _ => square(board, run[0], voice),
    };
    let is_run = |one: &Cell, next: &Cell| {
        is_empty(one)
            && is_empty(next)
            && is_shut(board, *one, voice) == is_shut(board, *next, voice)
    };
    Vec::from_iter(cells.chunk_by(is_run).map(item)).join(", ") + "."
}

/// A person is told which cells lie in a closed board. A script reads them as any other.
fn is_shut(board: &Board, cell: Cell, voice: Voice) -> bool {
    voice.is_personal() && small_boards::is_closed(board, cell)
}

fn square(board: &Board, cell: Cell, voice: Voice) -> String {
    let holds = match board.square(cell) {
        Square::Empty if is_shut(board, cell, voice) => "closed".into(),
        Square::Empty => "empty".into(),
        Square::Taken(mark) => mark.to_string(),
        Square::Other(sign) => sign.to_string(),
    };
    format!("{} {holds}", board.grid().cell_name(cell))
}

fn names(board: &Board, cells: impl IntoIterator<Item = Cell>) -> String {
    let on_board = cells.into_iter().filter(|cell| cell.index() < board.grid().cells().len());
    Vec::from_iter(on_board.map(|cell| board.grid().cell_name(cell))).join(", ")
}

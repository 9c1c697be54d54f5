//! A board in plain characters: `(X)` is the last move, `*X*` part of the winning line.

use noughts_rules::{Cell, SmallBoard, board_of};

use crate::model::{Board, Square};
use crate::words;

pub(super) fn draw(board: &Board) -> String {
    draw_with(board, &[])
}

/// With a few characters in some free cells.
pub(super) fn draw_with(board: &Board, labels: &[(Cell, String)]) -> String {
    let square = |cell| {
        labels
            .iter()
            .find(|(at, _)| *at == cell)
            .map_or_else(|| square(board, cell), |(_, label)| format!("{label:^3}"))
    };
    let (grid, ultimate) = (board.grid(), board.small_boards().is_some());
    let row = |label: String, cell: &dyn Fn(usize) -> String| {
        let mut line = format!("{label:>2} ");
        for col in 0..grid.cols() {
            if ultimate && col > 0 && col % 3 == 0 {
                line.push(if label.is_empty() { ' ' } else { '|' });
            }
            line += &cell(col);
        }
        line.trim_end().to_owned()
    };
    let mut lines = vec![row(String::new(), &|col| format!(" {} ", char::from(b'a' + col as u8)))];
    for at in 0..grid.rows() {
        if ultimate && at > 0 && at % 3 == 0 {
            lines.push("   ---------+---------+---------".into());
        }
        let cell = |col| grid.cell_at(at, col).map(square).unwrap_or_default();
        lines.push(row(grid.row_number(at).to_string(), &cell));
    }
    lines.extend(closed_boards(board));
    lines.extend(winning_line(board));
    lines.join("\n")
}

fn square(board: &Board, cell: Cell) -> String {
    let mark = match board.square(cell) {
        Square::Taken(mark) => mark,
        Square::Other(sign) => return format!(" {sign} "),
        Square::Empty if board.small_boards().is_some() && board.check(cell).is_ok() => {
            return " + ".into();
        }
        Square::Empty => return " . ".into(),
    };
    let in_line = match board.small_boards() {
        Some(boards) => {
            let small = board_of(cell);
            board.line().contains(&Cell(small as u16)) && boards[small] == SmallBoard::Won(mark)
        }
        None => board.line().contains(&cell),
    };
    if in_line {
        format!("*{mark}*")
    } else if board.moves().last() == Some(&cell) {
        format!("({mark})")
    } else {
        format!(" {mark} ")
    }
}

pub(super) fn closed_boards(board: &Board) -> Option<String> {
    let closed =
        board.small_boards()?.iter().enumerate().filter_map(|(small, state)| match state {
            SmallBoard::Open => None,
            SmallBoard::Won(mark) => Some(format!("{} {mark}", words::small_board(small))),
            SmallBoard::Drawn => Some(format!("{} drawn", words::small_board(small))),
        });
    let closed: Vec<_> = closed.collect();
    (!closed.is_empty()).then(|| format!("Boards: {}.", closed.join(", ")))
}

pub(super) fn winning_line(board: &Board) -> Option<String> {
    let line = Some(board.line()).filter(|line| !line.is_empty())?;
    let name = |&cell: &Cell| match board.small_boards() {
        Some(_) => words::small_board(cell.index()).to_owned(),
        None => board.grid().cell_name(cell),
    };
    Some(format!("Line: {}.", line.iter().map(name).collect::<Vec<_>>().join(", ")))
}

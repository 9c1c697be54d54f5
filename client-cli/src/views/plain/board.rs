//! A board in plain characters: `(X)` is the last move, `*X*` part of the winning line.

use noughts_rules::{Cell, Position, SmallBoard, Variant, board_of};

use crate::words;

pub(super) fn draw(position: &Position) -> String {
    let variant = position.variant();
    let ultimate = variant == Variant::ULTIMATE;
    let row = |label: String, cell: &dyn Fn(usize) -> String| {
        let mut line = format!("{label:>2} ");
        for col in 0..variant.cols() {
            if ultimate && col > 0 && col % 3 == 0 {
                line.push(if label.is_empty() { ' ' } else { '|' });
            }
            line += &cell(col);
        }
        line.trim_end().to_owned()
    };
    let mut lines = vec![row(String::new(), &|col| format!(" {} ", char::from(b'a' + col as u8)))];
    for at in 0..variant.rows() {
        if ultimate && at > 0 && at % 3 == 0 {
            lines.push("   ---------+---------+---------".into());
        }
        let cell =
            |col| variant.cell_at(at, col).map(|cell| square(position, cell)).unwrap_or_default();
        lines.push(row((at + 1).to_string(), &cell));
    }
    lines.extend(closed_boards(position));
    lines.extend(winning_line(position));
    lines.join("\n")
}

fn square(position: &Position, cell: Cell) -> String {
    let ultimate = position.boards().is_some();
    let Some(mark) = position.cells()[cell.index()] else {
        return if ultimate && position.check(cell).is_ok() { " + " } else { " . " }.into();
    };
    let in_line = position.outcome().is_some_and(|outcome| match position.boards() {
        Some(boards) => {
            let board = board_of(cell);
            outcome.line.contains(&Cell(board as u16)) && boards[board] == SmallBoard::Won(mark)
        }
        None => outcome.line.contains(&cell),
    });
    if in_line {
        format!("*{mark}*")
    } else if position.moves().last() == Some(&cell) {
        format!("({mark})")
    } else {
        format!(" {mark} ")
    }
}

fn closed_boards(position: &Position) -> Option<String> {
    let closed = position.boards()?.iter().enumerate().filter_map(|(board, state)| match state {
        SmallBoard::Open => None,
        SmallBoard::Won(mark) => Some(format!("{} {mark}", words::small_board(board))),
        SmallBoard::Drawn => Some(format!("{} drawn", words::small_board(board))),
    });
    let closed: Vec<_> = closed.collect();
    (!closed.is_empty()).then(|| format!("Boards: {}.", closed.join(", ")))
}

fn winning_line(position: &Position) -> Option<String> {
    let line = position.outcome().map(|outcome| &outcome.line).filter(|line| !line.is_empty())?;
    let name = |&cell: &Cell| match position.boards() {
        Some(_) => words::small_board(cell.index()).to_owned(),
        None => position.variant().cell_name(cell),
    };
    Some(format!("Line: {}.", line.iter().map(name).collect::<Vec<_>>().join(", ")))
}

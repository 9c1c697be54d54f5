//! `easy`, `medium` and `hard` on the 3x3 board: habits that stay beatable on purpose.

use noughts_rules::{Cell, Level, Mark, Position, Variant};

const CENTRE: Cell = Cell(4);
const CORNERS: [Cell; 4] = [Cell(0), Cell(2), Cell(6), Cell(8)];
const SIDES: [Cell; 4] = [Cell(1), Cell(3), Cell(5), Cell(7)];
const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// The moves among which `level` picks at random.
pub(crate) fn choices(position: &Position, level: Level) -> Vec<Cell> {
    let free: Vec<Cell> = position.legal_moves().collect();
    let keep = |wanted: &dyn Fn(Cell) -> bool| -> Option<Vec<Cell>> {
        let kept: Vec<Cell> = free.iter().copied().filter(|&cell| wanted(cell)).collect();
        (!kept.is_empty()).then_some(kept)
    };
    let own_line = |cell| completes(position, cell, position.turn());
    let other_line = |cell| completes(position, cell, position.turn().other());
    let from = |lowest: Level, wanted: &dyn Fn(Cell) -> bool| {
        if level as u8 >= lowest as u8 { keep(wanted) } else { None }
    };
    let preferred = if position.variant() == Variant::MISERE {
        from(Level::Hard, &|cell| !own_line(cell) && !other_line(cell))
            .or_else(|| from(Level::Medium, &|cell| !own_line(cell)))
    } else {
        from(Level::Hard, &own_line).or_else(|| from(Level::Medium, &other_line)).or_else(|| {
            let corner = || keep(&|cell| CORNERS.contains(&cell));
            let in_opening = position.moves().len() < 4;
            in_opening.then(|| keep(&|cell| is_habit(position, cell)).or_else(corner)).flatten()
        })
    };
    preferred.unwrap_or(free)
}

/// Whether `cell` is the opening's first wish; a corner is always its second.
fn is_habit(position: &Position, cell: Cell) -> bool {
    match *position.moves() {
        [_] => cell == CENTRE,
        [own, _] => CORNERS.contains(&own) && cell == opposite(own),
        [_, _, _] if SIDES.contains(&cell) => {
            let rest = [CENTRE, opposite(cell)].map(|other| position.cells()[other.index()]);
            rest.contains(&Some(position.turn())) && !rest.contains(&Some(position.turn().other()))
        }
        _ => false,
    }
}

fn opposite(cell: Cell) -> Cell {
    Cell(8 - cell.0)
}

fn completes(position: &Position, cell: Cell, mark: Mark) -> bool {
    let holds = |&other: &usize| other == cell.index() || position.cells()[other] == Some(mark);
    LINES.iter().any(|line| line.contains(&cell.index()) && line.iter().all(holds))
}

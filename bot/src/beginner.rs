//! `easy`, `medium` and `hard` on the 3x3 board: habits that stay beatable on purpose.

use noughts_rules::{Cell, Variant};

use crate::skill::Rung;
use crate::stones::{LINES, Stones};

const CENTRE: Cell = Cell(4);
const CORNERS: [Cell; 4] = [Cell(0), Cell(2), Cell(6), Cell(8)];
const SIDES: [Cell; 4] = [Cell(1), Cell(3), Cell(5), Cell(7)];

/// The moves among which `rung` picks at random.
pub(crate) fn choices(stones: &Stones, rung: Rung) -> Vec<Cell> {
    let free: Vec<Cell> = stones.variant.cells().filter(|&cell| stones.is_free(cell)).collect();
    // A rule applies from one rung upwards, and only if some free cell meets it.
    let rule = |lowest: Rung, wanted: &dyn Fn(Cell) -> bool| {
        let kept: Vec<Cell> = free.iter().copied().filter(|&cell| wanted(cell)).collect();
        (rung >= lowest && !kept.is_empty()).then_some(kept)
    };
    let own_line = |cell| completes(&stones.own, cell);
    let other_line = |cell| completes(&stones.other, cell);
    let preferred = if stones.variant == Variant::MISERE {
        rule(Rung::Hard, &|cell| !own_line(cell) && !other_line(cell))
            .or_else(|| rule(Rung::Medium, &|cell| !own_line(cell)))
    } else {
        rule(Rung::Hard, &own_line)
            .or_else(|| rule(Rung::Medium, &other_line))
            .or_else(|| rule(Rung::Easy, &|cell| is_habit(stones, cell)))
            .or_else(|| rule(Rung::Easy, &|cell| stones.count() < 4 && CORNERS.contains(&cell)))
    };
    preferred.unwrap_or(free)
}

/// Whether `cell` is the opening's first wish; a corner is always its second.
fn is_habit(stones: &Stones, cell: Cell) -> bool {
    let opposite = Cell(8 - cell.0);
    match stones.count() {
        1 => cell == CENTRE,
        2 => CORNERS.contains(&cell) && stones.own.contains(&opposite),
        3 => {
            let on_its_line = |marks: &[Cell]| marks.contains(&CENTRE) || marks.contains(&opposite);
            SIDES.contains(&cell) && on_its_line(&stones.own) && !on_its_line(&stones.other)
        }
        _ => false,
    }
}

fn completes(marks: &[Cell], cell: Cell) -> bool {
    let holds = |&other: &usize| other == cell.index() || marks.contains(&Cell(other as u16));
    LINES.iter().any(|line| line.contains(&cell.index()) && line.iter().all(holds))
}

//! Finding the runs that a move completes.

use crate::{Cell, Variant};

pub(crate) const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// Every cell of each line through `cell`, ascending; empty if there is none.
pub(crate) fn through(variant: Variant, cell: Cell, is_own: impl Fn(Cell) -> bool) -> Vec<Cell> {
    let (row, col) = variant.row_col(cell);
    let ray = |down: isize, right: isize| {
        (1..).map_while(move |step| {
            variant.cell_at(
                row.checked_add_signed(down * step)?,
                col.checked_add_signed(right * step)?,
            )
        })
    };
    let mut line = Vec::new();
    for (down, right) in DIRECTIONS {
        let run = || {
            let forward = ray(down, right).take_while(|&next| is_own(next));
            forward.chain(ray(-down, -right).take_while(|&next| is_own(next)))
        };
        if variant.is_line(run().count() + 1) {
            line.extend(run());
        }
    }
    if !line.is_empty() {
        line.push(cell);
        line.sort_unstable();
    }
    line
}

//! Plain minimax on the rules alone, which shares nothing with the solver.

use std::collections::{HashMap, HashSet};

use noughts_rules::{Cell, Mark, Position, Variant};

use super::after;

#[derive(Default)]
pub(super) struct Minimax(HashMap<Vec<Option<Mark>>, i32>);

impl Minimax {
    /// For the mover: 100 less the game's length if it wins, the reverse if it loses, else 0.
    pub(super) fn score(&mut self, position: &Position, cell: Cell) -> i32 {
        let next = after(position, cell);
        if let Some(outcome) = next.outcome() {
            let sign =
                outcome.winner.map_or(0, |winner| if winner == position.turn() { 1 } else { -1 });
            return sign * (100 - next.moves().len() as i32);
        }
        -self.value(&next)
    }

    pub(super) fn value(&mut self, position: &Position) -> i32 {
        if let Some(&value) = self.0.get(position.cells()) {
            return value;
        }
        let value = position.legal_moves().map(|cell| self.score(position, cell)).max().unwrap();
        self.0.insert(position.cells().to_vec(), value);
        value
    }
}

/// Each board, finished or not, that arises when both sides pick among `moves`.
pub(super) fn reachable(
    variant: Variant,
    mut moves: impl FnMut(&Position) -> Vec<Cell>,
) -> Vec<Position> {
    let (mut found, mut seen) = (vec![Position::new(variant)], HashSet::new());
    let mut next = 0;
    while let Some(position) = found.get(next).cloned() {
        let cells = if position.outcome().is_none() { moves(&position) } else { Vec::new() };
        let children = cells.into_iter().map(|cell| after(&position, cell));
        found.extend(children.filter(|child| seen.insert(child.cells().to_vec())));
        next += 1;
    }
    found
}

pub(super) fn unfinished(variant: Variant) -> Vec<Position> {
    let mut all = reachable(variant, |position| position.legal_moves().collect());
    all.retain(|position| position.outcome().is_none());
    all
}

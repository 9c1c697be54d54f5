//! What a move missed, in words that a player can check on the board.

use noughts_rules::{Cell, Mark, Position, Variant};

use super::finding::Finding;
use crate::estimate::{is_won, moves_to_the_end};
use crate::stones::Stones;

/// How the side to move wins by force.
pub(super) struct Way {
    pub cell: Cell,
    /// Its own, with this one.
    moves: u32,
    /// The cells in which it could then complete a row, if there are two.
    fork: Option<[Cell; 2]>,
}

impl Way {
    pub(super) fn verb(&self) -> &'static str {
        match self.fork {
            Some(_) => "fork",
            None if self.moves == 1 => "win",
            None => "force a win",
        }
    }

    /// Whether it takes only marks that were there to be seen before the other side moved.
    fn is_plain_threat(&self, variant: Variant) -> bool {
        self.fork.is_some() || self.moves == 1 && variant != Variant::ULTIMATE
    }

    fn in_full(&self, variant: Variant) -> String {
        let (verb, cell) = (self.verb(), variant.cell_name(self.cell));
        match self.fork.map(|cells| cells.map(|cell| variant.cell_name(cell))) {
            Some([one, other]) => {
                format!("fork with {cell}, which threatens both {one} and {other}")
            }
            None if self.moves == 1 => format!("{verb} with {cell}"),
            None => format!("{verb} within {} moves, starting with {cell}", self.moves),
        }
    }
}

pub(super) fn way_to_win(position: &Position, finding: &Finding) -> Option<Way> {
    let &first = finding.strongest.first().filter(|_| is_won(finding.value))?;
    let plies = moves_to_the_end(finding.value);
    // In misere it is the other side's move that ends the game.
    let moves = if plies == 1 { 1 } else { plies.div_ceil(2).max(2) };
    let stones = Stones::of(position);
    let forking = |&cell: &Cell| Some(Way { cell, moves, fork: Some(fork(&stones, cell)?) });
    let fork = finding.strongest.iter().filter(|_| moves > 1).find_map(forking);
    Some(fork.unwrap_or(Way { cell: first, moves, fork: None }))
}

pub(super) fn already_lost(mover: Mark) -> String {
    format!("Already lost: {} could force a win whatever {mover} played.", mover.other())
}

pub(super) fn what_was_missed(
    position: &Position,
    cell: Cell,
    before: &Finding,
    after: &Finding,
) -> String {
    let (variant, mover, other) = (position.variant(), position.turn(), position.turn().other());
    let name =
        |cells: &[Cell]| cells.first().map_or_else(String::new, |&cell| variant.cell_name(cell));
    let (better, mut next) = (name(&before.strongest), position.clone());
    let their_win = next.play(cell).ok().and_then(|()| way_to_win(&next, after));
    let harm = match &their_win {
        Some(way) if way.is_plain_threat(variant) => {
            format!("It misses {other}'s threat to {}.", way.in_full(variant))
        }
        Some(way) if next.boards().is_some() && next.target().is_none() => {
            format!(
                "It gives {other} a free choice of board, and lets {other} {}.",
                way.in_full(variant)
            )
        }
        Some(way) if next.boards().is_some() => {
            format!("It sends {other} to a board where {other} can {}.", way.in_full(variant))
        }
        Some(way) => format!("It lets {other} {}.", way.in_full(variant)),
        None if is_won(after.value) => "It makes a line, which loses.".into(),
        None if is_won(before.value) => "It lets the win go.".into(),
        None => format!(
            "It weakens {mover}'s game: {other} can answer with {}.",
            name(&after.strongest)
        ),
    };
    match way_to_win(position, before) {
        Some(way) => format!("{harm} {mover} could {}.", way.in_full(variant)),
        None if before.exact => format!("{harm} {better} holds the draw."),
        None if is_won(after.value) => format!("{harm} {better} keeps the game going."),
        None => format!("{harm} {better} is stronger."),
    }
}

/// Two different cells in which the side to move could complete a row after `cell`.
fn fork(stones: &Stones, cell: Cell) -> Option<[Cell; 2]> {
    if [Variant::ULTIMATE, Variant::MISERE].contains(&stones.variant) {
        return None;
    }
    let with = |more: Cell| {
        let own = stones.own.iter().copied().chain([cell, more]).collect();
        Stones { variant: stones.variant, own, other: Vec::new() }
    };
    let last_gap = |mut row: Vec<Cell>| {
        row.retain(|other| *other != cell && !stones.own.contains(other));
        (row.len() == 1 && stones.is_free(row[0])).then(|| row[0])
    };
    let mut completing = crate::stones::rows(stones.variant)
        .filter_map(last_gap)
        .filter(|&gap| with(gap).has_line());
    let one = completing.next()?;
    Some([one, completing.find(|&other| other != one)?])
}

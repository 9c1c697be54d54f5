//! Exact play on boards of up to 32 cells: alpha-beta on bitboards.

use std::cmp::Reverse;

use noughts_rules::{Cell, Variant};

use crate::deadline::Deadline;
use crate::stones::{Stones, rows};

/// Above 0 the side to move wins, below 0 it loses; the further from 0, the sooner.
pub(crate) type Score = i8;

const MOST_CELLS: usize = 32;
/// Boards up to this size are solved within milliseconds from any position.
const ALWAYS_SOLVED: usize = 16;

/// The marks on the board, from the side of the one to move.
#[derive(Clone, Copy)]
pub(crate) struct Marks {
    own: u32,
    other: u32,
}

impl Marks {
    pub(crate) fn of(stones: &Stones) -> Marks {
        Marks { own: set_of(&stones.own), other: set_of(&stones.other) }
    }

    fn after(self, cell: Cell) -> Marks {
        Marks { own: self.other, other: self.own | 1 << cell.0 }
    }
}

/// What one look at every line tells.
#[derive(Default)]
struct Survey {
    /// The cells that complete a line at once: for the side to move, and for the other.
    completing: [u32; 2],
    /// Each side's sum, over the lines still open to it, of 2^(marks in the line).
    potential: [u32; 2],
    /// The same sum, of both sides, over the lines through each cell.
    weight: [u32; MOST_CELLS],
    /// The cells missing from at least one open line through each cell.
    apart: [u32; MOST_CELLS],
}

pub(crate) struct Solver {
    variant: Variant,
    lines: Vec<u32>,
    /// A position's marks, and the lowest and highest score that it can have.
    known: Vec<(u64, Score, Score)>,
    deadline: Option<Deadline>,
}

impl Solver {
    /// Absent where the board is too big.
    pub(crate) fn new(variant: Variant) -> Option<Solver> {
        let cells = variant.cell_count();
        (cells <= MOST_CELLS).then(|| Solver {
            variant,
            lines: rows(variant).map(|row| set_of(&row)).collect(),
            known: vec![(0, 0, 0); 1 << (cells + 1).min(19)],
            deadline: None,
        })
    }

    /// The smallest boards are solved whatever the deadline.
    pub(crate) fn until(&mut self, deadline: Deadline) -> &mut Solver {
        self.deadline = (self.variant.cell_count() > ALWAYS_SOLVED).then_some(deadline);
        self
    }

    /// The score of every legal move, for the side that makes it. Absent if time ran out.
    pub(crate) fn scores(&mut self, marks: Marks) -> Option<Vec<(Cell, Score)>> {
        let free = self.free(marks);
        let score = |cell| Some((cell, self.score_move(marks, cell, -Score::MAX, Score::MAX)?));
        bits(free).map(score).collect()
    }

    /// The moves with the highest score, each with the number of replies that would then throw the
    /// other side's result away. Absent if time ran out before the moves were known.
    pub(crate) fn best_moves(&mut self, marks: Marks) -> Option<Vec<(Cell, usize)>> {
        let (mut top, mut best) = (1 - Score::MAX, Vec::new());
        let weight = self.survey(marks).weight;
        let mut moves: Vec<Cell> = bits(self.free(marks)).collect();
        moves.sort_by_key(|cell| Reverse(weight[cell.index()]));
        for cell in moves {
            let score = self.score_move(marks, cell, top - 1, Score::MAX)?;
            if score > top {
                (top, best) = (score, Vec::new());
            }
            best.extend((score == top).then_some(cell));
        }
        // Where the mover wins anyway, no reply is an error.
        let traps = |&cell: &Cell| {
            if top > 0 { Some(0) } else { self.errors(marks.after(cell), -top.signum()) }
        };
        let traps: Option<Vec<usize>> = best.iter().map(traps).collect();
        Some(
            best.iter()
                .enumerate()
                .map(|(index, &cell)| (cell, traps.as_ref().map_or(0, |traps| traps[index])))
                .collect(),
        )
    }

    /// How many moves fall short of `result`, which is 0 for a draw and 1 for a win.
    fn errors(&mut self, marks: Marks, result: Score) -> Option<usize> {
        let free = self.free(marks);
        let falls_short =
            |cell| Some(usize::from(self.score_move(marks, cell, result - 1, result)? < result));
        bits(free).map(falls_short).sum()
    }

    fn free(&self, marks: Marks) -> u32 {
        u32::MAX >> (MOST_CELLS - self.variant.cell_count()) & !(marks.own | marks.other)
    }

    /// The score of a move if it is between `alpha` and `beta`, else a bound on that side.
    pub(crate) fn score_move(
        &mut self,
        marks: Marks,
        cell: Cell,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        let next = marks.after(cell);
        if self.lines.iter().any(|line| line & !next.other == 0) {
            let now = self.free(marks).count_ones() as Score;
            return Some(if self.variant == Variant::MISERE { -now } else { now });
        }
        Some(-self.search(next, -beta, -alpha)?)
    }

    fn search(&mut self, marks: Marks, mut alpha: Score, mut beta: Score) -> Option<Score> {
        let free = self.free(marks);
        if free == 0 {
            return Some(0);
        }
        if let Some(deadline) = &mut self.deadline {
            deadline.step()?;
        }
        let key = u64::from(marks.own) << 32 | u64::from(marks.other);
        let slot = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 44) as usize % self.known.len();
        let survey = self.survey(marks);
        let (mut low, mut high, moves) = self.narrow(&survey, free);
        if let (stored, stored_low, stored_high) = self.known[slot]
            && stored == key
        {
            (low, high) = (low.max(stored_low), high.min(stored_high));
        }
        if low >= beta || low == high {
            return Some(low);
        }
        if high <= alpha {
            return Some(high);
        }
        (alpha, beta) = (alpha.max(low), beta.min(high));

        let mut order = [Cell(0); MOST_CELLS];
        let order = &mut order[..moves.count_ones() as usize];
        order.iter_mut().zip(bits(moves)).for_each(|(place, cell)| *place = cell);
        order.sort_unstable_by_key(|cell| Reverse(survey.weight[cell.index()]));
        let mut best = low;
        for &cell in &*order {
            best = best.max(-self.search(marks.after(cell), -beta, -alpha.max(best))?);
            if best >= beta {
                break;
            }
        }
        let low = if best > alpha { best } else { low };
        self.known[slot] = (key, low, if best < beta { best } else { high });
        Some(best)
    }

    /// The lowest and highest score possible, and the moves worth trying if they differ.
    fn narrow(&self, survey: &Survey, free: u32) -> (Score, Score, u32) {
        let now = free.count_ones() as Score;
        let [wins, threats] = survey.completing;
        if self.variant == Variant::MISERE {
            return (-now, if free == wins { -now } else { now }, free & !wins);
        }
        if wins != 0 {
            return (now, now, 0);
        }
        if threats.count_ones() > 1 {
            return (1 - now, 1 - now, 0);
        }
        // Erdős and Selfridge: a side whose potential is this low can be kept from any line.
        let line = 1 << self.variant.k();
        let low = if survey.potential[1] < line { 0 } else { (3 - now).min(0) };
        let high = if survey.potential[0] < line / 2 { 0 } else { (now - 2).max(0) };
        if threats != 0 {
            return (low, high, threats);
        }
        // A cell is no better than another that lies on all of its open lines.
        let needed = |moves: u32, cell: Cell| {
            let rest = moves & !(1 << cell.0);
            if rest & !survey.apart[cell.index()] == 0 { moves } else { rest }
        };
        (low, high, bits(free).fold(free, needed))
    }

    fn survey(&self, marks: Marks) -> Survey {
        let mut survey = Survey::default();
        for (side, (own, other)) in
            [(marks.own, marks.other), (marks.other, marks.own)].into_iter().enumerate()
        {
            for &line in self.lines.iter().filter(|&line| line & other == 0) {
                let missing = line & !own;
                if missing.is_power_of_two() {
                    survey.completing[side] |= missing;
                }
                let potential = 1 << (line & own).count_ones();
                survey.potential[side] += potential;
                for cell in bits(missing) {
                    survey.weight[cell.index()] += potential;
                    survey.apart[cell.index()] |= !line;
                }
            }
        }
        survey
    }
}

fn set_of(cells: &[Cell]) -> u32 {
    cells.iter().fold(0, |set, cell| set | 1 << cell.0)
}

fn bits(mut set: u32) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| Cell(set.trailing_zeros() as u16))?;
        set &= set - 1;
        Some(lowest)
    })
}

//! Alpha-beta, deepened until time is up. The less likely a move, the less deeply it is looked at.

use noughts_rules::Cell;
use rand::{Rng, RngExt};

use super::board::Board;
use super::judge::{Candidate, E_FOLD, Judge};
use super::outlook::Outlook;
use super::threats::{Attack, ThreatSearch};
use crate::alpha_beta::{Entry, FORCED, SUREST_LEAD, Table, WON, Window, aspire, earlier};
use crate::deadline::Deadline;

/// Depths are in parts of a move. The likeliest move of a quiet position uses this many.
const MOVE: i16 = 32;
const DEEPEST: i16 = 60 * MOVE;
/// What a move that is `e` times less likely uses besides. At the root it is less, since a miss there costs most.
const UNLIKELY: i32 = 44;
const ROOT_EIGHTHS: i32 = 5;
/// There are few answers to an open three, so looking at them is cheap.
const ANSWERING_A_THREE: i16 = 12;
/// A lead of so many points for each part of the depth is taken to last.
const LASTING_LEAD: i32 = 3;
/// When so many moves have lost, and four more for each move of depth, the rest are taken to be as bad.
const TELLING: i16 = 8;

pub(super) struct Search<'a> {
    pub(super) board: Board,
    pub(super) table: &'a mut Table,
    pub(super) deadline: Deadline,
    pub(super) judge: Judge<'a>,
}

impl Search<'_> {
    /// The best of these moves, and its score.
    pub(super) fn best(mut self, cells: &[Cell], rng: &mut dyn Rng) -> Option<(Cell, i16)> {
        let (guess, outlook) = (self.judge.guess(&self.board), Outlook::of(&self.board));
        let needed = Vec::from_iter(outlook.moves(&self.board));
        let mut moves = self.judge.rank(&self.board, cells.iter().copied().collect());
        for candidate in &mut moves {
            // The noise picks among moves that are alike by symmetry.
            let noise = rng.random_range(0..E_FOLD / 4);
            let penalty = if needed.contains(&candidate.cell()) { 0 } else { 100 * E_FOLD };
            let prior = candidate.prior() * ROOT_EIGHTHS / 8;
            *candidate = Candidate::new(candidate.cell(), prior + noise - penalty);
        }
        let mut best = (moves.iter().max()?.cell(), guess);
        self.table.forget();
        for depth in (MOVE..=DEEPEST).step_by(MOVE as usize) {
            let finished = aspire(&mut best, |first, window, found| {
                self.branch(moves.clone(), Some(first), depth, window, found)
            });
            if finished.is_none() || best.1.abs() > FORCED {
                break;
            }
        }
        Some(best)
    }

    fn after(&mut self, cell: Cell, look: impl FnOnce(&mut Self) -> Option<i16>) -> Option<i16> {
        self.board.play(cell);
        let seen = look(self);
        self.board.undo();
        seen
    }

    /// The score for the side that has just moved.
    fn reply(&mut self, depth: i16, window: Window) -> Option<i16> {
        self.score(depth, window.later()).map(earlier)
    }

    fn score(&mut self, depth: i16, window: Window) -> Option<i16> {
        self.deadline.step()?;
        let outlook = Outlook::of(&self.board);
        match outlook {
            Outlook::Settled(score) => return Some(score),
            // A forced reply costs no depth.
            Outlook::Forced(block) => {
                return self.after(block, |search| search.reply(depth, window));
            }
            Outlook::Threatened | Outlook::Quiet => {}
        }
        let threatened = outlook == Outlook::Threatened;
        let depth = if threatened { depth + ANSWERING_A_THREE } else { depth };
        let known = self.table.get(self.board.key());
        if let Some(entry) = known.filter(|entry| entry.decides(depth, window)) {
            return Some(entry.score);
        }
        let guess = self.judge.guess(&self.board);
        if depth <= 0 {
            let win =
                if guess < window.beta { self.threats().attack(Attack::QUICK)? } else { None };
            return Some(win.map_or(guess, |(_, length)| WON - length));
        }
        if !threatened && window.is_far_below(guess, LASTING_LEAD * i32::from(depth)) {
            return Some(guess);
        }
        let moves = self.judge.rank(&self.board, outlook.moves(&self.board));
        let mut best = (Cell(0), -WON);
        let first = known.and_then(|entry| entry.best);
        self.branch(moves, first, depth, window, &mut best)?;
        self.table.put(self.board.key(), Entry::new(best, depth, window, first));
        Some(best.1)
    }

    fn threats(&mut self) -> ThreatSearch<'_> {
        ThreatSearch { board: &mut self.board, table: self.table, deadline: &mut self.deadline }
    }

    /// Tries the moves that are likely enough for this depth, and the others only while all tried so far lose.
    fn branch(
        &mut self,
        mut moves: Vec<Candidate>,
        first: Option<Cell>,
        depth: i16,
        window: Window,
        best: &mut (Cell, i16),
    ) -> Option<()> {
        let top = moves.iter().max().map_or(0, |top| top.prior());
        if let Some(first) = moves.iter_mut().find(|candidate| Some(candidate.cell()) == first) {
            *first = Candidate::new(first.cell(), top + 1);
        }
        let reduction = |candidate: Candidate| (top - candidate.prior()) * UNLIKELY / E_FOLD;
        let mut likely = 0;
        for index in 0..moves.len() {
            let is_likely = reduction(moves[index]) <= depth.into();
            moves.swap(likely, index);
            likely += usize::from(is_likely);
        }
        moves[..likely].sort_unstable_by(|a, b| b.cmp(a));
        for rank in 0..moves.len() {
            if best.1 >= window.beta || (rank >= likely && best.1 > -FORCED) {
                break;
            }
            if rank == likely {
                moves[likely..].sort_unstable_by(|a, b| b.cmp(a));
            }
            // A loss is certain only once every move has been tried, which a shallow search cannot afford.
            let is_telling = rank as i16 >= TELLING + 4 * depth / MOVE && moves.len() > 2 * rank;
            if best.1 < -FORCED && is_telling && window.alpha > -WON {
                best.1 = -SUREST_LEAD;
                break;
            }
            let by_rank = 2 * (rank + 1).pow(2).ilog2() as i32;
            let reduction = (reduction(moves[rank]) + by_rank).clamp(0, DEEPEST.into()) as i16;
            let (cell, depth) = (moves[rank].cell(), depth - MOVE);
            let window = window.above(best.1);
            let score = self.after(cell, |search| {
                // Later moves get a shallow, narrow look first, and a full one only if that surprises.
                if rank > 0 {
                    let score = search.reply(depth - reduction, window.narrowed())?;
                    if score <= window.alpha || (score > FORCED && score >= window.beta) {
                        return Some(score);
                    }
                }
                search.reply(depth, window)
            })?;
            if score > best.1 {
                *best = (cell, score);
            }
        }
        Some(())
    }
}

//! Alpha-beta over the most promising cells, deepened until time is up.

use noughts_rules::Cell;
use rand::Rng;
use rand::seq::SliceRandom;

use super::board::Board;
use super::board::Side::{Other, Own};
use super::score::{FORCED, WON, earlier, estimate, later};
use super::shape::Threat;
use super::sieve::Sieve;
use super::table::{Bound, Entry, Table};
use super::threats::{Attack, ThreatSearch, defences};
use crate::deadline::Deadline;
use crate::estimate::Estimate;

const DEEPEST: i8 = 40;
const FOURS_AT_A_LEAF: Attack = Attack { moves: 6, threes: 0, last: None };
/// How far past its depth a search follows open threes.
const MOVES_PAST_A_THREE: i8 = 2;
/// What having the move is worth, in points.
const TEMPO: i32 = 250;
const SUREST_LEAD: i32 = 20_000;
/// How many moves are tried next to a leaf; nearer the root it is more.
const NARROWEST: usize = 5;
const WIDTH_AT_ROOT: usize = 24;

/// How far a search goes, time allowing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// One move and the reply, with no search for forced wins.
    Short,
    Full,
    /// As `Full`, but first it rules out each move that loses to a run of threats.
    Thorough,
}

pub(super) struct Search<'a> {
    pub(super) board: Board,
    pub(super) table: &'a mut Table,
    pub(super) deadline: Deadline,
    pub(super) reach: Reach,
}

impl Search<'_> {
    /// The best move but for `without`; absent if there is no other.
    pub(super) fn best(mut self, without: &[Cell], rng: &mut impl Rng) -> Option<Estimate> {
        let mut moves: Vec<Cell> =
            self.board.free().filter(|cell| !without.contains(cell)).collect();
        moves.shuffle(rng);
        moves.sort_by_key(|&cell| -self.board.promise(cell));
        let mut best = (*moves.first()?, self.evaluate());
        if let Some(&cell) =
            moves.iter().find(|&&cell| self.board.threat(Own, cell) == Threat::Five)
        {
            return Some(estimate((cell, WON - 1)));
        }
        if self.reach != Reach::Short {
            self.table.forget();
            let whole = self.deadline.clone();
            self.deadline = whole.part(if self.reach == Reach::Thorough { 2 } else { 6 });
            let win = self.threats().forced_win().filter(|(cell, _)| !without.contains(cell));
            if let Some((cell, length)) = win {
                return Some(estimate((cell, WON - length)));
            }
            self.deadline = whole;
        }
        if self.reach == Reach::Thorough {
            let mut sieve = Sieve {
                board: &mut self.board,
                table: self.table,
                deadline: self.deadline.clone(),
            };
            if let Some((cell, length)) = sieve.sift(&mut moves) {
                return Some(estimate((cell, length - WON)));
            }
            best.0 = moves[0];
        }
        self.table.forget();
        for depth in 1..=if self.reach != Reach::Short { DEEPEST } else { 2 } {
            let finished = self.deepen(&mut moves, depth, &mut best).is_some();
            if !finished || best.1.abs() > FORCED || depth as usize > moves.len() {
                break;
            }
        }
        Some(estimate(best))
    }

    fn threats(&mut self) -> ThreatSearch<'_> {
        ThreatSearch { board: &mut self.board, table: self.table, deadline: &mut self.deadline }
    }

    /// Searches the root's moves to one depth, and brings the best to the front.
    fn deepen(&mut self, moves: &mut [Cell], depth: i8, best: &mut (Cell, i16)) -> Option<()> {
        let mut alpha = -WON;
        for rank in 0..moves.len() {
            if rank >= WIDTH_AT_ROOT && alpha > -FORCED {
                break;
            }
            let score = self.try_move(moves[rank], rank, depth, alpha, WON)?;
            if score > alpha {
                alpha = score;
                // A lost move is not the answer while another may yet hold.
                if score > -FORCED {
                    *best = (moves[rank], score);
                }
                moves[..=rank].rotate_right(1);
            }
        }
        *best = (moves[0], alpha);
        Some(())
    }

    fn after<T>(&mut self, cell: Cell, look: impl FnOnce(&mut Self) -> T) -> T {
        self.board.play(cell);
        let seen = look(self);
        self.board.undo();
        seen
    }

    /// Later moves get a shallow, narrow look first, and a full one only if that surprises.
    fn try_move(
        &mut self,
        cell: Cell,
        rank: usize,
        depth: i8,
        alpha: i16,
        beta: i16,
    ) -> Option<i16> {
        self.after(cell, |search| {
            let mut look =
                |depth, beta| search.score(depth, later(beta), later(alpha)).map(earlier);
            if rank > 0 {
                let reduction =
                    i8::from(rank >= 3 && depth >= 3) + i8::from(rank >= 8 && depth >= 5);
                let score = look(depth - 1 - reduction, alpha + 1)?;
                if score <= alpha || (reduction == 0 && score >= beta) {
                    return Some(score);
                }
            }
            look(depth - 1, beta)
        })
    }

    fn score(&mut self, depth: i8, alpha: i16, beta: i16) -> Option<i16> {
        self.deadline.step()?;
        if self.board.has(Own, Threat::Five) {
            return Some(WON - 1);
        }
        let mut blocks = self.board.cells(Other, Threat::Five);
        if let Some(block) = blocks.next() {
            // A forced reply costs no depth.
            return if blocks.is_empty() {
                self.try_move(block, 0, depth + 1, alpha, beta)
            } else {
                Some(2 - WON)
            };
        }
        if self.board.has(Own, Threat::Unstoppable) {
            return Some(WON - 3);
        }
        if self.board.total(Own) + self.board.total(Other) == 0 {
            return Some(0);
        }
        let threatened = self.board.has(Other, Threat::Unstoppable);
        if depth <= 0 {
            let guess = self.evaluate();
            if self.reach != Reach::Short
                && guess < beta
                && let Some((_, length)) = self.threats().attack(FOURS_AT_A_LEAF)?
            {
                return Some(WON - length);
            }
            // An open three is answered before the board is judged.
            if !threatened || depth < -MOVES_PAST_A_THREE || self.reach == Reach::Short {
                return Some(guess);
            }
        }
        let known = self.table.get(self.board.key());
        if let Some(Entry { score, bound, .. }) = known.filter(|entry| entry.depth >= depth)
            && (bound == Bound::Exactly
                || if bound == Bound::AtLeast { score >= beta } else { score <= alpha })
        {
            return Some(score);
        }
        self.branch(depth, alpha, beta, threatened, known.map(|entry| entry.best))
    }

    fn branch(
        &mut self,
        depth: i8,
        alpha: i16,
        beta: i16,
        threatened: bool,
        first: Option<Cell>,
    ) -> Option<i16> {
        let cells = if threatened { defences(&self.board) } else { self.board.free() };
        // The promise above the cell's number, so that the greatest number is the best move.
        let ranked = |cell| if Some(cell) == first { 1 << 20 } else { self.board.promise(cell) } << 9 | i32::from(cell.0);
        let mut moves = Vec::with_capacity(256);
        moves.extend(cells.map(ranked));
        let width = NARROWEST + 2 * depth.clamp(0, 6) as usize;
        let mut best = (Cell(0), -WON);
        for rank in 0..moves.len() {
            // A loss is believed only once every move has been tried.
            if best.1 >= beta || (rank >= width && best.1 > -FORCED) {
                break;
            }
            let top = moves.iter().copied().max()?;
            let place = moves.iter().position(|&other| other == top)?;
            let cell = Cell((moves.swap_remove(place) & 511) as u16);
            let score = self.try_move(cell, rank, depth, alpha.max(best.1), beta)?;
            if score > best.1 {
                best = (cell, score);
            }
        }
        let (best, score) = best;
        let bound = if score >= beta {
            Bound::AtLeast
        } else if score <= alpha {
            Bound::AtMost
        } else {
            Bound::Exactly
        };
        self.table.put(self.board.key(), Entry { score, bound, depth, best });
        Some(score)
    }

    /// The side to move gets to its chances first, so they count for more.
    fn evaluate(&self) -> i16 {
        let (own, other) = (self.board.total(Own), self.board.total(Other));
        (own + own / 2 - other + TEMPO).clamp(-SUREST_LEAD, SUREST_LEAD) as i16
    }
}

//! `master`'s search: alpha-beta on the network's guesses, deepened until time is up.

use noughts_rules::Cell;
use rand::Rng;

use super::appraiser::{Appraiser, POINTS_A_WIN};
use super::board::{Board, Move, Settled};
use super::tables::facts;
use crate::alpha_beta::{self, Entry, FORCED, Table, WON, Window, aspire, earlier};
use crate::deadline::Deadline;
use crate::estimate::Estimate;

/// Depths are in parts of a move. The move that looks best uses this many.
const MOVE: i16 = 16;
/// Twice a whole game, since most moves use more than their share.
const DEEPEST: i16 = 162 * MOVE;
/// The depth of what was found without any guess.
const TO_THE_END: i16 = i16::MAX;
/// A lead of so many points, and so many more for each part of the depth, is taken to last.
const CLEAR_LEAD: i32 = 50;
const LASTING_LEAD: i32 = 3;
/// A move gets one part less for each so many points by which it looks worse than the best, up to a limit.
const POINTS_A_PART: i32 = 7;
const WORST: i32 = 2_000;
/// Guesses get up to this much noise, so that `master` does not always play the same game.
const NOISE: u64 = 8;

pub(super) struct Search<'a> {
    appraiser: &'a mut Appraiser,
    table: &'a mut Table,
    deadline: Deadline,
    /// By side and move, how often it was lately enough at a leaf.
    history: [[i16; 256]; 2],
    /// How many scores have rested on a guess. While it stands still, they are certain.
    guesses: u32,
    noise: u64,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        appraiser: &'a mut Appraiser,
        table: &'a mut Table,
        deadline: Deadline,
        rng: &mut dyn Rng,
    ) -> Self {
        Search {
            appraiser,
            table,
            deadline,
            history: [[0; 256]; 2],
            guesses: 0,
            noise: rng.next_u64(),
        }
    }

    /// The best move but for `without`; absent if there is no other.
    pub(super) fn best(mut self, board: &Board, without: &[Cell]) -> Option<Estimate> {
        let moves = Vec::from_iter(board.moves().filter(|step| !without.contains(&step.cell())));
        let glances = moves.iter().map(|&step| (step, earlier(self.glance(&board.after(step)))));
        let (mut best, mut is_certain) = (glances.max_by_key(|&(_, score)| score)?, false);
        for depth in (MOVE..=DEEPEST).step_by(MOVE as usize) {
            self.guesses = 0;
            let finished = aspire(&mut best, |first, window, found| {
                self.branch(board, moves.iter().copied(), Some(first), depth, window, found)
            });
            is_certain = finished.is_some() && self.guesses == 0;
            if finished.is_none() || is_certain || best.1.abs() > FORCED {
                break;
            }
        }
        let estimate =
            alpha_beta::estimate((best.0.cell(), best.1), |points| points / POINTS_A_WIN);
        Some(Estimate { proven: estimate.proven || is_certain, ..estimate })
    }

    /// The score of a board without any search.
    fn glance(&mut self, board: &Board) -> i16 {
        settled(board).unwrap_or_else(|| self.guess(board, board.key()))
    }

    fn guess(&mut self, board: &Board, key: u64) -> i16 {
        self.appraiser.guess(board, key) + ((key ^ self.noise) % NOISE) as i16
    }

    /// The score for the side that has just moved.
    fn reply(&mut self, board: &Board, depth: i16, window: Window) -> Option<i16> {
        self.score(board, depth, window.later()).map(earlier)
    }

    fn score(&mut self, board: &Board, depth: i16, window: Window) -> Option<i16> {
        if let Some(score) = settled(board) {
            return Some(score);
        }
        let key = board.key();
        if depth <= 0 {
            self.guesses += 1;
            return Some(self.guess(board, key));
        }
        self.deadline.step()?;
        let known = self.table.get(key);
        if let Some(entry) = known.filter(|entry| entry.decides(depth, window)) {
            self.guesses += u32::from(entry.depth != TO_THE_END);
            return Some(entry.score);
        }
        let guess = self.guess(board, key);
        if window.is_far_below(guess, CLEAR_LEAD + LASTING_LEAD * i32::from(depth)) {
            self.guesses += 1;
            return Some(guess);
        }
        let first = known.and_then(|entry| entry.best);
        let (guesses, mut best) = (self.guesses, (Move::default(), -WON));
        let legal = first.map(Move::at).filter(|&step| board.allows(step));
        self.branch(board, board.moves(), legal, depth + saving(board), window, &mut best)?;
        let depth = if self.guesses == guesses { TO_THE_END } else { depth };
        self.table.put(key, Entry::new((best.0.cell(), best.1), depth, window, first));
        Some(best.1)
    }

    /// The others are ranked only if the `first` move is not enough, since that takes a guess at each.
    fn branch(
        &mut self,
        board: &Board,
        moves: impl Iterator<Item = Move>,
        first: Option<Move>,
        depth: i16,
        window: Window,
        best: &mut (Move, i16),
    ) -> Option<()> {
        if let Some(step) = first {
            *best = (step, self.reply(&board.after(step), depth - MOVE, window)?);
            if best.1 >= window.beta {
                return Some(());
            }
        }
        let (is_last, side) = (depth <= MOVE, board.turn());
        let (mut ranked, mut count) = ([(0, Move::default()); 81], 0);
        moves.filter(|&step| Some(step) != first).for_each(|step| {
            let worry = if is_last {
                -self.history[side][step.index()]
            } else {
                self.glance(&board.after(step))
            };
            ranked[count] = (worry, step);
            count += 1;
        });
        let ranked = &mut ranked[..count];
        ranked.sort_by_key(|&(worry, _)| worry);
        for (index, &(worry, step)) in ranked.iter().enumerate() {
            let (next, window) = (board.after(step), window.above(best.1));
            let rank = index + usize::from(first.is_some());
            // Later moves get a shallow, narrow look first, and a full one only if that surprises.
            let mut score = WON;
            if rank > 0 && !is_last {
                let reduction = reduction(i32::from(worry) - i32::from(ranked[0].0), rank, depth);
                score = self.reply(&next, depth - MOVE - reduction, window.narrowed())?;
            }
            if score > window.alpha {
                score = self.reply(&next, depth - MOVE, window)?;
            }
            if is_last {
                let history = &mut self.history[side][step.index()];
                *history += (1024 * i16::from(score >= window.beta) - *history) / 16;
            }
            if score > best.1 {
                *best = (step, score);
            }
            if score >= window.beta {
                break;
            }
        }
        Some(())
    }
}

/// The fewer moves a board has, the less of the depth it uses.
fn saving(board: &Board) -> i16 {
    let target = board.allowed.is_power_of_two().then(|| board.allowed.trailing_zeros() as usize);
    let choices = target.map_or(12, |small| facts(board.free[small]).count.max(2));
    3 * (6 - i16::from(choices))
}

/// How much less deeply a move is looked at, by how much worse than the best it looks, and by its rank.
fn reduction(worse: i32, rank: usize, depth: i16) -> i16 {
    let by_rank = (rank + 1).pow(2).ilog2() * (depth / MOVE + 1).ilog2();
    (worse.min(WORST) / POINTS_A_PART) as i16 + 4 * by_rank as i16
}

/// The score of the side to move, if it is plain to see.
pub(super) fn settled(board: &Board) -> Option<i16> {
    board.settled().map(|settled| match settled {
        Settled::Lost => -WON,
        Settled::Drawn => 0,
        Settled::WinsNow => WON - 1,
    })
}

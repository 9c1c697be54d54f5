//! The whole search for one move: forced wins first, and then alpha-beta.

use noughts_rules::Cell;
use rand::Rng;
use rand::seq::SliceRandom;

use super::appraiser::{Appraiser, WIDTH};
use super::board::Board;
use super::board::Side::Own;
use super::judge::Judge;
use super::kinds;
use super::search::Search;
use super::short::ShortSearch;
use super::sieve::Sieve;
use super::tally::Threat;
use super::threats::ThreatSearch;
use crate::alpha_beta::{Table, WON};
use crate::deadline::Deadline;
use crate::network::Network;
use crate::stones::Stones;

/// How far a search goes, time allowing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// One move and the reply, with no search for forced wins.
    Short,
    /// As `Full`, but with nothing that was learned.
    Unschooled,
    Full,
    /// As `Full`, but first it rules out each move that loses to a run of threats.
    Thorough,
}

pub(super) struct Quest<'a> {
    pub(super) table: &'a mut Table,
    pub(super) network: &'a Network<WIDTH>,
    pub(super) deadline: Deadline,
    pub(super) reach: Reach,
}

impl Quest<'_> {
    /// The best move but for `without`, and its score; absent if there is no other.
    pub(super) fn best(
        self,
        stones: &Stones,
        without: &[Cell],
        rng: &mut dyn Rng,
    ) -> Option<(Cell, i16)> {
        let Quest { table, network, deadline, reach } = self;
        let mut board = Board::new(stones);
        let mut moves: Vec<Cell> = board.free().filter(|cell| !without.contains(cell)).collect();
        moves.shuffle(rng);
        let mut moves = board.by_promise(moves);
        if let Some(&cell) = moves.iter().find(|&&cell| board.threat(Own, cell) == Threat::Five) {
            return Some((cell, WON - 1));
        }
        if reach == Reach::Short {
            return ShortSearch { board, deadline }.best(&moves);
        }
        table.forget();
        let share = &mut deadline.part(if reach == Reach::Thorough { 2 } else { 8 });
        let win = ThreatSearch { board: &mut board, table, deadline: share }.forced_win();
        if let Some((cell, length)) = win.filter(|(cell, _)| !without.contains(cell)) {
            return Some((cell, WON - length));
        }
        if reach == Reach::Thorough {
            let mut sieve = Sieve { board: &mut board, table, deadline: deadline.clone() };
            if let Some((cell, length)) = sieve.sift(&mut moves) {
                return Some((cell, length - WON));
            }
        }
        let variant = stones.variant;
        let judge = match variant.k() == kinds::ROW as usize && reach != Reach::Unschooled {
            true => Judge::Learned(Box::new(Appraiser::new(network, variant.cell_count()))),
            false => Judge::Points,
        };
        Search { board, table, deadline, judge }.best(&moves, rng)
    }
}

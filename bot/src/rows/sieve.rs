//! Ruling out the moves that lose to a run of threats, which alpha-beta is slow to see.

use noughts_rules::Cell;

use super::board::Board;
use super::board::Side::{Other, Own};
use super::tally::Threat;
use super::threats::ThreatSearch;
use crate::alpha_beta::Table;
use crate::deadline::Deadline;

/// Enough moves that hold for the search to choose among.
const WANTED: usize = 3;
/// If work runs out when so many of the most promising moves have all lost, the rest are taken to lose too.
const TELLING: usize = 40;
/// The attack on one move gets this part of the work that is left.
const SHARES: u32 = 6;

pub(super) struct Sieve<'a> {
    pub(super) board: &'a mut Board,
    pub(super) table: &'a mut Table,
    pub(super) deadline: Deadline,
}

impl Sieve<'_> {
    /// Keeps the moves that may hold. If none does, it gives the one that lasts longest, and for how many moves.
    pub(super) fn sift(&mut self, moves: &mut Vec<Cell>) -> Option<(Cell, i16)> {
        self.board.pass();
        let is_threatened = self.attack().is_some();
        self.board.pass();
        match is_threatened.then(|| self.try_each(moves, WANTED))? {
            Ok(longest) => Some(longest),
            Err(holding) => {
                *moves = holding;
                None
            }
        }
    }

    /// The longest of these moves if all lose, or else up to `wanted` that may not.
    fn try_each(&mut self, moves: &[Cell], wanted: usize) -> Result<(Cell, i16), Vec<Cell>> {
        let (mut holding, mut longest) = (Vec::new(), None::<(Cell, i16)>);
        for (tried, &cell) in moves.iter().enumerate() {
            if holding.len() == wanted || self.deadline.has_passed() {
                holding.extend((holding.is_empty() && tried < TELLING).then_some(cell));
                break;
            }
            match self.refute(cell) {
                Some(length) if longest.is_some_and(|(_, most)| most >= length) => {}
                Some(length) => longest = Some((cell, length)),
                None => holding.push(cell),
            }
        }
        longest.filter(|_| holding.is_empty()).ok_or(holding)
    }

    /// In how many moves the game is lost with this one, if it is seen to be.
    fn refute(&mut self, cell: Cell) -> Option<i16> {
        if self.board.threat(Own, cell) == Threat::Five {
            return None;
        }
        self.board.play(cell);
        let length = self.attack().or_else(|| self.outlast_four());
        self.board.undo();
        length.map(|length| length + 1)
    }

    /// A four only puts the loss off, if the attacker can block it and still win.
    fn outlast_four(&mut self) -> Option<i16> {
        let block = self.board.cells(Other, Threat::Five).only()?;
        self.board.play(block);
        let mut moves = self.board.by_promise(self.board.free());
        moves.truncate(TELLING);
        let longest = self.try_each(&moves, 1).ok();
        self.board.undo();
        longest.map(|(_, length)| length + 1)
    }

    fn attack(&mut self) -> Option<i16> {
        let deadline = &mut self.deadline.part(SHARES);
        let win = ThreatSearch { board: self.board, table: self.table, deadline }.forced_win();
        win.map(|(_, length)| length)
    }
}

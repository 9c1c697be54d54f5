//! The search for forced wins, in which every move of the attacker is a threat.

use noughts_rules::Cell;

use super::board::Board;
use super::board::Side::{Other, Own};
use super::cell_set::CellSet;
use super::tally::Threat;
use crate::alpha_beta::{Bound, Entry, Table, scramble};
use crate::deadline::Deadline;

const MOST_THREES: i16 = 8;

/// A first move, and how many moves of both sides the win takes at most.
pub(super) type ForcedWin = (Cell, i16);

/// How much an attack may still use.
#[derive(Clone, Copy)]
pub(super) struct Attack {
    /// Threats of any kind.
    moves: i16,
    /// Those among them that may be threes, which leave the defender a choice.
    threes: i16,
    /// The attacker's last threat, which the next must build on.
    last: Option<Cell>,
    /// Leaves out the fours that build nothing along another line, which seldom help.
    choosy: bool,
}

impl Attack {
    /// Cheap enough for the leaves of a search.
    pub(super) const QUICK: Attack = Attack { moves: 8, threes: 0, last: None, choosy: true };
}

/// The moves that can meet the other side's open three: a cell that it needs, or a four.
pub(super) fn defences(board: &Board) -> CellSet {
    board.cells(Other, Threat::Unstoppable)
        | board.cells(Other, Threat::Four)
        | board.cells(Own, Threat::Four)
}

/// It leaves the board as it found it.
pub(super) struct ThreatSearch<'a> {
    pub(super) board: &'a mut Board,
    pub(super) table: &'a mut Table,
    pub(super) deadline: &'a mut Deadline,
}

impl ThreatSearch<'_> {
    /// Tries ever longer attacks, until one wins or time is up.
    pub(super) fn forced_win(&mut self) -> Option<ForcedWin> {
        for threes in 0..=MOST_THREES {
            for fours in [2, 12] {
                if let Some(win) = self.attack(Attack {
                    moves: threes + fours,
                    threes,
                    last: None,
                    choosy: false,
                })? {
                    return Some(win);
                }
            }
        }
        None
    }

    /// A forced win for the side to move, if one is found. The outer `None` means time ran out.
    pub(super) fn attack(&mut self, attack: Attack) -> Option<Option<ForcedWin>> {
        let board = &*self.board;
        if let Some(cell) = board.cells(Own, Threat::Five).next() {
            return Some(Some((cell, 1)));
        }
        if board.has(Other, Threat::Five) {
            let block = board.cells(Other, Threat::Five).only();
            return block.map_or(Some(None), |block| self.threaten(block, attack));
        }
        if let Some(cell) = board.cells(Own, Threat::Unstoppable).next() {
            return Some(Some((cell, 3)));
        }
        if attack.moves == 0 {
            return Some(None);
        }
        let mut cells = board.cells(Own, Threat::Four);
        let key = board.key() ^ scramble((attack.threes as u64 + 1) << 10);
        let use_threes = attack.threes > 0;
        if use_threes {
            if self.table.get(key).is_some_and(|failed| failed.depth >= attack.moves) {
                return Some(None);
            }
            cells = cells | board.cells(Own, Threat::Three);
        }
        let follows = |&cell: &Cell| attack.last.is_none_or(|last| board.in_line(last, cell));
        let builds = |&cell: &Cell| !attack.choosy || board.tally(Own, cell).has_second_line();
        let mut cells: Vec<Cell> = cells.filter(builds).filter(follows).collect();
        cells.sort_unstable_by_key(|&cell| -board.points(Own, cell));
        for cell in cells {
            let attack = Attack { moves: attack.moves - 1, last: Some(cell), ..attack };
            if let Some(win) = self.threaten(cell, attack)? {
                return Some(Some(win));
            }
        }
        if use_threes {
            self.table.put(
                key,
                Entry { score: 0, bound: Bound::AtMost, depth: attack.moves, best: None },
            );
        }
        Some(None)
    }

    fn threaten(&mut self, cell: Cell, attack: Attack) -> Option<Option<ForcedWin>> {
        self.deadline.step()?;
        let threes = attack.threes - i16::from(self.board.threat(Own, cell) < Threat::Four);
        if threes < 0 {
            return Some(None);
        }
        self.board.play(cell);
        let length = self.defend(Attack { threes, ..attack });
        self.board.undo();
        Some(length?.map(|length| (cell, length + 1)))
    }

    /// How long the side to move can hold out, if every defence loses.
    fn defend(&mut self, attack: Attack) -> Option<Option<i16>> {
        let board = &*self.board;
        let defences = if board.has(Other, Threat::Five) {
            board.cells(Other, Threat::Five)
        } else if board.has(Other, Threat::Unstoppable) && !board.has(Own, Threat::Unstoppable) {
            defences(board)
        } else {
            return Some(None);
        };
        let mut longest = 0;
        for cell in defences {
            self.board.play(cell);
            let win = self.attack(attack);
            self.board.undo();
            match win? {
                Some((_, length)) => longest = longest.max(length + 1),
                None => return Some(None),
            }
        }
        Some(Some(longest))
    }
}

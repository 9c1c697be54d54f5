//! Ultimate on bitboards: nine bits for each small board and side.

use noughts_rules::{Cell, board_of, sends_to};

use super::tables::{ALL, facts, places};
use crate::alpha_beta::scramble;
use crate::stones::Stones;

const SMALL_KEYS: [u64; 9] = {
    let (mut keys, mut small) = ([0; 9], 0);
    while small < 9 {
        keys[small] = scramble(small as u64 + 1) | 1;
        small += 1;
    }
    keys
};

/// A small board in the high four bits, and a place within it in the low four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Move(u8);

impl Move {
    pub(super) fn new(small: usize, place: usize) -> Move {
        Move((small << 4 | place) as u8)
    }

    pub(super) fn at(cell: Cell) -> Move {
        Move::new(board_of(cell), sends_to(cell))
    }

    pub(super) fn cell(self) -> Cell {
        let (small, place) = self.parts();
        Cell((small / 3 * 27 + place / 3 * 9 + small % 3 * 3 + place % 3) as u16)
    }

    /// Below 256, and no two moves share one.
    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    fn parts(self) -> (usize, usize) {
        (usize::from(self.0 >> 4), usize::from(self.0 & 15))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Board {
    /// By side, then by small board.
    pub(super) marks: [[u16; 9]; 2],
    /// The places that can still be played: none in a closed board.
    pub(super) free: [u16; 9],
    /// The small boards that each side has won.
    pub(super) won: [u16; 2],
    pub(super) open: u16,
    /// The small boards in which the next move may be.
    pub(super) allowed: u16,
    first_to_move: bool,
}

impl Default for Board {
    fn default() -> Board {
        Board {
            marks: [[0; 9]; 2],
            free: [ALL; 9],
            won: [0; 2],
            open: ALL,
            allowed: ALL,
            first_to_move: true,
        }
    }
}

/// An end that is plain to see, for the side to move.
pub(super) enum Settled {
    Lost,
    Drawn,
    WinsNow,
}

impl Board {
    pub(super) fn of(stones: &Stones) -> Board {
        let mut board = Board::default();
        for (first_to_move, marks) in [(true, &stones.own), (false, &stones.other)] {
            for &cell in marks {
                board.first_to_move = first_to_move;
                board.play(Move::at(cell));
            }
        }
        Board { first_to_move: true, ..board }
    }

    pub(super) fn turn(&self) -> usize {
        usize::from(!self.first_to_move)
    }

    pub(super) fn after(mut self, step: Move) -> Board {
        self.play(step);
        self
    }

    pub(super) fn play(&mut self, step: Move) {
        let (small, place) = step.parts();
        self.play_at(small, place);
    }

    /// Has no branches, since in a playout they could not be predicted.
    #[inline(always)]
    pub(super) fn play_at(&mut self, small: usize, place: usize) {
        let side = self.turn();
        self.marks[side][small] |= 1 << place;
        let wins = u16::from(facts(self.marks[side][small]).has_line);
        self.free[small] &= !(1 << place) & wins.wrapping_sub(1);
        self.won[side] |= wins << small;
        self.open &= !(u16::from(self.free[small] == 0) << small);
        let target = self.open & 1 << place;
        self.allowed = if target == 0 { self.open } else { target };
        self.first_to_move = !self.first_to_move;
    }

    #[inline(always)]
    pub(super) fn settled(&self) -> Option<Settled> {
        if self.is_lost() {
            Some(Settled::Lost)
        } else if self.is_drawn() {
            Some(Settled::Drawn)
        } else {
            self.can_win_now().then_some(Settled::WinsNow)
        }
    }

    /// Whether the last move won the game.
    pub(super) fn is_lost(&self) -> bool {
        facts(self.won[1 - self.turn()]).has_line
    }

    /// Whether neither side can still make a line of boards.
    pub(super) fn is_drawn(&self) -> bool {
        self.won.iter().all(|won| !facts(won | self.open).has_line)
    }

    /// The places that win a small board for the side to move.
    pub(super) fn captures(&self, small: usize) -> u16 {
        facts(self.marks[self.turn()][small]).completing & self.free[small]
    }

    pub(super) fn can_win_now(&self) -> bool {
        let deciding = facts(self.won[self.turn()]).completing & self.allowed;
        deciding != 0 && places(deciding).any(|small| self.captures(small) != 0)
    }

    pub(super) fn allows(&self, step: Move) -> bool {
        let (small, place) = step.parts();
        self.allowed >> small & 1 == 1 && self.free[small] >> place & 1 == 1
    }

    /// The same for boards that play alike: whichever side is which, and however a closed board was filled.
    pub(super) fn key(&self) -> u64 {
        let (turn, mut key) = (self.turn(), u64::from(self.allowed));
        key |= u64::from(self.won[turn]) << 9
            | u64::from(self.won[1 - turn]) << 18
            | u64::from(self.open) << 27;
        for (small, weight) in SMALL_KEYS.into_iter().enumerate() {
            let marks =
                u64::from(self.marks[turn][small]) << 9 | u64::from(self.marks[1 - turn][small]);
            let is_open = u64::from(self.free[small] != 0);
            key = key.wrapping_add((marks * is_open).wrapping_mul(weight));
        }
        scramble(key)
    }

    pub(super) fn moves(&self) -> impl Iterator<Item = Move> {
        let within = |small| places(self.free[small]).map(move |place| Move::new(small, place));
        places(self.allowed).flat_map(within)
    }
}

#[cfg(test)]
mod tests {
    use noughts_rules::{Position, Variant};
    use rand::prelude::*;

    use super::*;

    #[test]
    fn agrees_with_the_rules_throughout_random_games() {
        let mut rng = SmallRng::seed_from_u64(1);
        for _ in 0..300 {
            let mut position = Position::new(Variant::ULTIMATE);
            let mut called_drawn = false;
            while let Some(cell) = position.legal_moves().choose(&mut rng) {
                let board = Board::of(&Stones::of(&position));
                let mut cells: Vec<Cell> = board.moves().map(Move::cell).collect();
                cells.sort();
                assert_eq!(cells, position.legal_moves().collect::<Vec<_>>());
                assert_eq!(
                    board.can_win_now(),
                    board.moves().any(|step| board.after(step).is_lost())
                );
                assert!(!board.is_lost());
                called_drawn |= board.is_drawn();
                position.play(cell).unwrap();
            }
            let (board, won) =
                (Board::of(&Stones::of(&position)), position.outcome().unwrap().winner.is_some());
            assert_eq!(board.is_lost(), won);
            assert_eq!(called_drawn || board.is_drawn(), !won);
        }
    }
}

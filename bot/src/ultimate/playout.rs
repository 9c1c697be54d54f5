//! Playing a game out at random.

use rand::Rng;
use rand::rngs::SmallRng;

use super::board::Board;
use super::tables::facts;

/// The result for the side to move: 1, 0 or -1. With `SEES_WINS`, a side that can win at once does.
pub(super) fn result<const SEES_WINS: bool>(mut board: Board, rng: &mut SmallRng) -> f32 {
    let mut rng_here = rng.clone();
    let mut target = board.allowed.trailing_zeros() as usize;
    let mut choices = if board.allowed.is_power_of_two() { board.free[target] } else { 0 };
    let mut sign = 1.0;
    let result = loop {
        if SEES_WINS && board.can_win_now() {
            break sign;
        }
        let random = rng_here.next_u32();
        let (small, place) = match choices {
            0 if board.open == 0 => break 0.0,
            0 => anywhere(&board, random),
            _ => (target, facts(choices).place(below(facts(choices).count.into(), random))),
        };
        board.play_at(small, place);
        if !SEES_WINS && board.is_lost() {
            break sign;
        }
        // Unlike `allowed`, this need not wait for the move to be judged, so moves overlap in the CPU.
        (target, choices, sign) = (place, board.free[place], -sign);
    };
    *rng = rng_here;
    result
}

/// A small board and a place in it, every free place being equally likely.
#[inline(always)]
fn anywhere(board: &Board, random: u32) -> (usize, usize) {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let count = |small: usize| u64::from(facts(board.free[small]).count);
    // A byte for each board but the last: the free places in it and in all before it.
    let through =
        (0..8).map(|small| count(small) << (8 * small)).sum::<u64>().wrapping_mul(EACH_BYTE);
    let pick = below(((through >> 56) + count(8)) as usize, random);
    // A byte keeps its top bit where the pick lies beyond that board.
    let beyond = ((pick as u64 | 128) * EACH_BYTE - through) >> 7 & EACH_BYTE;
    let small = (beyond.wrapping_mul(EACH_BYTE) >> 56) as usize;
    let before = (u128::from(through) << 8 >> (8 * small)) as u8;
    (small, facts(board.free[small]).place(pick - usize::from(before)))
}

fn below(count: usize, random: u32) -> usize {
    ((u64::from(random) * count as u64) >> 32) as usize
}

#[cfg(test)]
mod tests {
    use super::super::board::Move;
    use super::*;

    #[test]
    fn a_free_choice_gives_each_free_place_an_equal_share() {
        let mut board = Board::default();
        board.free = [0o707, 0, 0o001, 0o777, 0, 0, 0o420, 0, 0o123];
        let moves: Vec<Move> = board.moves().collect();
        for (index, &expected) in moves.iter().enumerate() {
            let middle_of_its_share = u32::MAX / moves.len() as u32 / 2 * (2 * index as u32 + 1);
            let (small, place) = anywhere(&board, middle_of_its_share);
            assert_eq!(Move::new(small, place), expected);
        }
    }
}

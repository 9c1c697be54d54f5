//! A guess at who is ahead, from each side's chance of winning each small board.

use std::sync::LazyLock;

use super::board::{Board, Settled};
use super::tables::{ALL, facts, places};
use crate::estimate::{SUREST_GUESS, win_in};
use crate::network::expectation;
use crate::stones::LINES;

/// How often a side picks its best place in a small board, and not just any.
const CARE: f32 = 0.6;
/// How much of the worth of moving first in a small board goes to the side that may play there now.
const INITIATIVE_IN_ONE_BOARD: f32 = 0.6;
const INITIATIVE_EVERYWHERE: f32 = 0.3;
/// A lead counts for less while neither side is this likely to make a line of boards.
const DRAWISHNESS: f32 = 0.3;
const STEEPNESS: f32 = 2.3;

static SMALL_BOARDS: LazyLock<SmallBoards> = LazyLock::new(SmallBoards::new);

/// The chance that each of two sides wins a small board.
type Chances = [f32; 2];

/// Every small board, played out by sides that toss a coin for each move.
struct SmallBoards {
    /// A set of places read as a number in base three.
    ternary: [u16; 512],
    /// Before the toss, and once the first side has won it.
    chances: Vec<[Chances; 2]>,
}

impl SmallBoards {
    fn new() -> SmallBoards {
        let ternary =
            std::array::from_fn(|set| places(set as u16).map(|place| 3u16.pow(place as u32)).sum());
        let mut table = SmallBoards { ternary, chances: vec![[[0.0; 2]; 2]; 3usize.pow(9)] };
        // A move only adds bits, so in descending order a board's successors come before it.
        for taken in (0..=ALL).rev() {
            for own in (0..=taken).filter(|own| own & !taken == 0) {
                let other = taken & !own;
                let moving = table.with_the_move(own, other);
                let [theirs, ours] = table.with_the_move(other, own);
                let index = table.index(own, other);
                table.chances[index] =
                    [[moving[0].midpoint(ours), moving[1].midpoint(theirs)], moving];
            }
        }
        table
    }

    fn index(&self, own: u16, other: u16) -> usize {
        usize::from(
            self.ternary[usize::from(own & ALL)] + 2 * self.ternary[usize::from(other & ALL)],
        )
    }

    fn with_the_move(&self, own: u16, other: u16) -> Chances {
        let free = ALL & !(own | other);
        let lines = [own, other].map(|marks| facts(marks).has_line);
        if free == 0 || lines.contains(&true) {
            return lines.map(f32::from);
        }
        let (mut best, mut sum) = ([0.0, 1.0], [0.0; 2]);
        for place in places(free) {
            let [next, _] = self.chances[self.index(own | 1 << place, other)];
            sum = [sum[0] + next[0], sum[1] + next[1]];
            if next[0] - next[1] > best[0] - best[1] {
                best = next;
            }
        }
        let count = f32::from(facts(free).count);
        [0, 1].map(|side| mix(sum[side] / count, best[side], CARE))
    }
}

fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// The value for the side to move, and whether it is certain.
pub(super) fn judge(board: &Board) -> (f32, bool) {
    match board.settled() {
        Some(Settled::Lost) => (-win_in(0), true),
        Some(Settled::Drawn) => (0.0, true),
        Some(Settled::WinsNow) => (win_in(1), true),
        None => (guess(board), false),
    }
}

/// How the board looks for the side to move.
pub(super) fn guess(board: &Board) -> f32 {
    SUREST_GUESS * expectation(Odds::of(board).lead())
}

/// Each pair has the side to move first.
pub(super) struct Odds {
    boards: [Chances; 9],
    /// The chances of all lines of boards together.
    pub(super) lines: [f32; 2],
}

impl Odds {
    #[inline(always)]
    pub(super) fn of(board: &Board) -> Odds {
        let table = &*SMALL_BOARDS;
        let (own, other) = (&board.marks[board.turn()], &board.marks[1 - board.turn()]);
        let free_choice = !board.allowed.is_power_of_two();
        let initiative = if free_choice { INITIATIVE_EVERYWHERE } else { INITIATIVE_IN_ONE_BOARD };
        let mut odds = Odds { boards: [[0.0; 2]; 9], lines: [0.0; 2] };
        for (small, chances) in odds.boards.iter_mut().enumerate() {
            let [waiting, moving] = table.chances[table.index(own[small], other[small])];
            let share = f32::from(board.allowed >> small & 1) * initiative;
            *chances = [mix(waiting[0], moving[0], share), mix(waiting[1], moving[1], share)];
        }
        for [a, b, c] in LINES {
            for side in 0..2 {
                odds.lines[side] +=
                    odds.boards[a][side] * odds.boards[b][side] * odds.boards[c][side];
            }
        }
        odds
    }

    #[inline(always)]
    pub(super) fn lead(&self) -> f32 {
        let [ours, theirs] = self.lines;
        STEEPNESS * (ours - theirs) / (ours + theirs + DRAWISHNESS)
    }

    /// For each small board and side, what winning it would add to that side's lead, as a share of all that is at stake.
    #[inline(always)]
    pub(super) fn stakes(&self) -> [[f32; 2]; 9] {
        let (chances, mut stakes) = (&self.boards, [[0.0; 2]; 9]);
        for [a, b, c] in LINES {
            for [small, second, third] in [[a, b, c], [b, c, a], [c, a, b]] {
                for side in 0..2 {
                    stakes[small][side] += chances[second][side] * chances[third][side];
                }
            }
        }
        let share = 1.0 / (self.lines[0] + self.lines[1] + DRAWISHNESS);
        for (stake, [ours, theirs]) in stakes.iter_mut().zip(chances) {
            let [own, other] = *stake;
            *stake = [
                (own * (1.0 - ours) + other * theirs) * share,
                (other * (1.0 - theirs) + own * ours) * share,
            ];
        }
        stakes
    }
}

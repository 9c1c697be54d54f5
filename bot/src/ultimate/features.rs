//! Ultimate as its network sees it: the free places of each small board, and what the boards together put at stake.

use super::board::Board;
use super::evaluation::Odds;
use super::tables::{ALL, LINES, facts, places};

/// Through a place, a side has no line left, or an empty one, or one with one or two marks.
const LEVELS: usize = 4;
const KINDS: usize = LEVELS * LEVELS;
/// A side cannot win a board with its next move there, or can, for a stake beyond each of these, or for the game.
const STAKES: [f32; 3] = [0.045, 0.175, 0.4];
const DANGERS: usize = STAKES.len() + 3;
const PAIRS: usize = DANGERS * DANGERS;
/// The steps in which each side's chance of a line of boards is told.
const HOPES: usize = 12;
/// How much of the lead by those chances is believed before the network has its say.
const TRUST: f32 = 0.8;

/// After each kind of each place come, for each small board: both sides' dangers in it; the same if the
/// move must be there; and the danger of sending the other side there, by what the move does.
const BY_BOARD: usize = 81 * KINDS;
const TARGET: usize = PAIRS;
const SENDING: usize = TARGET + PAIRS;
const A_BOARD: usize = SENDING + 2 * DANGERS * 3;
/// Then both sides' greatest dangers, if the choice is free, and last both sides' hopes.
const FREE_CHOICE: usize = BY_BOARD + 9 * A_BOARD;
const OUTLOOK: usize = FREE_CHOICE + PAIRS;
#[cfg(test)]
pub(super) const FEATURES: usize = OUTLOOK + HOPES * HOPES;

/// For a set of places, one bit for each line; for a set of lines, its places.
struct Lines {
    within: [u8; 512],
    touched: [u8; 512],
    places: [u16; 256],
    /// A set of places, with four bits for each.
    spread: [u64; 512],
}

static TABLE: Lines = {
    let mut table =
        Lines { within: [0; 512], touched: [0; 512], places: [0; 256], spread: [0; 512] };
    let mut set = 0;
    while set <= ALL as usize {
        let mut bit = 0;
        while bit < 9 {
            table.spread[set] |= (set as u64 >> bit & 1) << (4 * bit);
            if bit < LINES.len() {
                table.within[set] |= ((LINES[bit] & !(set as u16) == 0) as u8) << bit;
                table.touched[set] |= ((LINES[bit] & set as u16 != 0) as u8) << bit;
                table.places[set % 256] |= LINES[bit] * (set as u16 >> bit & 1);
            }
            bit += 1;
        }
        set += 1;
    }
    table
};

/// The features of one small board, which nothing outside it changes.
#[inline(always)]
pub(super) fn of_small(board: &Board, small: usize) -> impl Iterator<Item = usize> {
    let free = board.free[small];
    let (own, other) = (board.marks[board.turn()][small], board.marks[1 - board.turn()][small]);
    let kinds = levels(own, free) * LEVELS as u64 + levels(other, free);
    places(free)
        .map(move |place| (small * 9 + place) * KINDS + (kinds >> (4 * place)) as usize % KINDS)
}

#[inline(always)]
fn levels(marks: u16, free: u16) -> u64 {
    let lines = TABLE.within[usize::from((marks | free) & ALL)];
    let begun = lines & TABLE.touched[usize::from(marks & ALL)];
    let spread = |set: u16| TABLE.spread[usize::from(set & ALL)];
    spread(TABLE.places[usize::from(lines)])
        + spread(TABLE.places[usize::from(begun)])
        + spread(facts(marks).completing)
}

/// Tells the features that depend on several boards, and gives the lead that the network corrects.
#[inline(always)]
pub(super) fn of_whole(board: &Board, mut tell: impl FnMut(usize)) -> f32 {
    let (odds, sides) = (Odds::of(board), [board.turn(), 1 - board.turn()]);
    let completing = |side: usize, small: usize| {
        facts(board.marks[sides[side]][small]).completing & board.free[small]
    };
    let (stakes, mut dangers, mut greatest) = (odds.stakes(), [[0; 2]; 9], [0; 2]);
    for side in 0..2 {
        let deciding = facts(board.won[sides[side]]).completing;
        for small in 0..9 {
            let danger = 1 + STAKES.iter().filter(|&&stake| stakes[small][side] >= stake).count();
            let danger = if deciding >> small & 1 == 1 { DANGERS - 1 } else { danger };
            dangers[small][side] = danger * usize::from(completing(side, small) != 0);
            greatest[side] = greatest[side].max(dangers[small][side]);
        }
    }
    let pair = |[own, other]: [usize; 2]| own * DANGERS + other;
    for small in places(board.open) {
        tell(BY_BOARD + small * A_BOARD + pair(dangers[small]));
    }
    if board.allowed.is_power_of_two() {
        let small = board.allowed.trailing_zeros() as usize;
        tell(BY_BOARD + small * A_BOARD + TARGET + pair(dangers[small]));
        let (wins, blocks) = (completing(0, small), completing(1, small));
        for place in places(board.free[small]) {
            let danger =
                if board.free[place] == 0 { DANGERS + greatest[1] } else { dangers[place][1] };
            let deed = usize::from((wins >> place & 1) * 2).max(usize::from(blocks >> place & 1));
            tell(BY_BOARD + place * A_BOARD + SENDING + danger * 3 + deed);
        }
    } else {
        tell(FREE_CHOICE + pair(greatest));
    }
    let hope = |side: usize| {
        usize::from(((odds.lines[side] / 2.0).sqrt() * HOPES as f32) as u8).min(HOPES - 1)
    };
    tell(OUTLOOK + hope(0) * HOPES + hope(1));
    odds.lead() * TRUST
}

/// The same feature on the board turned or mirrored in one of its eight ways.
#[cfg(test)]
pub(super) fn reflected(feature: usize, way: usize) -> usize {
    let place = |place: usize| {
        let flip = |bit, line: usize| if way & bit == 0 { line } else { 2 - line };
        let (row, col) = if way & 4 == 0 { (place / 3, place % 3) } else { (place % 3, place / 3) };
        3 * flip(1, row) + flip(2, col)
    };
    match feature {
        ..BY_BOARD => {
            (place(feature / KINDS / 9) * 9 + place(feature / KINDS % 9)) * KINDS + feature % KINDS
        }
        BY_BOARD..FREE_CHOICE => {
            let feature = feature - BY_BOARD;
            BY_BOARD + place(feature / A_BOARD) * A_BOARD + feature % A_BOARD
        }
        FREE_CHOICE.. => feature,
    }
}

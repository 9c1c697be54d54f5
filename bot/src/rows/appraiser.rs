//! The network for five in a row at work. It sums again only the cells that differ from the last board it saw.

use std::sync::{Arc, LazyLock};

use noughts_rules::Cell;

use super::board::Board;
use super::cell_set::CellSet;
use super::kinds::{Kinds, NEARNESSES, nearness};
use crate::network::{GROUP, Impression, Network, Row, UNIT, products};

pub(super) const WIDTH: usize = 32;
const MOST_CELLS: usize = 400;
pub(super) const POOLING: i32 = 4;

pub(super) static WEIGHTS: &[u8] = include_bytes!("../../weights/five.bin");
pub(super) static LEARNED: LazyLock<Arc<Network<WIDTH>>> =
    LazyLock::new(|| Arc::new(Network::read(WEIGHTS)));

/// The sums for the last board on which one side was to move.
#[derive(Clone)]
struct View {
    kinds: Vec<Kinds>,
    spots: Vec<Row<WIDTH>>,
    total: [i32; WIDTH],
}

pub(super) struct Appraiser<'a> {
    network: &'a Network<WIDTH>,
    views: [View; 2],
    impression: Impression,
}

impl<'a> Appraiser<'a> {
    pub(super) fn new(network: &'a Network<WIDTH>, cells: usize) -> Appraiser<'a> {
        let view = View {
            kinds: vec![Kinds::default(); cells],
            spots: vec![Row::ZERO; cells.next_multiple_of(GROUP)],
            total: [0; WIDTH],
        };
        Appraiser { network, views: [view.clone(), view], impression: Impression::default() }
    }

    /// How far the side to move is ahead.
    #[inline(always)]
    pub(super) fn lead(&mut self, board: &Board) -> f32 {
        let (network, turn) = (self.network, board.turn());
        let view = &mut self.views[turn];
        let mut total = view.total;
        let chunks = view.kinds.chunks_mut(64).zip(view.spots.chunks_mut(64));
        for (now, (seen, spots)) in board.kinds().chunks(64).zip(chunks) {
            let mut changed = 0u64;
            for (index, (now, seen)) in now.iter().zip(&*seen).enumerate() {
                changed |= u64::from(now.bits() != seen.bits()).wrapping_shl(index as u32);
            }
            while changed != 0 {
                let index = changed.trailing_zeros() as usize;
                let mut sum = Row::ZERO;
                for feature in now[index].features(turn) {
                    sum.add(network.feature(feature));
                }
                let spot = if now[index].is_idle() { Row::ZERO } else { sum.clipped() };
                let mut gain = spot;
                gain.subtract(&spots[index]);
                for (total, &gain) in total.iter_mut().zip(gain.lanes()) {
                    *total = total.wrapping_add(gain.into());
                }
                (seen[index], spots[index]) = (now[index], spot);
                changed &= changed - 1;
            }
        }
        view.total = total;
        let pooled = Row::from_fn(|lane| (total[lane] / POOLING).min(i16::MAX.into()) as i16);
        self.impression = network.impression(&pooled);
        network.lead(&self.impression)
    }

    /// Tells the logarithm of each move's odds, in `UNIT`s, on the board whose lead was last asked for.
    #[inline(always)]
    pub(super) fn rank(&self, board: &Board, cells: CellSet, mut tell: impl FnMut(Cell, i32)) {
        let (network, spots) = (self.network, &self.views[board.turn()].spots);
        let (taste, latest) = (network.taste(&self.impression), Latest::of(board));
        let mut odds = [0; MOST_CELLS];
        products(spots, &taste, &mut odds);
        for cell in cells {
            let [last, before] = latest.nearness(board, cell);
            let odds = odds[cell.index()] / UNIT;
            tell(cell, odds + network.nearness(last) + network.nearness(before));
        }
    }
}

/// Where the last two moves were.
pub(super) struct Latest([(u8, u8); 2]);

impl Latest {
    pub(super) fn of(board: &Board) -> Latest {
        Latest(board.latest().map(|cell| cell.map_or((u8::MAX, u8::MAX), |cell| board.place(cell))))
    }

    #[inline(always)]
    pub(super) fn nearness(&self, board: &Board, cell: Cell) -> [u8; 2] {
        let place = board.place(cell);
        [nearness(place, self.0[0]), NEARNESSES + nearness(place, self.0[1])]
    }
}

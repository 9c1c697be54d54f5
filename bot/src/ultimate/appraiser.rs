//! Ultimate's network at work. It sums again only the small boards that differ from the last board it saw.

use std::sync::{Arc, LazyLock};

use super::board::Board;
use super::features;
use crate::estimate::SUREST_GUESS;
use crate::network::{Network, Row, expectation, vectorised};

pub(super) const WIDTH: usize = 96;
/// The points of a guess whose value is 1.
pub(super) const POINTS_A_WIN: f32 = 1000.0;
/// It leaves room for noise below the values of forced results.
pub(super) const SUREST_VALUE: f32 = SUREST_GUESS - 0.01;
/// A search meets most boards several times.
const REMEMBERED: usize = 1 << 15;

pub(super) static WEIGHTS: &[u8] = include_bytes!("../../weights/ultimate.bin");
static LEARNED: LazyLock<Arc<Network<WIDTH>>> = LazyLock::new(|| Arc::new(Network::read(WEIGHTS)));

/// The sums for the last board on which one side was to move.
#[derive(Clone)]
struct View {
    marks: [[u16; 9]; 2],
    sums: [Row<WIDTH>; 9],
    total: Row<WIDTH>,
}

pub(crate) struct Appraiser {
    network: Arc<Network<WIDTH>>,
    views: Box<[View; 2]>,
    /// Each is a board's key, with its guess in place of the low bits, which its place here tells.
    remembered: Vec<u64>,
}

impl Default for Appraiser {
    fn default() -> Appraiser {
        Appraiser::new(LEARNED.clone())
    }
}

impl Appraiser {
    pub(super) fn new(network: Arc<Network<WIDTH>>) -> Appraiser {
        let view = View { marks: [[u16::MAX; 9]; 2], sums: [Row::ZERO; 9], total: Row::ZERO };
        Appraiser {
            network,
            views: Box::new([view.clone(), view]),
            remembered: vec![0; REMEMBERED],
        }
    }

    /// In points, for the side to move. `key` is the board's.
    pub(super) fn guess(&mut self, board: &Board, key: u64) -> i16 {
        let slot = key as usize % REMEMBERED;
        if (self.remembered[slot] ^ key) >> 16 != 0 {
            let lead = vectorised(
                #[inline(always)]
                || self.lead(board),
            );
            let points = (POINTS_A_WIN * SUREST_VALUE * expectation(lead)) as i16;
            self.remembered[slot] = key >> 16 << 16 | u64::from(points as u16);
        }
        self.remembered[slot] as i16
    }

    #[inline(always)]
    pub(super) fn lead(&mut self, board: &Board) -> f32 {
        let (network, view) = (&*self.network, &mut self.views[board.turn()]);
        let mut changed = 0u16;
        for small in 0..9 {
            let differs = |side: usize| board.marks[side][small] != view.marks[side][small];
            changed |= u16::from(differs(0) | differs(1)) << small;
        }
        view.marks = board.marks;
        while changed != 0 {
            let small = changed.trailing_zeros() as usize;
            let mut sum = Row::ZERO;
            for feature in features::of_small(board, small) {
                sum.add(network.feature(feature));
            }
            view.total.subtract(&view.sums[small]);
            view.total.add(&sum);
            view.sums[small] = sum;
            changed &= changed - 1;
        }
        let mut spot = view.total;
        let lead = features::of_whole(
            board,
            #[inline(always)]
            |feature| spot.add(network.feature(feature)),
        );
        lead + network.lead(&network.impression(&spot.clipped()))
    }
}

//! The small networks that judge positions, in whole numbers so that every machine agrees.
//!
//! A position is made of spots, and a spot is the clipped sum of its features' rows. The spots are
//! pooled and go through one hidden layer. That gives the lead, and a taste by which spots rank as moves.

mod vector;

pub(crate) use self::vector::{GROUP, products, vectorised};

/// The weight that stands for 1.
pub(crate) const UNIT: i32 = 512;
pub(crate) const HIDDEN: usize = 16;

/// Where each kind of weight lies among the rows. The first rows feed the hidden units.
pub(crate) mod layout {
    use super::HIDDEN;

    /// What each hidden unit adds to the taste.
    pub(crate) const TASTES: usize = HIDDEN;
    pub(crate) const BASIC_TASTE: usize = TASTES + HIDDEN;
    /// The hidden units' biases, and then their weights in the lead.
    pub(crate) const TOP: usize = BASIC_TASTE + 1;
    /// What a move gains by where it lies from the last two.
    pub(crate) const NEARNESS: usize = TOP + 1;
    pub(crate) const FEATURES: usize = NEARNESS + 1;
}

/// Aligned so that no vector load straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Row<const WIDTH: usize>([i16; WIDTH]);

impl<const WIDTH: usize> Row<WIDTH> {
    pub(crate) const ZERO: Self = Row([0; WIDTH]);

    #[inline(always)]
    pub(crate) fn from_fn(lane: impl FnMut(usize) -> i16) -> Self {
        Row(std::array::from_fn(lane))
    }

    #[inline(always)]
    pub(crate) fn lanes(&self) -> &[i16; WIDTH] {
        &self.0
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Self) {
        self.combine(other, i16::wrapping_add);
    }

    #[inline(always)]
    pub(crate) fn subtract(&mut self, other: &Self) {
        self.combine(other, i16::wrapping_sub);
    }

    #[inline(always)]
    pub(crate) fn clipped(&self) -> Self {
        let mut clipped = Row::ZERO;
        clipped.combine(self, |_, lane| lane.clamp(0, UNIT as i16));
        clipped
    }

    /// Nothing here checks for overflow, since a check would keep the loop from being vectorised.
    #[inline(always)]
    fn combine(&mut self, other: &Self, join: impl Fn(i16, i16) -> i16) {
        for lane in 0..WIDTH {
            self.0[lane] = join(self.0[lane], other.0[lane]);
        }
    }
}

/// The hidden layer's view of one position.
#[derive(Clone, Copy, Default)]
pub(crate) struct Impression([i32; HIDDEN]);

pub(crate) struct Network<const WIDTH: usize> {
    rows: Vec<Row<WIDTH>>,
}

impl<const WIDTH: usize> Network<WIDTH> {
    /// The bytes are the rows' weights in order, each a little-endian `i16`.
    pub(crate) fn read(bytes: &[u8]) -> Self {
        let row = |weights: &[[u8; 2]]| Row::from_fn(|lane| i16::from_le_bytes(weights[lane]));
        Network { rows: bytes.as_chunks().0.chunks_exact(WIDTH).map(row).collect() }
    }

    #[inline(always)]
    pub(crate) fn feature(&self, feature: usize) -> &Row<WIDTH> {
        &self.rows[layout::FEATURES + feature]
    }

    #[inline(always)]
    pub(crate) fn impression(&self, pooled: &Row<WIDTH>) -> Impression {
        let (mut units, biases) = ([0; HIDDEN], &self.rows[layout::TOP].0);
        products(&self.rows[..HIDDEN], pooled, &mut units);
        for (unit, &bias) in units.iter_mut().zip(biases) {
            *unit = (*unit / UNIT).wrapping_add(bias.into()).max(0);
        }
        Impression(units)
    }

    /// How far the side to move is ahead; see `expectation`.
    #[inline(always)]
    pub(crate) fn lead(&self, impression: &Impression) -> f32 {
        let weighted = impression.0.iter().zip(&self.rows[layout::TOP].0[HIDDEN..]);
        let sum = weighted.map(|(unit, &weight)| unit.wrapping_mul(weight.into()));
        sum.fold(0, i32::wrapping_add) as f32 / (UNIT * UNIT) as f32
    }

    /// Its product with a spot is the logarithm of that move's odds of being best.
    #[inline(always)]
    pub(crate) fn taste(&self, impression: &Impression) -> Row<WIDTH> {
        let mut sums = [0i32; WIDTH];
        for (unit, row) in impression.0.iter().zip(&self.rows[layout::TASTES..]) {
            for (sum, &weight) in sums.iter_mut().zip(&row.0) {
                *sum = sum.wrapping_add(unit.wrapping_mul(weight.into()));
            }
        }
        let mut taste = Row::from_fn(|lane| (sums[lane] / UNIT) as i16);
        taste.add(&self.rows[layout::BASIC_TASTE]);
        taste
    }

    #[inline(always)]
    pub(crate) fn nearness(&self, class: u8) -> i32 {
        self.rows[layout::NEARNESS].0[usize::from(class)].into()
    }
}

/// The result that a lead promises, from -1 to 1. A root is the same on every machine, as `tanh` is not.
pub(crate) fn expectation(lead: f32) -> f32 {
    lead / (1.0 + lead * lead).sqrt()
}

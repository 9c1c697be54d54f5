//! Adam: steps against the gradient, each weight at a pace that suits its own gradient's size.

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.999;
/// Larger weights could overflow a row of sixteen-bit sums.
const LARGEST_WEIGHT: f32 = 4.0;
/// Means smaller than this are dropped, since arithmetic on subnormal numbers is very slow.
const NEGLIGIBLE: f32 = 1e-20;

pub(super) struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
}

impl Adam {
    pub(super) fn new(weights: usize) -> Adam {
        Adam { means: vec![0.0; weights], squares: vec![0.0; weights], steps: 0 }
    }

    /// Uses the gradient up.
    #[inline(always)]
    pub(super) fn step(&mut self, weights: &mut [f32], gradient: &mut [f32], rate: f32) {
        self.steps += 1;
        let rate =
            rate * (1.0 - MEMORY.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((weight, slope), (mean, square)) in weights.iter_mut().zip(gradient).zip(moments) {
            let slope = std::mem::take(slope);
            let next = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope;
            *mean = if next.abs() < NEGLIGIBLE { 0.0 } else { next };
            *square = MEMORY * *square + (1.0 - MEMORY) * slope * slope + NEGLIGIBLE;
            let moved = *weight - rate * *mean / (square.sqrt() + 1e-3);
            *weight = moved.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
        }
    }
}

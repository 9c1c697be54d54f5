//! A network in floating point, with the gradient of its errors.

use std::fmt;

use rand::RngExt;
use rand::rngs::SmallRng;

use super::Lesson;
use super::optimiser::Adam;
use crate::network::layout::{BASIC_TASTE, FEATURES, NEARNESS, TASTES, TOP};
use crate::network::{HIDDEN, UNIT, expectation, vectorised};

/// What an error in ranking the moves counts, beside one in the value.
const MOVES_SHARE: f32 = 0.25;
/// A hidden unit that is off still gets this part of its gradient, so that none is lost for good.
const LEAK: f32 = 0.01;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Losses {
    /// The squared error.
    pub(crate) value: f32,
    /// The cross entropy.
    pub(crate) moves: f32,
}

impl Losses {
    pub(super) fn mean(all: impl ExactSizeIterator<Item = Losses>) -> Losses {
        let count = all.len() as f32;
        all.fold(Losses::default(), |sum, each| Losses {
            value: sum.value + each.value / count,
            moves: sum.moves + each.moves / count,
        })
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "loss {:.4} in values, {:.3} in moves", self.value, self.moves)
    }
}

pub(super) struct Pupil<const WIDTH: usize> {
    weights: Vec<[f32; WIDTH]>,
    gradient: Vec<[f32; WIDTH]>,
    pooling: f32,
}

/// All that the network works out for one position.
struct Answer<const WIDTH: usize> {
    spots: Vec<[f32; WIDTH]>,
    pooled: [f32; WIDTH],
    units: [f32; HIDDEN],
    value: f32,
    taste: [f32; WIDTH],
    /// Each spot's chance of being the best move.
    chances: Vec<f32>,
}

impl<const WIDTH: usize> Pupil<WIDTH> {
    pub(super) fn random(features: usize, pooling: i32, rng: &mut SmallRng) -> Self {
        let mut row = |spread: f32| std::array::from_fn(|_| rng.random_range(-spread..spread));
        let spread = |row| if row < TASTES || row == TOP { 0.1 } else { 0.03 };
        Pupil::new((0..FEATURES + features).map(spread).map(&mut row).collect(), pooling)
    }

    pub(super) fn read(bytes: &[u8], pooling: i32) -> Self {
        let weight = |pair| f32::from(i16::from_le_bytes(pair)) / UNIT as f32;
        let rows = bytes.as_chunks().0.as_chunks::<WIDTH>().0;
        Pupil::new(rows.iter().map(|row| row.map(weight)).collect(), pooling)
    }

    fn new(weights: Vec<[f32; WIDTH]>, pooling: i32) -> Self {
        Pupil { gradient: vec![[0.0; WIDTH]; weights.len()], weights, pooling: pooling as f32 }
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        let pair = |weight: &f32| ((weight * UNIT as f32).round() as i16).to_le_bytes();
        self.weights.as_flattened().iter().flat_map(pair).collect()
    }

    pub(super) fn weight_count(&self) -> usize {
        self.weights.len() * WIDTH
    }

    pub(super) fn test(&self, lesson: &Lesson, target: f32) -> Losses {
        let answer = self.answer(lesson);
        let moves = lesson.best.map_or(0.0, |best| -answer.chances[best].ln());
        Losses { value: (answer.value - target).powi(2), moves }
    }

    pub(super) fn practise(&mut self, lesson: &Lesson, target: f32) {
        vectorised(
            #[inline(always)]
            || self.blame(lesson, &self.answer(lesson), target),
        );
    }

    pub(super) fn improve(&mut self, adam: &mut Adam, rate: f32) {
        vectorised(
            #[inline(always)]
            || adam.step(self.weights.as_flattened_mut(), self.gradient.as_flattened_mut(), rate),
        );
    }

    #[inline(always)]
    fn answer(&self, lesson: &Lesson) -> Answer<WIDTH> {
        let weights = &self.weights;
        let (mut spots, mut pooled) = (Vec::with_capacity(lesson.spots.len()), [0.0; WIDTH]);
        for spot in &lesson.spots {
            let mut sum = [0.0; WIDTH];
            for feature in &lesson.features[spot.features.clone()] {
                add(&mut sum, &weights[FEATURES + feature], 1.0);
            }
            sum.iter_mut().for_each(|lane| *lane = lane.clamp(0.0, 1.0));
            add(&mut pooled, &sum, 1.0 / self.pooling);
            spots.push(sum);
        }
        let (mut units, mut lead, mut taste) = ([0.0; HIDDEN], lesson.base, weights[BASIC_TASTE]);
        for unit in 0..HIDDEN {
            units[unit] = (dot(&weights[unit], &pooled) + weights[TOP][unit]).max(0.0);
            lead += units[unit] * weights[TOP][HIDDEN + unit];
            add(&mut taste, &weights[TASTES + unit], units[unit]);
        }
        let mut chances = vec![0.0; spots.len()];
        for (index, spot) in lesson.spots.iter().enumerate() {
            if let Some(classes) = spot.nearness {
                let [last, before] = classes.map(|class| weights[NEARNESS][usize::from(class)]);
                chances[index] =
                    (dot(&taste, &spots[index]) + last + before).clamp(-30.0, 60.0).exp();
            }
        }
        let total = chances.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        chances.iter_mut().for_each(|chance| *chance /= total);
        Answer { spots, pooled, units, value: expectation(lead), taste, chances }
    }

    /// Adds to the gradient each weight's part in the answer's errors.
    #[inline(always)]
    fn blame(&mut self, lesson: &Lesson, answer: &Answer<WIDTH>, target: f32) {
        let Pupil { weights, gradient, pooling } = self;
        let in_lead = answer.value - target;
        let in_rank = |index: usize| {
            let error = |best| answer.chances[index] - f32::from(best == index);
            MOVES_SHARE * lesson.best.map_or(0.0, error)
        };
        let (mut in_taste, mut in_pool) = ([0.0; WIDTH], [0.0; WIDTH]);
        for (index, spot) in lesson.spots.iter().enumerate() {
            add(&mut in_taste, &answer.spots[index], in_rank(index));
            for class in spot.nearness.into_iter().flatten() {
                gradient[NEARNESS][usize::from(class)] += in_rank(index);
            }
        }
        add(&mut gradient[BASIC_TASTE], &in_taste, 1.0);
        for (unit, &level) in answer.units.iter().enumerate() {
            gradient[TOP][HIDDEN + unit] += in_lead * level;
            add(&mut gradient[TASTES + unit], &in_taste, level);
            let in_unit =
                in_lead * weights[TOP][HIDDEN + unit] + dot(&in_taste, &weights[TASTES + unit]);
            let in_unit = if level > 0.0 { in_unit } else { LEAK * in_unit.min(0.0) };
            gradient[TOP][unit] += in_unit;
            add(&mut gradient[unit], &answer.pooled, in_unit);
            add(&mut in_pool, &weights[unit], in_unit / *pooling);
        }
        for (index, spot) in lesson.spots.iter().enumerate() {
            let mut in_spot = in_pool;
            add(&mut in_spot, &answer.taste, in_rank(index));
            for (error, &lane) in in_spot.iter_mut().zip(&answer.spots[index]) {
                *error = if (lane > 0.0) & (lane < 1.0) { *error } else { 0.0 };
            }
            for feature in &lesson.features[spot.features.clone()] {
                add(&mut gradient[FEATURES + feature], &in_spot, 1.0);
            }
        }
    }
}

#[inline(always)]
fn add<const WIDTH: usize>(sum: &mut [f32; WIDTH], row: &[f32; WIDTH], times: f32) {
    for lane in 0..WIDTH {
        sum[lane] += row[lane] * times;
    }
}

/// Eight running sums, since the compiler may not reorder one into a vector.
#[inline(always)]
fn dot<const WIDTH: usize>(one: &[f32; WIDTH], other: &[f32; WIDTH]) -> f32 {
    let mut sums = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += one[lane] * other[lane];
        }
    }
    sums.iter().sum()
}

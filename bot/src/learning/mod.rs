//! How the networks are learned: by rounds of self-play, each followed by practice on recent positions.
//!
//! It is built only with the tests, so that the product carries none of it. `scripts/learn` runs it.

mod optimiser;
mod pupil;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use self::optimiser::Adam;
use self::pupil::{Losses, Pupil};
use crate::network::Network;

/// Practice draws on the positions of so many rounds.
const ROUNDS_KEPT: usize = 60;
const BATCH: usize = 1024;
/// It falls in a straight line, to nothing after the last round.
const FIRST_RATE: f32 = 0.0015;
/// How much of a position's value is taken from the play that followed; the rest is its own search's.
const HINDSIGHT: f32 = 0.65;
/// No finite lead promises a certain win, so none is asked for.
const SUREST_TARGET: f32 = 0.97;

/// What the learning needs to know of one game.
pub(crate) trait Course<const WIDTH: usize> {
    const FEATURES: usize;
    /// The sum of the spots is divided by this.
    const POOLING: i32;
    const POSITIONS_A_ROUND: usize;
    /// How often, on average, a position is practised.
    const REPETITIONS: usize;
    /// A position, kept compactly.
    type Scene;

    fn new(network: Arc<Network<WIDTH>>) -> Self;
    /// One game against itself, with this much work a move.
    fn play(&mut self, work: Duration, rng: &mut SmallRng) -> Vec<Turn<Self::Scene>>;
    fn lesson(scene: &Self::Scene, rng: &mut SmallRng) -> Lesson;
}

pub(crate) struct Turn<Scene> {
    /// Absent where a search would not ask the network.
    pub(crate) scene: Option<Scene>,
    /// What the search found, from -1 to 1, for the side to move.
    pub(crate) value: f32,
    /// Another move than the best was played, so the rest of the game says nothing of this position.
    pub(crate) strayed: bool,
}

/// A position as the network takes it.
#[derive(Default)]
pub(crate) struct Lesson {
    /// Those of each spot, one spot after another.
    pub(crate) features: Vec<usize>,
    pub(crate) spots: Vec<Spot>,
    /// The spot of the search's move, if moves are learned.
    pub(crate) best: Option<usize>,
    /// The lead that the network only corrects.
    pub(crate) base: f32,
}

pub(crate) struct Spot {
    pub(crate) features: std::ops::Range<usize>,
    /// Present if the spot is among the moves to rank.
    pub(crate) nearness: Option<[u8; 2]>,
}

pub(crate) struct Plan {
    pub(crate) rounds: usize,
    pub(crate) positions_a_round: usize,
    pub(crate) work: Duration,
    pub(crate) seed: u64,
}

/// Starts from the `known` weights, or else from random ones. After each round `report` gets the
/// losses on that round's positions before they were practised, and the weights.
pub(crate) fn learn<const WIDTH: usize, C: Course<WIDTH>>(
    known: Option<&[u8]>,
    plan: &Plan,
    mut report: impl FnMut(Losses, &[u8]),
) {
    let rng = &mut SmallRng::seed_from_u64(plan.seed);
    let mut pupil = match known {
        Some(bytes) => Pupil::<WIDTH>::read(bytes, C::POOLING),
        None => Pupil::random(C::FEATURES, C::POOLING, rng),
    };
    let (mut adam, mut kept) = (Adam::new(pupil.weight_count()), VecDeque::new());
    for round in 0..plan.rounds {
        let mut course = C::new(Arc::new(Network::read(&pupil.bytes())));
        let mut fresh = Vec::new();
        while fresh.len() < plan.positions_a_round {
            fresh.extend(with_targets(course.play(plan.work, rng)));
        }
        let losses = Losses::mean(
            fresh.iter().map(|(scene, target)| pupil.test(&C::lesson(scene, rng), *target)),
        );
        kept.extend(fresh);
        kept.drain(
            ..kept.len().saturating_sub(plan.positions_a_round * ROUNDS_KEPT.min(2 + round / 2)),
        );
        let rate = FIRST_RATE * (1.0 - round as f32 / plan.rounds as f32);
        for _ in 0..plan.positions_a_round * C::REPETITIONS / BATCH {
            for _ in 0..BATCH {
                let (scene, target) = &kept[rng.random_range(0..kept.len())];
                pupil.practise(&C::lesson(scene, rng), *target);
            }
            pupil.improve(&mut adam, rate);
        }
        report(losses, &pupil.bytes());
    }
}

/// Works back from the end, blending each search's value with what came of its move.
fn with_targets<Scene>(game: Vec<Turn<Scene>>) -> impl Iterator<Item = (Scene, f32)> {
    let mut later: Option<f32> = None;
    game.into_iter().rev().filter_map(move |Turn { scene, value, strayed }| {
        let is_certain = value.abs() == 1.0;
        let outcome = later.filter(|_| !strayed && !is_certain).map_or(value, |later| -later);
        let target = value + (outcome - value) * HINDSIGHT;
        later = Some(target);
        Some((scene?, target * SUREST_TARGET))
    })
}

/// What `scripts/learn` runs, with its arguments in the environment.
pub(crate) fn run<const WIDTH: usize, C: Course<WIDTH>>() {
    let setting = |name: &str| std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set"));
    let number = |name| setting(name).parse::<u32>().unwrap_or_else(|why| panic!("{name}: {why}"));
    let (file, rounds) = (setting("LEARN_FILE"), number("LEARN_ROUNDS") as usize);
    let work = Duration::from_micros(number("LEARN_STEPS").into());
    let known = setting("LEARN_FRESH").is_empty().then(|| std::fs::read(&file).unwrap());
    let plan = Plan {
        rounds,
        positions_a_round: C::POSITIONS_A_ROUND,
        work,
        seed: work.as_micros() as u64,
    };
    let (mut round, start) = (0, std::time::Instant::now());
    learn::<WIDTH, C>(known.as_deref(), &plan, |losses, weights| {
        round += 1;
        println!("round {round} of {rounds}, after {:.0?}: {losses}", start.elapsed());
        std::fs::write(&file, weights).unwrap();
    });
}

/// How far these weights are from a target.
pub(crate) fn test<const WIDTH: usize, C: Course<WIDTH>>(
    weights: &[u8],
    lesson: &Lesson,
    target: f32,
) -> Losses {
    Pupil::<WIDTH>::read(weights, C::POOLING).test(lesson, target)
}

/// Weights must be learned again whenever the features change. Both networks together stay under 1 MB.
pub(crate) fn assert_fits<const WIDTH: usize, C: Course<WIDTH>>(weights: &[u8]) {
    assert_eq!(weights.len(), (crate::network::layout::FEATURES + C::FEATURES) * WIDTH * 2);
    assert!(weights.len() < 500_000);
}

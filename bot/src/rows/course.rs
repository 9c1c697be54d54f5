//! The self-play of five in a row.

use std::sync::Arc;
use std::time::Duration;

use noughts_rules::{Cell, Variant};
use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IteratorRandom;

use super::appraiser::{Latest, POOLING, WIDTH};
use super::board::Board;
use super::kinds::{self, Kinds};
use super::outlook::Outlook;
use super::quest::{Quest, Reach};
use super::{glance, judge};
use crate::alpha_beta::{FORCED, Table};
use crate::deadline::Meter;
use crate::learning::{self, Course, Lesson, Spot, Turn};
use crate::network::{Network, expectation};
use crate::stones::{Stones, distance};

/// Mostly gomoku's, with some that are soon crowded.
const SIDES: [usize; 8] = [9, 11, 13, 15, 15, 15, 15, 20];
const OPENING_STONES: std::ops::RangeInclusive<usize> = 1..=7;
/// A game that starts with one side further ahead is too short to teach much, so few such are kept.
const GREATEST_HEAD_START: f32 = 0.6;
const LOPSIDED_KEPT: f64 = 0.2;
/// The search asks about bad moves too, so the network must have seen where they lead.
const STRAYING: f64 = 0.03;
/// What is left after so many moves is a draw being played out.
const MOST_STONES: usize = 110;

pub(crate) struct Five {
    network: Arc<Network<WIDTH>>,
    table: Table,
}

pub(crate) struct Scene {
    /// Each free cell, with its nearness if it is a move to rank.
    cells: Vec<(Kinds, Option<[u8; 2]>)>,
    best: Option<usize>,
}

impl Course<WIDTH> for Five {
    const FEATURES: usize = kinds::FEATURES;
    const POOLING: i32 = POOLING;
    const POSITIONS_A_ROUND: usize = 5_000;
    const REPETITIONS: usize = 32;
    type Scene = Scene;

    fn new(network: Arc<Network<WIDTH>>) -> Five {
        Five { network, table: Table::default() }
    }

    fn play(&mut self, work: Duration, rng: &mut SmallRng) -> Vec<Turn<Scene>> {
        let (mut stones, mut turns) = (opening(rng), Vec::new());
        while stones.count() < MOST_STONES {
            let board = Board::new(&stones);
            let outlook = Outlook::of(&board);
            let (cell, value) = match outlook {
                Outlook::Settled(score) => {
                    turns.push(Turn { scene: None, value: score.signum().into(), strayed: false });
                    break;
                }
                Outlook::Forced(block) => {
                    let value = turns.last().map_or(0.0, |turn: &Turn<Scene>| -turn.value);
                    turns.push(Turn {
                        scene: None,
                        value,
                        strayed: turns.last().is_some_and(|turn| turn.strayed),
                    });
                    stones = stones.after(block);
                    continue;
                }
                Outlook::Threatened | Outlook::Quiet => self.search(&stones, work, rng),
            };
            let stray =
                rng.random_bool(STRAYING).then(|| glance(&board, &stones, 1, rng)).flatten();
            let is_lopsided = turns.is_empty() && value.abs() > GREATEST_HEAD_START;
            // Where all moves lose, the slowest loss is no model of a good move.
            let scene = Some(scene(&board, outlook, (value > -1.0).then_some(cell)));
            turns.push(Turn { scene, value, strayed: stray.is_some() });
            if is_lopsided && !rng.random_bool(LOPSIDED_KEPT) {
                return Vec::new();
            }
            stones = stones.after(stray.unwrap_or(cell));
        }
        turns
    }

    fn lesson(scene: &Scene, _: &mut SmallRng) -> Lesson {
        let count = scene.cells.len();
        let (mut features, mut spots) = (Vec::with_capacity(8 * count), Vec::with_capacity(count));
        for &(kinds, nearness) in &scene.cells {
            let start = features.len();
            if !kinds.is_idle() {
                features.extend(kinds.features(0));
            }
            spots.push(Spot { features: start..features.len(), nearness });
        }
        Lesson { features, spots, best: scene.best, base: 0.0 }
    }
}

impl Five {
    fn search(&mut self, stones: &Stones, work: Duration, rng: &mut SmallRng) -> (Cell, f32) {
        let deadline = Meter::of_work(|| Duration::ZERO).deadline(work);
        let quest =
            Quest { table: &mut self.table, network: &self.network, deadline, reach: Reach::Full };
        let (cell, score) = quest.best(stones, &[], rng).unwrap();
        (
            cell,
            if score.abs() > FORCED {
                score.signum().into()
            } else {
                expectation(judge::lead(score))
            },
        )
    }
}

/// A few stones at random, in a patch anywhere on the board.
fn opening(rng: &mut SmallRng) -> Stones {
    let side = SIDES[rng.random_range(0..SIDES.len())];
    let variant = Variant::k_in_a_row(side, side, kinds::ROW as usize).unwrap();
    let mut stones = Stones { variant, own: Vec::new(), other: Vec::new() };
    let [row, col] = [(); 2].map(|()| rng.random_range(1..side - 1));
    let spread = rng.random_range(2..=4);
    for _ in 0..rng.random_range(OPENING_STONES) {
        let is_in_patch = |&cell: &Cell| {
            stones.is_free(cell) && distance(variant.row_col(cell), (row, col)) <= spread
        };
        stones = stones.after(variant.cells().filter(is_in_patch).choose(rng).unwrap());
    }
    stones
}

fn scene(board: &Board, outlook: Outlook, best: Option<Cell>) -> Scene {
    let (moves, latest) = (Vec::from_iter(outlook.moves(board)), Latest::of(board));
    let best = best.filter(|best| moves.contains(best));
    let seen = |cell: Cell| {
        let is_ranked = best.is_some() && moves.binary_search(&cell).is_ok();
        (board.kinds()[cell.index()], is_ranked.then(|| latest.nearness(board, cell)))
    };
    Scene {
        cells: board.free().map(seen).collect(),
        best: board.free().position(|cell| Some(cell) == best),
    }
}

#[test]
#[ignore = "run by scripts/learn"]
fn learn_five() {
    learning::run::<WIDTH, Five>();
}

#[test]
fn the_network_in_play_is_the_one_that_was_practised() {
    use rand::SeedableRng;

    use super::appraiser::{Appraiser, LEARNED, WEIGHTS};
    use super::judge::{E_FOLD, Judge};

    learning::assert_fits::<WIDTH, Five>(WEIGHTS);
    let rng = &mut SmallRng::seed_from_u64(1);
    let mut stones = Stones { variant: Variant::GOMOKU, own: Vec::new(), other: Vec::new() };
    let (mut board, mut judge) =
        (Board::new(&stones), Judge::Learned(Box::new(Appraiser::new(&LEARNED, 225))));
    for _ in 0..30 {
        let cell = super::near_the_action(&board, &stones).into_iter().choose(rng).unwrap();
        stones = stones.after(cell);
        board.play(cell);
        let (guess, fresh) = (judge.guess(&board), Board::new(&stones));
        // This call is not `vectorised`, and has no earlier board to build on.
        let portable = Appraiser::new(&LEARNED, 225).lead(&fresh);
        assert!((judge::lead(guess) - portable).abs() <= judge::lead(1));

        let moves = judge.rank(&board, board.free());
        let top = moves.iter().max().unwrap();
        let odds =
            moves.iter().map(|each| ((each.prior() - top.prior()) as f32 / E_FOLD as f32).exp());
        let lesson = Five::lesson(&scene(&fresh, Outlook::Quiet, Some(top.cell())), rng);
        let losses = learning::test::<WIDTH, Five>(WEIGHTS, &lesson, expectation(portable));
        assert!(
            losses.value < 1e-3 && (losses.moves - odds.sum::<f32>().ln()).abs() < 0.1,
            "{losses}"
        );
    }
}

#[test]
fn a_few_rounds_of_self_play_teach_which_moves_are_likely() {
    let plan = learning::Plan {
        rounds: 4,
        positions_a_round: 600,
        work: Duration::from_micros(64),
        seed: 1,
    };
    let mut losses = Vec::new();
    learning::learn::<WIDTH, Five>(None, &plan, |round, _| losses.push(round.moves));
    assert!(losses[3] < 0.9 * losses[0], "{losses:?}");
}

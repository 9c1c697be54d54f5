//! Ultimate's self-play.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IteratorRandom;

use super::appraiser::{Appraiser, SUREST_VALUE, WIDTH};
use super::board::{Board, Move};
use super::features;
use super::search::{Search, settled};
use crate::alpha_beta::Table;
use crate::deadline::Meter;
use crate::learning::{self, Course, Lesson, Spot, Turn};
use crate::network::Network;

const MOST_RANDOM_OPENING_MOVES: usize = 10;
/// The search asks about bad moves too, so the network must have seen where they lead.
const STRAYING: f64 = 0.04;

static REFLECTED: LazyLock<[Vec<usize>; 8]> = LazyLock::new(|| {
    let all =
        |way| (0..features::FEATURES).map(|feature| features::reflected(feature, way)).collect();
    std::array::from_fn(all)
});

pub(crate) struct Ultimate {
    appraiser: Appraiser,
    table: Table,
}

impl Course<WIDTH> for Ultimate {
    const FEATURES: usize = features::FEATURES;
    const POOLING: i32 = 1;
    const POSITIONS_A_ROUND: usize = 40_000;
    const REPETITIONS: usize = 12;
    type Scene = Board;

    fn new(network: Arc<Network<WIDTH>>) -> Ultimate {
        Ultimate { appraiser: Appraiser::new(network), table: Table::default() }
    }

    fn play(&mut self, work: Duration, rng: &mut SmallRng) -> Vec<Turn<Self::Scene>> {
        let (mut board, mut turns) = (Board::default(), Vec::new());
        let opening = rng.random_range(1..=MOST_RANDOM_OPENING_MOVES);
        self.table.forget();
        while settled(&board).is_none() {
            let deadline = Meter::of_work(|| Duration::ZERO).deadline(work);
            let search = Search::new(&mut self.appraiser, &mut self.table, deadline, rng);
            let best = search.best(&board, &[]).unwrap();
            let strayed = turns.len() < opening || rng.random_bool(STRAYING);
            let value = (best.value / SUREST_VALUE).clamp(-1.0, 1.0);
            // The empty board would otherwise be a fortieth of all that is practised.
            turns.push(Turn { scene: Some(board).filter(|_| !turns.is_empty()), value, strayed });
            board
                .play(board.moves().choose(rng).filter(|_| strayed).unwrap_or(Move::at(best.cell)));
        }
        turns
    }

    fn lesson(board: &Board, rng: &mut SmallRng) -> Lesson {
        let (mut lesson, way) = (lesson(board), &REFLECTED[rng.random_range(0..8)]);
        lesson.features.iter_mut().for_each(|feature| *feature = way[*feature]);
        lesson
    }
}

fn lesson(board: &Board) -> Lesson {
    let mut features = Vec::with_capacity(128);
    (0..9).for_each(|small| features.extend(features::of_small(board, small)));
    let base = features::of_whole(board, |feature| features.push(feature));
    Lesson {
        spots: vec![Spot { features: 0..features.len(), nearness: None }],
        features,
        best: None,
        base,
    }
}

#[test]
#[ignore = "run by scripts/learn"]
fn learn_ultimate() {
    learning::run::<WIDTH, Ultimate>();
}

#[test]
fn the_network_in_play_is_the_one_that_was_practised() {
    use rand::SeedableRng;

    use super::appraiser::{POINTS_A_WIN, WEIGHTS};
    use crate::network::expectation;

    learning::assert_fits::<WIDTH, Ultimate>(WEIGHTS);
    let (rng, mut appraiser) = (&mut SmallRng::seed_from_u64(1), Appraiser::default());
    let mut board = Board::default();
    for _ in 0..200 {
        board.play(board.moves().choose(rng).unwrap());
        if settled(&board).is_some() {
            board = Board::default();
        }
        // This call is not `vectorised`, and has no earlier board to build on.
        let portable = expectation(Appraiser::default().lead(&board));
        assert_eq!(
            appraiser.guess(&board, board.key()),
            (POINTS_A_WIN * SUREST_VALUE * portable) as i16
        );
        let losses = learning::test::<WIDTH, Ultimate>(WEIGHTS, &lesson(&board), portable);
        assert!(losses.value < 1e-3, "{losses}");
    }
}

#[test]
fn a_reflected_board_has_the_reflected_features() {
    use rand::SeedableRng;

    let rng = &mut SmallRng::seed_from_u64(1);
    let (mut board, mut turned) = (Board::default(), Board::default());
    let (mut missing, mut total) = (0, 0);
    let turn = |place: usize| 3 * (2 - place % 3) + place / 3;
    while let Some(step) = board.moves().choose(rng).filter(|_| settled(&board).is_none()) {
        board.play(step);
        turned.play(Move::new(turn(step.index() / 16), turn(step.index() % 16)));
        let reflected =
            Vec::from_iter(lesson(&board).features.iter().map(|&feature| REFLECTED[5][feature]));
        let expected = lesson(&turned).features;
        total += expected.len();
        missing += expected.iter().filter(|feature| !reflected.contains(feature)).count();
    }
    // A small board's chances depend a little on which of two equally good places is met first.
    assert!(missing * 100 < total, "{missing} of {total}");
}

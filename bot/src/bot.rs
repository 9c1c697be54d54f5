//! The bot itself: which way of choosing a move serves which skill and variant.

use std::time::Duration;

use noughts_rules::{Cell, Position, Variant, VariantKind};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use crate::alpha_beta::Table;
use crate::deadline::{Deadline, Meter, TimeSource, wall_clock};
use crate::estimate::Estimate;
use crate::rows::Reach;
use crate::skill::{Rung, Skill};
use crate::solver::{Marks, Solver};
use crate::stones::Stones;
use crate::{beginner, rows, ultimate};

/// How often `master` picks among all equally good moves, and not only the most testing ones.
const VARIETY: f64 = 0.2;

/// A player of every variant at every skill. Keep one for each thread.
///
/// It holds the memory of its searches, which is taken when first needed and stays under 20 MiB.
pub struct Bot {
    clock: TimeSource,
    ultimate: ultimate::Mind,
    table: Table,
}

impl Default for Bot {
    fn default() -> Bot {
        Bot::with_clock(wall_clock)
    }
}

impl Bot {
    pub fn new() -> Bot {
        Bot::default()
    }

    /// A bot that measures its budgets by another clock, such as its thread's CPU time.
    /// `clock` tells the time since any fixed moment.
    pub fn with_clock(clock: fn() -> Duration) -> Bot {
        Bot { clock, ultimate: Default::default(), table: Default::default() }
    }

    /// A legal move, found within `budget`. Absent only if the game is over.
    ///
    /// However short the budget, `master` is perfect on boards of up to 16 cells.
    pub fn choose(
        &mut self,
        position: &Position,
        skill: Skill,
        budget: Duration,
        rng: &mut impl Rng,
    ) -> Option<Cell> {
        if position.outcome().is_some() {
            return None;
        }
        self.choose_among(&Stones::of(position), skill, budget, rng)
    }

    /// A move in a game that is not over.
    ///
    /// From here on nothing is generic over the caller's types. It would be compiled again in each caller, and
    /// not optimised in a debug build.
    pub(crate) fn choose_among(
        &mut self,
        stones: &Stones,
        skill: Skill,
        budget: Duration,
        rng: &mut dyn Rng,
    ) -> Option<Cell> {
        let (variant, rung, deadline) = (stones.variant, skill.rung(rng), self.deadline(budget));
        match variant.kind() {
            VariantKind::Ultimate => {
                return self.ultimate.choose(&mut self.table, stones, rung, deadline, rng);
            }
            VariantKind::InARow | VariantKind::Exact | VariantKind::Misere => {}
        }
        if rung == Rung::Master {
            let solve =
                |mut solver: Solver| solver.until(deadline.part(2)).best_moves(Marks::of(stones));
            if let Some(mut best) = Solver::new(variant).and_then(solve) {
                if !rng.random_bool(VARIETY) {
                    let most = best.iter().map(|&(_, traps)| traps).max();
                    best.retain(|&(_, traps)| Some(traps) == most);
                }
                return best.choose(rng).map(|&(cell, _)| cell);
            }
        } else if [Variant::CLASSIC, Variant::MISERE].contains(&variant) {
            return beginner::choices(stones, rung).choose(rng).copied();
        }
        rows::choose(&mut self.table, stones, rung, deadline, rng)
    }

    /// The engine's best move other than `without`; absent if there is no other. Nothing in it is left to chance.
    pub(crate) fn alternative(
        &mut self,
        stones: &Stones,
        without: &[Cell],
        reach: Reach,
        deadline: Deadline,
    ) -> Option<Estimate> {
        let rng = &mut SmallRng::seed_from_u64(0);
        if stones.variant != Variant::ULTIMATE {
            return rows::estimate(&mut self.table, stones, without, reach, deadline, rng);
        }
        self.table.forget();
        self.ultimate.estimate(&mut self.table, stones, without, deadline, rng)
    }

    pub(crate) fn now(&self) -> Duration {
        (self.clock)()
    }

    pub(crate) fn deadline(&self, budget: Duration) -> Deadline {
        Meter::of_time(self.clock).deadline(budget)
    }

    pub(crate) fn work_meter(&self) -> Meter {
        Meter::of_work(self.clock)
    }

    /// For the arena, and no part of the stable interface: searches ultimate's first move with
    /// uniformly random playouts and no evaluation, and says how many simulations ran.
    #[doc(hidden)]
    pub fn search_plainly(&mut self, simulations: u32, rng: &mut dyn Rng) -> u32 {
        let (start, deadline) =
            (Stones::of(&Position::new(Variant::ULTIMATE)), self.deadline(Duration::MAX));
        self.ultimate.search_plainly(&start, simulations, deadline, rng)
    }
}

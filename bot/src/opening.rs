//! The bot in a swap2 opening: laying stones that leave the game even, and picking a side.

use std::time::Duration;

use noughts_rules::{Cell, Position, Stage, Take};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use crate::rows::Reach;
use crate::skill::Rung;
use crate::stones::{Stones, distance};
use crate::{Bot, Skill};

/// The first stone lies this far from the centre, since there X's lead is too great to even out.
const OFF_CENTRE: std::ops::RangeInclusive<usize> = 3..=5;
/// How far from the others a further stone may lie.
const NEAR: usize = 3;
/// With less than this to choose between the sides, `master` sometimes hands the choice back.
const EVEN: f32 = 0.05;

/// What a player does next. The server must handle every kind, so it is no part of the stable interface.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Lay(Cell),
    Take(Take),
}

impl Bot {
    /// For the server: the bot's next step in an opening at this stage, found within `budget`.
    #[doc(hidden)]
    pub fn open(
        &mut self,
        position: &Position,
        stage: Stage,
        skill: Skill,
        budget: Duration,
        rng: &mut impl Rng,
    ) -> Option<Step> {
        let stones = Stones::of(position);
        match stage.choices() {
            [] => self.lay(&stones, skill, budget, rng).map(Step::Lay),
            choices => Some(Step::Take(self.take(&stones, choices, skill, budget, rng))),
        }
    }

    /// The other player picks a side after an odd number of stones, so that one evens the game out.
    pub(crate) fn lay(
        &mut self,
        stones: &Stones,
        skill: Skill,
        budget: Duration,
        rng: &mut dyn Rng,
    ) -> Option<Cell> {
        let mut cells = places(stones);
        cells.shuffle(rng);
        let rung = skill.rung(rng);
        let tries = match rung {
            _ if stones.count() == 0 || stones.count() % 2 == 1 => return cells.pop(),
            Rung::Aimless | Rung::Easy => return cells.pop(),
            Rung::Medium => 3,
            Rung::Hard | Rung::Master => 8,
        };
        let lead = |cell| {
            let reply = self.alternative(
                &stones.after(cell),
                &[],
                if rung == Rung::Master { Reach::Full } else { Reach::Unschooled },
                self.deadline(budget / tries),
            );
            (cell, reply.map_or(1.0, |reply| reply.value.abs()))
        };
        let leads = cells.into_iter().take(tries as usize).map(lead);
        leads.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(cell, _)| cell)
    }

    /// O is to move.
    pub(crate) fn take(
        &mut self,
        stones: &Stones,
        choices: &[Take],
        skill: Skill,
        budget: Duration,
        rng: &mut dyn Rng,
    ) -> Take {
        let rung = skill.rung(rng);
        let reach = match rung {
            Rung::Aimless | Rung::Easy => {
                return [Take::X, Take::O].choose(rng).copied().unwrap_or(Take::O);
            }
            Rung::Medium => Reach::Short,
            Rung::Hard => Reach::Unschooled,
            Rung::Master => Reach::Full,
        };
        let value = self
            .alternative(stones, &[], reach, self.deadline(budget))
            .map_or(0.0, |best| best.value);
        if rung == Rung::Master
            && value.abs() < EVEN
            && choices.contains(&Take::Two)
            && rng.random_bool(0.5)
        {
            Take::Two
        } else if value > 0.0 {
            Take::O
        } else {
            Take::X
        }
    }
}

fn places(stones: &Stones) -> Vec<Cell> {
    let variant = stones.variant;
    let centre = (variant.rows() / 2, variant.cols() / 2);
    let is_near = stones.near(NEAR);
    let suits = |&cell: &Cell| match stones.count() {
        0 => OFF_CENTRE.contains(&distance(variant.row_col(cell), centre)),
        _ => is_near(cell),
    };
    variant.cells().filter(|&cell| stones.is_free(cell)).filter(suits).collect()
}

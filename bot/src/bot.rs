//! The bot itself: which way of choosing a move serves which skill and variant.

use std::time::Duration;

use noughts_rules::{Cell, Level, Position};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::deadline::Deadline;
use crate::solver::{Marks, Solver};
use crate::{Adaptive, beginner};

/// How well to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skill {
    /// A named level; `Adaptive` is the strength that a new player first meets.
    Level(Level),
    /// From 0.0, the weakest, to 1.0, which is `master`.
    Strength(f32),
}

/// A player of every variant at every skill. Keep one for each thread.
#[derive(Default)]
#[non_exhaustive]
pub struct Bot {}

impl Bot {
    pub fn new() -> Bot {
        Bot::default()
    }

    /// A legal move, found within about `budget`. Absent only if the game is over.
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
        let level = match skill {
            Skill::Level(Level::Adaptive) => {
                Level::ALL[(Adaptive::default().strength * 3.0) as usize]
            }
            Skill::Level(level) => level,
            Skill::Strength(strength) => Level::ALL[(strength.clamp(0.0, 1.0) * 3.0) as usize],
        };
        if level != Level::Master && position.variant().cell_count() == 9 {
            return beginner::choices(position, level).choose(rng).copied();
        }
        let solver = Solver::new(position.variant(), Deadline::after(budget));
        let mut moves: Vec<Cell> = position.legal_moves().collect();
        if let Some(scores) = solver.and_then(|mut solver| solver.scores(Marks::of(position))) {
            let top = scores.iter().map(|&(_, score)| score).max();
            moves.retain(|&cell| {
                scores.iter().any(|&(other, score)| other == cell && Some(score) == top)
            });
        }
        moves.choose(rng).copied()
    }
}

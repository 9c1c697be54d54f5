//! How well to play, and the ladder that turns it into a way of picking one move.

use noughts_rules::Level;
use rand::{Rng, RngExt};

use crate::Adaptive;

/// How well to play.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Skill {
    /// A named level; `Adaptive` is the strength that a new player first meets.
    Level(Level),
    /// From 0.0, below `easy`, through 0.25 (`easy`), 0.5 (`medium`) and 0.75 (`hard`) to 1.0 (`master`).
    Strength(f32),
}

/// The ways of picking a move, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rung {
    Aimless,
    Easy,
    Medium,
    Hard,
    Master,
}

const LADDER: [Rung; 5] = [Rung::Aimless, Rung::Easy, Rung::Medium, Rung::Hard, Rung::Master];

impl Skill {
    /// The rung for one move. A strength between two rungs draws one, the nearer more often.
    pub(crate) fn rung(self, rng: &mut dyn Rng) -> Rung {
        let strength = match self {
            Skill::Level(Level::Easy) => return Rung::Easy,
            Skill::Level(Level::Medium) => return Rung::Medium,
            Skill::Level(Level::Hard) => return Rung::Hard,
            Skill::Level(Level::Master) => return Rung::Master,
            Skill::Level(_) => Adaptive::default().strength,
            Skill::Strength(strength) => strength.clamp(0.0, 1.0),
        };
        let height = strength * (LADDER.len() - 1) as f32;
        LADDER[height as usize + usize::from(rng.random::<f32>() < height.fract())]
    }
}

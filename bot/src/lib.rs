//! The bots of Noughts: levels, search, review and the Gomocup engine protocol.

mod adaptive;
mod beginner;
mod bot;
mod deadline;
mod review;
mod solver;

pub use adaptive::Adaptive;
pub use bot::{Bot, Skill};
pub use review::{Judgement, Review, Verdict};

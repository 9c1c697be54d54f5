//! The bots of Noughts: levels, search, review and the Gomocup engine protocol.
//!
//! ```
//! use std::time::Duration;
//!
//! use noughts_bot::{Bot, Skill};
//! use noughts_rules::{Cell, Level, Position, Variant};
//!
//! // X has a1 and c3 around O's b2, and O takes a corner.
//! let mut game = Position::from_moves(Variant::CLASSIC, &[0, 4, 8, 2].map(Cell))?;
//! let (mut bot, budget) = (Bot::new(), Duration::from_millis(100));
//! while let Some(cell) = bot.choose(&game, Skill::Level(Level::Master), budget, &mut rand::rng()) {
//!     game.play(cell)?;
//! }
//! let review = bot.review(&game, budget, |_done, _total| {});
//! assert_eq!(review.summary, "c1 lost: X could then fork with a3.");
//! # Ok::<(), noughts_rules::IllegalMove>(())
//! ```

mod adaptive;
mod alpha_beta;
mod beginner;
mod bot;
mod deadline;
mod estimate;
mod gomocup;
#[cfg(test)]
mod learning;
mod network;
mod opening;
mod review;
mod rows;
mod skill;
mod solver;
mod stones;
#[cfg(test)]
mod tests;
mod ultimate;

pub use adaptive::Adaptive;
pub use bot::Bot;
pub use gomocup::Engine;
pub use opening::Step;
pub use review::{Analysis, Judgement, Review, Verdict, Worth};
pub use skill::Skill;

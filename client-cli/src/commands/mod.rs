//! The commands that do one thing and end, with no model or view.

mod export;
mod games;
mod identity;

pub use export::export;
pub use games::list_games;
pub(crate) use games::list_games_with;
pub(crate) use identity::manage_with;
pub use identity::{Identity, manage};

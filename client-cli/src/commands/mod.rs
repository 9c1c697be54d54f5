//! The commands that do one thing and end, with no model or view.

mod export;
mod identity;

pub use export::export;
pub use identity::{Identity, manage};

//! The two views of the model, and what they share.

mod caution;
mod chat;
mod coaching;
pub(crate) mod commentary;
pub(crate) mod plain;
pub(crate) mod qr;
mod rules;
pub(crate) mod screen;
mod terms;
mod text;
mod tournament;

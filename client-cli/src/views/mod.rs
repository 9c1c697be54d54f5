//! The two views of the model, and what they share.

pub(crate) mod commentary;
pub(crate) mod plain;
pub(crate) mod qr;
pub(crate) mod screen;
mod terms;

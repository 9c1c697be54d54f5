//! What a release promises: its data opens in every later one, and it explains itself.

#[path = "../support/mod.rs"]
mod support;

mod manual;
mod stored;

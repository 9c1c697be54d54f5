//! What a release promises: its data opens in every later one, and it explains itself.

#[path = "../support/mod.rs"]
mod support;

mod checker;
mod left_behind;
mod manual;
mod stored;

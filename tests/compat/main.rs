//! Today's build against a released one. `.ci/suites/compat` runs this once for each folder in `releases/`.

#![cfg(unix)]

#[path = "../release/checker/mod.rs"]
mod checker;
#[allow(dead_code, reason = "tests/terminal uses the rest")]
#[path = "../terminal/lines.rs"]
mod lines;
#[path = "../support/mod.rs"]
mod support;
#[path = "../terminal/transcript.rs"]
mod transcript;

mod afresh;
mod cross_play;
mod data;
mod flags;
mod mixed_nodes;
mod own_tests;
mod public_items;
mod release;
mod routes;

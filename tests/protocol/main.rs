//! The wire protocol and the HTTP routes, end to end with the real binary.
//! The test client holds every message against the published schema.
//! `.ci/suites/postgres` runs all this again on PostgreSQL, with one node and with three.

#[path = "../support/mod.rs"]
mod support;

mod bots;
mod clocks;
mod coach;
mod engine;
mod example;
mod features;
mod friends;
mod gomoku;
mod history;
mod identity;
mod lobby;
mod moves;
mod nodes;
mod offers;
mod open_games;
mod order;
mod page;
mod presence;
mod push;
mod ratings;
mod restart;
mod routes;
mod seats;
mod seeks;
mod spectators;
mod tournaments;
mod transport;
mod waiting;

/// A well-formed id that names no game and no player.
const NOBODY: &str = "000000000000";
/// Classic games by their results.
const X_WINS: [i64; 5] = [0, 4, 1, 3, 2];
const O_WINS: [i64; 6] = [0, 4, 1, 2, 8, 6];
const DRAWN: [i64; 9] = [0, 1, 2, 4, 3, 5, 7, 6, 8];

//! The whole hub on virtual time, over a store in memory, with every frame and commit checked.

mod at_rest;
mod checker;
mod claims;
mod clocks;
mod fairness;
mod features;
mod handovers;
mod housekeeping;
mod nodes;
mod pairing;
mod promise;
mod properties;
mod rows;
mod sabotage;
mod script;
mod simulation;
mod slow;
mod standings;
mod tournaments;
mod troubles;
mod waiting;
mod walls;
mod world;

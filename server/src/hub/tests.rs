//! The whole hub on virtual time, over a store in memory, with every frame and commit checked.

mod checker;
mod claims;
mod clocks;
mod fairness;
mod features;
mod housekeeping;
mod nodes;
mod pairing;
mod promise;
mod properties;
mod sabotage;
mod script;
mod simulation;
mod troubles;
mod world;

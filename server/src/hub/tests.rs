//! The hub on virtual time, over a store in memory, with every frame checked as it is shown.

mod checker;
mod clocks;
mod housekeeping;
mod nodes;
mod pairing;
mod properties;
mod script;
mod simulation;
mod world;

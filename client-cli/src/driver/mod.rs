//! The model joined to the world: the connection, timers, files, reviews and an engine.

mod drive;
mod fetch;
pub(crate) mod files;
mod happening;
mod judge;
pub(crate) mod launch;
pub(crate) mod signals;

pub(crate) use drive::Driver;

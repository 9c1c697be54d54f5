//! What reaches the driver from outside.

use noughts_rules::{Cell, Position};

use super::engine::Engine;
use super::opening::Arrival;
use crate::model::Event;
use crate::net::Report;
use crate::{Error, Start};

pub(crate) enum Happening {
    Event(Event),
    Report(Report),
    Thought(Box<Engine>, Position, Result<Cell, Error>),
    Arrived(Result<Box<Arrival>, Error>, Start),
}

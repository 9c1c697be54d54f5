//! What reaches the driver from outside.

use noughts_rules::Position;

use super::launch::Arrival;
use crate::engine::Engine;
use crate::model::{Deed, Event};
use crate::net::Report;
use crate::{Error, Start};

pub(crate) enum Happening {
    Event(Event),
    Report(Report),
    Thought(Box<Engine>, Position, Result<Deed, Error>),
    Arrived(Result<Box<Arrival>, Error>, Start),
}

//! How things stand outside a table, as far as it needs to know.

use std::time::Duration;

use noughts_protocol::Attendance;
use noughts_rules::ByMark;

use crate::base::time::Time;

#[derive(Clone, Copy, Debug)]
pub(in crate::hub) struct Surroundings {
    pub seats: ByMark<Whereabouts>,
    /// Known once the game is over, which is when it matters.
    pub seeking: ByMark<bool>,
    pub mover_lag: Duration,
    /// No turn of the player to move counts from before this.
    pub mover_hindered_until: Time,
    pub tenure: Tenure,
    /// One of its players, or whoever is challenged, sits at it on this node.
    pub is_attended: bool,
    pub grace: Duration,
    /// This node watches the game's time and runs its bot.
    pub is_steward: bool,
    pub is_locked: bool,
    pub store_is_down: bool,
}

/// On what terms this node holds the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::hub) enum Tenure {
    /// There is no other node.
    Sole,
    Attended,
    Unattended,
}

/// Of whoever has a seat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::hub) enum Whereabouts {
    Vacant,
    /// They have yet to be read from a shared store.
    Unknown,
    Here,
    /// `excused` if it was a server that lost them.
    Away {
        until: Time,
        excused: bool,
    },
    Gone,
}

impl Whereabouts {
    pub(super) fn attendance(self) -> Option<Attendance> {
        match self {
            Whereabouts::Vacant | Whereabouts::Unknown => None,
            Whereabouts::Here => Some(Attendance::Here),
            Whereabouts::Away { .. } => Some(Attendance::Away),
            Whereabouts::Gone => Some(Attendance::Gone),
        }
    }

    /// From when the opponent may claim the seat. No wait is counted down against a player whom a
    /// server lost, so a game reads the same after a restart as before it.
    pub(super) fn forfeit_from(self) -> Option<Time> {
        match self {
            Whereabouts::Vacant
            | Whereabouts::Unknown
            | Whereabouts::Here
            | Whereabouts::Away { excused: true, .. } => None,
            Whereabouts::Away { until, excused: false } => Some(until),
            Whereabouts::Gone => Some(Time::ZERO),
        }
    }
}

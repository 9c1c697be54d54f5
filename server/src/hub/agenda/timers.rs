//! All of the hub's deadlines.

use std::collections::BTreeSet;

use foldhash::HashMap;
use noughts_protocol::{GameId, PlayerId, TournamentId};

use crate::base::time::Time;

/// A timer only says "look at this again": firing early is harmless, and its handler arms it anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::hub) enum Timer {
    /// Set by the table alone.
    Game(GameId),
    /// Set by anyone else.
    GameAgain(GameId),
    Seek(PlayerId),
    Player(PlayerId),
    /// For what it does by itself.
    Tournament(TournamentId),
    /// For what its followers are owed.
    Standings(TournamentId),
    Lobby,
    /// Reads the lobby's lists from a shared store.
    Listing,
    Store,
    Busy,
    Following,
    Housekeeping,
}

#[derive(Default)]
pub(super) struct Timers {
    armed: HashMap<Timer, Time>,
    soonest_first: BTreeSet<(Time, Timer)>,
}

impl Timers {
    /// Keeps an earlier deadline if there is one, so that a move seldom touches the tree.
    pub(super) fn arm(&mut self, timer: Timer, at: Time) {
        if self.armed.get(&timer).is_none_or(|&armed| at < armed) {
            self.disarm(timer);
            self.armed.insert(timer, at);
            self.soonest_first.insert((at, timer));
        }
    }

    pub(super) fn disarm(&mut self, timer: Timer) {
        if let Some(at) = self.armed.remove(&timer) {
            self.soonest_first.remove(&(at, timer));
        }
    }

    pub(super) fn next(&self) -> Option<Time> {
        self.soonest_first.first().map(|(at, _)| *at)
    }

    pub(super) fn pop_due(&mut self, now: Time) -> Option<Timer> {
        let &(_, timer) = self.soonest_first.first().filter(|(at, _)| *at <= now)?;
        self.disarm(timer);
        Some(timer)
    }
}

//! The way on from a game: its rematch, the next of its match, or a person in place of the bot.

use std::time::{Duration, Instant};

use super::facts::Facts;
use crate::wire::{Game, Listing};

/// A lobby sent about the time the bot sat down may still list one's own seek.
const RIVAL_DELAY: Duration = Duration::from_millis(1200);
/// How long a match's finished game stays on screen before the next.
const RESULT_TIME: Duration = Duration::from_secs(3);
/// How long the server keeps a finished game open for a rematch, unless it was slow.
const OPEN_TIME: Duration = Duration::from_secs(300);

pub(super) struct Sequel {
    /// From when the rematch takes this game's place, if it was made under the player's eyes.
    gives_way: Option<Instant>,
    /// From when the game is too long over for a rematch.
    closes: Option<Instant>,
    /// From when a person's seek for this same game counts as real.
    rival: Option<Instant>,
}

impl Sequel {
    pub(super) fn of(game: &Game, facts: Facts) -> Sequel {
        Sequel { gives_way: None, closes: closes(game, facts), rival: None }
    }

    pub(super) fn gives_way(&self) -> Option<Instant> {
        self.gives_way
    }

    pub(super) fn is_closed(&self, now: Instant) -> bool {
        self.closes.is_some_and(|at| at <= now)
    }

    pub(super) fn has_rival(&self, now: Instant) -> bool {
        self.rival.is_some_and(|at| at <= now)
    }

    pub(super) fn deadline(&self, now: Instant) -> Option<Instant> {
        [self.rival, self.closes, self.gives_way].into_iter().flatten().filter(|&at| at > now).min()
    }

    pub(super) fn advance(&mut self, before: &Game, game: &Game, facts: Facts) {
        if before.status != game.status {
            self.closes = closes(game, facts);
        }
        if before.next != game.next {
            let goes_on = game.series.is_some_and(|series| !series.over);
            let wait = if goes_on { RESULT_TIME } else { Duration::ZERO };
            self.gives_way = game.next.map(|_| facts.now + wait);
        }
    }

    /// The player has come to look at this game, so its rematch does not take them away.
    pub(super) fn stay(&mut self) {
        self.gives_way = None;
    }

    pub(super) fn close(&mut self, now: Instant) {
        self.closes = Some(now);
    }

    pub(super) fn inherit(&mut self, before: &Sequel) {
        self.rival = before.rival;
    }

    pub(super) fn look_for_rival(&mut self, listing: &Listing, game: &Game, now: Instant) {
        let sought = listing.seeks.iter().any(|(terms, _)| *terms == game.terms());
        self.rival = sought.then(|| self.rival.unwrap_or(now + RIVAL_DELAY));
    }
}

fn closes(game: &Game, facts: Facts) -> Option<Instant> {
    (facts.several && game.is_over() && !game.is_slow()).then(|| facts.now + OPEN_TIME)
}

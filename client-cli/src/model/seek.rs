//! The seek on screen.

use std::time::{Duration, Instant};

use super::cue::Cues;
use super::event::Tone;
use super::facts::{Facts, StepsIn};
use crate::wire::{Game, Request, Terms};
use crate::words;

pub(crate) struct Seek {
    pub terms: Terms,
    pub bot_at: Option<Instant>,
    /// It ended with its socket, and the server has not taken it again yet.
    lapsed: bool,
}

impl Seek {
    pub(super) fn new(terms: Terms, bot_in_ms: Option<u64>, facts: Facts) -> Seek {
        Seek { terms, bot_at: bot_in_ms.map(|ms| facts.after_ms(ms)), lapsed: false }
    }

    pub(super) fn has_lapsed(&self) -> bool {
        self.lapsed
    }

    pub(super) fn dropped(&mut self) {
        self.lapsed = true;
    }

    /// The same seek for a new socket, with what is left of the wait for the bot.
    pub(super) fn renewal(&self, facts: Facts) -> Request {
        let left = self.bot_at.map(|at| at.saturating_duration_since(facts.now));
        facts.seek(self.terms.clone(), left.map_or(StepsIn::Never, StepsIn::After))
    }

    pub(super) fn with_bot_now(&self, facts: Facts) -> Request {
        facts.seek(self.terms.clone(), StepsIn::After(Duration::ZERO))
    }

    pub(super) fn without_bot(&self, facts: Facts) -> Request {
        facts.seek(self.terms.clone(), StepsIn::Never)
    }
}

/// A seek may end in an open game, which counts for ratings only if its maker said so.
pub(super) fn tell_of_open_seat(game: &Game, facts: Facts, out: &mut Cues) {
    if let Some(mine) = facts.mark_in(game).filter(|_| facts.personal && !game.quick) {
        let (maker, not) =
            (words::name(game, mine.other()), if game.stakes.rated { "" } else { "not " });
        out.say(Tone::News, format!("You have the seat in {maker}'s open game, {not}rated."));
    }
}

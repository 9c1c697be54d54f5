//! Whether anyone is at the keyboard. The server pushes to a phone only while nobody is.

use std::time::{Duration, Instant};

use noughts_protocol::ClientMessage;

use super::cue::Cues;
use super::facts::Facts;

/// How long without input before the terminal counts as left alone.
const IDLE: Duration = Duration::from_secs(120);

pub(super) struct Attention {
    /// When the keyboard was last touched. Absent once that is long ago.
    touched: Option<Instant>,
}

impl Attention {
    pub(super) fn new(now: Instant) -> Attention {
        Attention { touched: Some(now) }
    }

    pub(super) fn is_looking(&self) -> bool {
        self.touched.is_some()
    }

    pub(super) fn deadline(&self, facts: Facts) -> Option<Instant> {
        self.touched.filter(|_| facts.several).map(|touched| touched + IDLE)
    }

    pub(super) fn input(&mut self, facts: Facts, out: &mut Cues) {
        if self.touched.replace(facts.now).is_none() && facts.several {
            out.ask(ClientMessage::look(true));
        }
    }

    pub(super) fn tick(&mut self, facts: Facts, out: &mut Cues) {
        if self.deadline(facts).is_some_and(|at| at <= facts.now) {
            self.touched = None;
            self.report(facts, out);
        }
    }

    /// A new socket is taken to be looked at, so each one must be told otherwise.
    pub(super) fn report(&self, facts: Facts, out: &mut Cues) {
        if !self.is_looking() && facts.several {
            out.ask(ClientMessage::look(false));
        }
    }
}

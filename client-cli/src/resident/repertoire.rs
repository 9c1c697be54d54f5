//! Which boards the engine can play: those whose rules it knows, if it also accepts their size.

use std::time::{Duration, Instant};

use noughts_rules::{Opening, Variant};

use crate::engine::{USUAL_ROW, is_usual};
use crate::wire::Terms;

/// A refusal may have come from a passing fault, so it is soon forgotten.
const REFUSAL_LASTS: Duration = Duration::from_secs(60);
const MOST_REMEMBERED: usize = 100;

pub(super) type Board = (Variant, Option<Opening>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ability {
    Able,
    Unable,
    Untried(Board),
}

pub(super) struct Repertoire {
    /// What the engine or its user says that it plays.
    own: Option<Variant>,
    /// Each board that was tried, and when, if it was refused. The latest is last.
    tried: Vec<(Board, Option<Instant>)>,
}

impl Repertoire {
    pub(super) fn new(own: Option<Variant>) -> Repertoire {
        Repertoire { own, tried: Vec::new() }
    }

    /// A game that the user has joined tells what the engine plays, if nothing else has.
    pub(super) fn vouch_for(&mut self, variant: Option<Variant>) {
        self.own = self.own.or(variant);
    }

    /// An engine that was made for other rules than five in a row plays only those.
    pub(super) fn has_rules(&self, variant: Variant) -> bool {
        let special = self.own.filter(|&own| !is_usual(own) || own.k() != USUAL_ROW);
        special.map_or(is_usual(variant), |own| own == variant)
    }

    pub(super) fn ability(&self, terms: &Terms, now: Instant) -> Ability {
        let variant = terms.variant.known().filter(|&variant| self.has_rules(variant));
        let opening = terms.opening.as_ref().map_or(Some(None), |rule| rule.known().map(Some));
        let Some(board) = variant.zip(opening) else { return Ability::Unable };
        match self.tried.iter().rfind(|(tried, _)| *tried == board) {
            Some((_, None)) => Ability::Able,
            Some((_, Some(refused))) if now < *refused + REFUSAL_LASTS => Ability::Unable,
            _ => Ability::Untried(board),
        }
    }

    pub(super) fn note(&mut self, board: Board, is_accepted: bool, now: Instant) {
        self.tried.push((board, (!is_accepted).then_some(now)));
        self.tried.drain(..self.tried.len().saturating_sub(MOST_REMEMBERED));
    }
}

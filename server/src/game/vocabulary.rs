//! The variants, levels and reasons that every client knows. No opening is among them.

use noughts_protocol::{self as wire, Feature, Features, Reason, Refusal, Seat};
use noughts_rules::{Level, Opening, Variant, VariantKind};

use super::Game;
use crate::base::refusal::not_allowed;

/// A client that lacks the feature `variants` drops a whole message for any value beyond these.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vocabulary {
    pub variants: &'static [VariantKind],
    pub levels: &'static [Level],
    pub reasons: &'static [Reason],
}

impl Vocabulary {
    /// It is what the first release knew, so it never grows.
    pub(crate) const COMMON: Vocabulary = {
        use {Level::*, Reason::*};
        Vocabulary {
            variants: &[VariantKind::InARow, VariantKind::Misere, VariantKind::Ultimate],
            levels: &[Easy, Medium, Hard, Master, Adaptive],
            reasons: &[Line, Full, Resigned, Timeout, Abandoned, Agreed, Aborted],
        }
    };

    /// What a client with these features can be sent.
    pub(crate) fn of(&self, features: Features) -> Addressee<'_> {
        Addressee(Some(self).filter(|_| !features.has(Feature::Variants)))
    }
}

/// A client, with its vocabulary if that binds it.
#[derive(Clone, Copy)]
pub(crate) struct Addressee<'a>(Option<&'a Vocabulary>);

impl Addressee<'_> {
    pub(crate) fn knows_variant(self, variant: Variant) -> bool {
        self.0.is_none_or(|known| known.variants.contains(&variant.kind()))
    }

    pub(crate) fn knows_rules(self, variant: Variant, opening: Option<Opening>) -> bool {
        self.knows_variant(variant) && (self.0.is_none() || opening.is_none())
    }

    pub(crate) fn knows_level(self, level: Level) -> bool {
        self.0.is_none_or(|known| known.levels.contains(&level))
    }

    pub(crate) fn knows_game(self, game: &Game) -> bool {
        let reason = game.ending.map(|ending| ending.reason);
        self.knows_rules(game.terms.variant, game.terms.opening)
            && self.knows([&game.seats.x, &game.seats.o], reason)
    }

    pub(crate) fn knows_state(self, state: &wire::Game) -> bool {
        let reason = state.board.result.as_ref().map(|result| result.reason);
        self.knows_rules(state.board.variant, state.opened.map(|opened| opened.rule))
            && self.knows([&state.x, &state.o], reason)
    }

    fn knows(self, seats: [&Option<Seat>; 2], reason: Option<Reason>) -> bool {
        seats.into_iter().flatten().flat_map(|seat| seat.bot).all(|bot| self.knows_level(bot))
            && self.0.zip(reason).is_none_or(|(known, reason)| known.reasons.contains(&reason))
    }
}

/// Refuses unless the client knows what it has asked for.
pub(crate) fn require_known(known: bool) -> Result<(), Refusal> {
    let sentence = "This game needs a newer client. Upgrade yours, or open it in a browser.";
    if known { Ok(()) } else { Err(not_allowed(sentence)) }
}

/// The features that a client must have to find a game in its lobby.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Needs(u8);

impl Needs {
    pub(crate) const ALL: [Needs; 4] = [Needs(0), Needs(1), Needs(2), Needs(3)];

    pub(crate) fn of(game: &Game, vocabulary: &Vocabulary) -> Needs {
        let is_open_match = game.terms.best_of.is_some() && game.empty_seat().is_some();
        Needs::new(!vocabulary.of(Features::NONE).knows_game(game), game.is_slow() || is_open_match)
    }

    /// The most that a client with these features meets.
    pub(crate) fn met_by(features: Features) -> Needs {
        Needs::new(features.has(Feature::Variants), features.has(Feature::Games))
    }

    fn new(variants: bool, games: bool) -> Needs {
        Needs(u8::from(variants) | u8::from(games) << 1)
    }

    pub(crate) fn features(self) -> Features {
        let needed = [(1, Feature::Variants), (2, Feature::Games)]
            .into_iter()
            .filter(|(bit, _)| self.0 & bit != 0);
        needed.fold(Features::NONE, |features, (_, feature)| features.with(feature))
    }

    pub(crate) fn are_within(self, met: Needs) -> bool {
        self.0 & !met.0 == 0
    }

    /// Its place in `ALL`, which a shared store keeps.
    pub(crate) fn number(self) -> u8 {
        self.0
    }
}

//! What is stored about a player.

mod conduct;
mod keys;
pub(crate) mod made_up;
pub(crate) mod name;
mod rating;

use noughts_bot::Adaptive;
use noughts_protocol::{Name, PlayerId, Seat, Token, Unlisted};
use noughts_rules::Variant;

pub(crate) use self::conduct::Conduct;
pub(crate) use self::keys::{Hash, Keys, Passes, hash_code, hash_token};
pub(crate) use self::rating::{Opponents, Rating};
use crate::base::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Identity {
    pub id: PlayerId,
    pub name: Name,
    /// Of their first token.
    pub token_hash: Hash,
    pub program: bool,
    /// When they were last seen, give or take a day.
    pub seen: Time,
    /// Strangers do not find them with `who`.
    pub hidden: bool,
    pub particulars: Particulars,
}

/// What the store keeps of a player as one value, since nothing is looked up by it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Particulars {
    pub keys: Keys,
    pub blocked: Vec<PlayerId>,
    pub conduct: Conduct,
}

impl Identity {
    pub(crate) fn new(token: &Token, name: Name, seen: Time) -> Identity {
        let (program, hidden, particulars) = Default::default();
        Identity {
            id: token.player(),
            name,
            token_hash: hash_token(token),
            program,
            seen,
            hidden,
            particulars,
        }
    }

    pub(crate) fn is_proved_by(&self, token: &Token, passes: &Passes) -> bool {
        let hash = hash_token(token);
        hash == self.token_hash
            || self.particulars.keys.tokens.contains(&hash)
            || hash == hash_token(&passes.of(self.id))
    }

    pub(crate) fn blocks(&self, other: PlayerId) -> bool {
        self.particulars.blocked.contains(&other)
    }

    /// A copy, with this change to its particulars.
    pub(crate) fn with(&self, change: impl FnOnce(&mut Particulars)) -> Identity {
        let mut changed = self.clone();
        change(&mut changed.particulars);
        changed
    }
}

/// How a player does in one variant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standing {
    pub variant: Variant,
    pub rating: Rating,
    pub adaptive: Adaptive,
    pub opponents: Opponents,
}

impl Standing {
    pub(crate) fn is_ranked(&self) -> bool {
        !self.rating.is_provisional() && self.opponents.are_enough()
    }

    /// What besides a provisional rating keeps the player unranked, where ranking takes a game since this date.
    pub(crate) fn unlisted(&self, active_since_ms: u64) -> Option<Unlisted> {
        if self.rating.last_game_unix_ms < active_since_ms {
            Some(Unlisted::Inactive)
        } else {
            (!self.rating.is_provisional() && !self.is_ranked()).then_some(Unlisted::FewOpponents)
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Account {
    pub identity: Identity,
    pub standings: Vec<Standing>,
}

impl Account {
    pub(crate) fn standing(&self, variant: Variant) -> Standing {
        let known = self.standings.iter().find(|standing| standing.variant == variant);
        known.copied().unwrap_or(Standing {
            variant,
            rating: Rating::default(),
            adaptive: Adaptive::default(),
            opponents: Opponents::default(),
        })
    }

    pub(crate) fn set_standing(&mut self, standing: Standing) {
        self.standings.retain(|other| other.variant != standing.variant);
        self.standings.push(standing);
    }

    /// The player as a game of this variant shows them.
    pub(crate) fn seat(&self, variant: Variant) -> Seat {
        let rating = Some(self.standing(variant).rating).filter(|rating| rating.games > 0);
        let mut seat = Seat::new(self.identity.id, self.identity.name.clone());
        seat.program = self.identity.program;
        seat.rating = rating.map(Rating::rounded);
        seat.provisional = rating.is_some_and(Rating::is_provisional);
        seat
    }
}

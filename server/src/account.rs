//! What is stored about a player.

mod rating;

use noughts_bot::Adaptive;
use noughts_protocol::{Name, PlayerId, Seat, Token};
use noughts_rules::Variant;
use sha2::{Digest, Sha256};

pub(crate) use self::rating::Rating;
use crate::base::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Identity {
    pub id: PlayerId,
    pub name: Name,
    pub token_hash: [u8; 32],
    pub program: bool,
    /// When they were last seen, give or take a day.
    pub seen: Time,
}

/// A fast hash will do, since a token is 120 random bits and not a password.
pub(crate) fn hash_token(token: &Token) -> [u8; 32] {
    Sha256::digest(token.expose()).into()
}

/// How a player does in one variant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standing {
    pub variant: Variant,
    pub rating: Rating,
    pub adaptive: Adaptive,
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

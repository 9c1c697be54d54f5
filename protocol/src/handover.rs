//! The code that signs a player in on another device.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::base32::{self, Digits};
use crate::{ErrorCode, PlayerId, Refusal};

const PART: usize = 12;

/// A player's id followed by 60 secret bits. Like a [`Token`](crate::Token), it hides from logs.
#[derive(Clone, PartialEq, Eq)]
pub struct HandoverCode {
    player: PlayerId,
    secret: u64,
}

impl HandoverCode {
    /// A code whose secret is the low 60 bits of a random number.
    pub fn new(player: PlayerId, random: u64) -> HandoverCode {
        HandoverCode { player, secret: random & ((1 << (5 * PART)) - 1) }
    }

    /// Whom the code claims to be for.
    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// The code as it is sent.
    pub fn expose(&self) -> String {
        [self.player.bits(), self.secret]
            .map(Digits::<PART>::of)
            .iter()
            .map(Digits::as_str)
            .collect()
    }
}

impl FromStr for HandoverCode {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let mut digits = text.chars().filter(|&c| !c.is_whitespace() && c != '-');
        let parts = [(); 2].map(|()| base32::decode(digits.by_ref().take(PART), PART));
        match (parts, digits.next()) {
            ([Some(player), Some(secret)], None) => {
                Ok(HandoverCode::new(PlayerId::from_bits(player), secret))
            }
            _ => Err(Refusal::new(
                ErrorCode::BadToken,
                "That is not a sign-in code: one has 24 letters and digits.",
            )),
        }
    }
}

impl fmt::Debug for HandoverCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("HandoverCode(..)")
    }
}

impl Serialize for HandoverCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.expose())
    }
}

string_value!(HandoverCode, { "description": "Signs a player in once. In a URL it belongs in the fragment." });

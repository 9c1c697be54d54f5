//! The code that signs a player in on another device.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::base32::{self, WORD_MASK};
use crate::{ErrorCode, PlayerId, Refusal};

/// A player's id followed by 60 secret bits. Like a [`Token`](crate::Token), it hides from logs.
#[derive(Clone, PartialEq, Eq)]
pub struct HandoverCode {
    player: PlayerId,
    secret: u64,
}

impl HandoverCode {
    /// A code whose secret is the low 60 bits of a random number.
    pub fn new(player: PlayerId, random: u64) -> HandoverCode {
        HandoverCode { player, secret: random & WORD_MASK }
    }

    /// Whom the code claims to be for.
    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// The code as it is sent.
    pub fn expose(&self) -> String {
        base32::encode_words(&[self.player.bits(), self.secret])
    }
}

impl FromStr for HandoverCode {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let digits = text.chars().filter(|&c| !c.is_whitespace() && c != '-');
        let [player, secret] = base32::decode_words(digits).ok_or_else(|| {
            let sentence = "That is not a sign-in code: one has 24 letters and digits.";
            Refusal::new(ErrorCode::BadToken, sentence)
        })?;
        Ok(HandoverCode::new(PlayerId::from_bits(player), secret))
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

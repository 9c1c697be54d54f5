//! The secret that proves who a player is.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::base32::{self, WORD_MASK};
use crate::{ErrorCode, PlayerId, Refusal};

/// A player's id followed by 120 secret bits. It has no `Display`, and `Debug` hides it,
/// so that it cannot reach a log by accident.
#[derive(Clone, PartialEq, Eq)]
pub struct Token {
    player: PlayerId,
    secret: [u64; 2],
}

impl Token {
    /// A token whose secret is the low 60 bits of two random numbers.
    pub fn new(player: PlayerId, random: [u64; 2]) -> Token {
        Token { player, secret: random.map(|bits| bits & WORD_MASK) }
    }

    /// Who the token claims to be; only the server can tell whether that is so.
    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// The token as it is sent and saved.
    pub fn expose(&self) -> String {
        base32::encode_words(&[self.player.bits(), self.secret[0], self.secret[1]])
    }
}

impl FromStr for Token {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let [player, high, low] = base32::decode_words(text.chars().filter(|c| !c.is_whitespace()))
            .ok_or_else(|| {
                let sentence = "That is not a token: one has 36 letters and digits.";
                Refusal::new(ErrorCode::BadToken, sentence)
            })?;
        Ok(Token::new(PlayerId::from_bits(player), [high, low]))
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

impl Serialize for Token {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.expose())
    }
}

string_value!(Token, { "description": "The secret that proves who a player is. Keep it out of URLs and logs." });

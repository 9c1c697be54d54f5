//! The secret that proves who a player is.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::base32::{self, Digits};
use crate::{ErrorCode, PlayerId, Refusal};

/// Digits in each of the token's three 60-bit parts.
const PART: usize = 12;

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
        Token { player, secret: random.map(|bits| bits & ((1 << (5 * PART)) - 1)) }
    }

    /// Who the token claims to be; only the server can tell whether that is so.
    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// The token as it is sent and saved.
    pub fn expose(&self) -> String {
        let parts = [self.player.bits(), self.secret[0], self.secret[1]].map(Digits::<PART>::of);
        parts.iter().map(Digits::as_str).collect()
    }
}

impl FromStr for Token {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let mut digits = text.chars().filter(|c| !c.is_whitespace());
        let parts = [(); 3].map(|()| base32::decode(digits.by_ref().take(PART), PART));
        match (parts, digits.next()) {
            ([Some(player), Some(high), Some(low)], None) => {
                Ok(Token::new(PlayerId::from_bits(player), [high, low]))
            }
            _ => Err(Refusal::new(
                ErrorCode::BadToken,
                "That is not a token: one has 36 letters and digits.",
            )),
        }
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

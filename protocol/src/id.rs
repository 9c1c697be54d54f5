//! The names of games, tournaments and players: 60 bits, shown as twelve base-32 digits.

use std::fmt;
use std::str::FromStr;

use noughts_rules::Level;
use serde::{Serialize, Serializer};

use crate::base32::{self, Digits, WORD, WORD_MASK};
use crate::{ErrorCode, Refusal};

macro_rules! secret_id {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u64);

        impl $name {
            /// The id made of the low 60 bits.
            pub const fn from_bits(bits: u64) -> $name {
                $name(bits & WORD_MASK)
            }

            pub const fn bits(self) -> u64 {
                self.0
            }
        }

        impl FromStr for $name {
            type Err = Refusal;

            fn from_str(text: &str) -> Result<Self, Refusal> {
                let sentence = concat!($noun, "'s id is twelve letters and digits.");
                let bits = base32::decode(text.trim().chars(), WORD);
                bits.map($name).ok_or_else(|| Refusal::new(ErrorCode::NoSuchGame, sentence))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(Digits::<WORD>::of(self.0).as_str())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(Digits::<WORD>::of(self.0).as_str())
            }
        }

        string_value!($name, { "description": concat!($noun, "'s id."), "pattern": "^[0-9a-z]{12}$" });
    };
}

secret_id!(
    /// A game's name. It cannot be guessed, since knowing it allows watching.
    GameId, "A game"
);
secret_id!(
    /// A tournament's name. It cannot be guessed, since knowing it allows entering.
    TournamentId, "A tournament"
);

/// A player's identity, or the name of a built-in bot such as `bot-easy`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(u64);

impl PlayerId {
    /// The person's id made of the low 60 bits.
    pub const fn from_bits(bits: u64) -> PlayerId {
        PlayerId(bits & WORD_MASK)
    }

    /// The id of the built-in bot at this level.
    pub const fn bot(level: Level) -> PlayerId {
        PlayerId(WORD_MASK + 1 + level as u64)
    }

    /// Distinct for every id; a person's fit in 60 bits.
    pub const fn bits(self) -> u64 {
        self.0
    }

    fn level(self) -> Option<Level> {
        Level::ALL.iter().copied().find(|&level| PlayerId::bot(level) == self)
    }
}

impl FromStr for PlayerId {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        match text.trim().strip_prefix("bot-") {
            Some(level) => level.parse().ok().map(PlayerId::bot),
            None => base32::decode(text.trim().chars(), WORD).map(PlayerId),
        }
        .ok_or_else(|| {
            Refusal::new(ErrorCode::NoSuchPlayer, "A player's id is twelve letters and digits.")
        })
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.level() {
            Some(level) => write!(f, "bot-{level}"),
            None => f.pad(Digits::<WORD>::of(self.0).as_str()),
        }
    }
}

impl fmt::Debug for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for PlayerId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.level() {
            Some(_) => serializer.collect_str(self),
            None => serializer.serialize_str(Digits::<WORD>::of(self.0).as_str()),
        }
    }
}

string_value!(PlayerId, {
    "description": "A player's id, or `bot-LEVEL` for a built-in bot.",
    "pattern": "^([0-9a-z]{12}|bot-[a-z]+)$",
});

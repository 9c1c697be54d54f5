//! The code that lets a friend take a seat.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::base32::{self, Digits};
use crate::{ErrorCode, Refusal};

const LENGTH: usize = 8;

/// Eight base-32 digits, shown as `K7M2-QX9A` and read however they are typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Invite(u64);

impl Invite {
    /// The invite made of the low 40 bits.
    pub const fn from_bits(bits: u64) -> Invite {
        Invite(bits & ((1 << (5 * LENGTH)) - 1))
    }

    pub const fn bits(self) -> u64 {
        self.0
    }
}

impl FromStr for Invite {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        // Messengers and word processors turn the hyphen into other dashes.
        let is_separator =
            |c: char| c.is_whitespace() || matches!(c, '-' | '\u{2010}'..='\u{2015}');
        base32::decode(text.chars().filter(|&c| !is_separator(c)), LENGTH).map(Invite).ok_or_else(
            || {
                Refusal::new(
                    ErrorCode::NoSuchGame,
                    "An invite is eight letters and digits, such as K7M2-QX9A.",
                )
            },
        )
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = Digits::<LENGTH>::of(self.0).as_str().to_ascii_uppercase();
        write!(f, "{}-{}", &digits[..LENGTH / 2], &digits[LENGTH / 2..])
    }
}

impl Serialize for Invite {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

string_value!(Invite, { "description": "Eight base-32 digits such as `K7M2-QX9A`, in any case, with or without the hyphen." });

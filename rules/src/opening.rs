//! Swap2, which evens out gomoku: one player lays the first stones, and the other picks a side.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::listed::listed;
use crate::{Mark, Variant};

listed! {
    /// A rule for the first moves of a game.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Opening {
        Swap2,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadOpening {
    #[error("The only opening is swap2.")]
    Unknown,
    #[error("The swap2 opening is for gomoku and exact5.")]
    Variant,
}

impl Opening {
    pub fn check(self, variant: Variant) -> Result<Opening, BadOpening> {
        let fits = [Variant::GOMOKU, Variant::EXACT5].contains(&variant);
        if fits { Ok(self) } else { Err(BadOpening::Variant) }
    }
}

impl FromStr for Opening {
    type Err = BadOpening;

    fn from_str(text: &str) -> Result<Opening, BadOpening> {
        let letters = text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase());
        if letters.eq("swap2".chars()) { Ok(Opening::Swap2) } else { Err(BadOpening::Unknown) }
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Opening::Swap2 => "swap2",
        })
    }
}

/// What an opening waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// The first player lays X, O and X.
    Three,
    /// The second takes X, O or two more stones.
    Choose,
    /// The second lays O and X.
    Two,
    /// The first takes X or O.
    ChooseAgain,
}

impl Stage {
    /// What a player may answer. Nothing, while stones are laid.
    pub const fn choices(self) -> &'static [Take] {
        match self {
            Stage::Three | Stage::Two => &[],
            Stage::Choose => &[Take::X, Take::O, Take::Two],
            Stage::ChooseAgain => &[Take::X, Take::O],
        }
    }
}

/// A player's choice in an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Take {
    X,
    O,
    /// To lay two more stones, and leave the choice to the other.
    Two,
}

impl Take {
    pub const fn mark(self) -> Option<Mark> {
        match self {
            Take::X => Some(Mark::X),
            Take::O => Some(Mark::O),
            Take::Two => None,
        }
    }
}

/// How a game was opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Opened {
    pub rule: Opening,
    /// How many of the first moves are the opening's, and so no side's own: 3, or 5 once `two` is taken.
    pub stones: usize,
}

impl Opened {
    pub const fn new(rule: Opening, two_more: bool) -> Opened {
        Opened { rule, stones: if two_more { 5 } else { 3 } }
    }

    /// The opening that some words name, such as those that `Display` writes.
    pub(crate) fn named_in(words: &str, variant: Variant) -> Option<Opened> {
        let letters = words.to_lowercase().replace([' ', '-', '_'], "");
        let rule = Opening::Swap2.check(variant).ok().filter(|_| letters.contains("swap2"))?;
        Some(Opened::new(rule, letters.contains("5stones")))
    }
}

impl fmt::Display for Opened {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} stones", self.rule, self.stones)
    }
}

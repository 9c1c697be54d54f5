//! The lobby's lists.

use noughts_rules::Variant;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{GameId, Seat, TimeControl};

/// Up to 50 each of seeks, open games and games in play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Lobby {
    /// Players with a socket.
    pub online: u32,
    pub seeks: Vec<ListedSeek>,
    /// Public games with an empty seat, oldest first.
    pub open: Vec<ListedGame>,
    /// Public games in play, most watched first.
    pub live: Vec<ListedGame>,
}

/// Everyone who seeks one variant and clock, the subscriber included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ListedSeek {
    pub variant: Variant,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    pub count: u32,
}

impl ListedSeek {
    pub fn new(variant: Variant, clock: Option<TimeControl>, count: u32) -> ListedSeek {
        ListedSeek { variant, clock, count }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ListedGame {
    pub game: GameId,
    pub variant: Variant,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub o: Option<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    pub watchers: u32,
}

impl ListedGame {
    pub fn new(game: GameId, variant: Variant, watchers: u32) -> ListedGame {
        ListedGame { game, variant, x: None, o: None, clock: None, watchers }
    }
}

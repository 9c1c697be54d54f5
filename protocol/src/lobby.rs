//! The lobby's lists.

use noughts_rules::{Opening, Starter, Variant};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{GameId, ListedTournament, Seat, TimeControl, is_false};

/// Up to 50 each of seeks, open games and games in play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Lobby {
    /// Players with a socket.
    pub online: u32,
    pub seeks: Vec<ListedSeek>,
    /// Public games with an empty seat, oldest first.
    pub open: Vec<ListedGame>,
    /// Public games in play, most watched first, and the stalled ones last.
    pub live: Vec<ListedGame>,
    /// With the feature `games`: up to 20 public tournaments that are open, largest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tournaments: Vec<ListedTournament>,
}

/// Everyone who seeks one variant, clock and opening, the subscriber included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ListedSeek {
    pub variant: Variant,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    pub count: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opening>,
}

impl ListedSeek {
    pub fn new(variant: Variant, clock: Option<TimeControl>, count: u32) -> ListedSeek {
        ListedSeek { variant, clock, count, opening: None }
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<u8>,
    /// Of an open game.
    #[serde(default, skip_serializing_if = "is_false")]
    pub rated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_of: Option<u8>,
    /// Of an open game: who is X in a rematch, unless that is the winner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starter: Option<Starter>,
    /// Of a game in play: a player has left it, or nobody has moved for a minute.
    #[serde(default, skip_serializing_if = "is_false")]
    pub stalled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opening>,
}

impl ListedGame {
    pub fn new(game: GameId, variant: Variant, watchers: u32) -> ListedGame {
        let (x, o, clock, days, rated, best_of, starter, stalled) = Default::default();
        ListedGame {
            game,
            variant,
            x,
            o,
            clock,
            watchers,
            days,
            rated,
            best_of,
            starter,
            stalled,
            opening: None,
        }
    }
}

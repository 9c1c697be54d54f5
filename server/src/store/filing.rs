//! What is stored and never held in memory: chat, push subscriptions and reports.

use std::time::Duration;

use noughts_protocol::{ChatText, GameId, Player, PlayerId, Subscription};

use crate::base::time::{DAY, millis};
use crate::game::Game;

pub(super) const MOST_CHAT_LINES: i64 = 50;
pub(super) const MOST_SUBSCRIPTIONS: i64 = 10;
pub(super) const MOST_REPORTS: i64 = 10_000;
const CHAT_KEPT: Duration = DAY.saturating_mul(7);

#[derive(Clone, Debug)]
pub(crate) enum Filing {
    Said(Said),
    Subscribe(PlayerId, Subscription),
    /// That of one endpoint, or all.
    Unsubscribe(PlayerId, Option<String>),
    Report(Report),
}

impl Filing {
    /// Who must not have been deleted meanwhile. A line of chat is decided on no revision, so no move can conflict with it.
    pub(super) fn owner(&self) -> Option<PlayerId> {
        match *self {
            Filing::Said(_) => None,
            Filing::Subscribe(player, _) | Filing::Unsubscribe(player, _) => Some(player),
            Filing::Report(Report { reporter, .. }) => Some(reporter),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ChatLine {
    pub game: GameId,
    pub from: Player,
    pub text: ChatText,
    pub at_ms: u64,
}

impl ChatLine {
    /// The date until which a game's chat is kept, as far as can be told on this date.
    pub(crate) fn kept_until(game: &Game, unix_ms: u64) -> u64 {
        game.ending.map_or(unix_ms, |ending| ending.unix_ms) + millis(CHAT_KEPT)
    }
}

/// A player's line, with enough of its game to deliver it where that is not in memory.
#[derive(Clone, Debug)]
pub(crate) struct Said {
    pub line: ChatLine,
    pub kept_until_ms: u64,
    pub players: [Option<PlayerId>; 2],
    pub is_slow: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Report {
    pub game: GameId,
    pub reporter: PlayerId,
    /// It is deleted with either of them, as with its reporter.
    pub players: [Option<PlayerId>; 2],
    pub at_ms: u64,
    /// As the operator reads it.
    pub text: String,
}

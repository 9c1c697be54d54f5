//! What a part may know of the others: a few plain values, copied out as it is called.

use std::time::{Duration, Instant};

use noughts_protocol::{BotChoice, GameId, PlayerId};
use noughts_rules::{Level, Mark};

use super::event::Refused;
use crate::wire::{Game, Request, Terms};

/// Keeps a wild countdown from overflowing an `Instant`.
const LONGEST_COUNTDOWN: Duration = Duration::from_secs(366 * 24 * 3600);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LinkState {
    /// This run has no socket: it is one local game, or pages.
    #[default]
    Unused,
    Up,
    Down {
        since: Instant,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub now: Instant,
    pub link: LinkState,
    pub me: Option<PlayerId>,
    pub level: Level,
    pub muted: bool,
    /// The bot's reply waits a moment, so that the eye can follow.
    pub paced: bool,
    /// A game has been asked for, and has not come.
    pub arriving: bool,
    /// The game on the table.
    pub shown: Option<GameId>,
    /// When that game ended, if it has.
    pub ended: Option<Instant>,
    /// The player owes a person their attention at that game.
    pub bound: bool,
}

impl Facts {
    pub(super) fn check_online(&self) -> Result<(), Refused> {
        match self.link {
            LinkState::Unused => Err("That needs a server. Run `noughts` for the lobby.".into()),
            LinkState::Up | LinkState::Down { .. } => Ok(()),
        }
    }

    pub(super) fn check_up(&self) -> Result<(), Refused> {
        match self.link {
            LinkState::Down { .. } => Err("Not connected just now. Try again in a moment.".into()),
            LinkState::Up | LinkState::Unused => self.check_online(),
        }
    }

    pub(super) fn check_free(&self) -> Result<(), Refused> {
        if self.bound {
            return Err("Your opponent is waiting. Finish or resign this game first.".into());
        }
        Ok(())
    }

    pub(super) fn mark_in(&self, game: &Game) -> Option<Mark> {
        game.mark_of(&self.me?.into())
    }

    /// The end of a wait that the server has just named.
    pub(super) fn after_ms(&self, ms: u64) -> Instant {
        self.now + Duration::from_millis(ms).min(LONGEST_COUNTDOWN)
    }

    /// A seek in which the player's usual bot steps in as `bot` says.
    pub(super) fn seek(&self, terms: Terms, bot: StepsIn) -> Request {
        let usual = BotChoice::Level(self.level);
        let (bot, bot_after_ms) = match bot {
            StepsIn::AsUsual => (usual, None),
            StepsIn::After(wait) => (usual, Some(wait.as_millis() as u64)),
            StepsIn::Never => (BotChoice::None, None),
        };
        Request::Seek { terms, bot, bot_after_ms }
    }
}

#[derive(Clone, Copy)]
pub(super) enum StepsIn {
    AsUsual,
    After(Duration),
    Never,
}

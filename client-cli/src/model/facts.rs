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
    /// The server lets a player have several games, and knows people.
    pub several: bool,
    pub level: Level,
    pub muted: bool,
    /// The bot's reply waits a moment, so that the eye can follow.
    pub paced: bool,
    /// A person is at the keyboard. A script's output must stay as it is.
    pub personal: bool,
    /// The client hosts, and has no link to give just now.
    pub(super) unreachable: bool,
    /// The player's games have yet to be known for the first time.
    pub starting: bool,
    /// The table is on screen, and the keyboard was touched not long ago.
    pub attentive: bool,
    /// A game has been asked for, and has not come.
    pub arriving: bool,
    /// The game on the table.
    pub shown: Option<GameId>,
    /// When that game ended, if it has.
    pub ended: Option<Instant>,
    /// The server allows one game, and the player owes a person their attention at it.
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

    /// An older server would pass over what it does not know, and make another game than was meant.
    pub(super) fn check_several(&self, what: &str) -> Result<(), Refused> {
        self.check_online()?;
        if !self.several {
            return Err(format!("This server's Noughts is too old for {what}."));
        }
        Ok(())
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

    /// Whether the player sits at this game, or is challenged to.
    pub(super) fn is_party_to(&self, game: &Game) -> bool {
        self.mark_in(game).is_some() || self.me.is_some_and(|me| game.challenges(me))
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

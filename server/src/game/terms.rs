//! What a game and its rematches have in common.

use std::time::Duration;

use noughts_protocol::TimeControl;
use noughts_rules::{Opening, Starter, Variant};

use crate::base::time::MINUTE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Terms {
    pub variant: Variant,
    pub opening: Option<Opening>,
    pub clock: Option<TimeControl>,
    /// Days a move, in a slow game.
    pub days: Option<u8>,
    pub best_of: Option<u8>,
    pub starter: Starter,
    pub private: bool,
    /// The players met by quick match. A player has one such game at a time, and is blamed for aborting it.
    pub quick: bool,
    pub stakes: &'static Stakes,
}

pub(crate) const FIRST_MOVE_LIMIT: Duration = Duration::from_secs(30);

/// What binds two people. None of it holds against the bot, unless the game is binding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stakes {
    pub(super) rated: bool,
    pub(super) takebacks: bool,
    /// A first move that takes longer aborts the game.
    pub(super) first_move_limit: Option<Duration>,
    /// Without a clock, a later move that takes longer lets the opponent claim the game.
    pub(super) stalling_limit: Option<Duration>,
    /// Others wait for its result. It is lost where another would be aborted, and its players and their help are fixed.
    binding: bool,
}

impl Stakes {
    const FRIENDLY: Stakes = Stakes {
        rated: false,
        takebacks: true,
        first_move_limit: None,
        stalling_limit: None,
        binding: false,
    };
    const RATED: Stakes = Stakes { rated: true, takebacks: false, ..Stakes::FRIENDLY };
    const QUICK: Stakes = Stakes {
        first_move_limit: Some(FIRST_MOVE_LIMIT),
        stalling_limit: Some(MINUTE.saturating_mul(2)),
        ..Stakes::RATED
    };
    const BINDING: Stakes = Stakes {
        takebacks: false,
        first_move_limit: Some(FIRST_MOVE_LIMIT),
        binding: true,
        ..Stakes::FRIENDLY
    };
    const BINDING_AND_RATED: Stakes = Stakes { rated: true, ..Stakes::BINDING };
}

impl Terms {
    pub(crate) fn friendly(
        variant: Variant,
        clock: Option<TimeControl>,
        starter: Starter,
        private: bool,
    ) -> Terms {
        let stakes = &Stakes::FRIENDLY;
        Terms {
            variant,
            opening: None,
            clock,
            days: None,
            best_of: None,
            starter,
            private,
            quick: false,
            stakes,
        }
    }

    /// What friends may add to their terms.
    pub(crate) fn with(self, days: Option<u8>, rated: bool, best_of: Option<u8>) -> Terms {
        let stakes = if rated { &Stakes::RATED } else { self.stakes };
        let starter = best_of.map_or(self.starter, |_| Starter::Alternate);
        Terms { days, best_of, starter, stakes, ..self }
    }

    pub(crate) fn opened_by(self, opening: Option<Opening>) -> Terms {
        Terms { opening, ..self }
    }

    /// These terms in a tournament.
    pub(crate) fn binding(self) -> Terms {
        let stakes = if self.is_rated() { &Stakes::BINDING_AND_RATED } else { &Stakes::BINDING };
        Terms { stakes, ..self }
    }

    /// A game against the bot is unrated all the same.
    pub(crate) fn is_rated(self) -> bool {
        self.stakes.rated
    }

    pub(crate) fn is_binding(self) -> bool {
        self.stakes.binding
    }

    pub(crate) fn quick_match(variant: Variant, clock: Option<TimeControl>) -> Terms {
        let stakes = &Stakes::QUICK;
        Terms { quick: true, stakes, ..Terms::friendly(variant, clock, Starter::Alternate, false) }
    }
}

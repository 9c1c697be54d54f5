//! What a game and its rematches have in common.

use std::time::Duration;

use noughts_protocol::TimeControl;
use noughts_rules::{Starter, Variant};

use crate::base::time::MINUTE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Terms {
    pub variant: Variant,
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

/// What binds two people. None of it holds against the bot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stakes {
    pub(super) rated: bool,
    pub(super) takebacks: bool,
    /// A first move that takes longer aborts the game.
    pub(super) first_move_limit: Option<Duration>,
    /// Without a clock, a later move that takes longer lets the opponent claim the game.
    pub(super) stalling_limit: Option<Duration>,
}

impl Terms {
    pub(crate) fn friendly(
        variant: Variant,
        clock: Option<TimeControl>,
        starter: Starter,
        private: bool,
    ) -> Terms {
        let stakes =
            &Stakes { rated: false, takebacks: true, first_move_limit: None, stalling_limit: None };
        Terms { variant, clock, days: None, best_of: None, starter, private, quick: false, stakes }
    }

    /// What friends may add to their terms.
    pub(crate) fn with(self, days: Option<u8>, rated: bool, best_of: Option<u8>) -> Terms {
        let rated_stakes =
            &Stakes { rated: true, takebacks: false, first_move_limit: None, stalling_limit: None };
        let stakes = if rated { rated_stakes } else { self.stakes };
        let starter = best_of.map_or(self.starter, |_| Starter::Alternate);
        Terms { days, best_of, starter, stakes, ..self }
    }

    /// Unless the bot plays.
    pub(crate) fn is_rated(self) -> bool {
        self.stakes.rated
    }

    pub(crate) fn quick_match(variant: Variant, clock: Option<TimeControl>) -> Terms {
        let stakes = &const {
            Stakes {
                rated: true,
                takebacks: false,
                first_move_limit: Some(Duration::from_secs(30)),
                stalling_limit: Some(MINUTE.saturating_mul(2)),
            }
        };
        Terms { quick: true, stakes, ..Terms::friendly(variant, clock, Starter::Alternate, false) }
    }
}

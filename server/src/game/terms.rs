//! What a game and its rematches have in common.

use std::time::Duration;

use noughts_protocol::TimeControl;
use noughts_rules::{Starter, Variant};

use crate::base::time::MINUTE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Terms {
    pub variant: Variant,
    pub clock: Option<TimeControl>,
    pub starter: Starter,
    pub private: bool,
    /// The players met by quick match. It is shown, and decides nothing.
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
        Terms { variant, clock, starter, private, quick: false, stakes }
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
        Terms { variant, clock, starter: Starter::Alternate, private: false, quick: true, stakes }
    }
}

//! What the lobby is told of a game: its place in the lists, and a free seat that a seek may take.

use std::cmp::Reverse;

use noughts_protocol::{GameId, PlayerId, Status};

use crate::base::time::Time;
use crate::game::{Game, Needs, Terms, Vocabulary};
use crate::store::SeekKind;

/// A public game's entry in the lobby. The fields are in the order that sorts the lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Billing {
    pub needs: Needs,
    pub spot: Spot,
    pub game: GameId,
    pub watchers: u32,
}

impl Billing {
    pub(super) fn of(
        game: &Game,
        watchers: u32,
        is_stalled: bool,
        vocabulary: &Vocabulary,
    ) -> Option<Billing> {
        let spot = match game.status() {
            _ if game.terms.private => return None,
            Status::Waiting => Spot::Open { since: game.touched },
            // Nothing happens there for hours.
            Status::Playing if game.is_slow() => return None,
            Status::Playing => Spot::Live {
                is_stalled,
                watchers: Reverse(watchers),
                against_bot: !game.is_between_people(),
            },
            Status::Over => return None,
        };
        Some(Billing { needs: Needs::of(game, vocabulary), spot, game: game.id, watchers })
    }
}

/// Which list a game is in, and what sorts it there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spot {
    Open { since: Time },
    Live { is_stalled: bool, watchers: Reverse<u32>, against_bot: bool },
}

/// A free seat that a seek may take. The fields are in the order that sorts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Vacancy {
    pub since: Time,
    pub game: GameId,
    pub host: PlayerId,
    pub kind: SeekKind,
}

impl Vacancy {
    /// Days a move or a match would bind the seeker for longer than they asked.
    pub(super) fn of(game: &Game) -> Option<Vacancy> {
        let Terms { variant, opening, clock, days, best_of, private, .. } = game.terms;
        let is_open = game.status() == Status::Waiting && !private;
        let host = game.people().next().filter(|_| is_open && days.or(best_of).is_none())?;
        Some(Vacancy { since: game.touched, game: game.id, host, kind: (variant, clock, opening) })
    }
}

//! When a game that nobody watches may leave memory.

use std::time::Duration;

use noughts_rules::Mark;

use super::surroundings::{Surroundings, Tenure, Whereabouts};
use crate::base::time::Time;
use crate::game::Game;
use crate::store::SLOW_GAMES_WAKE_AHEAD;

/// A game that is due this soon is kept, since it would only be read again.
const DUE_SOON: Duration = Duration::from_secs(5);

/// `owes_note` says whether a shared store has yet to be told something of it.
pub(super) fn is_dispensable(
    game: &Game,
    now: Time,
    around: &Surroundings,
    owes_note: impl Fn() -> bool,
) -> bool {
    let seats = [around.seats.x, around.seats.o];
    let has_left = |mark| game.person(mark).is_none() || around.seats[mark] == Whereabouts::Gone;
    let has_closed = game.is_over() && now >= game.closes();
    match around.tenure {
        Tenure::Sole if game.is_slow() && game.is_over() => has_closed || !around.is_attended,
        // The store hands it back when it is due.
        Tenure::Sole if game.is_slow() => {
            !around.is_attended
                && Mark::BOTH.into_iter().all(has_left)
                && game.due() > now + SLOW_GAMES_WAKE_AHEAD
        }
        Tenure::Sole => has_closed || game.is_over() && Mark::BOTH.into_iter().all(has_left),
        Tenure::Attended => has_closed,
        Tenure::Unattended if owes_note() => false,
        Tenure::Unattended if game.is_over() => true,
        // Whoever is away may well be back, and a waiting game leaves the lobby if they are not.
        Tenure::Unattended => {
            let is_awaited = seats.iter().any(|seat| matches!(seat, Whereabouts::Away { .. }));
            !(is_awaited || around.is_steward && game.due() <= now + DUE_SOON)
        }
    }
}

//! What a shared store holds beside a game's record, and so what a node that takes the game up would believe.

use std::time::Duration;

use noughts_rules::Mark;

use crate::base::time::Time;
use crate::game::Game;
use crate::store::{Aside, Note};

/// Two nodes' timers never agree to the millisecond, and a difference this small is not worth a commit.
pub(super) const SAME_INSTANT: Duration = Duration::from_millis(20);

/// Up to this long after a move was stored, the other nodes are taken to have shown it too.
const SAME_SHOWING: Duration = Duration::from_secs(1);

/// When the other nodes take a turn to have begun that this one first showed at `shown`.
pub(super) fn believed_start(game: &Game, shown: Time) -> Time {
    if shown > game.turn_began + SAME_SHOWING { game.turn_began } else { shown }
}

/// How things stand at the table. Each is absent if this node is not the one to say.
pub(super) struct Held {
    pub turn_start: Option<Time>,
    pub is_listed: Option<bool>,
    pub rematch_offer: Option<(Mark, Time)>,
}

/// The note that would bring the store up to date, if it is behind.
pub(super) fn untold(game: &Game, told: Aside, held: Held, now: Time) -> Option<Note> {
    let id = game.id;
    let is_timed = || game.turn_limit(Duration::ZERO).or(game.stalling_limit()).is_some();
    if let Some(started) =
        held.turn_start.filter(|&at| at > told.turn_started + SAME_INSTANT && is_timed())
    {
        Some(Note::Turn { game: id, started })
    } else if let Some(listed) = held.is_listed.filter(|&listed| listed != told.is_listed) {
        Some(Note::Listed { game: id, listed })
    } else {
        let has_fallen = held.rematch_offer.is_none()
            && told.rematch_offer.is_some_and(|(_, lapses)| now < lapses);
        has_fallen.then_some(Note::RematchOffer { game: id, offer: None })
    }
}

//! When a player may claim a game.

use noughts_protocol::Status;
use noughts_rules::ByMark;

use super::surroundings::Surroundings;
use super::turn_clock::TurnClock;
use crate::base::time::Time;
use crate::game::Game;

/// From when each side may, as things stand: its opponent is gone by then, or has stalled.
pub(super) fn claims(
    game: &Game,
    turn_clock: TurnClock,
    around: &Surroundings,
) -> ByMark<Option<Time>> {
    let stalled = game.stalling_limit().and_then(|limit| turn_clock.reaches(limit));
    ByMark::from_fn(|mark| {
        game.person(mark).filter(|_| game.status() == Status::Playing && !game.is_slow())?;
        let (is_waiting, mut gone) =
            (game.turn() != mark, around.seats[mark.other()].forfeit_from());
        if game.is_rated() && game.both_have_moved() {
            // An absence costs nobody anything until it is that player's turn.
            gone = gone.filter(|_| is_waiting).map(|from| from.max(game.turn_began + around.grace));
        }
        gone.into_iter().chain(stalled.filter(|_| is_waiting)).min()
    })
}

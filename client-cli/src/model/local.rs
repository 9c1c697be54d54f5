//! Two people at one keyboard. The game takes the server's form, so the views need no second one.

use std::time::Duration;

use noughts_protocol::{
    ClockState, GameId, MarkChoice, Offer, PlayerId, Reason, Status, TimeControl,
};
use noughts_rules::{Mark, Position};

use super::event::{Deed, Refused};
use crate::Play;
use crate::wire::{Game, GameResult, Seat, Stakes};

pub(super) fn first_game(play: Play) -> Result<Game, Refused> {
    if play.stakes() != Stakes::default() {
        return Err("A game at one keyboard cannot be slow, rated or a match.".into());
    }
    if play.opening.is_some() {
        return Err(
            "At one keyboard swap2 needs no referee: lay three stones, and then agree who has X."
                .into(),
        );
    }
    let swapped = play.mark == MarkChoice::O || (play.mark == MarkChoice::Random && rand::random());
    let (x, o) = if swapped { (seat(2), seat(1)) } else { (seat(1), seat(2)) };
    let game = Game::new(GameId::from_bits(0), (&Position::new(play.variant)).into());
    Ok(Game { starter: Some(play.starter), x, o, clock: play.clock.map(full_clocks), ..game })
}

/// The state that follows a deed, or with none the fall of a flag. The turn has taken `spent`.
pub(super) fn next(
    game: &Game,
    position: &Position,
    deed: Option<Deed>,
    spent: Duration,
) -> Result<Game, Refused> {
    let (mut game, mut position) = (game.clone(), position.clone());
    let ending = |winner, reason: Reason| Some(GameResult { winner, reason: reason.into() });
    let (mut stated, mover) = (None, position.turn());
    if let Some(clock) = &mut game.clock
        && let Some(running) = clock.running
    {
        let left = if running == Mark::X { &mut clock.x_ms } else { &mut clock.o_ms };
        *left = left.saturating_sub(spent.as_millis().try_into().unwrap_or(u32::MAX));
        if matches!(deed, Some(Deed::Move(_))) {
            *left = left.saturating_add(clock.control.increment_ms());
        }
    }
    let Some(deed) = deed else {
        return Ok(concluded(game, &position, ending(Some(mover.other()), Reason::Timeout)));
    };
    match (deed, game.is_over()) {
        (Deed::Offer(Offer::Rematch) | Deed::Accept, true) => {
            begin_rematch(&mut game);
            position = Position::new(position.variant());
        }
        (Deed::Move(_) | Deed::Offer(_) | Deed::Resign, true) => {
            return Err("The game is over.".into());
        }
        (Deed::Move(cell), false) => position.play(cell).map_err(|why| why.to_string())?,
        (Deed::Offer(Offer::Takeback), false) => {
            position.undo().ok_or("There is no move to take back.")?;
        }
        (Deed::Offer(Offer::Draw), false) => stated = ending(None, Reason::Agreed),
        (Deed::Resign, false) => stated = ending(Some(position.turn().other()), Reason::Resigned),
        (Deed::Offer(Offer::Rematch), false) => return Err("Finish this game first.".into()),
        (
            Deed::Offer(_)
            | Deed::Accept
            | Deed::Decline
            | Deed::Choose(_)
            | Deed::Claim
            | Deed::Hint
            | Deed::Chat(_)
            | Deed::Propose(_)
            | Deed::Report(_)
            | Deed::BotNow
            | Deed::KeepWaiting
            | Deed::Switch,
            _,
        ) => return Err("That is not for a game at one keyboard.".into()),
    }
    Ok(concluded(game, &position, stated))
}

/// The game at this position, with its result counted and the right clock running.
fn concluded(mut game: Game, position: &Position, stated: Option<GameResult>) -> Game {
    game.board = position.into();
    game.board.result = game.board.result.take().or(stated);
    if let Some(result) = &game.board.result {
        game.status = Status::Over.into();
        *match result.winner {
            Some(Mark::X) => &mut game.score.x,
            Some(Mark::O) => &mut game.score.o,
            None => &mut game.score.draws,
        } += 1;
    }
    let is_timed = !game.is_over() && game.has_moved(Mark::O);
    if let Some(clock) = &mut game.clock {
        clock.running = is_timed.then(|| position.turn());
    }
    game
}

fn full_clocks(control: TimeControl) -> ClockState {
    ClockState::new(control, control.initial_ms(), control.initial_ms(), None)
}

fn begin_rematch(game: &mut Game) {
    let winner = game.board.result.as_ref().and_then(|result| result.winner);
    if game.starter.is_some_and(|starter| starter.swaps_marks(winner)) {
        std::mem::swap(&mut game.x, &mut game.o);
        std::mem::swap(&mut game.score.x, &mut game.score.o);
    }
    game.clock = game.clock.map(|clock| full_clocks(clock.control));
    (game.game, game.status) = (GameId::from_bits(game.game.bits() + 1), Status::Playing.into());
}

fn seat(number: u64) -> Option<Seat> {
    Some(Seat::new(PlayerId::from_bits(number).into(), format!("Player {number}").parse().ok()?))
}

//! Two people at one keyboard. The game takes the server's form, so the views need no second one.

use noughts_protocol::{GameId, Offer, PlayerId, Reason, Status};
use noughts_rules::{Mark, Position, Starter, Variant};

use super::event::{Deed, Refused};
use crate::wire::{Game, GameResult, Seat};

pub(super) fn first_game(variant: Variant, starter: Starter) -> Game {
    let game = Game::new(GameId::from_bits(0), (&Position::new(variant)).into());
    Game { starter: Some(starter), x: seat(1), o: seat(2), ..game }
}

/// The state that follows a deed.
pub(super) fn next(game: &Game, position: &Position, deed: Deed) -> Result<Game, Refused> {
    let (mut game, mut position) = (game.clone(), position.clone());
    let ending = |winner, reason: Reason| Some(GameResult { winner, reason: reason.into() });
    let mut stated = None;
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
    game.board = (&position).into();
    game.board.result = game.board.result.take().or(stated);
    if let Some(result) = &game.board.result {
        game.status = Status::Over.into();
        *match result.winner {
            Some(Mark::X) => &mut game.score.x,
            Some(Mark::O) => &mut game.score.o,
            None => &mut game.score.draws,
        } += 1;
    }
    Ok(game)
}

fn begin_rematch(game: &mut Game) {
    let winner = game.board.result.as_ref().and_then(|result| result.winner);
    if game.starter.is_some_and(|starter| starter.swaps_marks(winner)) {
        std::mem::swap(&mut game.x, &mut game.o);
        std::mem::swap(&mut game.score.x, &mut game.score.o);
    }
    (game.game, game.status) = (GameId::from_bits(game.game.bits() + 1), Status::Playing.into());
}

fn seat(number: u64) -> Option<Seat> {
    Some(Seat::new(PlayerId::from_bits(number).into(), format!("Player {number}").parse().ok()?))
}

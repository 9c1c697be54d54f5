//! What a result does to the players' standings, in the same transaction as the result.

use noughts_rules::{ByMark, Level, Mark};
use skillratings::Outcomes;

use super::access::account;
use crate::account::Standing;
use crate::game::Game;
use crate::hub::job::Stop;
use crate::hub::view::View;
use crate::store::{PlayerChange, Transaction};

/// The transaction for the next state of an unfinished game.
pub(super) fn with_results(view: &View, mut game: Game) -> Result<Transaction, Stop> {
    let adaptive =
        game.bot().is_some_and(|(_, level)| level == Level::Adaptive) && game.displaced.is_none();
    let ending = game.ending.filter(|_| !game.is_aborted() && (game.is_rated() || adaptive));
    let Some(ending) = ending else { return Ok(Transaction::of_game(game)) };

    let mut standings = ByMark::<Option<Standing>>::default();
    for mark in Mark::BOTH {
        if let Some(person) = game.person(mark) {
            standings[mark] = Some(account(view, person)?.standing(game.terms.variant));
        }
    }
    let mut players = Vec::new();
    for mark in Mark::BOTH {
        let (Some(before), Some(seat)) = (standings[mark], &mut game.seats[mark]) else {
            continue;
        };
        let outcome = match ending.winner {
            None => Outcomes::DRAW,
            Some(winner) if winner == mark => Outcomes::WIN,
            Some(_) => Outcomes::LOSS,
        };
        let mut after = before;
        if let Some(opponent) = standings[mark.other()] {
            after.rating = before.rating.after(&[(opponent.rating, outcome)], ending.unix_ms);
            seat.rating_change = Some(after.rating.rounded() - before.rating.rounded());
        } else {
            after.adaptive = before.adaptive.after(outcome.to_chess_points() as f32);
        }
        players.push(PlayerChange::Rate(seat.id, after));
    }
    Ok(Transaction { players, ..Transaction::of_game(game) })
}

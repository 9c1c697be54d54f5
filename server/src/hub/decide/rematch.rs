//! Rematch offers, which live in memory only, and the rematch itself.

use std::time::Duration;

use noughts_protocol::{GameId, Offer};
use noughts_rules::{ByMark, Mark};

use super::access::{Caller, account, require_unlocked};
use super::deadline::seat_of;
use super::play::{Action, act};
use super::seating::{already_playing, bot_for};
use crate::base::refusal::not_allowed;
use crate::base::time::{MINUTE, Time};
use crate::game::{Game, Sitter};
use crate::hub::job::{Decided, Decision, Stop};
use crate::hub::view::View;
use crate::store::{Key, Note, Transaction};

const OFFER_LIFETIME: Duration = MINUTE;

/// Offers a rematch or, with `accepting`, agrees to one that must stand.
pub(super) fn offer(view: &View, caller: Caller, id: GameId, accepting: bool) -> Decided {
    let (table, mark) = seat_of(view, caller, id)?;
    let (game, now) = (table.game(), view.now.time);
    if !game.is_over() {
        return act(view, caller, id, Action::Offer(Offer::Rematch));
    }
    game.people().try_for_each(|person| require_unlocked(view, Key::Player(person)))?;
    if game.next.is_none() && view.players.current_game(caller.player).is_some() {
        return Err(already_playing().into());
    }
    table.require_rematch_possible(mark, now, &view.surroundings(table))?;
    let is_offered =
        table.rematch_offer().is_some_and(|(maker, lapses)| maker != mark && now < lapses);
    if accepting && !is_offered {
        return Err(not_allowed("Your opponent has no rematch offer standing.").into());
    }
    if !is_offered && game.bot().is_none() {
        return Ok(set_offer(game, Some((mark, game.closes().min(now + OFFER_LIFETIME)))));
    }
    let games =
        game.rematch(view.commit.next_game_id(), sitters_again(view, game)?, view.now).into();
    Ok(Decision::store(Transaction {
        games,
        seated: game.people().collect(),
        ..Transaction::default()
    }))
}

pub(super) fn decline(view: &View, caller: Caller, id: GameId) -> Decided {
    let (table, _) = seat_of(view, caller, id)?;
    if !table.game().is_over() {
        return act(view, caller, id, Action::Decline(Offer::Rematch));
    }
    table.rematch_offer().ok_or_else(|| not_allowed("No rematch offer is standing."))?;
    Ok(set_offer(table.game(), None))
}

fn set_offer(game: &Game, offer: Option<(Mark, Time)>) -> Decision {
    Decision::store(Transaction::of_note(Note::RematchOffer { game: game.id, offer }))
}

/// The same two, with their names, ratings and the adaptive bot's strength as they are now.
fn sitters_again(view: &View, game: &Game) -> Result<ByMark<Option<Sitter>>, Stop> {
    let (mut sitters, variant) = (ByMark::default(), game.terms.variant);
    for mark in Mark::BOTH {
        let Some(person) = game.person(mark) else { continue };
        let account = account(view, person)?;
        sitters[mark] = Some(Sitter::person(account.seat(variant)));
        if let Some((bot_mark, level)) = game.bot() {
            sitters[bot_mark] = Some(bot_for(account, level, variant));
        }
    }
    Ok(sitters)
}

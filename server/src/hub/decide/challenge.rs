//! A game that waits for one player: making it, and ending it unplayed.

use noughts_protocol::GameId;
use noughts_rules::Level;

use super::access::{Asker, account};
use super::deadline::current_table;
use super::people::require_unblocked;
use super::rematch::turn_down_proposal;
use super::room::require_room_for_challenge;
use crate::account::Account;
use crate::base::refusal::not_allowed;
use crate::game::{Challenge, Role};
use crate::hub::job::{Decided, Decision, Stop};
use crate::hub::view::View;
use crate::store::Transaction;

pub(super) fn challenge(
    view: &View,
    asker: Asker,
    other: &Account,
    bot: Option<Level>,
) -> Result<Challenge, Stop> {
    let player = other.identity.id;
    asker.require_games()?;
    if player == asker.player {
        return Err(not_allowed("You cannot challenge yourself.").into());
    }
    if bot.is_some() {
        return Err(
            not_allowed("A game is against the bot or against an `opponent`, not both.").into()
        );
    }
    require_unblocked(account(view, asker.player)?, other)?;
    require_room_for_challenge(view, player)?;
    Ok(Challenge { player, name: Some(other.identity.name.clone()), declined: false })
}

/// Declines or withdraws a challenge. At any other game it is about a proposal.
pub(super) fn turn_down(view: &View, asker: Asker, id: GameId) -> Decided {
    let table = current_table(view, asker, id)?;
    let (game, moment) = (table.game(), view.moment(table, asker.at));
    let ended = match game.challenged().and_then(|_| game.role_of(asker.player)) {
        Some(Role::Challenged) => game.turned_down(moment),
        Some(Role::Live | Role::Slow) => game.abort(moment),
        None if game.challenged() == Some(asker.player) => {
            return Err(not_allowed("That challenge has ended.").into());
        }
        None => return turn_down_proposal(view, asker, table),
    };
    Ok(Decision::store(Transaction::of_game(ended)))
}

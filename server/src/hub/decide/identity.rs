//! Changing one's name, and ceasing to be a player.

use noughts_protocol::{self as wire, Name, ServerMessage};

use super::access::{Caller, account};
use super::seating::give_up_casual_game;
use crate::account::Identity;
use crate::hub::job::{Decided, Decision};
use crate::hub::view::View;
use crate::store::{PlayerChange, Transaction};

pub(super) fn rename(view: &View, caller: Caller, name: Name) -> Decided {
    let identity = account(view, caller.player)?.identity.clone();
    Ok(if identity.name == name {
        Decision::reply(ServerMessage::Renamed { player: wire::Player::new(identity.id, name) })
    } else {
        Decision::store(Transaction::of_player(PlayerChange::Update(Identity { name, ..identity })))
    })
}

pub(super) fn forget(view: &View, caller: Caller) -> Decided {
    let games = give_up_casual_game(view, caller)?.into_iter().collect();
    let forget = Transaction::of_player(PlayerChange::Forget(caller.player));
    Ok(Decision::store(Transaction { games, ..forget }))
}

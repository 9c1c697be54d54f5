//! What a player does to themselves: their name, who finds them, their devices, and ceasing to be a player.

use std::time::Duration;

use noughts_protocol::{
    self as wire, ErrorCode, HandoverCode, Name, PlayerId, Refusal, ServerMessage, Subscription,
};
use rand::RngExt;

use super::access::{Asker, Luck, account, other_account, whole_tables};
use super::deadline::require_in_time;
use crate::account::{Hash, Identity, hash_code, made_up, name};
use crate::base::time::{DAY, MINUTE, millis};
use crate::game::Role;
use crate::hub::job::{Decided, Decision, Stop};
use crate::hub::rare::Rare;
use crate::hub::view::View;
use crate::store::{Filing, PlayerChange, Transaction};

const HANDOVER_LASTS: Duration = MINUTE.saturating_mul(10);
/// A guest may be days in answering the host's message.
const GUEST_CODE_LASTS: Duration = DAY.saturating_mul(7);

pub(super) fn rename(view: &View, asker: Asker, name: Name) -> Decided {
    let identity = account(view, asker.player)?.identity.clone();
    if identity.name == name {
        return Ok(Decision::reply(ServerMessage::Renamed {
            player: wire::Player::new(identity.id, name),
        }));
    }
    name::require_fit(&name)?;
    Ok(Decision::store(change_of(view, Identity { name, ..identity })?))
}

pub(super) fn reset_name(view: &View, player: PlayerId) -> Decided {
    let (identity, name) =
        (other_account(view, player)?.identity.clone(), made_up::name_for(player));
    if identity.name == name {
        return Ok(Decision::NOTHING);
    }
    Ok(Decision::store(change_of(view, Identity { name, ..identity })?))
}

/// Stores the identity together with its name in each game that still waits for, or with, the player.
pub(super) fn change_of(view: &View, identity: Identity) -> Result<Transaction, Stop> {
    let own = view.players.unfinished_games(identity.id);
    let mut games = Vec::new();
    for table in whole_tables(view, own)? {
        if let Some(renamed) = table.game().renamed(identity.id, &identity.name) {
            require_in_time(view, table, view.now.time, None)?;
            Rare::WaitingGameRenamed.reached();
            games.push(renamed);
        }
    }
    Ok(Transaction { games, ..Transaction::of_player(PlayerChange::Update(identity)) })
}

pub(super) fn hide(view: &View, asker: Asker, hidden: bool) -> Decided {
    let identity = account(view, asker.player)?.identity.clone();
    Ok(if identity.hidden == hidden {
        Decision::NOTHING
    } else {
        update(Identity { hidden, ..identity })
    })
}

pub(super) fn hand_over(view: &View, asker: Asker, luck: Luck) -> Decided {
    let identity = &account(view, asker.player)?.identity;
    let Some(session) = view.sessions.get(asker.socket) else { return Ok(Decision::NOTHING) };
    let code = HandoverCode::new(identity.id, luck.rng().random());
    let (stored, url) =
        (add_code(view, identity, hash_code(&code), HANDOVER_LASTS), session.sign_in_link(&code));
    Ok(stored.and_reply(ServerMessage::handover(code, url, millis(HANDOVER_LASTS))))
}

pub(super) fn add_guest_code(view: &View, player: PlayerId, code: Hash) -> Decided {
    Ok(add_code(view, &other_account(view, player)?.identity, code, GUEST_CODE_LASTS))
}

fn add_code(view: &View, identity: &Identity, code: Hash, lasts: Duration) -> Decision {
    let today = view.now.unix_ms;
    update(identity.with(|own| own.keys.add_code(code, today + millis(lasts), today)))
}

pub(super) fn notify(
    view: &View,
    asker: Asker,
    subscription: Option<Subscription>,
    endpoint: Option<String>,
) -> Decided {
    let texts = subscription
        .iter()
        .flat_map(|given| [&given.endpoint, &given.keys.p256dh, &given.keys.auth]);
    if !texts.chain(&endpoint).all(|text| text.chars().all(|c| c.is_ascii_graphic())) {
        let sentence = "A subscription's endpoint and keys are ASCII, without spaces.";
        return Err(Refusal::new(ErrorCode::BadMessage, sentence).into());
    }
    let player = account(view, asker.player)?.identity.id;
    Ok(Decision::store(Transaction::of_filing(match subscription {
        Some(subscription) => Filing::Subscribe(player, subscription),
        None => Filing::Unsubscribe(player, endpoint),
    })))
}

pub(super) fn forget(view: &View, asker: Asker) -> Decided {
    account(view, asker.player)?;
    let mut transaction = Transaction::of_player(PlayerChange::Forget(asker.player));
    let own = view.players.unfinished_games(asker.player);
    for table in whole_tables(view, own)? {
        require_in_time(view, table, asker.at, Some(asker.player))?;
        let (game, moment) = (table.game(), view.moment(table, asker.at));
        if game.is_between_people() {
            let sentence = "You have a game against a person. Finish or resign all of those first, slow ones too.";
            return Err(Refusal::new(ErrorCode::AlreadyPlaying, sentence).into());
        }
        let is_challenged = game.role_of(asker.player) == Some(Role::Challenged);
        transaction.games.push(if is_challenged {
            game.turned_down(moment)
        } else {
            game.abort(moment)
        });
    }
    Ok(Decision::store(transaction))
}

fn update(identity: Identity) -> Decision {
    Decision::store(Transaction::of_player(PlayerChange::Update(identity)))
}

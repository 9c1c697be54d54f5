//! Chat at a game. It is not stored.

use noughts_protocol::{self as wire, ChatText, ErrorCode, GameId, Refusal};

use super::access::{Caller, account, shown_table};
use crate::base::refusal::not_allowed;
use crate::hub::job::{Decided, Decision};
use crate::hub::view::View;
use crate::store::{Note, Transaction};

pub(super) fn chat(view: &View, caller: Caller, id: GameId, text: ChatText) -> Decided {
    let table = shown_table(view, caller, id)?;
    let spectator = table.game().mark_of(caller.player).is_none();
    let watches = view.tables.watched_by(caller.socket) == Some(id);
    if spectator && !watches {
        let sentence = "You are neither playing nor watching this game.";
        return Err(Refusal::new(ErrorCode::NotAPlayer, sentence).into());
    }
    if table.game().is_over() && view.now.time >= table.game().closes() {
        let sentence = "This game is over, and its chat has closed.";
        return Err(Refusal::new(ErrorCode::GameOver, sentence).into());
    }
    if !view.settings.chat {
        return Err(not_allowed("Chat is turned off on this server.").into());
    }
    if !watches && !view.sits_at(caller.player, table.game()) {
        return Err(not_allowed("You have left this game.").into());
    }
    let from =
        wire::Player::new(caller.player, account(view, caller.player)?.identity.name.clone());
    Ok(Decision::store(Transaction::of_note(Note::Chat { game: id, from, text, spectator })))
}

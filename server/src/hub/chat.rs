//! Chat at a game. It is not stored.

use noughts_protocol::{self as wire, ChatText, ErrorCode, GameId, Refusal};

use super::Hub;
use super::jobs::Step;
use super::session::Caller;
use crate::base::refusal::not_allowed;
use crate::store::{Note, Transaction};

impl Hub {
    pub(super) fn chat(&mut self, caller: Caller, id: GameId, text: ChatText) -> Step {
        let table = self.shown_table(id)?;
        let spectator = table.game.mark_of(caller.player).is_none();
        let watches = table.watchers.contains(&caller.socket);
        if spectator && !watches {
            return Err(Refusal::new(
                ErrorCode::NotAPlayer,
                "You are neither playing nor watching this game.",
            )
            .into());
        }
        if table.game.is_over() && self.now.time >= table.closes() {
            return Err(Refusal::new(
                ErrorCode::GameOver,
                "This game is over, and its chat has closed.",
            )
            .into());
        }
        if !self.settings.chat {
            return Err(not_allowed("Chat is turned off on this server.").into());
        }
        if !watches && !self.sits_at(caller.player, table) {
            return Err(not_allowed("You have left this game.").into());
        }
        let from =
            wire::Player::new(caller.player, self.account(caller.player)?.identity.name.clone());
        Ok(Some(Transaction::of_note(Note::Chat { game: id, from, text, spectator })))
    }
}

//! Which `game` state goes on the table, and what changes when it does.

use std::time::Duration;

use noughts_protocol::{ClientMessage, Game, Offer, Reason, Status};
use noughts_rules::Position;

use super::table::role_in;
use super::{Model, Role, Scene, Table, Tone, remember};

/// How long after one's own move the bot's reply appears.
const BOT_PAUSE: Duration = Duration::from_millis(350);
const IMPOSSIBLE: &str = "The server sent a game that breaks the rules.";

impl Model {
    pub(super) fn receive_game(&mut self, game: Box<Game>) {
        if self.awaited == Some(game.game) {
            self.awaited = None;
            return self.recover(Some(game));
        }
        let mine = self.role_in(&game) != Role::Watcher;
        let over = game.status == Status::Over;
        let aborted = game.board.result.as_ref().is_some_and(|end| end.reason == Reason::Aborted);
        let shown = self.table().is_some_and(|table| table.game.game == game.game);
        let parked = self.parked.as_ref().filter(|parked| parked.game == game.game);
        let still_parked = parked.is_some_and(|parked| over || parked.status == game.status);

        let wished = match &self.wish {
            Some(ClientMessage::Watch { game: Some(id) }) => *id == game.game || shown,
            Some(ClientMessage::Watch { game: None }) => !over,
            Some(ClientMessage::Join { .. }) => mine && !aborted,
            Some(_) => mine && !over && !shown && parked.is_none(),
            None => false,
        };
        if wished {
            self.wish = None;
        }
        let follows = self.table().is_some_and(|table| {
            table.game.next == Some(game.game) || (table.role == Role::Watcher && !mine)
        });
        if shown {
            // The game that a new wish puts an end to is not worth showing.
            if !(aborted && self.wish.is_some()) {
                self.advance(game);
            }
        } else if still_parked && !wished {
            self.parked = (!over).then_some(game);
        } else if wished || (mine && !over) || (follows && !self.left.contains(&game.game)) {
            let matched = mine && game.status == Status::Playing && (game.quick || !wished);
            self.sit(game);
            if matched {
                self.ring();
            }
        }
    }

    /// Puts a game on the table in place of whatever was there.
    pub(super) fn sit(&mut self, game: Box<Game>) {
        let (id, role) = (game.game, self.role_in(&game));
        let Ok(mut table) = Table::new(game, role, self.now) else {
            return self.say(Tone::Refusal, IMPOSSIBLE);
        };
        let seats = |game: &Game| [&game.x, &game.o].map(|seat| seat.as_ref().map(|seat| seat.id));
        if let Some(old) = self.table_mut()
            && seats(&old.game).iter().all(|id| seats(&table.game).contains(id))
        {
            (table.chat, table.rival) = (std::mem::take(&mut old.chat), old.rival);
        }
        self.change_scene(Scene::Table(Box::new(table)));
        self.left.retain(|&left| left != id);
        self.parked.take_if(|parked| parked.game == id || role != Role::Watcher);
        if role != Role::Watcher {
            (self.channel, self.loading) = (false, None);
            self.pages.clear();
        }
    }

    /// Gets up from the table, if there is one, and tells the server where it must know.
    pub(super) fn change_scene(&mut self, scene: Scene) {
        let Scene::Table(old) = std::mem::replace(&mut self.scene, scene) else { return };
        let (game, new_role) = (old.game.game, self.table().map(|table| table.role));
        remember(&mut self.left, game);
        match (old.role, new_role) {
            (Role::Local, _) | (Role::Watcher, Some(Role::Watcher)) => {}
            (Role::Player(_), _) if !old.is_over() && self.wish.is_none() => {
                self.parked = Some(old.game);
            }
            (Role::Player(_), Some(Role::Player(_))) => {}
            _ => self.send(ClientMessage::Leave { game }),
        }
    }

    /// Shows a newer state of the game on the table.
    pub(super) fn advance(&mut self, game: Box<Game>) {
        let (now, paced, role) = (self.now, self.paced, self.role_in(&game));
        let Some(table) = self.table_mut().filter(|table| table.game.seq <= game.seq) else {
            return;
        };
        let Ok(position) = Position::from_moves(game.board.variant, &game.board.moves) else {
            return self.say(Tone::Refusal, IMPOSSIBLE);
        };
        let is_reply = position.moves().len() > table.expected().moves().len();
        let pause = table.played.map(|played| played + BOT_PAUSE).filter(|&until| now < until);
        if let Some(until) = pause
            && paced
            && is_reply
            && table.is_against_bot()
            && game.clock.is_none()
        {
            table.held = Some((until, game));
            return;
        }

        let before = std::mem::replace(&mut table.game, game);
        let (moved, new_status) = (position != table.position, before.status != table.game.status);
        if moved || new_status {
            table.hint_due = false;
            (table.pending, table.retry, table.hint, table.moved) = (None, None, None, now);
        }
        let replaced = table.role != role;
        (table.position, table.role, table.received, table.held) = (position, role, now, None);
        let dropped = table.offered.take_if(|&mut what| {
            (before.offers.maker(what).is_some() && table.game.offers.maker(what).is_none())
                || (what != Offer::Rematch && (moved || new_status))
        });
        let declined = dropped.is_some() && !moved && !new_status && table.game.next.is_none();

        if before.status == Status::Waiting && table.is_over() && table.position.moves().is_empty()
        {
            self.change_scene(Scene::Lobby);
            return self.say(Tone::News, "The game was cancelled.");
        }
        if new_status && role != Role::Watcher {
            self.pages.clear();
            self.ring();
        }
        if replaced {
            self.say(Tone::News, "The bot took your seat while you were away.");
        } else if declined {
            self.say(Tone::News, "Your offer was not taken up.");
        }
    }

    pub(super) fn role_in(&self, game: &Game) -> Role {
        role_in(game, self.me.as_ref().map(|me| me.id))
    }
}

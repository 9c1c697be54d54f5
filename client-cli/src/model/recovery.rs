//! Starting once the server has said hello, and picking up the thread when the link comes back.

use std::time::Duration;

use noughts_protocol::{
    BotChoice, ClientMessage, Game, GameId, MarkChoice, Player, Status, TimeControl,
};
use noughts_rules::Variant;

use super::{Action, Effect, LinkState, Model, Query, Role, Scene, Tone};
use crate::{Address, Error, Opponent, Pasted, Play, Start};

impl Model {
    pub(super) fn welcomed(&mut self, address: Address, player: Player, game: Option<GameId>) {
        if self.me.is_some() {
            self.say(Tone::News, "Connected again.");
        }
        if self.me.as_ref().is_some_and(|me| me.id != player.id) {
            (self.scene, self.parked) = (Scene::Lobby, None);
        }
        (self.link, self.address, self.me) = (LinkState::Up, Some(address), Some(player));
        self.awaited = game;
        if game.is_none() {
            self.recover(None);
        }
    }

    pub(super) fn dropped(&mut self, why: &Error) {
        (self.link, self.subscribed) = (LinkState::Down { since: self.now }, false);
        self.asked.clear();
        if let Some(table) = self.table_mut() {
            table.hint_due = false;
        }
        self.say(Tone::News, format!("{why} Reconnecting..."));
    }

    /// Carries on as before the link was lost. `own` is the player's unfinished game.
    pub(super) fn recover(&mut self, own: Option<Box<Game>>) {
        if let Some(start) = self.start.take() {
            self.parked = own;
            return self.begin(start);
        }
        let was_parked = self.parked.take().map(|game| (game.game, game.status));
        let seated = self.table().filter(|table| table.mark().is_some() && !table.is_over());
        match (own, seated.map(|table| table.game.game)) {
            (Some(game), Some(shown)) if game.game == shown => {
                self.advance(game);
                self.send_pending();
            }
            (Some(game), _) if was_parked == Some((game.game, game.status)) => {
                self.parked = Some(game)
            }
            (Some(game), _) => {
                self.wish = None;
                self.sit(game);
                return self.ring();
            }
            (None, Some(ended)) => {
                self.loading = Some(Query::Ending(ended));
                self.effects.push(Effect::Fetch(Query::Ending(ended)));
            }
            (None, None) => {}
        }
        let again = self.wish.take().or_else(|| match &self.scene {
            Scene::Seeking(seek) => {
                let left = seek.bot_at.map(|at| at.saturating_duration_since(self.now));
                Some(self.seek(seek.variant, seek.clock, left.is_some(), left))
            }
            Scene::Table(table) if table.role == Role::Watcher => {
                Some(ClientMessage::Watch { game: Some(table.game.game) })
            }
            _ => None,
        });
        if let Some(wish) = again {
            self.wish_for(wish);
        }
    }

    fn begin(&mut self, start: Start) {
        let here = |ticket| Pasted { address: None, ticket };
        let action = match start {
            Start::Play(play) if !self.goes_back(play) => Action::Play(play),
            Start::Join(ticket) => Action::Join(here(ticket)),
            Start::Watch(ticket) => Action::Watch(ticket.map(here)),
            _ if self.parked.is_some() => Action::Resume,
            _ => return,
        };
        if let Err(why) = self.act(action) {
            self.fail(why);
        }
        if let Some(asked) = self.asked.back_mut() {
            asked.vital = true;
        }
    }

    /// Whether the unfinished game is taken up in place of the one asked for.
    fn goes_back(&self, play: Play) -> bool {
        let Some(game) = &self.parked else { return false };
        if !play.hosting {
            return play.resume;
        }
        let bot = [&game.x, &game.o].into_iter().flatten().find_map(|seat| seat.bot);
        let opponent = match bot {
            Some(level) => Opponent::Bot(level),
            None if game.status != Status::Waiting || play.resume => return true,
            None if game.private => Opponent::Friend,
            None => Opponent::Listed,
        };
        let other_side = if game.x.is_some() { MarkChoice::O } else { MarkChoice::X };
        let clock = game.clock.map(|clock| clock.control);
        (bot.is_some() || play.mark != other_side)
            && (opponent, game.board.variant, clock, game.starter)
                == (play.opponent, play.variant, play.clock, play.starter)
    }

    pub(super) fn seek(
        &self,
        variant: Variant,
        clock: Option<TimeControl>,
        bot: bool,
        after: Option<Duration>,
    ) -> ClientMessage {
        let bot = if bot { BotChoice::Level(self.settings.level) } else { BotChoice::None };
        ClientMessage::seek(variant, clock, bot, after.map(|after| after.as_millis() as u64))
    }
}

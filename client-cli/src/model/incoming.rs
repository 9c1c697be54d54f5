//! The server's messages, and picking up the thread when the link comes back.

use std::time::Duration;

use noughts_protocol::{
    Attendance, BotChoice, ClientMessage, ErrorCode, Game, GameId, Lobby, Player, Presence, Ref,
    Refusal, ServerMessage,
};

use super::{
    Action, Asked, ChatLine, Effect, LinkState, Model, Query, Role, Scene, Seek, Tone, remember,
};
use crate::{Address, Error, Pasted, Start, words};

/// A lobby sent about the time the bot sat down may still list one's own seek.
const RIVAL_DELAY: Duration = Duration::from_millis(1200);
const RETRY_DELAY: Duration = Duration::from_secs(2);
/// Keeps a wild countdown from overflowing the clock.
const LONGEST_COUNTDOWN: Duration = Duration::from_secs(24 * 3600);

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
            (None, Some(ended)) => self.effects.push(Effect::Fetch(Query::Ending(ended))),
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
            Start::Play(play) if !(play.resume && self.parked.is_some()) => Action::Play(play),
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

    pub(super) fn seek(
        &self,
        variant: noughts_rules::Variant,
        clock: Option<noughts_protocol::TimeControl>,
        bot: bool,
        after: Option<Duration>,
    ) -> ClientMessage {
        let bot = if bot { BotChoice::Level(self.settings.level) } else { BotChoice::None };
        ClientMessage::Seek {
            variant,
            clock,
            bot,
            bot_after_ms: after.map(|after| after.as_millis() as u64),
        }
    }

    pub(super) fn receive(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::Game(game) => self.receive_game(game),
            ServerMessage::Lobby(lobby) => self.receive_lobby(lobby),
            ServerMessage::Presence(presence) => self.receive_presence(presence),
            ServerMessage::Seeking { variant, clock, bot_in_ms } => {
                let bot_at =
                    bot_in_ms.map(|ms| self.now + Duration::from_millis(ms).min(LONGEST_COUNTDOWN));
                self.change_scene(Scene::Seeking(Seek { variant, clock, bot_at }));
                (self.parked, self.channel) = (None, false);
                self.wish.take_if(|wish| matches!(wish, ClientMessage::Seek { .. }));
            }
            ServerMessage::Cancelled { game, replaced } => {
                let shown = match &self.scene {
                    Scene::Seeking(_) => game.is_none(),
                    Scene::Table(table) => table.is_waiting() && game == Some(table.game.game),
                    _ => false,
                };
                if shown && !replaced {
                    self.change_scene(Scene::Lobby);
                }
                self.parked.take_if(|parked| Some(parked.game) == game);
            }
            ServerMessage::Created { game, invite, url } => self.invite = Some((game, invite, url)),
            ServerMessage::Chat { game, from, text, spectator } => {
                let (line, muted) = (ChatLine { from: from.name, text, spectator }, self.muted);
                let said = words::chat(&line);
                if let Some(table) =
                    self.table_mut().filter(|table| table.game.game == game && !muted)
                {
                    remember(&mut table.chat, line);
                    self.say(Tone::Chat, said);
                }
            }
            ServerMessage::Hint { game, ply, cell } => {
                let fits = |table: &&mut super::Table| {
                    (table.game.game, table.position.moves().len() as u64) == (game, ply)
                        && table.position.check(cell).is_ok()
                };
                if let Some(table) = self.table_mut().filter(fits) {
                    table.hint = Some(cell);
                    let name = table.position.variant().cell_name(cell);
                    self.say(Tone::News, format!("Hint: try {name}."));
                }
            }
            ServerMessage::Renamed { player } => {
                self.say(Tone::News, format!("You are now called {}.", player.name));
                self.me = Some(player);
            }
            ServerMessage::Forgotten => self.fail("Your player has been deleted."),
            ServerMessage::Ok { reference } => drop(self.take_asked(&reference)),
            ServerMessage::Error { refusal, reference } => {
                match reference.and_then(|reference| self.take_asked(&reference)) {
                    Some(asked) => self.refused(asked, refusal),
                    None => self.say(Tone::Refusal, refusal),
                }
            }
            _ => {}
        }
    }

    fn take_asked(&mut self, reference: &Ref) -> Option<Asked> {
        let place =
            self.asked.iter().position(|asked| Ref::Number(asked.reference) == *reference)?;
        self.asked.remove(place)
    }

    fn refused(&mut self, asked: Asked, refusal: Refusal) {
        self.wish.take_if(|wish| *wish == asked.message);
        let passing = matches!(refusal.code, ErrorCode::Unavailable | ErrorCode::RateLimited);
        let retry = passing.then(|| self.now + RETRY_DELAY);
        match (asked.message, self.table_mut()) {
            (ClientMessage::Leave { .. }, _) => return,
            (ClientMessage::Lobby { .. }, _) => self.lobby = Some(Lobby::default()),
            (ClientMessage::Watch { game: None }, _) if refusal.code == ErrorCode::NoSuchGame => {
                return self.change_scene(Scene::BetweenGames);
            }
            (ClientMessage::Watch { game }, Some(table)) if game == Some(table.game.game) => {
                self.scene = Scene::Lobby;
            }
            (ClientMessage::Move { .. }, Some(table)) => {
                (table.retry, table.pending) = (retry, table.pending.filter(|_| passing));
            }
            (ClientMessage::Offer { .. }, Some(table)) => table.offered = None,
            _ => {}
        }
        match (asked.vital, refusal.code) {
            (true, ErrorCode::AlreadyPlaying) => self.fail(
                "A person is waiting for you in an unfinished game. \
                 Run `noughts play` without options to go back to it.",
            ),
            (true, _) => self.fail(refusal),
            (false, _) => self.say(Tone::Refusal, refusal),
        }
    }

    fn receive_lobby(&mut self, lobby: Lobby) {
        let soon = self.now + RIVAL_DELAY;
        if let Some(table) = self.table_mut().filter(|table| table.is_stand_in()) {
            let terms = (table.position.variant(), table.game.clock.map(|clock| clock.control));
            let sought = lobby.seeks.iter().any(|seek| (seek.variant, seek.clock) == terms);
            table.rival = sought.then(|| table.rival.unwrap_or(soon));
        }
        if matches!(self.scene, Scene::BetweenGames)
            && !lobby.live.is_empty()
            && self.wish.is_none()
        {
            self.wish_for(ClientMessage::Watch { game: None });
        }
        self.lobby = self.subscribed.then_some(lobby);
    }

    fn receive_presence(&mut self, presence: Presence) {
        let Some(table) = self.table_mut().filter(|table| table.game.game == presence.game) else {
            return;
        };
        let before = table.presence.replace(presence);
        let Some((mine, opponent)) = table.mark().zip(table.opponent()) else { return };
        let (was, is) =
            (before.and_then(|before| before.of(mine.other())), presence.of(mine.other()));
        let news = match (was, is) {
            _ if was == is => return,
            (_, Some(Attendance::Away)) => "is away",
            (Some(_), Some(Attendance::Here)) if opponent.bot.is_none() => "is back",
            (_, Some(Attendance::Gone)) if table.is_over() => "has left",
            _ => return,
        };
        let sentence = format!("{} {news}.", opponent.name);
        self.say(Tone::News, sentence);
    }
}

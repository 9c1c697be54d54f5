//! The server's messages and refusals.

use std::time::Duration;

use noughts_protocol::{
    Attendance, ClientMessage, ErrorCode, Lobby, Presence, Ref, Refusal, ServerMessage,
};

use super::{Asked, ChatLine, Model, Scene, Seek, Tone, remember};

/// A lobby sent about the time the bot sat down may still list one's own seek.
const RIVAL_DELAY: Duration = Duration::from_millis(1200);
const RETRY_DELAY: Duration = Duration::from_secs(2);
/// Keeps a wild countdown from overflowing the clock.
const LONGEST_COUNTDOWN: Duration = Duration::from_secs(24 * 3600);

impl Model {
    pub(super) fn receive(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::Game(game) => self.receive_game(game),
            ServerMessage::Lobby(lobby) => self.receive_lobby(lobby),
            ServerMessage::Presence(presence) => self.receive_presence(presence),
            ServerMessage::Seeking { variant, clock, bot_in_ms, .. } => {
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
            ServerMessage::Created { game, invite, url, .. } => {
                self.invite = Some((game, invite, url))
            }
            ServerMessage::Chat { game, from, text, spectator } => {
                let (line, muted) = (ChatLine { from: from.name, text, spectator }, self.muted);
                let said = line.to_string();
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
                    (table.hint, table.hint_due) = (Some(cell), false);
                    let name = table.position.variant().cell_name(cell);
                    self.say(Tone::News, format!("Hint: try {name}."));
                }
            }
            ServerMessage::Renamed { player } => {
                self.say(Tone::News, format!("You are now called {}.", player.name));
                self.me = Some(player);
            }
            ServerMessage::Forgotten => self.fail("Your player has been deleted."),
            ServerMessage::Ok { reference } => {
                let asked = self.take_asked(&reference).map(|asked| asked.message);
                if let (Some(ClientMessage::Hint { .. }), Some(table)) = (asked, self.table_mut()) {
                    table.hint_due = table.hint.is_none() && table.is_my_turn();
                }
            }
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
        let (name, is_person) = (opponent.name.clone(), opponent.bot.is_none());
        let over = table.is_over();
        self.stranded &= is != Some(Attendance::Here);
        let news = match (was, is) {
            _ if was == is => return,
            (_, Some(Attendance::Away)) => "is away",
            (Some(_), Some(Attendance::Here)) if is_person => "is back",
            (_, Some(Attendance::Gone)) if over => "has left",
            _ => return,
        };
        self.say(Tone::News, format!("{name} {news}."));
    }
}

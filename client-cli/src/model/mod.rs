//! All that the client knows, and the one pure function that changes it. Both views read this.

mod act;
mod at_table;
mod event;
mod games;
mod hosting;
mod incoming;
mod listing;
mod local;
mod pages;
mod recovery;
mod replay;
mod table;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod timers;

use std::collections::VecDeque;
use std::time::Instant;

use noughts_protocol::{ClientMessage, Game, GameId, Invite, Lobby, Player, TimeControl};
use noughts_rules::Variant;

pub(crate) use event::{Action, Answer, Effect, Event, Note, Query, Tone};
pub(crate) use hosting::Invitation;
pub(crate) use pages::{Page, PlayerPage};
pub(crate) use replay::{Replay, Verdicts};
pub(crate) use table::{ChatLine, Prompt, Role, Table};

use crate::profile::Settings;
use crate::{Address, Error, Start, Update};

/// Requests that may await their answer, and games remembered as left.
const MAX_REMEMBERED: usize = 64;

pub(crate) struct Model {
    pub now: Instant,
    pub settings: Settings,
    pub link: LinkState,
    pub address: Option<Address>,
    pub me: Option<Player>,
    /// Absent until the server has sent it.
    pub lobby: Option<Lobby>,
    pub scene: Scene,
    /// Pages that lie over the scene, the one on top last.
    pub pages: Vec<Page>,
    /// The page being fetched.
    pub loading: Option<Query>,
    /// One's own unfinished game, while one is looking at something else.
    pub parked: Option<Box<Game>>,
    /// The watcher moves on to another game when this one ends.
    pub channel: bool,
    pub muted: bool,
    /// Whether the bot's reply waits a moment, so that the eye can follow.
    pub paced: bool,
    /// What to do once the server has said who the player is.
    start: Option<Start>,
    /// The unfinished game that `welcome` named, until its state comes.
    awaited: Option<GameId>,
    /// The `seek`, `create`, `join` or `watch` whose game has not come yet.
    wish: Option<ClientMessage>,
    asked: VecDeque<Asked>,
    last_reference: i64,
    /// Games whose late states must not bring them back.
    left: VecDeque<GameId>,
    subscribed: bool,
    invite: Option<(GameId, Invite, String)>,
    /// The host's latest word on the invite link.
    host_link: Option<Update>,
    /// The host's address has changed since the opponent was last seen.
    stranded: bool,
    effects: Vec<Effect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkState {
    /// This run has no socket: it is one local game, or pages.
    Unused,
    Up,
    Down {
        since: Instant,
    },
}

pub(crate) enum Scene {
    Lobby,
    Seeking(Seek),
    /// The channel, while no game is in play.
    BetweenGames,
    Table(Box<Table>),
}

#[derive(Clone, Copy)]
pub(crate) struct Seek {
    pub variant: Variant,
    pub clock: Option<TimeControl>,
    pub bot_at: Option<Instant>,
}

struct Asked {
    reference: i64,
    message: ClientMessage,
    /// It came from the command line, so a refusal ends the run.
    vital: bool,
}

impl Model {
    pub(crate) fn new(now: Instant, settings: Settings) -> Model {
        Model {
            now,
            settings,
            link: LinkState::Unused,
            address: None,
            me: None,
            lobby: None,
            scene: Scene::Lobby,
            pages: Vec::new(),
            loading: None,
            parked: None,
            channel: false,
            muted: false,
            paced: false,
            start: None,
            awaited: None,
            wish: None,
            asked: VecDeque::new(),
            last_reference: 0,
            left: VecDeque::new(),
            subscribed: false,
            invite: None,
            host_link: None,
            stranded: false,
            effects: Vec::new(),
        }
    }

    /// Takes in one event, and says what must be done about it.
    pub(crate) fn update(&mut self, now: Instant, event: Event) -> Vec<Effect> {
        self.now = now;
        match event {
            Event::Connecting(start) => {
                self.link = LinkState::Down { since: now };
                self.start = Some(start);
            }
            Event::Up { address, player, game } => self.welcomed(address, player, game),
            Event::Down(why) => self.dropped(&why),
            Event::Message(message) => self.receive(message),
            Event::Action(action) => {
                if let Err(why) = self.act(action) {
                    self.say(Tone::Refusal, why);
                }
            }
            Event::Answered(query, answer) => self.answered(query, answer),
            Event::Verdicts(game, verdicts) => self.judged(&game, verdicts),
            Event::Host(update) => self.hear_host(update),
            Event::Tick => self.tick(),
        }
        self.follow_lobby();
        std::mem::take(&mut self.effects)
    }

    pub(crate) fn table(&self) -> Option<&Table> {
        if let Scene::Table(table) = &self.scene { Some(table) } else { None }
    }

    fn table_mut(&mut self) -> Option<&mut Table> {
        if let Scene::Table(table) = &mut self.scene { Some(table) } else { None }
    }

    /// Whether the scene is about to give way to a game that was asked for.
    pub(crate) fn is_arriving(&self) -> bool {
        self.start.is_some() || self.wish.is_some()
    }

    /// Whether what the command line asked for has yet to come.
    pub(crate) fn is_starting(&self) -> bool {
        self.start.is_some() || self.asked.iter().any(|asked| asked.vital)
    }

    /// Whether everything asked for has been answered.
    pub(crate) fn is_settled(&self) -> bool {
        let reviewing = |page: &Page| matches!(page, Page::Replay(replay) if replay.is_judging());
        let busy = matches!(self.link, LinkState::Down { .. })
            || self.is_arriving()
            || self.awaited.is_some()
            || self.loading.is_some()
            || !self.asked.is_empty()
            || (self.subscribed && self.lobby.is_none())
            || self.table().is_some_and(|table| table.pending.is_some() || table.hint_due)
            || self.pages.last().is_some_and(reviewing);
        !busy
    }

    fn send(&mut self, message: ClientMessage) {
        if self.link != LinkState::Up {
            return;
        }
        self.last_reference += 1;
        let reference = self.last_reference;
        self.effects.push(Effect::Send(reference, message.clone()));
        remember(&mut self.asked, Asked { reference, message, vital: false });
    }

    fn say(&mut self, tone: Tone, text: impl std::fmt::Display) {
        self.effects.push(Effect::Say(Note::new(tone, text)));
    }

    fn ring(&mut self) {
        if self.settings.bell {
            self.effects.push(Effect::Bell);
        }
    }

    fn fail(&mut self, why: impl std::fmt::Display) {
        self.effects.push(Effect::Exit(Err(Error::new(why))));
    }

    /// Subscribes to the lobby only while something on screen depends on it.
    fn follow_lobby(&mut self) {
        let wanted = self.table().is_none_or(Table::is_stand_in);
        let known = self.link == LinkState::Up && self.start.is_none() && self.wish.is_none();
        if known && wanted != self.subscribed {
            (self.subscribed, self.lobby) = (wanted, None);
            self.send(ClientMessage::Lobby { on: wanted });
        }
    }
}

fn remember<T>(list: &mut VecDeque<T>, item: T) {
    if list.len() == MAX_REMEMBERED {
        list.pop_front();
    }
    list.push_back(item);
}

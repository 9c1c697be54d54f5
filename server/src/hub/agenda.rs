//! What is still to be done. It is all that a part is handed besides an event.

mod timers;

use std::collections::{BTreeSet, VecDeque};

use noughts_protocol::{self as wire, GameId, Invite, PlayerId, ServerMessage, TournamentId};
use noughts_rules::Mark;

pub(super) use self::timers::Timer;
use self::timers::Timers;
use super::calls::Occasion;
use super::effect::{Effect, Frame, SocketId, Topic};
use super::event::Event;
use crate::base::time::{Now, Time};
use crate::game::Game;
use crate::store::Key;

/// Something to be reviewed, in this order: a player's review touches their games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Dirty {
    Player(PlayerId),
    Game(GameId),
    Tournament(TournamentId),
    Lobby,
}

/// A message for people, whose sockets the sender need not know.
#[derive(Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "most mail is a message, which a box would only copy")]
pub(super) enum Mail {
    Message(To, ServerMessage),
    /// Its link depends on how each socket reached the server.
    Invite {
        creator: Party,
        invite: Invite,
    },
    /// Its link depends on the socket too.
    Standings(SocketId, Box<wire::Tournament>),
    /// For a player, unless they are looking. `is_ours` if this node stored what caused it.
    Call {
        to: Party,
        occasion: Occasion,
        is_ours: bool,
    },
}

/// Some of the people whom a game concerns. Of their sockets, those are meant that hear of that game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Party {
    pub game: GameId,
    pub is_slow: bool,
    pub players: [Option<PlayerId>; 2],
}

impl Party {
    /// Whoever is challenged stands for the empty seat.
    pub(super) fn of(game: &Game) -> Party {
        let players = Mark::BOTH.map(|mark| match game.seats[mark] {
            Some(_) => game.person(mark),
            None => game.challenged(),
        });
        Party { game: game.id, is_slow: game.is_slow(), players }
    }

    pub(super) fn only(self, player: Option<PlayerId>) -> Party {
        Party { players: [player, None], ..self }
    }
}

#[derive(Debug, PartialEq)]
pub(super) enum To {
    Sockets(Vec<SocketId>),
    Player(PlayerId),
    Party(Party),
    /// And the game's spectators.
    Table(Party, Only),
}

#[derive(Debug, PartialEq)]
pub(super) enum Only {
    Everyone,
    /// These, and the sockets that have named a feature: the others expect no such message.
    FeaturedAnd(Vec<SocketId>),
}

pub(super) struct Agenda {
    now: Now,
    events: VecDeque<Event>,
    dirty: BTreeSet<Dirty>,
    timers: Timers,
    mail: VecDeque<Mail>,
    effects: Vec<Effect>,
}

impl Agenda {
    pub(super) fn new(now: Now) -> Agenda {
        let (events, dirty, timers, mail, effects) = Default::default();
        Agenda { now, events, dirty, timers, mail, effects }
    }

    /// Time never goes back. The calendar may, so that one wrong reading does not stick.
    pub(super) fn advance(&mut self, now: Now) -> Time {
        self.now = Now { time: now.time.max(self.now.time), ..now };
        self.now.time
    }

    pub(super) fn now(&self) -> Now {
        self.now
    }

    pub(super) fn time(&self) -> Time {
        self.now.time
    }

    pub(super) fn emit(&mut self, event: Event) {
        self.events.push_back(event);
    }

    pub(super) fn touch(&mut self, dirty: Dirty) {
        self.dirty.insert(dirty);
    }

    pub(super) fn touch_key(&mut self, key: Key) {
        match key {
            Key::Game(id) => self.touch(Dirty::Game(id)),
            Key::Player(id) => self.touch(Dirty::Player(id)),
            Key::Tournament(id) => self.arm(Timer::Standings(id), self.time()),
            Key::Invite(_) => {}
        }
    }

    pub(super) fn arm(&mut self, timer: Timer, at: Time) {
        self.timers.arm(timer, at);
    }

    pub(super) fn disarm(&mut self, timer: Timer) {
        self.timers.disarm(timer);
    }

    pub(super) fn post(&mut self, mail: Mail) {
        self.mail.push_back(mail);
    }

    pub(super) fn send(&mut self, to: To, message: ServerMessage) {
        self.post(Mail::Message(to, message));
    }

    pub(super) fn reply(&mut self, socket: SocketId, messages: &[ServerMessage]) {
        self.effects.extend(
            messages.iter().map(|message| Effect::Send(socket, Frame::of(message.clone()))),
        );
    }

    pub(super) fn recap(&mut self, socket: SocketId, lines: &[ServerMessage]) {
        let frame = |line: &ServerMessage| Frame { topic: Topic::Recap, ..Frame::of(line.clone()) };
        self.effects.extend(lines.iter().map(|line| Effect::Send(socket, frame(line))));
    }

    pub(super) fn ask(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    pub(super) fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub(super) fn next_dirty(&mut self) -> Option<Dirty> {
        self.dirty.pop_first()
    }

    pub(super) fn next_mail(&mut self) -> Option<Mail> {
        self.mail.pop_front()
    }

    pub(super) fn next_deadline(&self) -> Option<Time> {
        self.timers.next()
    }

    pub(super) fn pop_due(&mut self) -> Option<Timer> {
        self.timers.pop_due(self.now.time)
    }

    pub(super) fn take_effects(&mut self) -> impl Iterator<Item = Effect> {
        self.effects.drain(..)
    }
}

/// For the tests of one part, which read what it has left here.
#[cfg(test)]
impl Agenda {
    pub(super) fn at_ms(ms: u64) -> Agenda {
        Agenda::new(Now { time: Time::from_millis(ms), unix_ms: 0 })
    }

    pub(super) fn events(&mut self) -> Vec<Event> {
        self.events.drain(..).collect()
    }

    pub(super) fn touched(&mut self) -> Vec<Dirty> {
        std::mem::take(&mut self.dirty).into_iter().collect()
    }

    pub(super) fn letters(&mut self) -> Vec<Mail> {
        self.mail.drain(..).collect()
    }

    pub(super) fn replies(&mut self) -> Vec<(SocketId, ServerMessage)> {
        let sent = self.take_effects().filter_map(|effect| {
            let Effect::Send(socket, frame) = effect else { return None };
            Some((socket, serde_json::from_str(&frame.text).unwrap()))
        });
        sent.collect()
    }
}

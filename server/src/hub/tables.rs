//! Owns the games in memory. Any game may be missing here: it is loaded when a decision needs it.

mod audience;
mod bot_seat;
mod claims;
mod leaving;
mod surroundings;
mod table;
#[cfg(test)]
mod tests;
mod told;
mod turn_clock;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use foldhash::HashMap;
use noughts_protocol::{GameId, Invite, PlayerId, ServerMessage};

pub(super) use self::surroundings::{Surroundings, Tenure, Whereabouts};
pub(super) use self::table::{Table, listed};

use super::agenda::{Agenda, Dirty, Mail, Only, Party, Timer, To};
use super::effect::SocketId;
use super::event::{Event, GameEvent, PlayerEvent, ServiceEvent, SocketEvent, TableEvent};
use super::rare::Rare;
use super::settings::Settings;
use crate::base::time::Time;
use crate::game::{Change, Game};
use crate::store::{ChatLine, Said};

/// After a stand-still this long the players may have lost touch, so turns start again.
const LONG_STAND_STILL: Duration = Duration::from_secs(3);
const CORRECTION_INTERVAL: Duration = Duration::from_micros(200);

pub(super) struct Tables {
    held: HashMap<GameId, Box<Table>>,
    index: Index,
    watching: BTreeSet<(SocketId, GameId)>,
    settings: Settings,
    is_shared: bool,
}

/// The held games by what they are looked for by, and counted.
#[derive(Default)]
struct Index {
    /// By the invite's bits.
    invites: BTreeSet<(u64, GameId)>,
    seats: BTreeSet<(PlayerId, GameId)>,
    /// Slow games are not counted, here or against any limit of the server's.
    unfinished: usize,
    bot_games: usize,
}

impl Index {
    fn add(&mut self, game: &Game) {
        self.invites.extend(game.invite.map(|invite| (invite.bits(), game.id)));
        self.seats.extend(game.people().map(|person| (person, game.id)));
        self.count(game, 1);
    }

    fn remove(&mut self, game: &Game) {
        if let Some(invite) = game.invite {
            self.invites.remove(&(invite.bits(), game.id));
        }
        game.people().for_each(|person| _ = self.seats.remove(&(person, game.id)));
        self.count(game, -1);
    }

    fn count(&mut self, game: &Game, change: isize) {
        if !game.is_over() && !game.is_slow() {
            self.unfinished = self.unfinished.saturating_add_signed(change);
            self.bot_games = self.bot_games.saturating_add_signed(game.bot().map_or(0, |_| change));
        }
    }
}

fn all_of<K: Copy>(key: K) -> RangeInclusive<(K, GameId)> {
    (key, GameId::from_bits(0))..=(key, GameId::from_bits(u64::MAX))
}

/// A node follows the players of the games that it holds.
fn touch_people(game: &Game, agenda: &mut Agenda) {
    game.people().for_each(|person| agenda.touch(Dirty::Player(person)));
}

impl Tables {
    pub(super) fn new(settings: Settings, is_shared: bool) -> Tables {
        let (held, index, watching) = Default::default();
        Tables { held, index, watching, settings, is_shared }
    }

    pub(super) fn get(&self, id: GameId) -> Option<&Table> {
        self.held.get(&id).map(Box::as_ref)
    }

    /// A finished game may once have had the same code.
    pub(super) fn invited_to(&self, invite: Invite) -> Option<GameId> {
        let games = self.index.invites.range(all_of(invite.bits())).map(|&(_, id)| id);
        games.min_by_key(|&id| self.get(id).map(|table| table.game().is_over()))
    }

    /// Whether they have a seat in any game in memory.
    pub(super) fn has_seat_of(&self, player: PlayerId) -> bool {
        self.index.seats.range(all_of(player)).next().is_some()
    }

    pub(super) fn watched_by(&self, socket: SocketId) -> impl Iterator<Item = GameId> {
        self.watching.range(all_of(socket)).map(|&(_, game)| game)
    }

    pub(super) fn is_watched_by(&self, game: GameId, socket: SocketId) -> bool {
        self.watching.contains(&(socket, game))
    }

    pub(super) fn unfinished(&self) -> usize {
        self.index.unfinished
    }

    pub(super) fn bot_games(&self) -> usize {
        self.index.bot_games
    }

    /// Sorted, so that a simulation repeats exactly. It walks every table, so no request may cause it.
    pub(super) fn in_order(&self) -> impl Iterator<Item = &Table> {
        let mut tables = Vec::from_iter(self.held.values().map(Box::as_ref));
        tables.sort_unstable_by_key(|table| table.game().id);
        tables.into_iter()
    }

    /// Brings everything that follows from a table's state up to date, and drops it if nobody needs it.
    /// Says whether it is still held.
    pub(super) fn review(
        &mut self,
        id: GameId,
        around: &Surroundings,
        agenda: &mut Agenda,
    ) -> bool {
        let Some(table) = self.held.get_mut(&id) else { return false };
        table.review(around, &self.settings, agenda);
        let is_deserted = table.is_deserted(agenda.time(), around);
        if is_deserted {
            self.remove(id, agenda);
        }
        !is_deserted
    }

    pub(super) fn hear(&mut self, event: Event, agenda: &mut Agenda) {
        match event {
            Event::Game(event) => self.take_in(event, agenda),
            Event::Table(game, TableEvent::Said(said)) => {
                let Said { line: ChatLine { from, text, at_ms, .. }, players, is_slow, .. } = *said;
                let line = ServerMessage::kept_chat(game, from, text, at_ms);
                agenda.send(To::Table(Party { game, is_slow, players }, Only::Everyone), line);
            }
            Event::Table(game, TableEvent::Withdrawn { party, declined, replaced }) => {
                let cancelled = match declined {
                    true => ServerMessage::declined(game),
                    false => ServerMessage::Cancelled { game: Some(game), replaced },
                };
                agenda.send(To::Party(party), cancelled);
            }
            Event::Table(id, TableEvent::ShownTo { socket, spectator }) => {
                self.greet(socket, id, spectator, agenda)
            }
            Event::Table(id, TableEvent::LeftBy(socket)) => self.stop_watching(socket, id, agenda),
            Event::Table(id, ref event) => {
                if let Some(table) = self.held.get_mut(&id) {
                    table.hear(event, &self.settings, agenda);
                }
            }
            Event::Socket(socket, ref event) => self.hear_of_socket(socket, event, agenda),
            Event::Service(ref event) => self.hear_of_service(event, agenda),
            Event::Player(player, PlayerEvent::Forgotten) => {
                for (_, id) in self.index.seats.range(all_of(player)) {
                    if let Some(table) = self.held.get_mut(id) {
                        table.anonymise(player, agenda);
                    }
                }
            }
            Event::Player(player, PlayerEvent::Followed(_)) => self
                .index
                .seats
                .range(all_of(player))
                .for_each(|&(_, id)| agenda.touch(Dirty::Game(id))),
            // The review of a player touches the games that they sit at.
            Event::Player(..) | Event::Tournament(..) => {}
        }
    }

    fn take_in(&mut self, GameEvent { change, game, .. }: GameEvent, agenda: &mut Agenda) {
        agenda.touch(Dirty::Game(game.id));
        let Some(table) = self.held.get_mut(&game.id) else {
            return self.add(game, change, agenda);
        };
        let mut seated_spectators = Vec::new();
        match change {
            Change::Renamed | Change::Moved | Change::TakenBack | Change::Offered => {}
            Change::Ended | Change::Continued => self.index.count(table.game(), -1),
            Change::Opened | Change::Started | Change::BotTookOver(_) | Change::Found => {
                self.index.remove(table.game());
                self.index.add(&game);
                if self.is_shared {
                    [table.game(), &game].into_iter().for_each(|game| touch_people(game, agenda));
                }
                seated_spectators = table.audience().sockets_of(&game);
            }
        }
        let id = game.id;
        table.advance(game, change, agenda.time());
        seated_spectators.into_iter().for_each(|socket| self.stop_watching(socket, id, agenda));
    }

    fn add(&mut self, game: Game, change: Change, agenda: &mut Agenda) {
        let (id, finished) = (game.id, game.previous.filter(|_| change == Change::Started));
        if let (Change::Opened, Some(invite)) = (change, game.invite) {
            agenda.post(Mail::Invite { creator: Party::of(&game), invite });
        }
        self.index.add(&game);
        if self.is_shared {
            touch_people(&game, agenda);
        }
        self.held.insert(id, Box::new(Table::new(game, change, agenda.time())));
        if let Some(finished) = finished {
            self.follow_rematch(finished, id, agenda);
        }
    }

    /// Moves the spectators on, and lets the old game go. Other nodes tell of their own afresh:
    /// a count carried over might already have been withdrawn for the old game.
    fn follow_rematch(&mut self, finished: GameId, rematch: GameId, agenda: &mut Agenda) {
        let Some(old) = self.remove(finished, agenda) else { return };
        let Some(new) = self.held.get_mut(&rematch) else { return };
        let audience = new.audience_mut();
        audience.take_over(old.into_audience());
        for socket in audience.sockets() {
            self.watching.remove(&(socket, finished));
            self.watching.insert((socket, rematch));
        }
        if audience.sockets().len() > 0 {
            Rare::WatchersFollowedRematch.reached();
            agenda.emit(Event::Table(finished, TableEvent::WatchersChanged));
            agenda.emit(Event::Table(rematch, TableEvent::WatchersChanged));
        }
    }

    fn remove(&mut self, id: GameId, agenda: &mut Agenda) -> Option<Box<Table>> {
        let table = self.held.remove(&id)?;
        self.index.remove(table.game());
        agenda.disarm(Timer::Game(id));
        if self.is_shared {
            agenda.touch(Dirty::Game(id));
            touch_people(table.game(), agenda);
        }
        Some(table)
    }

    fn hear_of_socket(&mut self, socket: SocketId, event: &SocketEvent, agenda: &mut Agenda) {
        match *event {
            SocketEvent::Welcomed { ref games, .. } => {
                games.iter().for_each(|&game| self.greet(socket, game, None, agenda))
            }

            SocketEvent::CameTo { game, spectator } => {
                self.stop_watching_all(socket, agenda);
                self.greet(socket, game, spectator, agenda);
            }
            SocketEvent::Dismissed(_) | SocketEvent::Closed(_) => {
                self.stop_watching_all(socket, agenda)
            }
            SocketEvent::Recapped(_)
            | SocketEvent::LookedAt { .. }
            | SocketEvent::Subscribed(_)
            | SocketEvent::Unsubscribed
            | SocketEvent::LagMeasured { .. } => {}
        }
    }

    fn greet(
        &mut self,
        socket: SocketId,
        id: GameId,
        spectator: Option<PlayerId>,
        agenda: &mut Agenda,
    ) {
        let Some(table) = self.held.get_mut(&id) else { return };
        table.audience_mut().greet(socket, spectator);
        agenda.touch(Dirty::Game(id));
        if spectator.is_some() {
            self.watching.insert((socket, id));
            agenda.emit(Event::Table(id, TableEvent::WatchersChanged));
        }
    }

    fn stop_watching_all(&mut self, socket: SocketId, agenda: &mut Agenda) {
        for id in Vec::from_iter(self.watched_by(socket)) {
            self.stop_watching(socket, id, agenda);
        }
    }

    fn stop_watching(&mut self, socket: SocketId, id: GameId, agenda: &mut Agenda) {
        if !self.watching.remove(&(socket, id)) {
            return;
        }
        if let Some(table) = self.held.get_mut(&id) {
            table.audience_mut().remove(socket);
        }
        agenda.emit(Event::Table(id, TableEvent::WatchersChanged));
    }

    fn hear_of_service(&mut self, event: &ServiceEvent, agenda: &mut Agenda) {
        let now = agenda.time();
        let to_each = match *event {
            ServiceEvent::StoodStill { since } if now - since < LONG_STAND_STILL => {
                Rare::ShortStandStill.reached();
                return self.overlook(since, agenda);
            }
            ServiceEvent::StoodStill { .. } => {
                Rare::LongStandStill.reached();
                tracing::warn!("the server stood still for a while: the turns in play start again");
                TableEvent::TurnRestarted
            }
            ServiceEvent::StoreFailed | ServiceEvent::StoreRecovered { .. } => {
                TableEvent::TurnRestarted
            }
            // This also has each table find out whether this node is now its steward.
            ServiceEvent::NodeLeft(node) => TableEvent::WatchedElsewhere { node, count: 0 },
            ServiceEvent::Started
            | ServiceEvent::Housekeeping
            | ServiceEvent::Counted(_)
            | ServiceEvent::ListingDue
            | ServiceEvent::Listed { .. }
            | ServiceEvent::Untold(_) => return,
        };
        self.held.values_mut().for_each(|table| table.hear(&to_each, &self.settings, agenda));
    }

    /// The clocks are put right at once. They are shown one by one, since all that work at once would
    /// be the next stand-still.
    fn overlook(&mut self, since: Time, agenda: &mut Agenda) {
        let now = agenda.time();
        self.held.values_mut().for_each(|table| table.overlook(since, now));
        for (table, place) in self.in_order().filter(|table| !table.game().is_over()).zip(0..) {
            agenda.arm(Timer::GameAgain(table.game().id), now + CORRECTION_INTERVAL * place);
        }
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        let Index { invites, seats, unfinished, bot_games } = &self.index;
        self.held.len() + self.watching.len() + invites.len() + seats.len() + unfinished + bot_games
            == 0
    }
}

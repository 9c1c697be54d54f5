//! Owns who is present, their accounts, and each player's set of games.

mod directory;
mod player;
mod seats;
#[cfg(test)]
mod tests;

use std::time::Duration;

use foldhash::HashMap;
use noughts_protocol::{self as wire, GameId, PlayerId, ServerMessage};

use self::directory::Directory;
pub(super) use self::player::Player;
use super::agenda::{Agenda, Dirty, Timer, To};
use super::effect::SocketId;
use super::event::{Debt, Event, GameEvent, PlayerEvent, ServiceEvent, Sighting, SocketEvent};
use super::job::KEEP_LOADED;
use super::rare::Rare;
use crate::account::Account;
use crate::base::time::Time;
use crate::game::{Change, Game, Role};
use crate::store::NodeId;

pub(super) struct Players {
    /// Everyone connected here or seated at a game in memory, and some who just were.
    held: HashMap<PlayerId, Player>,
    /// Someone who is on several nodes counts on the oldest.
    online: usize,
    /// Empty with a shared store, which knows of everyone.
    directory: Directory,
    shared_as: Option<NodeId>,
    grace: Duration,
}

impl Players {
    pub(super) fn new(grace: Duration, shared_as: Option<NodeId>) -> Players {
        Players {
            held: HashMap::default(),
            online: 0,
            directory: Directory::default(),
            shared_as,
            grace,
        }
    }

    pub(super) fn get(&self, id: PlayerId) -> Option<&Player> {
        self.held.get(&id)
    }

    pub(super) fn account(&self, id: PlayerId) -> Option<&Account> {
        self.get(id)?.account()
    }

    pub(super) fn online(&self) -> usize {
        self.online
    }

    /// The player's sockets on this node.
    pub(super) fn sockets(&self, id: PlayerId) -> &[SocketId] {
        self.get(id).map_or(&[], Player::sockets)
    }

    pub(super) fn sight(&self, id: PlayerId) -> Sighting {
        match self.get(id).filter(|player| player.is_known()) {
            Some(player) if !player.sockets().is_empty() => Sighting::OnThisNode,
            Some(player) if player.is_online() => Sighting::OnAnother,
            None if self.shared_as.is_some() => Sighting::Unknown,
            Some(_) | None => Sighting::Nowhere,
        }
    }

    pub(super) fn connected_here(&self) -> impl Iterator<Item = PlayerId> {
        self.held.iter().filter(|(_, player)| !player.sockets().is_empty()).map(|(&id, _)| id)
    }

    /// The latest of the player's unfinished games that is not slow.
    pub(super) fn current_game(&self, id: PlayerId) -> Option<GameId> {
        self.get(id)?.seats().current()
    }

    /// The challenges that wait for the player are among them.
    pub(super) fn unfinished_games(&self, id: PlayerId) -> impl Iterator<Item = GameId> {
        self.get(id).into_iter().flat_map(|player| player.seats().unfinished())
    }

    pub(super) fn games_with_role(&self, id: PlayerId, role: Role) -> impl Iterator<Item = GameId> {
        self.get(id).into_iter().flat_map(move |player| player.seats().with_role(role))
    }

    /// Some may come twice.
    pub(super) fn find_online(&self, part_of_name: &str) -> impl Iterator<Item = PlayerId> {
        self.directory.find(part_of_name)
    }

    /// Passes the change on to the player's games, and drops a player whom nothing needs.
    /// With a shared store, only games in memory need their players. Says whether they are still held.
    pub(super) fn review(&mut self, id: PlayerId, is_needed: bool, agenda: &mut Agenda) -> bool {
        let Some(player) = self.held.get(&id) else { return false };
        player.seats().all().for_each(|game| agenda.touch(Dirty::Game(game)));
        let is_playing = self.shared_as.is_none() && player.seats().current().is_some();
        if let Some(at) = player.next_change(agenda.time()) {
            agenda.arm(Timer::Player(id), at);
        } else if player.sockets().is_empty() && !is_playing && !is_needed {
            self.held.remove(&id);
            agenda.disarm(Timer::Player(id));
            return false;
        }
        true
    }

    pub(super) fn hear(&mut self, event: &Event, agenda: &mut Agenda) {
        match *event {
            Event::Game(ref event) => self.hear_of_game(event, agenda),
            Event::Player(id, ref event) => self.hear_of_player(id, event, agenda),
            Event::Socket(socket, ref event) => self.hear_of_socket(socket, event, agenda),
            Event::Service(ref event) => self.hear_of_service(event, agenda),
            Event::Table(..) | Event::Tournament(..) => {}
        }
    }

    fn hear_of_game(&mut self, event: &GameEvent, agenda: &mut Agenda) {
        let game = &event.game;
        match event.change {
            // The store says with each player where they sit, but for a lone server's live games.
            Change::Found if game.is_over() || game.is_slow() || self.shared_as.is_some() => {}
            Change::Opened | Change::Started | Change::Found => {
                for person in game.party() {
                    self.seat(
                        person,
                        game,
                        event.moves_on && event.seated.contains(&person),
                        agenda,
                    );
                }
            }
            Change::Ended => {
                game.people().for_each(|id| {
                    self.reseat(id, agenda, |player| player.finish(game.id, game.closes()))
                });
            }
            Change::BotTookOver(displaced) => self.reseat(displaced, agenda, |player| {
                player.finish(game.id, Time::ZERO);
                player.seats_mut().get_up(game.id);
            }),
            Change::Renamed
            | Change::Moved
            | Change::TakenBack
            | Change::Offered
            | Change::Continued => {}
        }
    }

    fn seat(&mut self, id: PlayerId, game: &Game, moves_on: bool, agenda: &mut Agenda) {
        let Some(role) = game.role_of(id) else { return };
        if role == Role::Live {
            self.held.entry(id).or_default();
        }
        self.reseat(id, agenda, |player| {
            let seats = player.seats_mut();
            if let Some(previous) = game.previous {
                seats.get_up(previous);
            }
            if moves_on {
                seats.move_on();
            }
            seats.sit_down(game.id, role);
        });
    }

    /// As `change`, but it touches their finished games first, since the change may get them up from those.
    fn reseat(&mut self, id: PlayerId, agenda: &mut Agenda, change: impl FnOnce(&mut Player)) {
        let finished = self.get(id).into_iter().flat_map(|player| player.seats().finished());
        finished.for_each(|game| agenda.touch(Dirty::Game(game)));
        self.change(id, agenda, change);
    }

    fn hear_of_player(&mut self, id: PlayerId, event: &PlayerEvent, agenda: &mut Agenda) {
        let (now, gone_from) = (agenda.time(), agenda.time() + self.grace);
        match *event {
            PlayerEvent::Loaded(ref stored) => {
                self.held.entry(id).or_default();
                self.change(id, agenda, |player| player.load(stored, now + KEEP_LOADED));
            }
            PlayerEvent::Followed(ref followed) => {
                let (own, grace) = (self.shared_as.unwrap_or_default(), self.grace);
                self.held.entry(id).or_default();
                self.change(id, agenda, |player| player.follow(followed, own, now + KEEP_LOADED));
                self.change(id, agenda, |player| player.recall_absence(followed, own, now, grace));
            }
            PlayerEvent::Updated(ref identity) => {
                let mut is_renamed = false;
                self.change(id, agenda, |player| is_renamed = player.update(identity));
                if is_renamed {
                    let player = wire::Player::new(id, identity.name.clone());
                    agenda.send(To::Player(id), ServerMessage::Renamed { player });
                }
            }
            PlayerEvent::Rated(standing) => self.change(id, agenda, |player| player.rate(standing)),
            PlayerEvent::Forgotten => {
                let player = self.held.entry(id).or_default();
                player.seats().all().for_each(|game| agenda.touch(Dirty::Game(game)));
                for &socket in player.sockets() {
                    agenda.emit(Event::Socket(socket, SocketEvent::Dismissed(id)));
                }
                self.change(id, agenda, |player| *player = Player::forgotten());
            }

            PlayerEvent::GotUp(game) => {
                self.change(id, agenda, |player| player.seats_mut().get_up(game));
                agenda.touch(Dirty::Game(game));
            }
            PlayerEvent::ReportedBy { node, online, is_looking } => {
                // Anyone else is either deleted, or about to be read with their presence.
                if self.account(id).is_some() {
                    // A node that they have just come to does not know whether they look here.
                    let is_news = online
                        && self.get(id).is_some_and(|player| {
                            !player.is_on(node) && !player.sockets().is_empty()
                        });
                    let counted = self.online;
                    self.change(id, agenda, |player| player.set_node(node, online, is_looking));
                    if self.online != counted || is_news {
                        agenda.emit(Event::Service(ServiceEvent::Untold(Debt::Presence(id))));
                    }
                }
            }
            PlayerEvent::Excused => {
                self.held.entry(id).or_default();
                self.change(id, agenda, |player| player.excuse(gone_from));
            }
            PlayerEvent::BeganSeeking(_)
            | PlayerEvent::StoppedSeeking
            | PlayerEvent::SeekDropped
            | PlayerEvent::Shuns(_)
            | PlayerEvent::PresenceChanged
            | PlayerEvent::Seen => {}
        }
    }

    fn hear_of_socket(&mut self, socket: SocketId, event: &SocketEvent, agenda: &mut Agenda) {
        match *event {
            SocketEvent::Welcomed { player: id, lag, .. } => {
                self.change(id, agenda, |player| player.attach(socket, lag));
                if let Some(player) = self.held.get_mut(&id) {
                    note_seen(id, player, agenda);
                }
            }
            SocketEvent::Closed(Some(id)) => {
                self.change(id, agenda, |player| player.detach(socket))
            }
            // A deadline that has moved is found when its timer fires.
            SocketEvent::LagMeasured { player, round_trip } => {
                if let Some(player) = self.held.get_mut(&player) {
                    player.set_lag(round_trip);
                }
            }
            SocketEvent::Closed(None)
            | SocketEvent::CameTo { .. }
            | SocketEvent::Recapped(_)
            | SocketEvent::LookedAt { .. }
            | SocketEvent::Subscribed(_)
            | SocketEvent::Unsubscribed
            | SocketEvent::Dismissed(_) => {}
        }
    }

    fn hear_of_service(&mut self, event: &ServiceEvent, agenda: &mut Agenda) {
        match *event {
            ServiceEvent::StoodStill { since } | ServiceEvent::StoreRecovered { since } => {
                self.extend_graces(since, agenda)
            }
            ServiceEvent::NodeLeft(node) => self.cut_off(node, agenda),
            ServiceEvent::Housekeeping => {
                self.held.iter_mut().for_each(|(&id, player)| note_seen(id, player, agenda))
            }
            ServiceEvent::Started
            | ServiceEvent::StoreFailed
            | ServiceEvent::Counted(_)
            | ServiceEvent::ListingDue
            | ServiceEvent::Listed { .. }
            | ServiceEvent::Untold(_) => {}
        }
    }

    /// Nobody could be sure of coming back from `since` until now, so that time does not count.
    fn extend_graces(&mut self, since: Time, agenda: &mut Agenda) {
        let now = agenda.time();
        for (&id, player) in &mut self.held {
            let Some(gone_from) = player.gone_from().filter(|&at| at > since) else { continue };
            Rare::GraceExtended.reached();
            player.begin_grace((gone_from + (now - since)).min(now + self.grace));
            if gone_from <= now {
                agenda.touch(Dirty::Player(id));
            }
        }
    }

    fn cut_off(&mut self, node: NodeId, agenda: &mut Agenda) {
        let there = self.held.iter().filter(|(_, player)| player.is_on(node));
        let mut there = Vec::from_iter(there.map(|(&id, _)| id));
        // So that a simulation repeats exactly.
        there.sort_unstable();
        for id in there {
            self.change(id, agenda, |player| player.set_node(node, false, false));
            agenda.emit(Event::Player(id, PlayerEvent::Excused));
        }
    }

    /// Has the player reviewed, and keeps the count, the directory and the grace in step with their presence.
    fn change(&mut self, id: PlayerId, agenda: &mut Agenda, change: impl FnOnce(&mut Player)) {
        let Some(player) = self.held.get_mut(&id) else { return };
        let own = self.shared_as.unwrap_or_default();
        let (was_online, was_counted) = (player.is_online(), player.counts_on(own));
        let name = player.public_name();
        change(player);
        if self.shared_as.is_none() {
            self.directory.change(id, name, player.public_name());
        }
        self.online = self.online + usize::from(player.counts_on(own)) - usize::from(was_counted);
        agenda.touch(Dirty::Player(id));
        if player.is_online() != was_online {
            player.stop_excusing();
            player.begin_grace(agenda.time() + self.grace);
            agenda.emit(Event::Player(id, PlayerEvent::PresenceChanged));
        }
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.held.is_empty() && self.online == 0 && self.directory.is_empty()
    }
}

/// Keeps a player from being pruned.
fn note_seen(id: PlayerId, player: &mut Player, agenda: &mut Agenda) {
    if player.see(agenda.time()) {
        agenda.emit(Event::Player(id, PlayerEvent::Seen));
    }
}

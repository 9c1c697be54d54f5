//! The lobby's list: made when someone needs it, and sent whole, so that it always settles on the truth.

use std::cmp::Reverse;
use std::time::Duration;

use noughts_protocol::{ListedGame, ListedSeek, Lobby, ServerMessage, Status};
use noughts_rules::Mark;

use super::jobs::Step;
use super::table::Table;
use super::timers::Timer;
use super::{Effect, Frame, Hub, SocketId};
use crate::base::time::Time;
use crate::lobby::Subscribers;

const MOST_LISTED: usize = 50;
const EDITION_INTERVAL: Duration = Duration::from_millis(250);
/// Making the list reads every game. Beyond this many games and subscribers, a newcomer
/// is first sent the last edition rather than a new one.
const CROWD: usize = 200;

pub(super) struct Listing {
    subscribers: Subscribers<SocketId>,
    frame: Frame,
    edition: u64,
    next_edition: Time,
    stale: bool,
}

impl Listing {
    pub(super) fn new() -> Listing {
        let frame = Frame::of(&ServerMessage::Lobby(Lobby::default()));
        Listing {
            subscribers: Subscribers::new(),
            frame,
            edition: 0,
            next_edition: Time::ZERO,
            stale: true,
        }
    }

    pub(super) fn unsubscribe(&mut self, socket: SocketId) {
        self.subscribers.remove(socket);
    }
}

impl Table {
    /// Orders games in play by how worth watching they are.
    pub(super) fn appeal(&self) -> (u32, bool) {
        (self.watcher_count(), self.game.is_between_people())
    }

    fn listed(&self) -> ListedGame {
        let game = &self.game;
        let mut listed = ListedGame::new(game.id, game.terms.variant, self.watcher_count());
        (listed.x, listed.o) = (game.seats.x.clone(), game.seats.o.clone());
        listed.clock = game.terms.clock;
        listed
    }
}

impl Hub {
    pub(super) fn subscribe(&mut self, socket: SocketId, on: bool) -> Step {
        if !on {
            self.listing.unsubscribe(socket);
            return Ok(None);
        }
        if self.listing.subscribers.count() + self.tables.len() < CROWD {
            self.listing.next_edition = Time::ZERO;
        }
        self.refresh_listing();
        self.listing.subscribers.mark_served(socket, self.listing.edition, self.now.time);
        self.effects.push(Effect::Send(socket, self.listing.frame.clone()));
        self.arm_lobby();
        Ok(None)
    }

    pub(super) fn lobby_changed(&mut self) {
        if !std::mem::replace(&mut self.listing.stale, true) {
            self.arm_lobby();
        }
    }

    pub(super) fn lobby_falls_due(&mut self) -> Step {
        self.refresh_listing();
        let listing = &mut self.listing;
        let due = listing.subscribers.take_due(listing.edition, self.now.time);
        self.effects
            .extend(due.into_iter().map(|socket| Effect::Send(socket, listing.frame.clone())));
        self.arm_lobby();
        Ok(None)
    }

    fn arm_lobby(&mut self) {
        let Listing { subscribers, edition, next_edition, stale, .. } = &self.listing;
        let rebuild =
            subscribers.deadline(edition + 1).filter(|_| *stale).map(|at| at.max(*next_edition));
        if let Some(at) = rebuild.into_iter().chain(subscribers.deadline(*edition)).min() {
            self.timers.arm(Timer::Lobby, at);
        }
    }

    fn refresh_listing(&mut self) {
        if !self.listing.stale || self.now.time < self.listing.next_edition {
            return;
        }
        let frame = Frame::of(&ServerMessage::Lobby(self.lobby()));
        let listing = &mut self.listing;
        (listing.stale, listing.next_edition) = (false, self.now.time + EDITION_INTERVAL);
        if frame.text != listing.frame.text {
            (listing.frame, listing.edition) = (frame, listing.edition + 1);
        }
    }

    fn lobby(&self) -> Lobby {
        let (mut open, mut live) = (Vec::new(), Vec::new());
        for table in self.tables.values().filter(|table| !table.game.terms.private) {
            match table.game.status() {
                Status::Waiting
                    if !Mark::BOTH.into_iter().any(|mark| self.is_gone(table, mark)) =>
                {
                    open.push(&**table)
                }
                Status::Playing => live.push(&**table),
                _ => {}
            }
        }
        let seeks = self
            .pools
            .counts()
            .map(|((variant, clock), count)| ListedSeek::new(variant, clock, count as u32));
        let open = first(open, |table| (table.game.touched, table.game.id));
        let live = first(live, |table| (Reverse(table.appeal()), table.game.id));
        let mut lobby = Lobby::default();
        lobby.online = self.census.online as u32;
        lobby.seeks =
            first(seeks.collect(), |seek| (Reverse(seek.count), seek.variant, seek.clock));
        lobby.open = open.into_iter().map(Table::listed).collect();
        lobby.live = live.into_iter().map(Table::listed).collect();
        lobby
    }
}

fn first<T, K: Ord>(mut items: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    if items.len() > MOST_LISTED {
        items.select_nth_unstable_by_key(MOST_LISTED, &key);
        items.truncate(MOST_LISTED);
    }
    items.sort_unstable_by_key(key);
    items
}

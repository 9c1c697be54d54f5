//! Who watches a game, and what everyone at it has been shown.

use std::collections::BTreeMap;
use std::mem::take;
use std::time::Duration;

use noughts_protocol::{self as wire, PlayerId, Presence, ServerMessage};
use noughts_rules::{ByMark, Mark};

use super::surroundings::Whereabouts;
use crate::base::time::Time;
use crate::game::Game;
use crate::hub::agenda::{Agenda, Only, To};
use crate::hub::effect::SocketId;
use crate::store::NodeId;

const WATCHERS_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(in crate::hub) struct Audience {
    watchers: BTreeMap<SocketId, PlayerId>,
    elsewhere: BTreeMap<NodeId, u32>,
    /// Sockets that have come since the last review.
    newcomers: Vec<SocketId>,
    shown: Option<Shown>,
    /// The game was only read from the store, so its first review has no news for anyone.
    is_informed: bool,
}

#[derive(Clone, Copy)]
struct Shown {
    gist: Gist,
    presence: Presence,
    presence_at: Time,
}

/// What makes one sending of a state differ from the last, but for the passing of time.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Gist {
    pub seq: u64,
    pub clock_runs: bool,
    pub rematch_offer: Option<(Mark, Time)>,
    pub claims: ByMark<Option<Time>>,
}

impl Audience {
    pub(super) fn informed() -> Audience {
        Audience { is_informed: true, ..Audience::default() }
    }

    /// The spectators on this node.
    pub(in crate::hub) fn sockets(&self) -> impl ExactSizeIterator<Item = SocketId> {
        self.watchers.keys().copied()
    }

    /// Those of them whose players have a seat in the game.
    pub(super) fn sockets_of(&self, game: &Game) -> Vec<SocketId> {
        let seated = self.watchers.iter().filter(|&(_, &player)| game.mark_of(player).is_some());
        seated.map(|(&socket, _)| socket).collect()
    }

    pub(super) fn count(&self) -> u32 {
        self.watchers.len() as u32 + self.elsewhere.values().sum::<u32>()
    }

    pub(super) fn greet(&mut self, socket: SocketId, spectator: Option<PlayerId>) {
        self.newcomers.push(socket);
        self.watchers.extend(spectator.map(|player| (socket, player)));
    }

    pub(super) fn remove(&mut self, socket: SocketId) {
        self.watchers.remove(&socket);
    }

    pub(super) fn take_over(&mut self, other: Audience) {
        self.watchers = other.watchers;
    }

    pub(super) fn set_elsewhere(&mut self, node: NodeId, count: u32) {
        self.elsewhere.remove(&node);
        self.elsewhere.extend((count > 0).then_some((node, count)));
    }

    /// When a changed number of watchers may be announced.
    pub(super) fn count_due(&self) -> Option<Time> {
        let stale = self.shown.as_ref().filter(|shown| shown.presence.watchers != self.count())?;
        Some(stale.presence_at + WATCHERS_INTERVAL)
    }

    /// Sends everyone what has changed, and the newcomers the rest too.
    pub(super) fn show(
        &mut self,
        game: &Game,
        gist: Gist,
        seats: ByMark<Whereabouts>,
        state: impl FnOnce() -> wire::Game,
        agenda: &mut Agenda,
    ) {
        let (now, newcomers) = (agenda.time(), take(&mut self.newcomers));
        let presence =
            Presence::new(game.id, seats.x.attendance(), seats.o.attendance(), self.count());
        if take(&mut self.is_informed) {
            self.shown = Some(Shown { gist, presence, presence_at: Time::ZERO });
        }
        let to = |only| To::Table {
            game: game.id,
            players: Mark::BOTH.map(|mark| game.person(mark)),
            only,
        };
        let state = || ServerMessage::Game(Box::new(state()));
        match self.shown.map(|shown| shown.gist) {
            Some(shown) if shown == gist && newcomers.is_empty() => {}
            Some(shown) if shown == gist => agenda.send(To::Sockets(newcomers.clone()), state()),
            Some(shown) if shown == Gist { claims: shown.claims, ..gist } => {
                agenda.send(to(Only::FeaturedAnd(newcomers.clone())), state())
            }
            Some(_) | None => agenda.send(to(Only::Everyone), state()),
        }

        let count_is_due = self.count_due().is_some_and(|at| at <= now);
        let same_seats =
            |shown: &&mut Shown| (shown.presence.x, shown.presence.o) == (presence.x, presence.o);
        if let Some(shown) = self.shown.as_mut().filter(same_seats).filter(|_| !count_is_due) {
            shown.gist = gist;
            if !newcomers.is_empty() {
                agenda.send(To::Sockets(newcomers), ServerMessage::Presence(presence));
            }
        } else {
            self.shown = Some(Shown { gist, presence, presence_at: now });
            agenda.send(to(Only::Everyone), ServerMessage::Presence(presence));
        }
    }
}

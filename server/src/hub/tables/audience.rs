//! Who watches a game, and what everyone at it has been shown.

use std::collections::BTreeMap;
use std::mem::take;
use std::time::Duration;

use noughts_protocol::{self as wire, PlayerId, Presence, ServerMessage};
use noughts_rules::{ByMark, Mark};

use super::surroundings::Whereabouts;
use crate::base::time::Time;
use crate::game::Game;
use crate::hub::agenda::{Agenda, Only, Party, To};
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
    /// Absent while no clock runs.
    pub clock_since: Option<Time>,
    /// When a binding game is lost for want of a first move.
    pub forfeit: Option<Time>,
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

    pub(in crate::hub) fn count(&self) -> u32 {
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

    pub(super) fn set_all_elsewhere(&mut self, watchers: &[(NodeId, u32)]) {
        self.elsewhere = watchers.iter().copied().collect();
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
        let is_unknown = seats.x == Whereabouts::Unknown || seats.o == Whereabouts::Unknown;
        if is_unknown && self.is_informed {
            return;
        }
        let (now, newcomers) = (agenda.time(), take(&mut self.newcomers));
        let presence =
            Presence::new(game.id, seats.x.attendance(), seats.o.attendance(), self.count());
        let mut presence_at = self.shown.map_or(Time::ZERO, |shown| shown.presence_at);
        if take(&mut self.is_informed) {
            self.shown = Some(Shown { gist, presence, presence_at });
        }
        let table = |only| Some(To::Table(Party::of(game), only));
        let just_newcomers = || (!newcomers.is_empty()).then(|| To::Sockets(newcomers.clone()));

        let old = self.shown.map(|shown| shown.gist);
        let only_waits_differ = old.is_some_and(|old| old == Gist { claims: old.claims, ..gist });
        let state_to = match old {
            Some(old) if old == gist => just_newcomers(),
            _ if only_waits_differ => table(Only::FeaturedAnd(newcomers.clone())),
            Some(_) | None => table(Only::Everyone),
        };
        let is_recounted = self.count_due().is_some_and(|at| at <= now);
        let same_seats = |old: &Presence| (old.x, old.o) == (presence.x, presence.o);
        let standing =
            self.shown.map(|shown| shown.presence).filter(|old| same_seats(old) && !is_recounted);
        let presence_to = if is_unknown {
            // Everyone is told once it is known, since it then differs from this.
            None
        } else if standing.is_some() {
            just_newcomers()
        } else {
            presence_at = now;
            table(Only::Everyone)
        };
        self.shown = Some(Shown { gist, presence: standing.unwrap_or(presence), presence_at });

        // A wait is told after the absence that causes it.
        let (early, late) = match only_waits_differ && newcomers.is_empty() {
            true => (presence_to, None),
            false => (None, presence_to),
        };
        if let Some(to) = early {
            agenda.send(to, ServerMessage::Presence(presence));
        }
        if let Some(to) = state_to {
            agenda.send(to, ServerMessage::Game(Box::new(state())));
        }
        if let Some(to) = late {
            agenda.send(to, ServerMessage::Presence(presence));
        }
    }

    /// The state has changed in a way that its gist does not show.
    pub(super) fn outdate(&mut self) {
        if let Some(shown) = &mut self.shown {
            shown.gist.seq = 0;
        }
    }
}

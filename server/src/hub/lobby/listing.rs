//! The lobby's lists: read off an index, and sent whole, so that they always settle on the truth.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::mem::take;
use std::time::Duration;

use foldhash::HashMap;
use noughts_protocol::{
    self as wire, Feature, Features, GameId, ListedGame, ListedSeek, ListedTournament,
    ServerMessage,
};

use super::pairing::Pools;
use crate::account::name;
use crate::base::time::Time;
use crate::game::{Needs, Vocabulary};
use crate::hub::agenda::{Agenda, Dirty, Timer};
use crate::hub::billing::{Billing, Spot};
use crate::hub::effect::{Effect, Frame, SocketId};
use crate::hub::subscribers::{Pace, Subscribers};
use crate::store::MOST_LISTED;

const PACE: Pace = Pace {
    // A little over half a second, so that jitter on the way never makes three in one.
    each: Duration::from_millis(520),
    // At most 2,000 lists a second leave the server: a crowd's lobby slows down, and moves do not.
    burst: 10,
    burst_interval: Duration::from_millis(5),
};
const EDITION_INTERVAL: Duration = Duration::from_millis(250);
/// How often a node with subscribers reads the lists from a shared store.
const READING_INTERVAL: Duration = Duration::from_millis(500);
/// Beyond this many subscribers, a newcomer is first sent the last edition rather than a new one.
const CROWD: usize = 200;

const FIRST_OPEN: Spot = Spot::Open { since: Time::ZERO };
const FIRST_LIVE: Spot =
    Spot::Live { is_stalled: false, watchers: Reverse(u32::MAX), against_bot: false };

/// What was last read from a shared store. The count is kept too, so that it is never ahead of the lists.
#[derive(Default)]
struct Reading {
    games: HashMap<GameId, ListedGame>,
    online: usize,
}

pub(super) struct Listing {
    games: BTreeSet<Billing>,
    /// With a shared store the games are those last read from it, and not those in memory.
    read: Option<Reading>,
    subscribers: Subscribers,
    /// What each subscriber's features meet.
    met: HashMap<SocketId, Needs>,
    newcomers: Vec<SocketId>,
    /// The current lists, once for each set of needs.
    frames: [Frame; Needs::ALL.len()],
    edition: u64,
    next_edition: Time,
    is_stale: bool,
    vocabulary: Vocabulary,
}

impl Listing {
    pub(super) fn new(vocabulary: Vocabulary, is_shared: bool) -> Listing {
        let empty = Frame::of(ServerMessage::Lobby(wire::Lobby::default()));
        Listing {
            games: BTreeSet::new(),
            read: is_shared.then(Reading::default),
            subscribers: Subscribers::default(),
            met: HashMap::default(),
            newcomers: Vec::new(),
            frames: Needs::ALL.map(|_| empty.clone()),
            edition: 0,
            next_edition: Time::ZERO,
            is_stale: true,
            vocabulary,
        }
    }

    pub(super) fn most_watched(&self, features: Features) -> Option<GameId> {
        self.first(1, FIRST_LIVE, features).next().map(|(_, game)| game)
    }

    pub(super) fn subscribe(&mut self, socket: SocketId, features: Features, agenda: &mut Agenda) {
        self.met.insert(socket, Needs::met_by(features));
        self.newcomers.push(socket);
        if self.subscribers.count() < CROWD {
            self.next_edition = Time::ZERO;
        }
        agenda.touch(Dirty::Lobby);
        self.keep_reading(agenda);
    }

    pub(super) fn keep_reading(&self, agenda: &mut Agenda) {
        if self.read.is_some() && self.subscribers.count() + self.newcomers.len() > 0 {
            agenda.arm(Timer::Listing, agenda.time() + READING_INTERVAL);
        }
    }

    pub(super) fn replace(
        &mut self,
        games: &[(Billing, ListedGame)],
        online: usize,
        agenda: &mut Agenda,
    ) {
        self.games = games.iter().map(|&(billing, _)| billing).collect();
        let games = games.iter().map(|(billing, listed)| (billing.game, listed.clone())).collect();
        self.read = Some(Reading { games, online });
        self.changed(agenda);
    }

    pub(super) fn unsubscribe(&mut self, socket: SocketId) {
        self.subscribers.remove(socket);
        self.met.remove(&socket);
    }

    pub(super) fn rebill(
        &mut self,
        old: Option<Billing>,
        new: Option<Billing>,
        agenda: &mut Agenda,
    ) {
        if self.read.is_none() {
            if let Some(old) = &old {
                self.games.remove(old);
            }
            self.games.extend(new);
            self.changed(agenda);
        }
    }

    /// The lists are made when the timer fires, by which time the change is whole.
    pub(super) fn changed(&mut self, agenda: &mut Agenda) {
        if !std::mem::replace(&mut self.is_stale, true) {
            self.arm(agenda);
        }
    }

    pub(super) fn review(
        &mut self,
        online: usize,
        pools: &Pools,
        describe: impl Fn(GameId) -> Option<ListedGame>,
        tournaments: impl Fn() -> Vec<ListedTournament>,
        agenda: &mut Agenda,
    ) {
        let now = agenda.time();
        if self.is_stale && now >= self.next_edition {
            let mut last: Option<(wire::Lobby, Frame)> = None;
            let tournaments = tournaments();
            let frames = Needs::ALL.map(|met| {
                let lists = self.compose(met.features(), online, pools, &describe, &tournaments);
                // They are mostly the same, and then serialised once.
                let same =
                    last.take().filter(|(earlier, _)| *earlier == lists).map(|(_, frame)| frame);
                let frame = same
                    .unwrap_or_else(|| Frame::of(ServerMessage::Lobby(with_tags(lists.clone()))));
                last.insert((lists, frame)).1.clone()
            });
            self.publish(frames, now);
        }
        let newcomers = take(&mut self.newcomers);
        newcomers
            .iter()
            .for_each(|&socket| self.subscribers.mark_served(socket, self.edition, now));
        for socket in
            newcomers.into_iter().chain(self.subscribers.take_due(self.edition, PACE, now))
        {
            let frame = &self.frames[self.met.get(&socket).map_or(0, |met| met.number().into())];
            agenda.ask(Effect::Send(socket, frame.clone()));
        }
        self.arm(agenda);
    }

    fn publish(&mut self, frames: [Frame; Needs::ALL.len()], now: Time) {
        (self.is_stale, self.next_edition) = (false, now + EDITION_INTERVAL);
        if frames.iter().zip(&self.frames).any(|(new, old)| *new.text != *old.text) {
            (self.frames, self.edition) = (frames, self.edition + 1);
        }
    }

    fn arm(&self, agenda: &mut Agenda) {
        let next = self.subscribers.deadline(self.edition + 1, PACE).filter(|_| self.is_stale);
        let next = next.map(|at| at.max(self.next_edition));
        if let Some(at) =
            next.into_iter().chain(self.subscribers.deadline(self.edition, PACE)).min()
        {
            agenda.arm(Timer::Lobby, at);
        }
    }

    fn compose(
        &self,
        features: Features,
        online: usize,
        pools: &Pools,
        describe: impl Fn(GameId) -> Option<ListedGame>,
        tournaments: &[ListedTournament],
    ) -> wire::Lobby {
        let addressee = self.vocabulary.of(features);
        let seeks = pools
            .counts()
            .take(MOST_LISTED)
            .filter(|&((variant, _, opening), _)| addressee.knows_rules(variant, opening));
        let describe = |(spot, game)| {
            let read = self.read.as_ref().map(|read| read.games.get(&game).cloned());
            let mut listed = read.unwrap_or_else(|| describe(game))?;
            listed.stalled = matches!(spot, Spot::Live { is_stalled: true, .. });
            Some(listed)
        };
        let list = |from| self.first(MOST_LISTED, from, features).filter_map(describe).collect();
        let mut lobby = wire::Lobby::default();
        lobby.online = self.read.as_ref().map_or(online, |read| read.online) as u32;
        lobby.seeks = seeks
            .map(|((variant, clock, opening), count)| {
                let mut listed = ListedSeek::new(variant, clock, count as u32);
                listed.opening = opening;
                listed
            })
            .collect();
        (lobby.open, lobby.live) = (list(FIRST_OPEN), list(FIRST_LIVE));
        let can_enter = |listed: &&ListedTournament| {
            features.has(Feature::Games) && addressee.knows_rules(listed.variant, listed.opening)
        };
        lobby.tournaments.extend(tournaments.iter().filter(can_enter).cloned());
        lobby
    }

    /// The top of the list that begins at `from`, as a client with these features sees it.
    fn first(
        &self,
        most: usize,
        from: Spot,
        features: Features,
    ) -> impl Iterator<Item = (Spot, GameId)> {
        let same_list = |spot| std::mem::discriminant(&spot) == std::mem::discriminant(&from);
        let top = |needs| {
            let start = Billing { needs, spot: from, game: GameId::from_bits(0), watchers: 0 };
            let listed = self
                .games
                .range(start..)
                .take_while(move |next| next.needs == needs && same_list(next.spot));
            listed.take(most).map(|billing| (billing.spot, billing.game))
        };
        let met = Needs::ALL.into_iter().filter(|needs| needs.are_within(Needs::met_by(features)));
        BTreeSet::from_iter(met.flat_map(top)).into_iter().take(most)
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        (self.read.is_some() || self.games.is_empty())
            && self.subscribers.count() + self.met.len() == 0
    }
}

/// Among the open games one chooses whom to play, so there no name may pass for another.
fn with_tags(mut lobby: wire::Lobby) -> wire::Lobby {
    let hosts = Vec::from_iter(
        lobby.open.iter_mut().filter_map(|game| game.x.as_mut().or(game.o.as_mut())),
    );
    let tags = name::tags(hosts.iter().map(|seat| (seat.id, &seat.name)));
    hosts.into_iter().zip(tags).for_each(|(seat, tag)| seat.tag = tag);
    lobby
}

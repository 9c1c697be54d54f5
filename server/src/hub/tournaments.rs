//! Owns the tournaments in memory: all that are open, and those that have ended while anyone looks.
//!
//! It learns of pairings and results from the games' own events. No other part knows of it.

mod followers;
mod outage;
mod venue;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use foldhash::HashMap;
use noughts_protocol::{ListedTournament, PlayerId, TournamentId};

pub(super) use self::venue::Venue;
use super::agenda::{Agenda, Dirty, Timer};
use super::effect::SocketId;
use super::event::{Event, GameEvent, ServiceEvent, Sighting, SocketEvent, TournamentEvent};
use crate::game::Change;
use crate::tournament::{Amendment, Bout, Part, Tournament};

const MOST_LISTED: usize = 20;
const MOST_FOLLOWED: usize = 16;

#[derive(Default)]
pub(super) struct Tournaments {
    /// Sorted, so that a simulation repeats exactly.
    held: BTreeMap<TournamentId, Venue>,
    /// Their organisers, and whoever has ever entered.
    people: BTreeSet<(PlayerId, TournamentId)>,
    /// Oldest first.
    followed: HashMap<SocketId, Vec<TournamentId>>,
    arenas_in_play: BTreeSet<TournamentId>,
}

fn all_of(player: PlayerId) -> RangeInclusive<(PlayerId, TournamentId)> {
    (player, TournamentId::from_bits(0))..=(player, TournamentId::from_bits(u64::MAX))
}

impl Tournaments {
    pub(super) fn get(&self, id: TournamentId) -> Option<&Venue> {
        self.held.get(&id)
    }

    pub(super) fn open(&self) -> usize {
        self.all_open().count()
    }

    pub(super) fn has_arena_in_play(&self) -> bool {
        !self.arenas_in_play.is_empty()
    }

    /// Those that the player organises or takes part in.
    pub(super) fn open_for(&self, player: PlayerId) -> impl Iterator<Item = TournamentId> {
        let own = self.of(player).map(Venue::tournament).filter(move |tournament| {
            let takes_part =
                tournament.entrant(player).is_some_and(|own| own.entry.part == Part::In);
            tournament.charter.is_open() && (takes_part || tournament.charter.organiser == player)
        });
        own.map(|tournament| tournament.charter.id)
    }

    /// Whether the player has a game in play in any of them.
    pub(super) fn keep_busy(&self, player: PlayerId) -> bool {
        let mut own = self.of(player).filter_map(|venue| venue.tournament().entrant(player));
        own.any(|entrant| entrant.tally.playing.is_some())
    }

    /// Whether this node must know where the player is.
    pub(super) fn need(&self, player: PlayerId) -> bool {
        self.of(player)
            .any(|venue| venue.is_attended() && venue.tournament().entrant(player).is_some())
    }

    pub(super) fn listed(&self) -> Vec<ListedTournament> {
        let mut public = Vec::from_iter(self.all_open().filter(|open| !open.charter.private));
        public.sort_by_key(|open| Reverse((open.entrants().len(), open.charter.touched)));
        public.into_iter().take(MOST_LISTED).map(Tournament::listed).collect()
    }

    fn all_open(&self) -> impl Iterator<Item = &Tournament> {
        self.held.values().map(Venue::tournament).filter(|held| held.charter.is_open())
    }

    fn of(&self, player: PlayerId) -> impl Iterator<Item = &Venue> {
        self.people.range(all_of(player)).filter_map(|(_, id)| self.held.get(id))
    }

    /// Tells its followers what has changed, sets its timers, and drops it if nobody needs it.
    /// Says whether it is still held.
    pub(super) fn review(
        &mut self,
        id: TournamentId,
        sight: impl Fn(PlayerId) -> Sighting,
        is_locked: bool,
        agenda: &mut Agenda,
    ) -> bool {
        let Some(venue) = self.held.get_mut(&id) else { return false };
        venue.review(sight, agenda);
        let tournament = venue.tournament();
        match tournament.charter.is_arena_in_play() {
            true => self.arenas_in_play.insert(id),
            false => self.arenas_in_play.remove(&id),
        };
        if is_locked || !venue.is_deserted(agenda.time()) {
            return true;
        }
        people_of(tournament).for_each(|person| _ = self.people.remove(&(person, id)));
        [Timer::Tournament(id), Timer::Standings(id)].into_iter().for_each(|at| agenda.disarm(at));
        self.held.remove(&id);
        false
    }

    pub(super) fn hear(&mut self, event: &Event, agenda: &mut Agenda) {
        match *event {
            Event::Game(ref event) => self.hear_of_game(event, agenda),
            Event::Tournament(id, ref event) => self.hear_of_tournament(id, event, agenda),
            Event::Player(id, ref event) => {
                self.tell_venues_of(id, |venue| venue.hear_of_player(id, event, agenda))
            }
            Event::Socket(_, SocketEvent::Welcomed { player, .. }) => {
                self.tell_venues_of(player, |venue| venue.welcome(player, agenda))
            }
            Event::Socket(socket, SocketEvent::Dismissed(_)) => self.unfollow_all(socket, agenda),
            Event::Socket(socket, SocketEvent::Closed(player)) => {
                self.unfollow_all(socket, agenda);
                let own = player.into_iter().flat_map(|player| self.people.range(all_of(player)));
                own.for_each(|&(_, id)| agenda.touch(Dirty::Tournament(id)));
            }
            Event::Service(
                ServiceEvent::StoodStill { since } | ServiceEvent::StoreRecovered { since },
            ) => self.held.values_mut().for_each(|venue| venue.note_outage(since, agenda)),
            Event::Table(..) | Event::Socket(..) | Event::Service(_) => {}
        }
    }

    fn hear_of_game(&mut self, event: &GameEvent, agenda: &mut Agenda) {
        if matches!(event.change, Change::Started | Change::Ended)
            && let Some(bout) = Bout::of(&event.game)
            && let Some(venue) = self.held.get_mut(&bout.tournament)
        {
            venue.count(bout, (!event.is_ours).then_some(event.game.touched), agenda);
        }
    }

    fn hear_of_tournament(
        &mut self,
        id: TournamentId,
        event: &TournamentEvent,
        agenda: &mut Agenda,
    ) {
        match *event {
            TournamentEvent::Found(ref found) => self.hold((**found).clone(), agenda),
            TournamentEvent::Amended(ref amendment) => self.amend(amendment, agenda),
            TournamentEvent::FollowedBy { socket, player } => {
                let Some(venue) = self.held.get_mut(&id) else { return };
                venue.followers_mut().add(socket, player);
                agenda.touch(Dirty::Tournament(id));
                let followed = self.followed.entry(socket).or_default();
                followed.retain(|&other| other != id);
                followed.push(id);
                if let Some(&oldest) = followed.first().filter(|_| followed.len() > MOST_FOLLOWED) {
                    self.unfollow(socket, oldest, agenda);
                }
            }
            TournamentEvent::LeftBy(socket) => self.unfollow(socket, id, agenda),
        }
    }

    fn amend(&mut self, amendment: &Amendment, agenda: &mut Agenda) {
        let id = amendment.tournament();
        match (self.held.get_mut(&id), amendment) {
            (None, Amendment::Opened(charter)) => {
                self.hold(Tournament::new(charter.clone()), agenda)
            }
            // It was opened just as this node started. Its job has it read.
            (None, _) => agenda.arm(Timer::Tournament(id), agenda.time()),
            (Some(_), Amendment::Opened(_) | Amendment::Paired(_)) => {}
            (Some(venue), Amendment::Charter(charter)) => venue.rewrite(charter.clone(), agenda),
            (Some(venue), Amendment::Entry(_, entry)) => {
                self.people.insert((entry.player, id));
                venue.enter(entry.clone(), agenda);
            }
        }
    }

    fn hold(&mut self, tournament: Tournament, agenda: &mut Agenda) {
        let id = tournament.charter.id;
        self.people.extend(people_of(&tournament).map(|person| (person, id)));
        let before = self.held.remove(&id);
        self.held.insert(id, Venue::new(tournament, before, agenda));
    }

    fn tell_venues_of(&mut self, player: PlayerId, mut tell: impl FnMut(&mut Venue)) {
        for (_, id) in self.people.range(all_of(player)) {
            if let Some(venue) = self.held.get_mut(id) {
                tell(venue);
            }
        }
    }

    fn unfollow_all(&mut self, socket: SocketId, agenda: &mut Agenda) {
        for id in self.followed.remove(&socket).into_iter().flatten() {
            self.unfollow(socket, id, agenda);
        }
    }

    fn unfollow(&mut self, socket: SocketId, id: TournamentId, agenda: &mut Agenda) {
        self.followed.entry(socket).and_modify(|followed| followed.retain(|&other| other != id));
        if let Some(venue) = self.held.get_mut(&id) {
            venue.followers_mut().remove(socket);
            agenda.touch(Dirty::Tournament(id));
        }
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.held.len() + self.people.len() + self.followed.len() + self.arenas_in_play.len() == 0
    }
}

fn people_of(tournament: &Tournament) -> impl Iterator<Item = PlayerId> {
    let entrants = tournament.entrants().iter().map(|entrant| entrant.entry.player);
    entrants.chain([tournament.charter.organiser])
}

//! Owns the seeks, who may be paired with whom or take which seat, and the lists of games to join or watch.

mod listing;
mod pairing;
#[cfg(test)]
mod tests;
mod vacancies;

use std::time::Duration;

use foldhash::{HashMap, HashSet};
use noughts_protocol::{Features, GameId, ListedGame, ListedTournament, PlayerId, ServerMessage};

use self::listing::Listing;
use self::pairing::Pools;
use self::vacancies::Vacancies;
use super::agenda::{Agenda, Dirty, Timer, To};
use super::billing::Vacancy;
use super::effect::SocketId;
use super::event::{
    Event, GameEvent, PlayerEvent, ServiceEvent, SocketEvent, TableEvent, TournamentEvent,
};
use crate::base::time::{Time, millis};
use crate::game::{Change, Vocabulary};
use crate::store::{NodeId, Seek};

/// How soon a seek tries again while the bot is full, or the seat that it would take is locked.
const RETRY: Duration = Duration::from_secs(1);

pub(super) struct Lobby {
    seeks: HashMap<PlayerId, Seek>,
    /// Those whose seek only this node knows of. It is paired with nobody until it is stored again.
    dropped: HashSet<PlayerId>,
    /// The seeks that are free to be paired.
    pools: Pools,
    /// Those of the games that this node looks after.
    vacancies: Vacancies,
    listing: Listing,
}

/// How things stand outside the lobby for one seek.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prospects {
    /// This node looks after it.
    pub is_ours: bool,
    pub has_lost_socket: bool,
    /// A commit is deciding about its player.
    pub is_locked: bool,
    pub bot_is_busy: bool,
    pub store_is_down: bool,
    /// The seat that it can take now.
    pub vacancy: Option<Vacancy>,
    /// There is a seat for it, though a commit may be deciding about that game.
    pub has_any_vacancy: bool,
}

impl Lobby {
    pub(super) fn new(vocabulary: Vocabulary, is_shared: bool) -> Lobby {
        Lobby {
            seeks: HashMap::default(),
            dropped: HashSet::default(),
            pools: Pools::default(),
            vacancies: Vacancies::default(),
            listing: Listing::new(vocabulary, is_shared),
        }
    }

    pub(super) fn seek_of(&self, player: PlayerId) -> Option<&Seek> {
        self.seeks.get(&player)
    }

    pub(super) fn is_dropped(&self, player: PlayerId) -> bool {
        self.dropped.contains(&player)
    }

    /// Sorted, so that a simulation repeats exactly.
    pub(super) fn seekers_at(&self, node: NodeId) -> Vec<PlayerId> {
        let there = self.seeks.values().filter(|seek| seek.node == node);
        let mut seekers = Vec::from_iter(there.map(|seek| seek.player));
        seekers.sort_unstable();
        seekers
    }

    /// Whom the seek can be paired with now.
    pub(super) fn partner(&self, seek: &Seek, now: Time) -> Option<PlayerId> {
        self.pools.nearest(seek).filter(|&(_, from)| from <= now).map(|(player, _)| player)
    }

    /// The seats that the seek may take, oldest first. Whoever wants the bot at once takes none.
    pub(super) fn vacancies_for(&self, seek: Seek) -> impl Iterator<Item = Vacancy> {
        let waits = seek.bot.is_none_or(|(_, comes)| comes > seek.since);
        let oldest = waits.then(|| self.vacancies.oldest(seek.kind)).into_iter().flatten();
        oldest.copied().filter(move |vacancy| self.pools.may_meet(seek.player, vacancy.host))
    }

    pub(super) fn most_watched(&self, features: Features) -> Option<GameId> {
        self.listing.most_watched(features)
    }

    /// Brings the seek's place in the pools and its timer up to date.
    pub(super) fn review_seek(
        &mut self,
        player: PlayerId,
        prospects: Prospects,
        agenda: &mut Agenda,
    ) {
        let Some(&seek) = self.seeks.get(&player) else { return };
        let is_in_doubt = prospects.has_lost_socket || self.is_dropped(player);
        let is_free = !prospects.is_locked && !is_in_doubt;
        self.set_pooled(seek, is_free, agenda);
        let now = agenda.time();
        let due = if !prospects.is_ours || prospects.is_locked {
            None
        } else if is_in_doubt {
            Some(if prospects.store_is_down { now + RETRY } else { now })
        } else {
            let earliest_bot = if prospects.bot_is_busy { now + RETRY } else { Time::ZERO };
            let bot_comes = seek.bot.map(|(_, at)| at.max(earliest_bot));
            let person_comes = self.pools.nearest(&seek).map(|(_, from)| from);
            person_comes.into_iter().chain(bot_comes).min().filter(|_| !prospects.store_is_down)
        };
        // A time that is past puts the longest wait first.
        let seat_comes = prospects.vacancy.map_or(now + RETRY, |_| seek.since.min(now));
        let may_sit = prospects.has_any_vacancy && is_free && !prospects.store_is_down;
        let due = due.into_iter().chain(may_sit.then_some(seat_comes)).min();
        if let Some(at) = due {
            agenda.arm(Timer::Seek(player), at);
        }
    }

    pub(super) fn review_listing(
        &mut self,
        online: usize,
        describe: impl Fn(GameId) -> Option<ListedGame>,
        tournaments: impl Fn() -> Vec<ListedTournament>,
        agenda: &mut Agenda,
    ) {
        self.listing.review(online, &self.pools, describe, tournaments, agenda);
    }

    pub(super) fn hear(&mut self, event: &Event, agenda: &mut Agenda) {
        match *event {
            Event::Game(ref event) => self.hear_of_game(event, agenda),
            Event::Player(id, ref event) => self.hear_of_player(id, event, agenda),
            Event::Socket(socket, ref event) => self.hear_of_socket(socket, event, agenda),
            Event::Service(ref event) => self.hear_of_service(event, agenda),
            Event::Table(_, TableEvent::BillingChanged { old, new }) => {
                self.listing.rebill(old, new, agenda)
            }
            Event::Table(_, TableEvent::VacancyChanged { old, new }) => {
                if let Some(old) = &old {
                    self.vacancies.remove(old);
                }
                if let Some(new) = new {
                    self.offer_seat(new, agenda);
                }
            }
            Event::Tournament(_, TournamentEvent::Amended(_)) => self.listing.changed(agenda),
            Event::Table(..) | Event::Tournament(..) => {}
        }
    }

    fn hear_of_game(&mut self, event: &GameEvent, agenda: &mut Agenda) {
        let GameEvent { change, game, seated, moves_on, replaces, .. } = event;
        match change {
            Change::Renamed => self.listing.changed(agenda),
            Change::Started if event.fills_vacancy() => {
                for &seeker in seated {
                    if self.end_seek(seeker, agenda) {
                        agenda.send(To::Player(seeker), ServerMessage::found(game.id));
                    }
                }
            }
            Change::Opened | Change::Started if *replaces => {
                seated.iter().for_each(|&person| self.cancel_seek(person, true, agenda))
            }
            Change::Opened | Change::Started if *moves_on => {
                seated.iter().for_each(|&person| _ = self.end_seek(person, agenda))
            }
            Change::Opened
            | Change::Started
            | Change::Moved
            | Change::TakenBack
            | Change::Offered
            | Change::BotTookOver(_)
            | Change::Ended
            | Change::Continued
            | Change::Found => {}
        }
    }

    fn hear_of_player(&mut self, id: PlayerId, event: &PlayerEvent, agenda: &mut Agenda) {
        match *event {
            PlayerEvent::BeganSeeking(seek) => self.begin_seek(seek, agenda),
            PlayerEvent::StoppedSeeking => self.cancel_seek(id, false, agenda),
            PlayerEvent::SeekDropped => {
                self.dropped.insert(id);
                agenda.touch(Dirty::Player(id));
            }
            PlayerEvent::Shuns(other) => self.pools.keep_apart(id, other),
            PlayerEvent::Forgotten => _ = self.end_seek(id, agenda),
            PlayerEvent::PresenceChanged => self.listing.changed(agenda),
            PlayerEvent::Loaded(_)
            | PlayerEvent::Followed(_)
            | PlayerEvent::Updated(_)
            | PlayerEvent::Rated(_)
            | PlayerEvent::GotUp(_)
            | PlayerEvent::ReportedBy { .. }
            | PlayerEvent::Excused
            | PlayerEvent::Seen => {}
        }
    }

    fn hear_of_socket(&mut self, socket: SocketId, event: &SocketEvent, agenda: &mut Agenda) {
        match *event {
            SocketEvent::Subscribed(features) => self.listing.subscribe(socket, features, agenda),
            SocketEvent::Unsubscribed | SocketEvent::Dismissed(_) | SocketEvent::Closed(_) => {
                self.listing.unsubscribe(socket)
            }
            SocketEvent::Welcomed { .. }
            | SocketEvent::CameTo { .. }
            | SocketEvent::Recapped(_)
            | SocketEvent::LookedAt { .. }
            | SocketEvent::LagMeasured { .. } => {}
        }
    }

    fn hear_of_service(&mut self, event: &ServiceEvent, agenda: &mut Agenda) {
        match *event {
            ServiceEvent::StoreRecovered { .. } => {
                self.seeks.keys().for_each(|&seeker| agenda.touch(Dirty::Player(seeker)))
            }
            ServiceEvent::NodeLeft(node) => self
                .seekers_at(node)
                .into_iter()
                .for_each(|seeker| self.cancel_seek(seeker, false, agenda)),
            ServiceEvent::ListingDue => self.listing.keep_reading(agenda),
            ServiceEvent::Listed { ref games, online } => {
                self.listing.replace(games, online, agenda)
            }
            ServiceEvent::Started
            | ServiceEvent::StoodStill { .. }
            | ServiceEvent::StoreFailed
            | ServiceEvent::Housekeeping
            | ServiceEvent::Counted(_)
            | ServiceEvent::Untold(_) => {}
        }
    }

    fn begin_seek(&mut self, seek: Seek, agenda: &mut Agenda) {
        let player = seek.player;
        if self.seek_of(player) == Some(&seek) {
            if self.dropped.remove(&player) {
                agenda.touch(Dirty::Player(player));
            }
            return;
        }
        self.cancel_seek(player, true, agenda);
        self.seeks.insert(player, seek);
        agenda.send(To::Player(player), seeking(&seek, agenda.time()));
        agenda.touch(Dirty::Player(player));
        // The newcomer chooses first, so that a nearer rating beats a longer wait.
        agenda.arm(Timer::Seek(player), Time::ZERO);
    }

    fn offer_seat(&mut self, vacancy: Vacancy, agenda: &mut Agenda) {
        self.vacancies.insert(vacancy);
        self.pools.seekers(vacancy.kind).for_each(|seeker| agenda.touch(Dirty::Player(seeker)));
    }

    /// Says whether there was one.
    fn end_seek(&mut self, player: PlayerId, agenda: &mut Agenda) -> bool {
        let Some(seek) = self.seeks.remove(&player) else { return false };
        self.dropped.remove(&player);
        agenda.disarm(Timer::Seek(player));
        agenda.touch(Dirty::Player(player));
        self.set_pooled(seek, false, agenda);
        self.pools.forget_feuds(player);
        true
    }

    /// Whether the seek comes or goes, its two neighbours may have a new nearest rating.
    fn set_pooled(&mut self, seek: Seek, pooled: bool, agenda: &mut Agenda) {
        let changed = if pooled { self.pools.insert(seek) } else { self.pools.remove(&seek) };
        if changed {
            self.listing.changed(agenda);
            self.pools.neighbours(&seek).for_each(|next| agenda.touch(Dirty::Player(next.player)));
        }
    }

    fn cancel_seek(&mut self, player: PlayerId, replaced: bool, agenda: &mut Agenda) {
        if self.end_seek(player, agenda) {
            agenda.send(To::Player(player), ServerMessage::Cancelled { game: None, replaced });
        }
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.seeks.is_empty()
            && self.dropped.is_empty()
            && self.pools.is_empty()
            && self.vacancies.is_empty()
            && self.listing.is_empty()
    }
}

pub(super) fn seeking(seek: &Seek, now: Time) -> ServerMessage {
    let bot_in_ms = seek.bot.map(|(_, at)| millis(at.saturating_sub(now)));
    ServerMessage::seeking(seek.kind.0, seek.kind.1, bot_in_ms).with_opening(seek.kind.2)
}

//! One tournament in memory, with all that surrounds it and is not stored.

use std::collections::BTreeSet;
use std::time::Duration;

use noughts_protocol::{Out, PlayerId};

use super::followers::Followers;
use super::outage::Outage;
use crate::account::Identity;
use crate::base::time::{MINUTE, Time};
use crate::hub::agenda::{Agenda, Dirty, Timer};
use crate::hub::event::{PlayerEvent, Sighting};
use crate::tournament::{Bout, Charter, Entry, Phase, Tournament};

/// How often a tournament in play looks for free players.
const LOOK_INTERVAL: Duration = Duration::from_millis(200);
/// One that has ended is kept for further reads, since a large one is slow to load.
const KEEP_LOADED: Duration = MINUTE;

pub(in crate::hub) struct Venue {
    tournament: Tournament,
    followers: Followers,
    /// It is open, and has a follower or an entrant on this node, which therefore follows all its entrants.
    is_attended: bool,
    /// Since the last game or entry, while any entrant is there.
    kept_waiting_since: Option<Time>,
    /// Paused entrants who have connected again.
    returning: BTreeSet<PlayerId>,
    outage: Outage,
    keep_until: Time,
}

impl Venue {
    /// It takes over from the venue that held an older reading.
    pub(super) fn new(tournament: Tournament, before: Option<Venue>, agenda: &mut Agenda) -> Venue {
        let kept = before.map(|old| (old.followers, old.returning, old.outage, old.is_attended));
        let (followers, returning, mut outage, is_attended) = kept.unwrap_or_default();
        outage.settle_until(tournament.charter.touched);
        let keep_until = agenda.time() + KEEP_LOADED;
        let kept_waiting_since = None;
        let mut venue = Venue {
            tournament,
            followers,
            is_attended,
            kept_waiting_since,
            returning,
            outage,
            keep_until,
        };
        venue.touch_entrants(agenda);
        venue.progressed(None, agenda);
        venue
    }

    pub(in crate::hub) fn tournament(&self) -> &Tournament {
        &self.tournament
    }

    pub(in crate::hub) fn lost_time(&self) -> Option<Duration> {
        let charter = &self.tournament.charter;
        self.outage.owed(charter.until).filter(|_| charter.is_arena_in_play())
    }

    pub(in crate::hub) fn kept_waiting_since(&self) -> Option<Time> {
        self.kept_waiting_since
    }

    pub(in crate::hub) fn returning(&self) -> impl Iterator<Item = PlayerId> {
        self.returning.iter().copied()
    }

    pub(super) fn is_attended(&self) -> bool {
        self.is_attended
    }

    pub(super) fn followers_mut(&mut self) -> &mut Followers {
        &mut self.followers
    }

    /// `foreign` is when it happened, if another node stored it.
    pub(super) fn count(&mut self, bout: Bout, foreign: Option<Time>, agenda: &mut Agenda) {
        self.tournament.count(bout, agenda.time());
        self.progressed(foreign, agenda);
    }

    pub(super) fn rewrite(&mut self, charter: Charter, agenda: &mut Agenda) {
        self.outage.settle_until(charter.touched);
        self.tournament.charter = charter;
        self.progressed(None, agenda);
    }

    pub(super) fn enter(&mut self, entry: Entry, agenda: &mut Agenda) {
        self.returning.remove(&entry.player);
        if entry.bot().is_none() {
            agenda.touch(Dirty::Player(entry.player));
        }
        self.tournament.enter(entry);
        self.progressed(None, agenda);
    }

    pub(super) fn welcome(&mut self, player: PlayerId, agenda: &mut Agenda) {
        let out = self.tournament.entrant(player).and_then(|entrant| entrant.out());
        self.returning.extend((out == Some(Out::Paused)).then_some(player));
        agenda.touch(Dirty::Tournament(self.tournament.charter.id));
    }

    pub(super) fn hear_of_player(
        &mut self,
        id: PlayerId,
        event: &PlayerEvent,
        agenda: &mut Agenda,
    ) {
        let Some(entry) = self.tournament.entry_mut(id) else { return };
        let mut rename = |identity: &Identity| {
            (entry.name, entry.program) = (identity.name.clone(), identity.program)
        };
        match event {
            PlayerEvent::Updated(identity) => rename(identity),
            PlayerEvent::Followed(followed) => rename(&followed.stored.account.identity),
            PlayerEvent::Forgotten => entry.anonymise(),
            PlayerEvent::PresenceChanged => {}
            PlayerEvent::Loaded(_)
            | PlayerEvent::Rated(_)
            | PlayerEvent::BeganSeeking(_)
            | PlayerEvent::StoppedSeeking
            | PlayerEvent::SeekDropped
            | PlayerEvent::Shuns(_)
            | PlayerEvent::GotUp(_)
            | PlayerEvent::ReportedBy { .. }
            | PlayerEvent::Excused
            | PlayerEvent::Seen => return,
        }
        self.changed(agenda);
    }

    pub(super) fn note_outage(&mut self, since: Time, agenda: &mut Agenda) {
        if self.tournament.charter.phase == Phase::Playing {
            self.outage.add(since, agenda.time());
            self.outage.settle_until(self.tournament.charter.touched);
            self.progressed(None, agenda);
        }
    }

    fn progressed(&mut self, elsewhere_at: Option<Time>, agenda: &mut Agenda) {
        if let Some(at) = elsewhere_at {
            self.outage.settle_until(at);
        }
        self.kept_waiting_since = None;
        agenda.arm(Timer::Tournament(self.tournament.charter.id), agenda.time() + LOOK_INTERVAL);
        self.changed(agenda);
    }

    /// The review is left to a timer, so that all the games of one pairing are shown together.
    fn changed(&mut self, agenda: &mut Agenda) {
        self.followers.outdate();
        agenda.arm(Timer::Standings(self.tournament.charter.id), agenda.time());
    }

    pub(super) fn review(&mut self, sight: impl Fn(PlayerId) -> Sighting, agenda: &mut Agenda) {
        let (charter, now) = (&self.tournament.charter, agenda.time());
        let (id, phase, until) = (charter.id, charter.phase, charter.until);
        let entrants = || self.tournament.entrants().iter();
        let is_attended = charter.is_open()
            && (!self.followers.is_empty()
                || entrants().any(|one| sight(one.entry.player) == Sighting::OnThisNode));
        let has_company = is_attended
            && entrants().any(|one| one.out().is_none() && sight(one.entry.player).is_online());
        self.kept_waiting_since = self.kept_waiting_since.or(Some(now)).filter(|_| has_company);
        if std::mem::replace(&mut self.is_attended, is_attended) != is_attended {
            self.touch_entrants(agenda);
        }

        let is_away = |player| sight(player) == Sighting::Nowhere;
        let next_serving = self.followers.serve(&self.tournament, is_away, agenda);
        let may_go = Some(self.keep_until).filter(|&at| at > now && !charter.is_open());
        next_serving.into_iter().chain(may_go).for_each(|at| agenda.arm(Timer::Standings(id), at));
        let is_busy = phase == Phase::Playing && is_attended
            || self.lost_time().is_some()
            || self.has_games_to_abort();
        if is_busy || charter.is_open() {
            let is_due = is_busy || until <= now;
            agenda.arm(Timer::Tournament(id), if is_due { now + LOOK_INTERVAL } else { until });
        }
    }

    pub(super) fn is_deserted(&self, now: Time) -> bool {
        !self.tournament.charter.is_open()
            && self.followers.is_empty()
            && !self.has_games_to_abort()
            && now >= self.keep_until
    }

    fn has_games_to_abort(&self) -> bool {
        self.tournament.charter.phase == Phase::CutShort
            && self.tournament.games_in_play().len() > 0
    }

    fn touch_entrants(&self, agenda: &mut Agenda) {
        let people = self.tournament.entrants().iter().filter(|one| one.entry.bot().is_none());
        people.for_each(|person| agenda.touch(Dirty::Player(person.entry.player)));
    }
}

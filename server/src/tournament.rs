//! One tournament as a pure value: its charter, its entrants, and what their games add up to.
//!
//! No score is stored. Each game says which bout it is, and the tallies are counted from the bouts.

#![warn(clippy::wildcard_enum_match_arm)]

pub(crate) mod arena;
mod bout;
mod charter;
mod entrant;
mod ranking;
pub(crate) mod round_robin;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use noughts_protocol::{GameId, ListedTournament, Name, PlayerId, Refusal, Status, TournamentId};
use noughts_rules::{ByMark, Mark};

pub(crate) use self::bout::{Bout, Outcome};
pub(crate) use self::charter::{Charter, Phase, Schedule};
pub(crate) use self::entrant::{Entrant, Entry, Part, Tally};
pub(crate) use self::ranking::Ranking;
use crate::base::refusal::not_allowed;
use crate::base::time::{Time, millis};

/// The pause between an entrant's games, in which to see how the last one ended.
pub(crate) const REST: Duration = Duration::from_secs(3);
/// Those who have left count too.
const MOST_ENTRIES: usize = 2000;

#[derive(Clone, Debug)]
pub(crate) struct Tournament {
    pub charter: Charter,
    /// By their places, which is the order in which they entered.
    entrants: Vec<Entrant>,
    places: HashMap<PlayerId, usize>,
    /// By their numbers.
    bouts: Vec<Bout>,
    in_play: BTreeSet<usize>,
    /// In a round robin, who has had X against whom.
    met: HashSet<(usize, usize)>,
}

/// A stored change, other than a game's. Each is decided on the one before.
#[derive(Clone, Debug)]
pub(crate) enum Amendment {
    Opened(Charter),
    Charter(Charter),
    Entry(TournamentId, Entry),
    /// The games of its transaction are the next bouts.
    Paired(TournamentId),
}

pub(crate) fn link(base_url: &str, id: TournamentId) -> String {
    format!("{base_url}/tournament/{id}")
}

impl Amendment {
    pub(crate) fn tournament(&self) -> TournamentId {
        match *self {
            Amendment::Opened(ref charter) | Amendment::Charter(ref charter) => charter.id,
            Amendment::Entry(id, _) | Amendment::Paired(id) => id,
        }
    }
}

impl Tournament {
    pub(crate) fn new(charter: Charter) -> Tournament {
        let (entrants, places, bouts, in_play, met) = Default::default();
        Tournament { charter, entrants, places, bouts, in_play, met }
    }

    /// It is over once it pairs no more and its last game has ended.
    pub(crate) fn status(&self) -> Status {
        match self.charter.phase {
            Phase::Waiting => Status::Waiting,
            Phase::Closed | Phase::CutShort | Phase::CalledOff if self.in_play.is_empty() => {
                Status::Over
            }
            Phase::Playing | Phase::Closed | Phase::CutShort | Phase::CalledOff => Status::Playing,
        }
    }

    pub(crate) fn listed(&self) -> ListedTournament {
        let mut listed = self.charter.listed();
        (listed.status, listed.entrants) = (self.status(), self.field().count() as u32);
        listed
    }

    /// Of an arena in play.
    pub(crate) fn ends_in_ms(&self, now: Time) -> Option<u64> {
        let left = if self.charter.is_open() { self.charter.until } else { Time::ZERO };
        let applies = self.charter.schedule != Schedule::RoundRobin;
        (applies && self.status() == Status::Playing).then(|| millis(left.saturating_sub(now)))
    }

    pub(crate) fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    pub(crate) fn entrant(&self, player: PlayerId) -> Option<&Entrant> {
        self.places.get(&player).map(|&place| &self.entrants[place])
    }

    /// Those who have a line in the standings.
    pub(crate) fn field(&self) -> impl Iterator<Item = &Entrant> {
        self.entrants.iter().filter(|entrant| entrant.is_listed())
    }

    pub(crate) fn bouts(&self) -> &[Bout] {
        &self.bouts
    }

    pub(crate) fn games_in_play(&self) -> impl ExactSizeIterator<Item = GameId> {
        self.in_play.iter().map(|&number| self.bouts[number].game)
    }

    /// The entry by which the player takes part, or is back. Absent if it would change nothing.
    pub(crate) fn admit(
        &self,
        player: PlayerId,
        name: Name,
        program: bool,
    ) -> Result<Option<Entry>, Refusal> {
        self.charter.require_open()?;
        let known = self.entrant(player);
        match known.map(|known| (known.entry.part, known.is_paused())) {
            Some((Part::In, false)) => return Ok(None),
            Some((Part::Removed, _)) => {
                return Err(not_allowed("The organiser has removed you from this tournament."));
            }
            Some((Part::In | Part::Withdrawn, _)) | None => {}
        }
        if !known.is_some_and(Entrant::is_listed) {
            self.require_room(known.is_some())?;
        }
        let place = known.map_or(self.entrants.len(), |known| known.entry.place);
        let back_after = known.map_or(0, |known| known.tally.games);
        Ok(Some(Entry { place, player, name, program, part: Part::In, back_after }))
    }

    fn require_room(&self, has_entry: bool) -> Result<(), Refusal> {
        let (entrants, has_begun) = (self.field().count(), self.charter.phase != Phase::Waiting);
        Err(not_allowed(match self.charter.schedule {
            Schedule::RoundRobin if has_begun && !has_entry => {
                "This round robin has begun, and takes no more entrants. You can still watch."
            }
            Schedule::RoundRobin if entrants >= round_robin::MOST_ENTRANTS => {
                "This round robin is full: it takes 50 entrants. An arena takes 1,000."
            }
            Schedule::Arena(_) if entrants >= arena::MOST_ENTRANTS => {
                "This arena is full: it takes 1,000 entrants."
            }
            _ if !has_entry && self.entrants.len() >= MOST_ENTRIES => {
                "2,000 players have entered this tournament, which is the most."
            }
            Schedule::RoundRobin | Schedule::Arena(_) => return Ok(()),
        }))
    }

    /// A name that is held stands, since it may have changed after the entry was decided.
    pub(crate) fn enter(&mut self, entry: Entry) {
        if let Some(Entrant { entry: held, .. }) = self.entrants.get_mut(entry.place) {
            (held.part, held.back_after) = (entry.part, entry.back_after);
        } else if entry.place == self.entrants.len() {
            self.places.insert(entry.player, entry.place);
            self.entrants.push(Entrant { entry, tally: Tally::default() });
        }
    }

    pub(crate) fn entry_mut(&mut self, player: PlayerId) -> Option<&mut Entry> {
        self.places.get(&player).map(|&place| &mut self.entrants[place].entry)
    }

    /// Takes in a bout's start or its result. Each counts once, however often it is told.
    pub(crate) fn count(&mut self, bout: Bout, now: Time) {
        let Some(places) = self.places_in(&bout) else { return };
        if bout.number == self.bouts.len() {
            self.bouts.push(Bout { outcome: None, ..bout });
            self.in_play.insert(bout.number);
            if self.charter.schedule == Schedule::RoundRobin {
                self.met.insert((places.x, places.o));
            }
            for mark in Mark::BOTH {
                self.entrants[places[mark]].tally.sit_down(bout.game, mark, places[mark.other()]);
            }
        }
        if let Some(outcome) = bout.outcome.filter(|_| self.in_play.remove(&bout.number)) {
            self.bouts[bout.number] = bout;
            for mark in Mark::BOTH {
                self.entrants[places[mark]].tally.get_up(outcome, mark, now);
            }
        }
    }

    fn places_in(&self, bout: &Bout) -> Option<ByMark<usize>> {
        let ByMark { x, o } = ByMark::from_fn(|mark| self.places.get(&bout.players[mark]).copied());
        Some(ByMark { x: x?, o: o? })
    }
}

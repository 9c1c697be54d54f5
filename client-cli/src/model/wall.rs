//! Several live games at once. Each keeps its place until its result has been seen.

use std::time::{Duration, Instant};

use noughts_protocol::{ClientMessage, GameId, TournamentId};

use super::cue::Cues;
use super::facts::{Facts, LinkState};
use super::role::Role;
use super::table::Table;
use crate::wire::{Game, Listing, Request, Tournament};

const RESULT_TIME: Duration = Duration::from_secs(4);

pub(crate) struct Wall {
    /// Without one it shows the server's public games.
    tournament: Option<TournamentId>,
    places: Vec<Option<Place>>,
    /// The games that this socket last asked for.
    asked: Vec<GameId>,
}

struct Place {
    game: GameId,
    table: Option<Table>,
    /// This socket has had a state of the game.
    is_heard: bool,
    /// When the place is given to another.
    frees: Option<Instant>,
}

/// A game in play that a wall could show.
pub(super) struct Candidate {
    game: GameId,
    stalled: bool,
}

impl Candidate {
    pub(super) fn of_tournament(tournament: &Tournament) -> Vec<Candidate> {
        tournament.games.iter().map(|&game| Candidate { game, stalled: false }).collect()
    }

    pub(super) fn of_lobby(listing: &Listing) -> Vec<Candidate> {
        listing.live.iter().map(|it| Candidate { game: it.game, stalled: it.stalled }).collect()
    }
}

impl Wall {
    /// The most games that a socket may watch.
    pub(crate) const MAX_PLACES: usize = 12;

    pub(crate) fn tournament(&self) -> Option<TournamentId> {
        self.tournament
    }

    /// What is at each place.
    pub(crate) fn places(&self) -> impl ExactSizeIterator<Item = Option<&Table>> {
        self.places.iter().map(|place| place.as_ref()?.table.as_ref())
    }

    pub(crate) fn tables(&self) -> impl Iterator<Item = &Table> {
        self.places().flatten()
    }

    pub(super) fn new(tournament: Option<TournamentId>) -> Wall {
        let mut wall = Wall { tournament, places: Vec::new(), asked: Vec::new() };
        wall.resize(Wall::MAX_PLACES);
        wall
    }

    pub(super) fn close(self, out: &mut Cues) {
        if !self.asked.is_empty() {
            out.ask(ClientMessage::wall(Vec::new()));
        }
    }

    /// A game whose place has gone moves to a free one, if there is any.
    pub(super) fn resize(&mut self, room: usize) {
        let room = room.clamp(1, Wall::MAX_PLACES);
        let mut displaced =
            self.places.split_off(room.min(self.places.len())).into_iter().flatten();
        self.places.resize_with(room, || None);
        self.places
            .iter_mut()
            .filter(|place| place.is_none())
            .for_each(|it| *it = displaced.next());
    }

    /// Whether there is nothing to show if this request is refused.
    pub(super) fn depends_on(&self, request: &Request) -> bool {
        let source = self.tournament.map(|tournament| ClientMessage::follow(tournament, true));
        source.is_some_and(|source| *request == source.into())
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.places.iter().flatten().filter_map(|place| place.frees).min()
    }

    pub(super) fn hear(&mut self, game: &Game, facts: Facts) {
        let Some(place) = self.places.iter_mut().flatten().find(|it| it.game == game.game) else {
            return;
        };
        let game = Box::new(game.clone());
        match &mut place.table {
            Some(table) => table.advance_unseen(game, facts),
            None => place.table = Table::new(game, Role::Watcher, facts).ok(),
        }
        place.is_heard = true;
    }

    pub(super) fn dropped(&mut self, now: Instant) {
        self.asked.clear();
        for place in self.places.iter_mut().flatten() {
            place.is_heard = false;
            place.table.iter_mut().for_each(|table| table.dropped(now));
        }
    }

    /// Frees and fills places. `live` is absent while the games in play are not known.
    pub(super) fn follow(&mut self, live: Option<Vec<Candidate>>, facts: Facts, out: &mut Cues) {
        for place in &mut self.places {
            place.take_if(|place| place.frees.is_some_and(|at| at <= facts.now));
        }
        let Some(live) = live.filter(|_| facts.link == LinkState::Up) else { return };
        let placed = self.games();
        let mut waiting = live.iter().filter(|it| !it.stalled && !placed.contains(&it.game));
        let seat =
            |it: &Candidate| Place { game: it.game, table: None, is_heard: false, frees: None };
        for place in self.places.iter_mut().filter(|place| place.is_none()) {
            *place = waiting.next().map(seat);
        }
        for place in self.places.iter_mut().flatten() {
            let listed = live.iter().find(|it| it.game == place.game);
            let game = place.table.as_ref().map(Table::game);
            // A game that ended while the link was down may never send another state.
            let is_lost = listed.is_none() && !(place.is_heard && game.is_some());
            if is_lost || game.is_some_and(Game::is_over) {
                place.frees.get_or_insert(facts.now + RESULT_TIME);
            } else if listed.is_some_and(|it| it.stalled)
                && let Some(next) = waiting.next()
            {
                *place = seat(next);
            } else {
                place.frees = None;
            }
        }
        let games = self.games();
        if games != self.asked {
            self.asked.clone_from(&games);
            out.ask(ClientMessage::wall(games));
        }
    }

    fn games(&self) -> Vec<GameId> {
        self.places.iter().flatten().map(|place| place.game).collect()
    }
}

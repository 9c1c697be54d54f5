//! The hub for reading only, with the questions that take more than one part to answer.

use std::ops::Deref;
use std::time::Duration;

use noughts_protocol::{self as wire, Feature, Features, GameId, PlayerId, TournamentId};
use noughts_rules::{ByMark, Mark};

use super::effect::SocketId;
use super::lobby::Prospects;
use super::parts::Parts;
use super::players::Player;
use super::tables::{Surroundings, Table, Tenure, Whereabouts};
use super::tournaments::Venue;
use crate::base::time::{Now, Time};
use crate::game::{Game, Moment};
use crate::store::{Census, Key};

pub(super) struct View<'a> {
    parts: &'a Parts,
    pub now: Now,
}

impl Deref for View<'_> {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        self.parts
    }
}

impl View<'_> {
    pub(super) fn of(parts: &Parts, now: Now) -> View<'_> {
        View { parts, now }
    }

    pub(super) fn surroundings(&self, table: &Table) -> Surroundings {
        let game = table.game();
        let players = ByMark::from_fn(|mark| self.players.get(game.person(mark)?));
        let mover = players[game.turn()];
        let seeks = |mark| game.person(mark).is_some_and(|id| self.lobby.seek_of(id).is_some());
        let attends = |player: Option<&Player>| {
            player.is_some_and(|player| !player.sockets().is_empty() && player.seats().has(game.id))
        };
        let challenged = game.challenged().and_then(|id| self.players.get(id));
        let is_attended = [players.x, players.o, challenged].into_iter().any(attends);
        Surroundings {
            seats: ByMark::from_fn(|mark| self.whereabouts(game, mark, players[mark])),
            seeking: ByMark::from_fn(|mark| game.is_over() && seeks(mark)),
            mover_lag: mover.map_or(Duration::ZERO, Player::lag),
            mover_hindered_until: mover
                .map_or(Time::ZERO, |mover| mover.hindered_until(self.now.time)),
            tenure: match self.cluster.is_alone() {
                true => Tenure::Sole,
                false if is_attended => Tenure::Attended,
                false => Tenure::Unattended,
            },
            is_attended,
            grace: self.settings.grace,
            is_steward: self.is_steward(game),
            is_locked: self.commit.is_locked(Key::Game(game.id)),
            store_is_down: self.commit.is_down(),
        }
    }

    fn whereabouts(&self, game: &Game, mark: Mark, player: Option<&Player>) -> Whereabouts {
        let Some(seat) = &game.seats[mark] else { return Whereabouts::Vacant };
        if seat.bot.is_some() {
            return Whereabouts::Here;
        }
        if !self.cluster.is_alone() && !player.is_some_and(Player::is_known) {
            return Whereabouts::Unknown;
        }
        let Some(player) = player.filter(|player| game.is_slow() || player.seats().has(game.id))
        else {
            return Whereabouts::Gone;
        };
        match player.gone_from() {
            None => Whereabouts::Here,
            Some(until) if self.now.time < until => {
                Whereabouts::Away { until, excused: player.is_excused() }
            }
            Some(_) => Whereabouts::Gone,
        }
    }

    /// The game as it would be sent now.
    pub(super) fn state(&self, table: &Table) -> wire::Game {
        table.state(self.now.time, &self.surroundings(table))
    }

    /// Whether the player has a seat in this game and has not got up from it. Nobody gets up from a slow game.
    pub(super) fn sits_at(&self, player: PlayerId, game: &Game) -> bool {
        game.mark_of(player).is_some()
            && (game.is_slow()
                || self.players.get(player).is_some_and(|player| player.seats().has(game.id)))
    }

    /// Whether a socket of this player is sent the game's states without watching it.
    pub(super) fn hears(&self, player: PlayerId, features: Features, game: &Game) -> bool {
        let seats = self.players.get(player).map(Player::seats);
        match features.has(Feature::Games) {
            true => self.sits_at(player, game) || game.role_of(player).is_some(),
            false => !game.is_slow() && seats.is_some_and(|seats| seats.is_in_focus(game.id)),
        }
    }

    pub(super) fn mover(&self, game: &Game) -> Option<&Player> {
        self.players.get(game.mover()?)
    }

    /// The time by which a command that arrived `at` is judged. It stands still for a move that
    /// came earlier and still waits, so that nothing overtakes it.
    pub(super) fn judged_at(&self, game: &Game, at: Time) -> Time {
        let sockets = self.mover(game).into_iter().flat_map(Player::sockets);
        let sessions = sockets.filter_map(|&socket| self.sessions.get(socket));
        let waiting = sessions.filter_map(|session| session.waiting_move(game.id, self.now.time));
        waiting.fold(at, Time::min)
    }

    /// The moment of a command that arrived `at`, however long it has waited since.
    pub(super) fn moment(&self, table: &Table, at: Time) -> Moment {
        let mover = table.game().running_clock().and_then(|_| self.mover(table.game()));
        let lag = mover.map_or(Duration::ZERO, Player::lag);
        Moment { now: self.now, thinking: table.turn_clock().spent(at), lag }
    }

    /// Whether this node watches a game's time and runs its bot. That is for the one that the player to
    /// move is connected to, so that its death cannot run their clock out. While they are on none, it
    /// is for all that follow the game, and the store lets one win. Any node may take a move.
    pub(super) fn is_steward(&self, game: &Game) -> bool {
        if self.cluster.is_alone() {
            return true;
        }
        let person = game.mover().or_else(|| game.people().next());
        let player =
            person.and_then(|person| self.players.get(person)).filter(|player| player.is_known());
        let own = self.cluster.node();
        self.following.knows(Key::Game(game.id))
            && (person.is_none()
                || player
                    .is_some_and(|player| player.nodes(own).min().is_none_or(|node| node == own)))
    }

    /// What must still be read before the game can be shown or decided on.
    pub(super) fn lacks(&self, id: GameId) -> Option<Key> {
        let Some(table) = self.tables.get(id) else { return Some(Key::Game(id)) };
        let people = table.game().people().map(Key::Player);
        [Key::Game(id)].into_iter().chain(people).find(|&key| !self.following.knows(key))
    }

    /// Whether a shared store must go on telling this node of the player, though they have no socket here.
    pub(super) fn needs(&self, player: PlayerId) -> bool {
        !self.cluster.is_alone()
            && (self.tables.has_seat_of(player)
                || self.tournaments.need(player)
                || self.commit.is_locked(Key::Player(player))
                || self.lobby.seek_of(player).is_some_and(|seek| seek.node == self.cluster.node()))
    }

    /// The tournament, if it is in memory and up to date.
    pub(super) fn venue(&self, id: TournamentId) -> Option<&Venue> {
        self.tournaments.get(id).filter(|_| self.following.knows(Key::Tournament(id)))
    }

    /// How many there are in the whole service.
    pub(super) fn census(&self) -> Census {
        let (games, bot_games) = (self.tables.unfinished(), self.tables.bot_games());
        self.cluster.census().unwrap_or(Census { online_elsewhere: 0, games, bot_games })
    }

    pub(super) fn online(&self) -> usize {
        self.players.online() + self.census().online_elsewhere
    }

    pub(super) fn bot_is_busy(&self) -> bool {
        self.census().bot_games >= self.settings.max_bot_games
    }

    /// What stands between the player's seek and a game, if they have one.
    pub(super) fn prospects(&self, player: PlayerId) -> Option<Prospects> {
        let seek = self.lobby.seek_of(player)?;
        let is_ours = seek.node == self.cluster.node();
        let vacancies = || self.lobby.vacancies_for(*seek);
        Some(Prospects {
            vacancy: vacancies().find(|free| !self.commit.is_locked(Key::Game(free.game))),
            has_any_vacancy: vacancies().next().is_some(),
            is_ours,
            has_lost_socket: is_ours && self.sessions.get(SocketId(seek.socket)).is_none(),
            is_locked: self.commit.is_locked(Key::Player(player)),
            bot_is_busy: self.bot_is_busy(),
            store_is_down: self.commit.is_down(),
        })
    }
}

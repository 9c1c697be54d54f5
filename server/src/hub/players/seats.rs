//! One player's games: those that are unfinished, and the finished ones that they have not got up from.

use noughts_protocol::GameId;
use smallvec::SmallVec;

use crate::base::time::Time;
use crate::game::Role;
use crate::store::MOST_LINGERING;

#[derive(Default)]
pub(in crate::hub) struct Seats {
    /// In the order in which they sat down.
    unfinished: SmallVec<[(GameId, Role); 1]>,
    /// Oldest first, with when each closes.
    finished: Vec<(GameId, Time)>,
    /// The finished game that was their current one, until they have a newer.
    focus: Option<GameId>,
}

impl Seats {
    pub(super) fn new(unfinished: &[(GameId, Role)], finished: &[(GameId, Time)]) -> Seats {
        let mut seats =
            Seats { unfinished: unfinished.into(), finished: finished.into(), focus: None };
        seats.focus = finished.last().map(|&(game, _)| game).filter(|_| seats.current().is_none());
        seats
    }

    pub(in crate::hub) fn with_role(
        &self,
        wanted: Role,
    ) -> impl DoubleEndedIterator<Item = GameId> {
        self.unfinished.iter().filter(move |&&(_, role)| role == wanted).map(|&(game, _)| game)
    }

    /// With the challenges that wait for them.
    pub(in crate::hub) fn unfinished(&self) -> impl Iterator<Item = GameId> {
        self.unfinished.iter().map(|&(game, _)| game)
    }

    /// The only unfinished game that a client without `games` knows of.
    pub(in crate::hub) fn current(&self) -> Option<GameId> {
        self.with_role(Role::Live).next_back()
    }

    /// Whether a client without `games` hears of this game.
    pub(in crate::hub) fn is_in_focus(&self, game: GameId) -> bool {
        self.current() == Some(game) || self.focus == Some(game) && self.has(game)
    }

    pub(in crate::hub) fn has(&self, game: GameId) -> bool {
        self.all().any(|own| own == game)
    }

    pub(in crate::hub) fn all(&self) -> impl Iterator<Item = GameId> {
        self.unfinished().chain(self.finished())
    }

    /// Those in which something can still happen.
    pub(in crate::hub) fn open(&self, now: Time) -> impl Iterator<Item = GameId> {
        let lingering = self.finished.iter().filter(move |&&(_, closes)| now < closes);
        self.unfinished().chain(lingering.map(|&(game, _)| game))
    }

    pub(super) fn finished(&self) -> impl Iterator<Item = GameId> {
        self.finished.iter().map(|&(game, _)| game)
    }

    /// Adds what a lone server's store knows. They may still sit at their last game.
    pub(super) fn recall(&mut self, unfinished: &[(GameId, Role)], last: Option<GameId>) {
        unfinished.iter().for_each(|&(game, role)| self.sit_down(game, role));
        if let Some(last) = last.filter(|&last| self.finished.is_empty() && !self.has(last)) {
            self.finished.push((last, Time::ZERO));
            self.focus = self.current().is_none().then_some(last);
        }
    }

    /// A seat that they already have keeps its place.
    pub(super) fn sit_down(&mut self, game: GameId, role: Role) {
        if !self.unfinished.contains(&(game, role)) {
            self.get_up(game);
            self.unfinished.push((game, role));
            self.focus = self.focus.filter(|_| role != Role::Live);
        }
    }

    pub(super) fn finish(&mut self, game: GameId, closes: Time) {
        if self.current() == Some(game) {
            self.focus = Some(game);
        }
        self.get_up(game);
        self.finished.push((game, closes));
        self.finished.drain(..self.finished.len().saturating_sub(MOST_LINGERING));
    }

    pub(super) fn get_up(&mut self, game: GameId) {
        self.unfinished.retain(|(own, _)| *own != game);
        self.finished.retain(|&(own, _)| own != game);
    }

    pub(super) fn move_on(&mut self) {
        self.finished = Vec::new();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_client_hears_of_the_latest_live_game_and_of_that_once_it_is_over() {
        let games @ [first, second, slow, third] = [1, 2, 3, 4].map(GameId::from_bits);
        let heard = |seats: &Seats| {
            Vec::from_iter(games.into_iter().filter(|&game| seats.is_in_focus(game)))
        };
        let mut seats =
            Seats::new(&[(first, Role::Live), (second, Role::Live), (slow, Role::Slow)], &[]);
        seats.sit_down(first, Role::Live);
        assert_eq!(heard(&seats), [second]);
        seats.finish(slow, Time::MAX);
        seats.finish(second, Time::MAX);
        assert_eq!(heard(&seats), [first, second]);
        seats.sit_down(third, Role::Live);
        seats.finish(first, Time::MAX);
        assert_eq!(heard(&seats), [third]);
    }
}

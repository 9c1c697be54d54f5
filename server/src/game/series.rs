//! What follows a game: a proposal, its rematch, or the next of a best-of match.

use noughts_protocol::{GameId, Reason, Score};
use noughts_rules::{ByMark, Mark};

use super::{Game, Sitter, Terms};
use crate::base::time::Now;

/// A game's place in its match. It means nothing unless the terms have `best_of`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Match {
    pub number: u8,
    pub earlier_score: Score,
    /// Who aborted this game, and so lost the match.
    pub left_by: Option<Mark>,
}

impl Match {
    pub(crate) const FIRST: Match =
        Match { number: 1, earlier_score: Score { x: 0, o: 0, draws: 0 }, left_by: None };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Proposal {
    pub by: Mark,
    pub terms: Terms,
}

impl Game {
    /// The score with this game, once it has a result.
    pub(super) fn added_to(&self, mut score: Score) -> Score {
        match self.ending.filter(|_| !self.is_aborted()).map(|ending| ending.winner) {
            Some(Some(Mark::X)) => score.x += 1,
            Some(Some(Mark::O)) => score.o += 1,
            Some(None) => score.draws += 1,
            None => {}
        }
        score
    }

    /// The winner, if any, of a match that this game has ended.
    pub(super) fn match_result(&self) -> Option<Option<Mark>> {
        let (best_of, ending) = self.terms.best_of.zip(self.ending)?;
        // Someone has left, and would only leave the next game too.
        if [Reason::Aborted, Reason::Abandoned].contains(&ending.reason) {
            return Some(ending.winner.or(self.best_of_match.left_by.map(Mark::other)));
        }
        let Score { x, o, .. } = self.added_to(self.best_of_match.earlier_score);
        let games_left = u32::from(best_of.saturating_sub(self.best_of_match.number));
        if x.abs_diff(o) > games_left {
            Some(Some(if x > o { Mark::X } else { Mark::O }))
        } else {
            (games_left == 0).then_some(None)
        }
    }

    pub(crate) fn match_goes_on(&self) -> bool {
        self.terms.best_of.is_some() && self.is_over() && self.match_result().is_none()
    }

    /// A proposal restarts a live game's aftermath. A slow game's must end when its chat is deleted, so it stands.
    pub(crate) fn with_proposal(&self, proposal: Option<Proposal>, now: Now) -> Game {
        let touched = if self.is_slow() { self.touched } else { now.time };
        Game { proposal, touched, ..self.successor(now) }
    }

    /// This game pointing at its rematch, and the rematch. The sitters are given by this game's marks.
    pub(crate) fn rematch(
        &self,
        id: GameId,
        terms: Terms,
        sitters: ByMark<Option<Sitter>>,
        now: Now,
    ) -> [Game; 2] {
        self.with_proposal(None, now).followed_by(id, terms, sitters, now)
    }

    /// As `rematch`, in the same state. That is how a match goes on: no crash can come in between.
    pub(crate) fn followed_by(
        self,
        id: GameId,
        terms: Terms,
        sitters: ByMark<Option<Sitter>>,
        now: Now,
    ) -> [Game; 2] {
        // The rule is about who begins, and after an opening that need not have been X.
        let changed_seats = self.first_seat() == Mark::O;
        let as_begun = |winner: Mark| if changed_seats { winner.other() } else { winner };
        let winner = self.ending.and_then(|ending| ending.winner).map(as_begun);
        let swaps = terms.starter.swaps_marks(winner) != changed_seats;
        let carried = |earlier| {
            let score = self.added_to(earlier);
            if swaps { Score { x: score.o, o: score.x, ..score } } else { score }
        };
        let Match { number, earlier_score, .. } = self.best_of_match;
        let best_of_match = match self.match_goes_on() {
            true => {
                Match { number: number + 1, earlier_score: carried(earlier_score), left_by: None }
            }
            false => Match::FIRST,
        };
        let sitters = if swaps { sitters.swapped() } else { sitters };
        let next = Game {
            earlier_score: carried(self.earlier_score),
            best_of_match,
            previous: Some(self.id),
            ..Game::open(id, terms, None, sitters, now)
        };
        [Game { next: Some(id), ..self }, next]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::{ADA, BOB, INSTANT, after, friendly, playing, sitter};

    /// Plays a match in which Ada gets these results, and gives its winner unless it goes on.
    fn winner(best_of: u8, results: &str) -> Option<Option<noughts_protocol::PlayerId>> {
        let mut game = playing(1, friendly(None).with(None, false, Some(best_of)), &[]);
        for result in results.chars() {
            if game.is_over() {
                assert!(game.match_goes_on(), "{results} ended early");
                let sitters = ByMark::from_fn(|mark| game.person(mark).map(sitter));
                let terms = game.terms;
                [_, game] = game.followed_by(GameId::from_bits(2), terms, sitters, INSTANT.now);
            }
            let cells: &[i64] = match (result, game.mover() == Some(ADA)) {
                ('d', _) => &[0, 1, 2, 4, 3, 5, 7, 6, 8],
                ('w', true) | ('l', false) => &[0, 3, 1, 4, 2],
                _ => &[0, 3, 1, 4, 8, 5],
            };
            game = cells.iter().fold(game, |game, &cell| after(&game, cell));
        }
        game.match_result().map(|winner| game.person(winner?))
    }

    #[test]
    fn a_match_ends_once_the_lead_cannot_be_caught() {
        let (ada, bob) = (Some(Some(ADA)), Some(Some(BOB)));
        let threes =
            ["ww", "wl", "wd", "wdd", "wdl", "wll", "ddd"].map(|results| winner(3, results));
        assert_eq!(threes, [ada, None, None, ada, Some(None), bob, Some(None)]);
        assert_eq!(["lld", "lldd", "www"].map(|results| winner(5, results)), [None, bob, ada]);
    }
}

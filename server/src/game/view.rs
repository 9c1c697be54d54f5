//! A game as the wire shows it.

use std::time::Duration;

use noughts_protocol::{self as wire, Board, ClockState, GameResult, Score, Status};
use noughts_rules::Mark;

use super::Game;
use crate::base::time::millis;

impl Game {
    /// The series so far, with this game once it has a result.
    pub(super) fn score(&self) -> Score {
        let mut score = self.earlier_score;
        match self.ending.filter(|_| !self.is_aborted()).map(|ending| ending.winner) {
            Some(Some(Mark::X)) => score.x += 1,
            Some(Some(Mark::O)) => score.o += 1,
            Some(None) => score.draws += 1,
            None => {}
        }
        score
    }

    /// `thinking` is how long the current turn has run, or absent while its clock is held.
    pub(crate) fn view(&self, thinking: Option<Duration>) -> wire::Game {
        let status = self.status();
        let mut board = Board::from(&self.position);
        if status != Status::Playing {
            (board.turn, board.target) = (None, None);
        }
        if let (None, Some(ending)) = (&board.result, self.ending) {
            board.result = Some(GameResult::new(ending.winner, ending.reason));
        }
        let mut view = wire::Game::new(self.id, self.seq, board, status, self.terms.starter);
        (view.private, view.quick) = (self.terms.private, self.terms.quick);
        view.rated = self.is_rated();
        (view.x, view.o) = (self.seats.x.clone(), self.seats.o.clone());
        view.clock = self.clock_state(thinking);
        view.offers.draw = self.draw_offer;
        view.offers.takeback = self.takeback_offer;
        view.score = self.score();
        view.next = self.next;
        view.ended_at_ms = self.ending.map(|ending| ending.unix_ms);
        view
    }

    fn clock_state(&self, thinking: Option<Duration>) -> Option<ClockState> {
        let control = self.terms.clock?;
        let running = thinking.and(self.running_clock());
        let left_ms = |mark| {
            let spent = thinking.filter(|_| running == Some(mark)).unwrap_or_default();
            u32::try_from(millis(self.clocks[mark].left.saturating_sub(spent))).unwrap_or(u32::MAX)
        };
        Some(ClockState::new(control, left_ms(Mark::X), left_ms(Mark::O), running))
    }
}

//! A game as the wire shows it.

use std::time::Duration;

use noughts_protocol::{self as wire, Board, ClockState, GameResult, Status};
use noughts_rules::Mark;

use super::{Game, Proposal};
use crate::base::time::{Time, millis};

impl Game {
    /// `thinking` is how long the current turn has run, or absent while its clock is held.
    pub(crate) fn view(&self, thinking: Option<Duration>, now: Time) -> wire::Game {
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
        view.rated = self.terms.is_rated() && self.bot().is_none();
        (view.x, view.o) = (self.seats.x.clone(), self.seats.o.clone());
        view.clock = self.clock_state(thinking);
        view.offers.draw = self.draw_offer;
        view.offers.takeback = self.takeback_offer;
        view.score = self.added_to(self.earlier_score);
        view.days = self.terms.days;
        view.due_in_ms = self
            .turn_deadline()
            .filter(|_| self.is_slow())
            .map(|deadline| millis(deadline.saturating_sub(now)));
        view.challenged = self.challenge.as_ref().and_then(|challenge| {
            Some(wire::Player::new(challenge.player, challenge.name.clone()?))
        });
        view.series = self.terms.best_of.map(|best_of| self.series(best_of));
        if let Some(proposal) = self.proposal.filter(|_| now < self.closes()) {
            view.offers.rematch = (proposal.terms == self.terms).then_some(proposal.by);
            view.proposal = Some(shown(proposal, self.closes() - now));
        }
        view.tournament = self.fixture.map(|fixture| fixture.tournament);
        view.opened = self.opened();
        view.opening = self.stage().filter(|_| status == Status::Playing).and_then(|stage| {
            Some(wire::OpeningTurn::new(self.seats[self.turn()].as_ref()?.id, stage))
        });
        view.next = self.next;
        view.ended_at_ms = self.ending.map(|ending| ending.unix_ms);
        view
    }

    fn series(&self, best_of: u8) -> wire::Series {
        let (place, result) = (self.best_of_match, self.match_result());
        let mut series =
            wire::Series::new(best_of, place.number, self.added_to(place.earlier_score));
        series.over = result.is_some();
        series.winner = result.flatten().and_then(|mark| Some(self.seats[mark].as_ref()?.id));
        series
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

fn shown(Proposal { by, terms }: Proposal, stands_for: Duration) -> wire::Proposal {
    let mut shown = wire::Proposal::new(by, terms.variant, terms.starter, millis(stands_for));
    (shown.clock, shown.days, shown.best_of) = (terms.clock, terms.days, terms.best_of);
    (shown.rated, shown.private) = (terms.is_rated(), terms.private);
    shown.opening = terms.opening;
    shown
}

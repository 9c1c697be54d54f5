//! How far a swap2 opening has come. Until a side is taken, the first player sits as X.

use noughts_protocol::{Refusal, Score};
use noughts_rules::{Mark, Opened, Stage, Take};

use super::{Game, Moment};
use crate::base::refusal::not_allowed;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Swap {
    /// The second player has asked to lay two more stones.
    pub two_more: bool,
    /// The mark that the first player has, once that is chosen.
    pub first_has: Option<Mark>,
}

impl Game {
    pub(crate) fn opened(&self) -> Option<Opened> {
        self.terms.opening.map(|rule| Opened::new(rule, self.swap.two_more))
    }

    /// Absent once the sides are chosen, and in a game without an opening.
    pub(crate) fn stage(&self) -> Option<Stage> {
        let opened = self.opened().filter(|_| self.swap.first_has.is_none())?;
        Some(match (self.swap.two_more, self.ply() < opened.stones) {
            (false, true) => Stage::Three,
            (false, false) => Stage::Choose,
            (true, true) => Stage::Two,
            (true, false) => Stage::ChooseAgain,
        })
    }

    /// The seat whose player acts next. In an opening they may lay the other mark.
    pub(crate) fn turn(&self) -> Mark {
        match self.stage() {
            None => self.position.turn(),
            Some(Stage::Three | Stage::ChooseAgain) => Mark::X,
            Some(_) => Mark::O,
        }
    }

    /// The seat of the player who began.
    pub(crate) fn first_seat(&self) -> Mark {
        self.swap.first_has.unwrap_or(Mark::X)
    }

    /// The seat of the player who makes the move with this index.
    pub(super) fn maker_of(&self, ply: usize) -> Mark {
        match self.opened() {
            Some(opened) if ply < Opened::new(opened.rule, false).stones => self.first_seat(),
            Some(opened) if ply < opened.stones => self.first_seat().other(),
            Some(_) | None => Mark::at_ply(ply),
        }
    }

    /// Gives no new state if `seat` has made this very choice.
    pub(crate) fn choose(
        &self,
        seat: Mark,
        take: Take,
        moment: Moment,
    ) -> Result<Option<Game>, Refusal> {
        let is_first = seat == self.first_seat();
        let stands = match take.mark() {
            Some(mark) => {
                self.swap.first_has.is_some() && mark == seat && is_first == self.swap.two_more
            }
            None => self.swap.two_more && !is_first,
        };
        if stands {
            return Ok(None);
        }
        self.require_playing()?;
        let stage =
            self.stage().ok_or_else(|| not_allowed("This game has no side left to choose."))?;
        self.require_turn(seat)?;
        if !stage.choices().contains(&take) {
            return Err(not_allowed(match stage.choices() {
                [] => "Lay the opening's stones first. Your opponent then chooses.",
                _ => "The two more stones have been laid. Take x or o.",
            }));
        }
        let mut next = self.successor(moment.now);
        next.press_clock(moment);
        next.clear_offers();
        next.turn_began = moment.now.time;
        match take.mark() {
            None => next.swap.two_more = true,
            Some(mark) if mark == seat => next.swap.first_has = Some(Mark::X),
            Some(_) => next.change_seats(),
        }
        Ok(Some(next))
    }

    /// Everything that is kept by mark goes with its player.
    fn change_seats(&mut self) {
        self.swap.first_has = Some(Mark::O);
        std::mem::swap(&mut self.seats.x, &mut self.seats.o);
        (self.clocks, self.declined) = (self.clocks.swapped(), self.declined.swapped());
        for Score { x, o, .. } in [&mut self.earlier_score, &mut self.best_of_match.earlier_score] {
            std::mem::swap(x, o);
        }
    }
}

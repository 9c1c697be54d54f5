//! Offers made during play: draws and takebacks.

use noughts_protocol::{Offer, Reason, Refusal};
use noughts_rules::Mark;

use super::{Game, Moment};
use crate::base::refusal::not_allowed;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Declined {
    pub draw: bool,
    pub takeback: bool,
}

impl Game {
    /// Gives no new state if `mark` has already made this offer.
    pub(crate) fn offer(
        &self,
        mark: Mark,
        what: Offer,
        moment: Moment,
    ) -> Result<Option<Game>, Refusal> {
        let maker = self.offer_maker(what)?;
        if maker == Some(mark) {
            return Ok(None);
        }
        let offered = if what == Offer::Draw {
            self.offer_draw(mark, moment)
        } else {
            self.ask_takeback(mark, moment)
        };
        offered.map(Some)
    }

    fn offer_draw(&self, mark: Mark, moment: Moment) -> Result<Game, Refusal> {
        if self.bot().is_some() {
            Err(not_allowed("The bot plays every game out."))
        } else if self.draw_offer.is_some() {
            self.accept(mark, Offer::Draw, moment)
        } else if self.declined[mark].draw {
            Err(not_allowed(
                "Your draw offer was declined. You can offer again after the next move.",
            ))
        } else {
            Ok(Game { draw_offer: Some(mark), ..self.successor(moment.now) })
        }
    }

    fn ask_takeback(&self, mark: Mark, moment: Moment) -> Result<Game, Refusal> {
        if self.terms.is_binding() {
            Err(not_allowed("A tournament's game allows no takebacks."))
        } else if !self.terms.stakes.takebacks && self.is_between_people() {
            Err(not_allowed("A rated game allows no takebacks."))
        } else if self.last_ply_of(mark).is_none() {
            Err(not_allowed("You have no move to take back."))
        } else if self.bot().is_some() {
            Ok(self.take_back(mark, moment))
        } else if self.takeback_offer.is_some() {
            Err(not_allowed("Answer your opponent's takeback request first."))
        } else if self.declined[mark].takeback {
            Err(not_allowed("Your takeback was declined. You can ask again after the next move."))
        } else {
            Ok(Game { takeback_offer: Some(mark), ..self.successor(moment.now) })
        }
    }

    pub(crate) fn accept(&self, mark: Mark, what: Offer, moment: Moment) -> Result<Game, Refusal> {
        if self.offer_maker(what)? != Some(mark.other()) {
            return Err(not_allowed("Your opponent has no such offer standing."));
        }
        Ok(if what == Offer::Draw {
            self.end(None, Reason::Agreed, moment)
        } else {
            self.take_back(mark.other(), moment)
        })
    }

    /// Declines the opponent's offer, or withdraws one's own.
    pub(crate) fn decline(&self, mark: Mark, what: Offer, moment: Moment) -> Result<Game, Refusal> {
        let maker =
            self.offer_maker(what)?.ok_or_else(|| not_allowed("No such offer is standing."))?;
        let mut next = self.successor(moment.now);
        if what == Offer::Draw {
            (next.draw_offer, next.declined[maker].draw) = (None, maker != mark);
        } else {
            (next.takeback_offer, next.declined[maker].takeback) = (None, maker != mark);
        }
        Ok(next)
    }

    fn offer_maker(&self, what: Offer) -> Result<Option<Mark>, Refusal> {
        self.require_playing()?;
        match what {
            Offer::Draw => Ok(self.draw_offer),
            Offer::Takeback => Ok(self.takeback_offer),
            Offer::Rematch => Err(not_allowed("A rematch can be offered once the game is over.")),
            _ => Err(not_allowed("This server knows no such offer.")),
        }
    }

    fn last_ply_of(&self, mark: Mark) -> Option<usize> {
        // The stones of an opening are what the sides were chosen on.
        (self.opened().map_or(0, |opened| opened.stones)..self.ply())
            .rfind(|&ply| Mark::at_ply(ply) == mark)
    }

    /// Undoes the asker's last move and any reply.
    fn take_back(&self, asker: Mark, moment: Moment) -> Game {
        let mut next = self.successor(moment.now);
        next.stop_clock(moment);
        for _ in self.last_ply_of(asker).unwrap_or(self.ply())..self.ply() {
            next.position.undo();
            next.return_increment();
        }
        next.clear_offers();
        next.takeback_seq = next.seq;
        next.turn_began = moment.now.time;
        next
    }
}

//! Offers made during play: draws and takebacks.

use noughts_protocol::{Offer, Reason, Refusal};
use noughts_rules::Mark;

use super::{Game, Moment};
use crate::base::refusal::not_allowed;

impl Game {
    /// Gives no new state if `mark` has already made this offer.
    pub(crate) fn offer(
        &self,
        mark: Mark,
        what: Offer,
        moment: Moment,
    ) -> Result<Option<Game>, Refusal> {
        let maker = self.offer_maker(what)?;
        let against_bot = self.bot().is_some();
        let mut next = self.successor(moment.now);
        match what {
            _ if maker == Some(mark) => return Ok(None),
            Offer::Draw if against_bot => return Err(not_allowed("The bot plays every game out.")),
            Offer::Draw if maker.is_some() => return self.accept(mark, what, moment).map(Some),
            Offer::Draw => next.draw_offer = Some(mark),
            _ if self.is_rated() => return Err(not_allowed("A rated game allows no takebacks.")),
            _ if self.last_ply_of(mark).is_none() => {
                return Err(not_allowed("You have no move to take back."));
            }
            _ if against_bot => return Ok(Some(self.take_back(mark, moment))),
            _ if maker.is_some() => {
                return Err(not_allowed("Answer your opponent's takeback request first."));
            }
            _ => next.takeback_offer = Some(mark),
        }
        Ok(Some(next))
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

    pub(crate) fn decline(&self, what: Offer, moment: Moment) -> Result<Game, Refusal> {
        self.offer_maker(what)?.ok_or_else(|| not_allowed("No such offer is standing."))?;
        let mut next = self.successor(moment.now);
        *(if what == Offer::Draw { &mut next.draw_offer } else { &mut next.takeback_offer }) = None;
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
        (0..self.ply()).rfind(|&ply| Mark::at_ply(ply) == mark)
    }

    /// Undoes the asker's last move and any reply.
    fn take_back(&self, asker: Mark, moment: Moment) -> Game {
        let mut next = self.successor(moment.now);
        next.stop_clock(moment);
        for _ in self.last_ply_of(asker).unwrap_or(self.ply())..self.ply() {
            next.position.undo();
        }
        next.clear_offers();
        next.takeback_seq = next.seq;
        next.turn_began = moment.now.time;
        next
    }
}

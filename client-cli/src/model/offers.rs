//! What the player has offered at a table, from the request until it is answered or lapses.

use noughts_protocol::{ClientMessage, Offer};
use noughts_rules::Mark;

use crate::wire::{Game, Request};

#[derive(Default)]
pub(super) struct Offers {
    /// The last offer that one made and did not take back.
    made: Option<Offer>,
    /// It was made as a proposal.
    has_terms: bool,
}

impl Offers {
    pub(super) fn seeks_rematch(&self) -> bool {
        self.made == Some(Offer::Rematch)
    }

    /// Whether a rematch that the player asked for stands, or is on its way to the server.
    pub(super) fn is_asking(&self, game: &Game, mine: Option<Mark>) -> bool {
        let offer = mine.and_then(|mine| game.offer_by(mine));
        let offers = self.seeks_rematch() || offer.is_some_and(|what| what.is(Offer::Rematch));
        (offers && game.next.is_none()) || self.is_proposing(game, mine)
    }

    /// The same, for one on terms of their own.
    pub(super) fn is_proposing(&self, game: &Game, mine: Option<Mark>) -> bool {
        let stands = game.proposal.as_ref().is_some_and(|proposal| Some(proposal.by) == mine);
        (stands || (self.seeks_rematch() && self.has_terms)) && game.next.is_none()
    }

    pub(super) fn sent(&mut self, request: &Request) {
        match request {
            Request::Plain(ClientMessage::Offer { what, .. }) => {
                (self.made, self.has_terms) = (Some(*what), false);
            }
            Request::Propose { .. } => (self.made, self.has_terms) = (Some(Offer::Rematch), true),
            Request::Plain(ClientMessage::TurnDown { .. }) => self.made = None,
            Request::Decline { what, .. } => self.made = self.made.filter(|&ours| !what.is(ours)),
            Request::Plain(_) | Request::Accept { .. } | Request::Seek { .. } => {}
        }
    }

    pub(super) fn refused(&mut self) {
        self.made = None;
    }

    /// Says whether the offer was turned down or ran out, rather than overtaken by the game.
    pub(super) fn advance(&mut self, before: &Game, game: &Game, moved_on: bool) -> bool {
        let dropped = self.made.take_if(|&mut what| {
            (before.has_offer(what) && !game.has_offer(what))
                || (what != Offer::Rematch && moved_on)
        });
        dropped.is_some() && !moved_on && game.next.is_none()
    }
}

//! What the player has offered at a table, from the request until it is answered or lapses.

use noughts_protocol::{ClientMessage, Offer};

use crate::wire::{Game, Request};

#[derive(Default)]
pub(super) struct Offers {
    /// The last offer that one made and did not take back.
    made: Option<Offer>,
}

impl Offers {
    pub(super) fn seeks_rematch(&self) -> bool {
        self.made == Some(Offer::Rematch)
    }

    pub(super) fn sent(&mut self, request: &Request) {
        self.made = match request {
            Request::Plain(ClientMessage::Offer { what, .. }) => Some(*what),
            Request::Propose { .. } => Some(Offer::Rematch),
            Request::Plain(ClientMessage::TurnDown { .. }) => None,
            Request::Decline { what, .. } => self.made.filter(|&ours| !what.is(ours)),
            Request::Plain(_) | Request::Accept { .. } | Request::Seek { .. } => return,
        };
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

//! What the player may ask for or answer at a table: offers, a claim, and the way to another game.

use std::time::Instant;

use noughts_rules::Mark;

use super::claim::Claim;
use super::facts::Facts;
use super::offers::Offers;
use super::prompt::Prompt;
use super::sequel::Sequel;
use crate::wire::Game;

pub(super) struct Prospects {
    pub claim: Claim,
    pub offers: Offers,
    pub sequel: Sequel,
}

/// As much of the rest of the table as decides what its player is asked.
#[derive(Clone, Copy)]
pub(super) struct Seated {
    pub mine: Mark,
    pub is_my_turn: bool,
    pub is_deserted: bool,
    /// The opponent is a person, on a server that has challenges.
    pub can_challenge: bool,
}

impl Prospects {
    pub(super) fn of(game: &Game, facts: Facts) -> Prospects {
        Prospects {
            claim: Claim::of(game, facts),
            offers: Offers::default(),
            sequel: Sequel::of(game, facts),
        }
    }

    /// Takes in a newer state, and says whether the player's offer was turned down or ran out.
    pub(super) fn advance(
        &mut self,
        before: &Game,
        game: &Game,
        moved_on: bool,
        facts: Facts,
    ) -> bool {
        self.claim = Claim::of(game, facts);
        self.sequel.advance(before, game, facts);
        self.offers.advance(before, game, moved_on)
    }

    pub(super) fn deadline(&self, now: Instant) -> Option<Instant> {
        self.claim.deadline(now).into_iter().chain(self.sequel.deadline(now)).min()
    }

    /// An offer that the server does not allow after a game shows that the time for one is over.
    pub(super) fn refused(&mut self, is_too_late: bool, now: Instant) {
        self.offers.refused();
        if is_too_late {
            self.sequel.close(now);
        }
    }

    pub(super) fn awaits_rematch(&self, game: &Game) -> bool {
        game.is_over() && (self.offers.seeks_rematch() || game.next.is_some())
    }

    pub(super) fn is_parted(&self, game: &Game, seated: Seated, now: Instant) -> bool {
        let gone = seated.is_deserted && !game.is_slow();
        seated.can_challenge && game.is_over() && (gone || self.sequel.is_closed(now))
    }

    pub(super) fn prompt(&self, game: &Game, seated: Seated, now: Instant) -> Option<Prompt> {
        if game.is_over() && game.tournament.is_some() {
            return None;
        }
        let Seated { mine, is_my_turn, is_deserted, .. } = seated;
        let proposal = |by| game.proposal.clone().filter(|proposal| proposal.by == by);
        let parted = self.is_parted(game, seated, now) && game.next.is_none();
        let goes_on =
            game.is_over() && (!is_deserted || game.is_slow()) && !self.awaits_rematch(game);
        let offered = game.offer_by(mine.other()).cloned().map(Prompt::Offered);
        offered
            .or(proposal(mine.other()).map(Prompt::Proposed))
            .or(self.claim.prompt(is_deserted, is_my_turn, now))
            .or(game.offer_by(mine).cloned().map(Prompt::Offering))
            .or(proposal(mine).map(Prompt::Proposing))
            .or(self.sequel.has_rival(now).then_some(Prompt::Rival))
            .or(parted.then_some(Prompt::Parted))
            .or(goes_on.then_some(Prompt::Over))
    }
}

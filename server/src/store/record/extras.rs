//! What the second version of a game's record adds to the first.

use noughts_protocol::{PlayerId, Score};
use noughts_rules::{ByMark, Mark, Starter};
use serde::{Deserialize, Serialize};

use super::{VariantV1, parse, read_control, store_control};
use crate::game::{Challenge, Declined, Game, Match, Proposal, Terms};
use crate::store::StoreError;
use crate::store::numbered::Numbered;

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ExtrasV1 {
    additions: AdditionsV1,
    /// Player, name, and whether they declined.
    challenge: Option<(u64, Option<String>, bool)>,
    /// For each side, its draw and its takeback.
    declined: [(bool, bool); 2],
    /// The game's number in its match, the earlier score and who left it, unless it is the first.
    best_of_match: Option<(u8, [u32; 3], Option<u8>)>,
    proposal: Option<ProposalV1>,
    /// Unless it is the usual one.
    ending_seq: Option<u64>,
}

/// What friends have added to their terms.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct AdditionsV1 {
    days: Option<u8>,
    rated: bool,
    best_of: Option<u8>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct ProposalV1 {
    by: u8,
    variant: VariantV1,
    control: Option<(u32, u32)>,
    starter: u8,
    private: bool,
    additions: AdditionsV1,
}

/// That of a game which has changed after its end only by getting a rematch.
pub(super) fn usual_ending_seq(seq: u64, has_rematch: bool) -> u64 {
    seq.saturating_sub(has_rematch.into())
}

impl ExtrasV1 {
    pub(super) fn of(game: &Game) -> Option<ExtrasV1> {
        let Match { number, earlier_score: Score { x, o, draws }, left_by } = game.best_of_match;
        let usual_seq = usual_ending_seq(game.seq, game.next.is_some());
        let extras = ExtrasV1 {
            additions: AdditionsV1::of(game.terms),
            challenge: game.challenge.as_ref().map(|Challenge { player, name, declined }| {
                (player.bits(), name.as_ref().map(ToString::to_string), *declined)
            }),
            declined: Mark::BOTH
                .map(|mark| (game.declined[mark].draw, game.declined[mark].takeback)),
            best_of_match: (number > 1).then_some((
                number,
                [x, o, draws],
                left_by.map(Mark::number),
            )),
            proposal: game.proposal.map(ProposalV1::of),
            ending_seq: game.ending.map(|ending| ending.seq).filter(|&seq| seq != usual_seq),
        };
        (extras != ExtrasV1::default()).then_some(extras)
    }

    pub(super) fn added_to(self, mut game: Game) -> Result<Game, StoreError> {
        game.terms = self.additions.added_to(game.terms);
        if let Some((player, name, declined)) = self.challenge {
            let name = name.as_deref().map(parse).transpose()?;
            game.challenge =
                Some(Challenge { player: PlayerId::from_bits(player), name, declined });
        }
        let [x, o] = self.declined.map(|(draw, takeback)| Declined { draw, takeback });
        game.declined = ByMark { x, o };
        if let Some((number, [x, o, draws], left_by)) = self.best_of_match {
            let left_by = left_by.map(Mark::from_number).transpose()?;
            game.best_of_match = Match { number, earlier_score: Score { x, o, draws }, left_by };
        }
        game.proposal = self.proposal.map(ProposalV1::read).transpose()?;
        if let Some((ending, seq)) = game.ending.as_mut().zip(self.ending_seq) {
            ending.seq = seq;
        }
        Ok(game)
    }
}

impl AdditionsV1 {
    fn of(terms: Terms) -> AdditionsV1 {
        AdditionsV1 {
            days: terms.days,
            rated: terms.is_rated() && !terms.quick,
            best_of: terms.best_of,
        }
    }

    fn added_to(self, terms: Terms) -> Terms {
        terms.with(self.days, self.rated, self.best_of)
    }
}

impl ProposalV1 {
    fn of(Proposal { by, terms }: Proposal) -> ProposalV1 {
        ProposalV1 {
            by: by.number(),
            variant: VariantV1::of(terms.variant, terms.opening),
            control: store_control(terms.clock),
            starter: terms.starter.number(),
            private: terms.private,
            additions: AdditionsV1::of(terms),
        }
    }

    fn read(self) -> Result<Proposal, StoreError> {
        let (clock, starter) = (read_control(self.control)?, Starter::from_number(self.starter)?);
        let (variant, opening) = self.variant.read()?;
        let terms = Terms::friendly(variant, clock, starter, self.private).opened_by(opening);
        Ok(Proposal { by: Mark::from_number(self.by)?, terms: self.additions.added_to(terms) })
    }
}

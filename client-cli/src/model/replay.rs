//! Stepping through a game, and having it judged.

use noughts_bot::{Judgement, Review};
use noughts_rules::Position;

use super::board::Board;
use super::cue::Cues;
use super::event::{Effect, Refused, Verdicts};
use super::exhibit::Exhibit;

#[derive(Clone, PartialEq)]
pub(crate) struct Replay {
    exhibit: Exhibit,
    /// The number of moves shown.
    ply: usize,
    verdicts: Option<Verdicts>,
}

impl Replay {
    pub(super) fn new(exhibit: Exhibit) -> Result<Replay, Refused> {
        if !exhibit.board().can_rewind() {
            exhibit.board().position_to("replay it")?;
        }
        Ok(Replay { exhibit, ply: 0, verdicts: None })
    }

    pub(crate) fn exhibit(&self) -> &Exhibit {
        &self.exhibit
    }

    pub(crate) fn ply(&self) -> usize {
        self.ply
    }

    pub(crate) fn verdicts(&self) -> Option<&Verdicts> {
        self.verdicts.as_ref()
    }

    pub(crate) fn length(&self) -> usize {
        self.exhibit.board().moves().len()
    }

    /// The board after `ply` moves.
    pub(crate) fn board(&self, ply: usize) -> Board {
        self.exhibit.board().rewound(ply)
    }

    /// The verdict on the move that made this many.
    pub(crate) fn judgement(&self, ply: usize) -> Option<&Judgement> {
        let Some(Verdicts::Ready(Review { moves, .. })) = &self.verdicts else { return None };
        moves.get(ply.checked_sub(1)?)
    }

    pub(crate) fn is_judging(&self) -> bool {
        matches!(self.verdicts, Some(Verdicts::Coming { .. }))
    }

    pub(super) fn step(&mut self, ply: usize) {
        self.ply = ply.min(self.length());
    }

    pub(super) fn judge(&mut self, out: &mut Cues) -> Result<(), Refused> {
        let position = self.exhibit.position_to_review()?;
        if self.verdicts.is_none() {
            out.effect(Effect::Judge(position.clone()));
            self.verdicts = Some(Verdicts::Coming { done: 0, total: self.length() });
        }
        Ok(())
    }

    pub(super) fn awaits(&self, game: &Position) -> bool {
        self.is_judging() && self.exhibit.position_to_review() == Ok(game)
    }

    pub(super) fn judged(&mut self, verdicts: Verdicts) {
        if let (Verdicts::Ready(review), 0) = (&verdicts, self.ply) {
            self.ply = review.turning_point.map_or(self.length(), |index| index + 1);
        }
        self.verdicts = Some(verdicts);
    }
}

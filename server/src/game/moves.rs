//! Judging a move.

use noughts_protocol::{ErrorCode, GameResult, Refusal};
use noughts_rules::{Cell, IllegalMove, Mark};

use super::{Ending, Game, Moment};
use crate::base::refusal::{illegal_move, not_allowed};

/// A move as it was asked for, by a person or by the bot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub ply: u64,
    pub cell: i64,
    pub seq: Option<u64>,
}

impl Game {
    /// Whether `mark` has made this very move, and it stands.
    pub(crate) fn has_move(&self, mark: Mark, asked: Move) -> bool {
        usize::try_from(asked.ply).is_ok_and(|ply| {
            self.maker_of(ply) == mark
                && self
                    .position
                    .moves()
                    .get(ply)
                    .is_some_and(|cell| i64::from(cell.0) == asked.cell)
        })
    }

    pub(crate) fn require_turn(&self, mark: Mark) -> Result<(), Refusal> {
        self.require_playing()?;
        if self.turn() != mark {
            return Err(Refusal::new(ErrorCode::NotYourTurn, "It is not your turn."));
        }
        Ok(())
    }

    pub(crate) fn play(&self, mark: Mark, asked: Move, moment: Moment) -> Result<Game, Refusal> {
        self.require_turn(mark)?;
        if self.stage().is_some_and(|stage| !stage.choices().is_empty()) {
            return Err(not_allowed("Choose a side first."));
        }
        if asked.ply != self.ply() as u64 || asked.seq.is_some_and(|seen| seen < self.takeback_seq)
        {
            return Err(Refusal::new(
                ErrorCode::StaleMove,
                "The board has changed since you chose that move.",
            ));
        }
        let cell = Cell(u16::try_from(asked.cell).map_err(|_| IllegalMove::OffBoard)?);
        let mut next = self.successor(moment.now);
        next.press_clock(moment);
        next.position.play(cell).map_err(|why| illegal_move(&self.position, why))?;
        // An offer stands until the other side has had a turn in which to answer it.
        (next.draw_offer, next.takeback_offer) = (self.draw_offer.filter(|&by| by == mark), None);
        next.declined = Default::default();
        next.turn_began = moment.now.time;
        next.ending = next.position.outcome().map(|outcome| {
            let GameResult { winner, reason, .. } = outcome.into();
            Ending { winner, reason, unix_ms: moment.now.unix_ms, seq: next.seq }
        });
        if next.is_over() {
            next.clear_offers();
        }
        Ok(next)
    }
}

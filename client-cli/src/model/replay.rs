//! Stepping through a game, having it judged, and exploring it.

use noughts_bot::{Judgement, Review};
use noughts_rules::{Cell, Position, Record};

use super::board::Board;
use super::cue::Cues;
use super::event::{Effect, Refused, Tone, Verdicts};
use super::exhibit::Exhibit;
use super::study::{Finding, Inquiry, Probe, Study, Trial};
use crate::Spot;

#[derive(Clone, PartialEq)]
pub(crate) struct Replay {
    exhibit: Exhibit,
    /// The number of the game's moves shown. A side line begins there.
    ply: usize,
    verdicts: Option<Verdicts>,
    study: Option<Study>,
    /// A mistake is to be tried again once the verdicts are there.
    wants_trial: bool,
}

impl Replay {
    pub(super) fn new(exhibit: Exhibit) -> Result<Replay, Refused> {
        if !exhibit.board().can_rewind() {
            exhibit.board().position_to("replay it")?;
        }
        Ok(Replay { exhibit, ply: 0, verdicts: None, study: None, wants_trial: false })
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
        (self.ply, self.study) = (ply.min(self.length()), None);
    }

    pub(crate) fn study(&self) -> Option<&Study> {
        self.study.as_ref()
    }

    /// The board on show, with any side line.
    pub(crate) fn shown(&self) -> Board {
        let explored =
            |study: &Study| Board::from(study.position().clone()).like(self.exhibit.board());
        self.study.as_ref().map_or_else(|| self.board(self.ply), explored)
    }

    /// The moves on the board that are not the game's.
    pub(crate) fn side_line(&self) -> &[Cell] {
        self.study.as_ref().map_or(&[], |study| &study.position().moves()[self.ply..])
    }

    /// The place on show. With `whole`, the game's own moves are part of the line.
    pub(super) fn spot(&self, whole: bool) -> Spot {
        let variant = self.exhibit.board().variant().known().unwrap_or_default();
        match whole {
            true => Spot { variant, ply: 0, line: Some(self.shown().moves().to_vec()) },
            false => Spot {
                variant,
                ply: self.ply,
                line: self.study.as_ref().map(|_| self.side_line().to_vec()),
            },
        }
    }

    pub(super) fn go_to(&mut self, spot: Spot, out: &mut Cues) -> Result<(), Refused> {
        self.step(spot.ply);
        let Some(line) = spot.line else { return Ok(()) };
        let mut position = self.position_at(self.ply)?;
        line.iter()
            .try_for_each(|&cell| position.play(cell))
            .map_err(|why| format!("That side line cannot be played. {why}"))?;
        self.study = Some(Study::of(position, None, out));
        self.follow_game();
        Ok(())
    }

    pub(super) fn probe(&mut self, probe: Probe, out: &mut Cues) -> Result<(), Refused> {
        let start = self.position_at(self.ply)?;
        let next = self
            .exhibit
            .board()
            .moves()
            .get(self.ply)
            .copied()
            .filter(|_| self.side_line().is_empty());
        let known = self.judgement(self.ply + 1).filter(|_| next.is_some()).cloned();
        let study = match probe {
            Probe::TryAgain => return self.try_again(out),
            Probe::Return => {
                self.study = None;
                return Ok(());
            }
            _ => self.study.get_or_insert_with(|| Study::of(start, None, out)),
        };
        match probe {
            Probe::Begin | Probe::TryAgain | Probe::Return => {}
            Probe::Point(cell) => study.point_at(cell),
            Probe::Play(cell) => study.play(cell, known.filter(|known| known.cell == cell), out)?,
            Probe::Onward => {
                study.play(next.ok_or("No move of the game follows from here.")?, known, out)?
            }
            Probe::Undo => study.undo(out)?,
            Probe::Bot => study.toggle_bot(out),
        }
        self.follow_game();
        Ok(())
    }

    pub(super) fn examined(&mut self, inquiry: &Inquiry, finding: Finding, out: &mut Cues) {
        if let Some(study) = &mut self.study {
            study.hear(inquiry, finding, out);
        }
        self.follow_game();
    }

    pub(super) fn number_rows(&mut self, rows_up: bool) {
        self.exhibit.number_rows(rows_up);
    }

    /// The mistake on show, or the one that was just tried, or else the turning point.
    fn try_again(&mut self, out: &mut Cues) -> Result<(), Refused> {
        let Some(Verdicts::Ready(review)) = &self.verdicts else {
            self.judge(out)?;
            self.wants_trial = true;
            return Ok(());
        };
        let here =
            if self.side_line().is_empty() { self.ply.checked_sub(1) } else { Some(self.ply) };
        let errs = |index: &usize| review.moves.get(*index).is_some_and(Judgement::errs);
        let index =
            here.filter(errs).or(review.turning_point).or_else(|| (0..self.length()).find(errs));
        let index = index.ok_or("The coach found no mistake to try again.")?;
        let trial = Some(Trial::Open(review.moves[index].cell));
        (self.study, self.ply) = (Some(Study::of(self.position_at(index)?, trial, out)), index);
        Ok(())
    }

    /// As long as the moves explored are the game's own, they are no side line.
    fn follow_game(&mut self) {
        if let Some(study) = &self.study {
            let pairs = study.position().moves().iter().zip(self.exhibit.board().moves());
            self.ply = pairs.take_while(|(explored, played)| explored == played).count();
        }
    }

    fn position_at(&self, ply: usize) -> Result<Position, Refused> {
        let mut position = self.exhibit.position_to_review()?.clone();
        (ply..self.length()).for_each(|_| _ = position.undo());
        Ok(position)
    }

    pub(super) fn judge(&mut self, out: &mut Cues) -> Result<(), Refused> {
        let position = self.exhibit.position_to_review()?;
        if self.verdicts.is_none() {
            let game = self.exhibit.record().unwrap_or_else(|_| Record::new(position.clone()));
            out.effect(Effect::Judge(Box::new(game)));
            self.verdicts = Some(Verdicts::Coming { done: 0, total: self.length() });
        }
        Ok(())
    }

    pub(super) fn awaits(&self, game: &Position) -> bool {
        self.is_judging() && self.exhibit.position_to_review() == Ok(game)
    }

    pub(super) fn judged(&mut self, verdicts: Verdicts, out: &mut Cues) {
        let is_ready = matches!(verdicts, Verdicts::Ready(_));
        if let (Verdicts::Ready(review), 0, None) = (&verdicts, self.ply, &self.study) {
            self.ply = review.turning_point.map_or(self.length(), |index| index + 1);
        }
        self.verdicts = Some(verdicts);
        if is_ready && std::mem::take(&mut self.wants_trial) {
            self.try_again(out).unwrap_or_else(|why| out.say(Tone::Refusal, why));
        }
    }
}

//! Exploring from one place in a game: a side line, what each cell is worth, and a mistake tried again.

use noughts_bot::{Analysis, Judgement};
use noughts_rules::{Cell, Mark, Position};

use super::cue::Cues;
use super::event::{Effect, Refused};
use super::grid::Grid;

/// What the user does at the analysis board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Probe {
    Begin,
    Point(Cell),
    Play(Cell),
    /// One move back, along the side line and then the game.
    Undo,
    /// The game's next move.
    Onward,
    /// Has the bot answer each move, or stop.
    Bot,
    /// Goes to before a mistake.
    TryAgain,
    /// Back to the game, where it was left.
    Return,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Inquiry {
    Values(Position),
    LastMove(Position),
}

pub(crate) enum Finding {
    Values(Analysis),
    LastMove(Option<Judgement>),
}

#[derive(Clone, PartialEq)]
pub(crate) enum Trial {
    /// The player is to find a better move than this one.
    Open(Cell),
    Judging,
    Judged(Judgement),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Study {
    position: Position,
    cursor: Cell,
    /// Of `position`.
    values: Option<Analysis>,
    /// The side that the bot plays.
    bot: Option<Mark>,
    trial: Option<Trial>,
}

impl Study {
    pub(super) fn of(position: Position, trial: Option<Trial>, out: &mut Cues) -> Study {
        let centre = Grid::from(position.variant()).centre();
        let study = Study {
            cursor: position.moves().last().copied().unwrap_or(centre),
            position,
            values: None,
            bot: None,
            trial,
        };
        study.inquire(out);
        study
    }

    pub(super) fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn cursor(&self) -> Cell {
        self.cursor
    }

    pub(crate) fn values(&self) -> Option<&Analysis> {
        self.values.as_ref()
    }

    pub(crate) fn bot(&self) -> Option<Mark> {
        self.bot
    }

    pub(crate) fn trial(&self) -> Option<&Trial> {
        self.trial.as_ref()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.inquiry().is_some()
    }

    pub(super) fn point_at(&mut self, cell: Cell) {
        self.cursor = cell;
    }

    /// `known` is the review's verdict on this move, which saw more than a fresh look would.
    pub(super) fn play(
        &mut self,
        cell: Cell,
        known: Option<Judgement>,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        if self.bot == Some(self.position.turn()) && self.position.outcome().is_none() {
            return Err("The bot is about to move.".into());
        }
        self.position.play(cell).map_err(|why| why.to_string())?;
        let is_tried = matches!(self.trial, Some(Trial::Open(_)));
        (self.cursor, self.trial) =
            (cell, is_tried.then(|| known.map_or(Trial::Judging, Trial::Judged)));
        self.moved(out);
        Ok(())
    }

    /// Against the bot, its answer goes too.
    pub(super) fn undo(&mut self, out: &mut Cues) -> Result<(), Refused> {
        self.position.undo().ok_or("This is the start of the game.")?;
        if self.bot == Some(self.position.turn()) && self.position.undo().is_none() {
            self.bot = None;
        }
        self.trial = None;
        self.moved(out);
        Ok(())
    }

    /// The user keeps the side that is to move, unless they have just tried a move for the other.
    pub(super) fn toggle_bot(&mut self, out: &mut Cues) {
        let has_tried = matches!(self.trial, Some(Trial::Judging | Trial::Judged(_)));
        let side = if has_tried { self.position.turn() } else { self.position.turn().other() };
        self.bot = self.bot.is_none().then_some(side);
        self.answer(out);
    }

    pub(super) fn hear(&mut self, inquiry: &Inquiry, finding: Finding, out: &mut Cues) {
        if self.inquiry().as_ref() != Some(inquiry) {
            return;
        }
        match finding {
            Finding::Values(values) => self.values = Some(values),
            Finding::LastMove(judgement) => self.trial = judgement.map(Trial::Judged),
        }
        self.inquire(out);
        self.answer(out);
    }

    /// The bot's move is the best cell.
    fn answer(&mut self, out: &mut Cues) {
        let best =
            self.values.as_ref().and_then(|values| values.cells.first()).map(|best| best.cell);
        if best
            .filter(|_| self.bot == Some(self.position.turn()))
            .is_some_and(|cell| self.position.play(cell).is_ok())
        {
            self.trial = None;
            self.moved(out);
        }
    }

    fn moved(&mut self, out: &mut Cues) {
        self.values = None;
        self.inquire(out);
    }

    fn inquire(&self, out: &mut Cues) {
        self.inquiry().into_iter().for_each(|inquiry| out.effect(Effect::Examine(inquiry)));
    }

    /// While a move is to be found, the values would give it away.
    fn inquiry(&self) -> Option<Inquiry> {
        match self.trial {
            Some(Trial::Open(_)) => None,
            Some(Trial::Judging) => Some(Inquiry::LastMove(self.position.clone())),
            Some(Trial::Judged(_)) | None => {
                self.values.is_none().then(|| Inquiry::Values(self.position.clone()))
            }
        }
    }
}

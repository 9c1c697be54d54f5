//! What the solver or an engine finds in one position, for a stated amount of work.

use std::time::Duration;

use noughts_rules::{Cell, Position, Variant};

use crate::Bot;
use crate::deadline::Meter;
use crate::estimate::{COST_OF_A_MOVE, Estimate, is_won, one_move_earlier, win_in};
use crate::rows::Reach;
use crate::solver::{Marks, Score, Solver};
use crate::stones::Stones;

/// A step on a wide board changes many lines and asks a network, so it takes longer than the others.
const WIDE_STEP: Duration = Duration::from_micros(3);
/// Guesses that differ by less are equal but for their noise.
const NOTICEABLE: f32 = 0.04;
/// A move that comes out so much worse under attack may not be the best after all.
const DISAPPOINTING: f32 = 0.1;
/// So many moves that seem to hold are attacked in one position. If all of them lose, it is taken for lost.
const MOST_DEFENCES: usize = 4;

/// Values are for the side to move.
pub(super) struct Finding {
    pub exact: bool,
    pub value: f32,
    /// The moves that are worth `value`, such as the quickest wins.
    pub strongest: Vec<Cell>,
    /// In a solved position, the moves that keep the result; else the same as `strongest`.
    pub best: Vec<Cell>,
}

impl Finding {
    fn of(best: Option<Estimate>) -> Finding {
        let cells = Vec::from_iter(best.map(|best| best.cell));
        let value = best.map_or(0.0, |best| best.value);
        Finding { exact: false, value, strongest: cells.clone(), best: cells }
    }

    /// What the move that led here is worth.
    pub(super) fn as_estimate_of(&self, cell: Cell) -> Estimate {
        Estimate { cell, value: one_move_earlier(self.value), proven: self.exact }
    }
}

/// A bot whose budgets are of work, so that the same questions always get the same answers.
pub(super) struct Examiner<'a> {
    bot: &'a mut Bot,
    solver: Option<Solver>,
    meter: Meter,
}

impl<'a> Examiner<'a> {
    pub(super) fn new(bot: &'a mut Bot, game: &Position) -> Examiner<'a> {
        let (solver, mut meter) = (Solver::new(game.variant()), bot.work_meter());
        if solver.is_none() && game.variant() != Variant::ULTIMATE {
            meter = meter.with_steps_of(WIDE_STEP);
        }
        Examiner { solver, meter, bot }
    }

    pub(super) fn spent(&self) -> Duration {
        self.meter.now()
    }

    /// Examines a position in which `played` is known to lose. A move that seems to hold is then attacked
    /// in earnest, as it will be when the player tries it, and only such a move is advised.
    pub(super) fn examine_closely(
        &mut self,
        position: &Position,
        played: Estimate,
        work: Duration,
    ) -> Finding {
        let mut attacked = vec![played];
        while attacked.len() <= MOST_DEFENCES {
            // A later look has only to name the next move to attack.
            let share = if attacked.len() == 1 { work } else { work / 4 };
            let finding = self.examine(position, &attacked, Reach::Thorough, share);
            let was_attacked = attacked.iter().any(|each| finding.strongest.contains(&each.cell));
            let is_settled = finding.exact || was_attacked || is_won(finding.value.abs());
            let mut next = position.clone();
            let defence =
                finding.strongest.first().filter(|&&cell| !is_settled && next.play(cell).is_ok());
            let Some(&cell) = defence else { return finding };
            let reply = self.examine(&next, &[], Reach::Thorough, work);
            if !is_won(reply.value) && finding.value + reply.value < DISAPPOINTING {
                return finding;
            }
            attacked.push(reply.as_estimate_of(cell));
        }
        Finding::of(best_of(&attacked))
    }

    /// The values of the `known` moves come from what follows them.
    pub(super) fn examine(
        &mut self,
        position: &Position,
        known: &[Estimate],
        reach: Reach,
        work: Duration,
    ) -> Finding {
        if let Some(outcome) = position.outcome() {
            let sign = |winner| if winner == position.turn() { 1.0 } else { -1.0 };
            let value = outcome.winner.map_or(0.0, sign) * win_in(0);
            return Finding { exact: true, value, strongest: Vec::new(), best: Vec::new() };
        }
        if let Some(values) = self.solve(position, work / 2) {
            return solved(&values);
        }
        let work = if self.solver.is_some() { work / 2 } else { work };
        let other =
            self.guess(position, &Vec::from_iter(known.iter().map(|each| each.cell)), reach, work);
        let played = best_of(known);
        let best = match (played, other) {
            (Some(played), Some(other)) if !is_better(other.value, played.value) => Some(played),
            _ => other.or(played),
        };
        Finding::of(best)
    }

    /// Every legal move with its true value, ascending, if that takes no more than this work.
    pub(super) fn solve(&mut self, position: &Position, work: Duration) -> Option<Vec<Estimate>> {
        let solver = self.solver.as_mut()?.until(self.meter.deadline(work));
        let scores = solver.scores(Marks::of(&Stones::of(position)))?;
        let estimate = |&(cell, score): &(Cell, Score)| {
            let moves = scores.len() as u32 + 1 - u32::from(score.unsigned_abs());
            Estimate { cell, value: f32::from(score.signum()) * win_in(moves), proven: true }
        };
        Some(scores.iter().map(estimate).collect())
    }

    pub(super) fn guess(
        &mut self,
        position: &Position,
        without: &[Cell],
        reach: Reach,
        work: Duration,
    ) -> Option<Estimate> {
        self.bot.alternative(&Stones::of(position), without, reach, self.meter.deadline(work))
    }
}

fn best_of(moves: &[Estimate]) -> Option<Estimate> {
    moves.iter().copied().max_by(|one, other| one.value.total_cmp(&other.value))
}

fn solved(values: &[Estimate]) -> Finding {
    let value = values.iter().map(|each| each.value).fold(-1.0, f32::max);
    let within = |margin: f32| {
        values
            .iter()
            .filter(move |each| value - each.value < margin)
            .map(|each| each.cell)
            .collect()
    };
    Finding { exact: true, value, strongest: within(COST_OF_A_MOVE / 2.0), best: within(0.5) }
}

/// Guesses must differ by more than their noise; of two forced results the quicker win or the slower loss is better.
fn is_better(value: f32, than: f32) -> bool {
    value - than > if is_won(than.abs()) { COST_OF_A_MOVE } else { NOTICEABLE }
}

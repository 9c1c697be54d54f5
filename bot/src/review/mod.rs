//! Judging each move of a game.

mod summary;

use std::time::Duration;

use noughts_rules::{Cell, Position};
use rand::SeedableRng;
use rand::rngs::SmallRng;

use crate::Bot;
use crate::estimate::{COST_OF_A_MOVE, Estimate, SUREST_GUESS, one_move_earlier, win_in};
use crate::solver::{Marks, Score, Solver};
use crate::stones::Stones;

/// How much of the scale from -1 (lost) to 1 (won) a move must give up to earn each verdict.
const NOTICEABLE: f32 = 0.04;
const MISTAKE: f32 = 0.25;
const BLUNDER: f32 = 0.6;

/// What the bot makes of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// One for each move, in order.
    pub moves: Vec<Judgement>,
    /// Whether every position was solved, so that no judgement is an estimate.
    pub exact: bool,
    /// The index in `moves` of the error that decided the game, if one did.
    pub turning_point: Option<usize>,
    /// The turning point in a sentence.
    pub summary: String,
}

/// What the bot makes of one move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    pub cell: Cell,
    pub verdict: Verdict,
    /// In a solved position every move that keeps the result, ascending; else the engine's choice.
    pub best: Vec<Cell>,
}

/// In a solved position a move keeps the result and is `Best`, or else is a `Blunder`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No move was better.
    Best,
    /// Another move was quicker or a little stronger.
    Good,
    /// It clearly worsened the mover's chances.
    Mistake,
    /// It gave away a win or a draw, or most of the mover's chances.
    Blunder,
}

/// What was found in one position. Values are for the side to move.
struct Finding {
    exact: bool,
    value: f32,
    /// The moves that are worth `value`, such as the quickest wins.
    strongest: Vec<Cell>,
    /// In a solved position, the moves that keep the result; else the same as `strongest`.
    best: Vec<Cell>,
}

impl Bot {
    /// Judges each move of `game`, which need not be over, calling `progress(done, total)` after each.
    ///
    /// Boards of up to 16 cells are always judged exactly.
    pub fn review(
        &mut self,
        game: &Position,
        budget_a_move: Duration,
        mut progress: impl FnMut(usize, usize),
    ) -> Review {
        let mut solver = Solver::new(game.variant());
        let mut examine = |position: &Position, played| {
            self.examine(solver.as_mut(), position, played, budget_a_move)
        };
        // Working backwards, a move is valued by all that was learnt from the play after it.
        let mut findings = vec![examine(game, None)];
        let mut position = game.clone();
        while let Some(cell) = position.undo() {
            let value = one_move_earlier(findings[findings.len() - 1].value);
            findings.push(examine(&position, Some(Estimate { cell, value })));
            progress(findings.len() - 1, game.moves().len());
        }
        findings.reverse();
        let judge = |(&cell, pair): (&Cell, &[Finding])| Judgement {
            cell,
            verdict: verdict(cell, &pair[0], &pair[1]),
            best: pair[0].best.clone(),
        };
        let moves: Vec<Judgement> =
            game.moves().iter().zip(findings.windows(2)).map(judge).collect();
        let turning_point = summary::turning_point(game, &moves, &findings);
        Review {
            exact: findings.iter().all(|finding| finding.exact),
            summary: summary::sentence(game, &findings, turning_point),
            moves,
            turning_point,
        }
    }

    fn examine(
        &mut self,
        solver: Option<&mut Solver>,
        position: &Position,
        played: Option<Estimate>,
        budget: Duration,
    ) -> Finding {
        if let Some(outcome) = position.outcome() {
            let sign = |winner| if winner == position.turn() { 1.0 } else { -1.0 };
            let value = outcome.winner.map_or(0.0, sign) * win_in(0);
            return Finding { exact: true, value, strongest: Vec::new(), best: Vec::new() };
        }
        let (stones, deadline) = (Stones::of(position), self.deadline(budget));
        solver.and_then(|solver| solve(solver.until(deadline.part(2)), &stones)).unwrap_or_else(
            || {
                let without = played.map(|played| played.cell);
                let other =
                    self.alternative(&stones, without, deadline, &mut SmallRng::seed_from_u64(0));
                let best = match (played, other) {
                    (Some(played), Some(other)) if !is_better(other.value, played.value) => {
                        Some(played)
                    }
                    _ => other.or(played),
                };
                let cells: Vec<Cell> = best.iter().map(|best| best.cell).collect();
                Finding {
                    exact: false,
                    value: best.map_or(0.0, |best| best.value),
                    strongest: cells.clone(),
                    best: cells,
                }
            },
        )
    }
}

fn solve(solver: &mut Solver, stones: &Stones) -> Option<Finding> {
    let scores = solver.scores(Marks::of(stones))?;
    let top = scores.iter().map(|&(_, score)| score).max()?;
    let scoring = |wanted: &dyn Fn(Score) -> bool| {
        scores.iter().filter(|(_, score)| wanted(*score)).map(|&(cell, _)| cell).collect()
    };
    let moves_to_the_end = scores.len() as u32 + 1 - u32::from(top.unsigned_abs());
    Some(Finding {
        exact: true,
        value: f32::from(top.signum()) * win_in(moves_to_the_end),
        strongest: scoring(&|score| score == top),
        best: scoring(&|score| score.signum() == top.signum()),
    })
}

/// Guesses must differ by more than their noise; of two forced wins the quicker is better.
fn is_better(value: f32, than: f32) -> bool {
    value - than > if than > SUREST_GUESS { COST_OF_A_MOVE } else { NOTICEABLE }
}

fn verdict(cell: Cell, before: &Finding, after: &Finding) -> Verdict {
    match before.value + after.value {
        _ if before.best.contains(&cell) => Verdict::Best,
        given_up if before.exact || given_up >= BLUNDER => Verdict::Blunder,
        given_up if given_up >= MISTAKE && after.value > SUREST_GUESS => Verdict::Blunder,
        given_up if given_up >= MISTAKE => Verdict::Mistake,
        _ => Verdict::Good,
    }
}

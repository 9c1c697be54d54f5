//! Judging each move of a game.

use std::time::Duration;

use noughts_rules::{Cell, Position};

use crate::Bot;
use crate::deadline::Deadline;
use crate::solver::{Marks, Solver};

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
    /// The best moves in that position, ascending.
    pub best: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No move was better.
    Best,
    /// It kept the result, though another move was quicker or a little stronger.
    Good,
    /// It let a win go, or clearly worsened the mover's chances.
    Mistake,
    /// It lost a game that was not lost.
    Blunder,
}

impl Bot {
    /// Judges each move of `game`, calling `progress(done, total)` after each.
    pub fn review(
        &mut self,
        game: &Position,
        budget_a_move: Duration,
        mut progress: impl FnMut(usize, usize),
    ) -> Review {
        let mut review = Review {
            moves: Vec::new(),
            exact: true,
            turning_point: None,
            summary: "No error was found.".into(),
        };
        let mut position = Position::new(game.variant());
        for (ply, &cell) in game.moves().iter().enumerate() {
            let solver = Solver::new(game.variant(), Deadline::after(budget_a_move));
            let scores = solver.and_then(|mut solver| solver.scores(Marks::of(&position)));
            review.exact &= scores.is_some();
            let scores = scores.unwrap_or_else(|| vec![(cell, 0)]);
            let top = scores.iter().map(|scored| scored.1).max().unwrap_or(0);
            let played = scores.iter().find(|scored| scored.0 == cell).map_or(0, |scored| scored.1);
            let verdict =
                if played.signum() == top.signum() { Verdict::Best } else { Verdict::Blunder };
            if verdict == Verdict::Blunder {
                review.turning_point = Some(ply);
                review.summary = format!("{} lost.", game.variant().cell_name(cell));
            }
            let best = scores
                .iter()
                .filter(|scored| scored.1.signum() == top.signum())
                .map(|scored| scored.0)
                .collect();
            review.moves.push(Judgement { cell, verdict, best });
            let _ = position.play(cell);
            progress(ply + 1, game.moves().len());
        }
        review
    }
}

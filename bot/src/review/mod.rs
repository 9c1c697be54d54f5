//! The coach: judging each move of a game, one move that is tried, or every cell of a position.

mod analysis;
mod finding;
mod summary;
mod words;

use std::time::Duration;

use noughts_rules::{Cell, Mark, Position, Record};

pub use self::analysis::{Analysis, Worth};
use self::finding::{Examiner, Finding};
use crate::Bot;
use crate::estimate::{is_lost, is_won, percent};
use crate::rows::Reach;

/// How much of the scale from -1 (lost) to 1 (won) a move must give up to earn each verdict.
const MISTAKE: f32 = 0.25;
const BLUNDER: f32 = 0.6;
/// Below this value a forced loss is probably there already, and only too deep to be proven.
const ALL_BUT_PROVEN: f32 = -0.8;
const WORK_A_MOVE: Duration = Duration::from_millis(50);
/// A long game gets less work a move.
const WORK_A_GAME: Duration = Duration::from_millis(2500);
/// Where a forced loss begins decides the review, so such a position gets as much work as this many others.
const CLOSE_LOOK: u32 = 12;
/// All the close looks of a review take no more than this many whole ones.
const MOST_CLOSE_LOOKS: u32 = 10;
const LONGEST_LINE: usize = 11;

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
    /// Every move would have lost, so the verdict is no praise.
    pub lost: bool,
    /// It is a stone of the opening, which is not judged.
    pub opening: bool,
    /// How the game then stands for X, from -100 (lost) to 100 (won).
    pub value: i8,
    /// What was missed, in sentences. Empty for a sound move.
    pub note: String,
    /// After an error, how the other side makes use of it: the next moves of both.
    pub line: Vec<Cell>,
}

impl Judgement {
    /// Whether the move is an error.
    pub fn errs(&self) -> bool {
        matches!(self.verdict, Verdict::Mistake | Verdict::Blunder)
    }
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

/// The coach's budgets are of work, and not of time. The same question gets the same answer on any machine, under any load.
impl Bot {
    /// Judges each move of `game`, which need not be over, calling `progress(done, total)` after each.
    ///
    /// Boards of up to 16 cells are always judged exactly.
    pub fn coach(&mut self, game: &Record, mut progress: impl FnMut(usize, usize)) -> Review {
        let work = WORK_A_MOVE.min(WORK_A_GAME / game.position.moves().len().max(1) as u32);
        self.coach_with(game, work, &mut progress)
    }

    /// As [`Bot::coach`], knowing only the moves, and with about as much work a move as takes `budget_a_move`.
    pub fn review(
        &mut self,
        game: &Position,
        budget_a_move: Duration,
        mut progress: impl FnMut(usize, usize),
    ) -> Review {
        self.coach_with(&Record::new(game.clone()), budget_a_move, &mut progress)
    }

    /// Judges the last move alone, if there is one.
    pub fn judge_last(&mut self, game: &Position) -> Option<Judgement> {
        let (mut before, work) = (game.clone(), WORK_A_MOVE * CLOSE_LOOK);
        let cell = before.undo()?;
        let examiner = &mut Examiner::new(self, game);
        let after = examiner.examine(game, &[], Reach::Thorough, work);
        let played = after.as_estimate_of(cell);
        let finding = match is_lost(played.value) {
            true => examiner.examine_closely(&before, played, work),
            false => examiner.examine(&before, &[played], Reach::Thorough, work),
        };
        Some(judge(examiner, &before, cell, [&finding, &after], WORK_A_MOVE))
    }

    /// What each move is worth, or on a wide board the most promising.
    pub fn analyse(&mut self, position: &Position) -> Analysis {
        analysis::analyse(&mut Examiner::new(self, position), position)
    }

    /// For the arena, and no part of the stable interface: the best move for this much work, with its value in hundredths.
    #[doc(hidden)]
    pub fn search_deeply(&mut self, position: &Position, work: Duration) -> Option<(Cell, i8)> {
        let finding = Examiner::new(self, position).examine(position, &[], Reach::Thorough, work);
        Some((*finding.strongest.first()?, percent(finding.value)))
    }

    fn coach_with(
        &mut self,
        game: &Record,
        work: Duration,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Review {
        let (mut position, total) = (game.position.clone(), game.position.moves().len());
        let first_own = game.opened.map_or(0, |opened| opened.stones);
        let examiner = &mut Examiner::new(self, &position);
        let close_look = work.max(WORK_A_MOVE.min(work * CLOSE_LOOK)).saturating_mul(CLOSE_LOOK);
        let mut spare = close_look.saturating_mul(MOST_CLOSE_LOOKS);
        // Working backwards, a move is valued by all that was learnt from the play after it.
        let mut findings = vec![examiner.examine(&position, &[], Reach::Thorough, close_look)];
        let mut moves = Vec::new();
        while let Some(cell) = position.undo() {
            let after = &findings[findings.len() - 1];
            let played = after.as_estimate_of(cell);
            let mut finding = examiner.examine(&position, &[played], Reach::Full, work);
            let begins_loss = is_lost(played.value) && !is_lost(finding.value);
            if begins_loss && !finding.exact && spare > work {
                let began = examiner.spent();
                finding = examiner.examine_closely(&position, played, close_look.min(spare));
                spare = spare.saturating_sub(examiner.spent() - began);
            }
            moves.push(match position.moves().len() < first_own {
                true => opening_stone(&position, cell, after),
                false => judge(examiner, &position, cell, [&finding, after], work),
            });
            findings.push(finding);
            progress(moves.len(), total);
        }
        findings.reverse();
        moves.reverse();
        let turning_point = summary::turning_point(game, &moves, &findings);
        Review {
            exact: findings.iter().all(|finding| finding.exact),
            summary: summary::sentences(game, &findings, turning_point),
            moves,
            turning_point,
        }
    }
}

/// How the game stands after a move from `position`.
fn value_for_x(position: &Position, after: &Finding) -> i8 {
    percent(if position.turn() == Mark::O { after.value } else { -after.value })
}

fn opening_stone(position: &Position, cell: Cell, after: &Finding) -> Judgement {
    Judgement {
        cell,
        verdict: Verdict::Good,
        best: Vec::new(),
        lost: false,
        opening: true,
        value: value_for_x(position, after),
        note: "Laid in the opening, before the sides were chosen.".into(),
        line: Vec::new(),
    }
}

fn judge(
    examiner: &mut Examiner,
    position: &Position,
    cell: Cell,
    [before, after]: [&Finding; 2],
    work: Duration,
) -> Judgement {
    let verdict = match before.value + after.value {
        _ if before.best.contains(&cell) => Verdict::Best,
        given_up if before.exact || given_up >= BLUNDER => Verdict::Blunder,
        given_up if given_up >= MISTAKE && -after.value <= ALL_BUT_PROVEN => Verdict::Blunder,
        given_up if given_up >= MISTAKE => Verdict::Mistake,
        // However bad things looked, no move that ends the last hope is good.
        _ if is_won(after.value) && !is_lost(before.value) => Verdict::Mistake,
        _ => Verdict::Good,
    };
    let lost = is_lost(before.value);
    let mut judgement = Judgement {
        cell,
        verdict,
        best: before.best.clone(),
        lost,
        opening: false,
        value: value_for_x(position, after),
        note: String::new(),
        line: Vec::new(),
    };
    if lost {
        judgement.note = words::already_lost(position.turn());
    } else if judgement.errs() {
        judgement.note = words::what_was_missed(position, cell, before, after);
        judgement.line = punishment(examiner, position, cell, after, work);
    }
    judgement
}

/// The whole of a forced win, as far as it is found again, or else the reply alone.
fn punishment(
    examiner: &mut Examiner,
    position: &Position,
    cell: Cell,
    after: &Finding,
    work: Duration,
) -> Vec<Cell> {
    let (mut position, mut line) = (position.clone(), Vec::new());
    let mut next = after.strongest.first().copied().filter(|_| position.play(cell).is_ok());
    while let Some(cell) =
        next.filter(|&cell| line.len() < LONGEST_LINE && position.play(cell).is_ok())
    {
        line.push(cell);
        if !is_won(after.value) {
            break;
        }
        let is_winners_turn = line.len() % 2 == 0;
        let finding = examiner.examine(
            &position,
            &[],
            Reach::Full,
            if is_winners_turn { work } else { work / 8 },
        );
        next = finding
            .strongest
            .first()
            .copied()
            .filter(|_| !is_winners_turn || is_won(finding.value));
    }
    line
}

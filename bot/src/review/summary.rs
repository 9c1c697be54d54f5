//! Which move decided a game, and a sentence or two that say so.

use noughts_rules::{Mark, Position, Reason, Record};

use super::finding::Finding;
use super::words::way_to_win;
use super::{ALL_BUT_PROVEN, Judgement};
use crate::estimate::{is_lost, is_won};

/// Below this value a game is as good as lost, and a further error no longer decides it.
const HOPELESS: f32 = -0.5;

/// The last error that still mattered; of the loser's, if there is a loser.
pub(super) fn turning_point(
    game: &Record,
    moves: &[Judgement],
    findings: &[Finding],
) -> Option<usize> {
    let winner = winner(game);
    let errors =
        (0..moves.len()).filter(|&ply| moves[ply].errs() && winner != Some(Mark::at_ply(ply)));
    let lost_it = |ply: usize| winner.is_some() && is_won(findings[ply + 1].value);
    let mattered = |ply: usize| findings[ply].value > HOPELESS;
    let clearest = errors
        .clone()
        .max_by_key(|&ply| (mattered(ply), findings[ply].exact && lost_it(ply), ply))?;
    if lost_it(clearest) {
        // One threat that both sides overlook turn after turn was let in by the first of those moves,
        // unless a later one threw a win away.
        let overlooks_the_same = |ply: &usize| {
            moves[*ply].errs()
                && lost_it(*ply)
                && !findings[*ply].exact
                && !is_won(findings[ply + 2].value)
                && findings[ply + 1].strongest == findings[clearest + 1].strongest
        };
        let earlier = (0..=clearest).rev().step_by(2).skip(1);
        return earlier.take_while(overlooks_the_same).last().or(Some(clearest));
    }
    // A loss that is proven says more than ground that was lost by the engine's guess.
    let mut proven = errors.filter(|&ply| ply > clearest && lost_it(ply));
    proven.rfind(|&ply| findings[ply].value > ALL_BUT_PROVEN).or(Some(clearest))
}

/// `findings` has one more entry than the game has moves: the last is for its final position.
pub(super) fn sentences(
    game: &Record,
    findings: &[Finding],
    turning_point: Option<usize>,
) -> String {
    let needless = needless_loss(game, findings);
    match (turning_point, needless) {
        _ if game.position.moves().is_empty() => "No move was made.".into(),
        (Some(ply), None) if findings[ply].value <= HOPELESS => {
            format!(
                "{} {} was already far behind.",
                error(&game.position, findings, ply),
                Mark::at_ply(ply)
            )
        }
        (Some(ply), None) => error(&game.position, findings, ply),
        (Some(ply), Some(needless)) => {
            format!("{} {needless}", error(&game.position, findings, ply))
        }
        (None, Some(needless)) => format!("No move lost this game. {needless}"),
        (None, None) => without_error(game, findings),
    }
}

fn winner(game: &Record) -> Option<Mark> {
    game.ending.and_then(|ending| ending.winner)
}

fn error(game: &Position, findings: &[Finding], ply: usize) -> String {
    let (before, after) = (&findings[ply], &findings[ply + 1]);
    let (mover, name) = (Mark::at_ply(ply), |cell| game.variant().cell_name(cell));
    let played = name(game.moves()[ply]);
    let better = before.strongest.first().map_or_else(String::new, |&cell| name(cell));
    let win_at = |ply: usize| {
        let mut position = game.clone();
        (ply..game.moves().len()).for_each(|_| _ = position.undo());
        way_to_win(&position, &findings[ply])
            .map(|way| format!("{} with {}", way.verb(), name(way.cell)))
    };
    if let Some(win) = win_at(ply + 1) {
        format!("{played} lost: {} could then {win}.", mover.other())
    } else if is_won(after.value) {
        format!("{played} lost by making a line; {better} would not have.")
    } else if let Some(win) = win_at(ply) {
        format!("{played} let the win go: {mover} could {win}.")
    } else {
        format!("{played} was the turning point: {better} was stronger for {mover}.")
    }
}

/// Says so if the loser left a game that the board had not decided.
fn needless_loss(game: &Record, findings: &[Finding]) -> Option<String> {
    let (loser, last) = (winner(game)?.other(), findings.last()?);
    let value = if game.position.turn() == loser { last.value } else { -last.value };
    let when = match game.ending?.reason {
        Some(Reason::Resigned) => format!("{loser} resigned"),
        Some(Reason::Timeout) => format!("{loser} ran out of time"),
        _ => "it ended".into(),
    };
    match value {
        _ if is_won(value) => Some(format!("{loser} could force a win when {when}.")),
        _ if value <= HOPELESS => None,
        _ if last.exact => Some(format!("The game could still be drawn when {when}.")),
        _ => Some(format!("The game was still open when {when}.")),
    }
}

fn without_error(game: &Record, findings: &[Finding]) -> String {
    let exact = findings.iter().all(|finding| finding.exact);
    let first_own = game.opened.and_then(|opened| findings.get(opened.stones));
    match winner(game) {
        Some(winner) if exact => {
            format!("{winner} could force a win from the start, and never let it go.")
        }
        Some(winner)
            if first_own.is_some_and(|first| {
                if winner == Mark::O { is_won(first.value) } else { is_lost(first.value) }
            }) =>
        {
            format!(
                "The opening decided it: {winner} could force a win once the sides were chosen."
            )
        }
        Some(winner) => {
            format!("No single move decided the game: {winner} got ahead little by little.")
        }
        None if exact => "Neither side made an error.".into(),
        None => "Neither side made a clear error.".into(),
    }
}

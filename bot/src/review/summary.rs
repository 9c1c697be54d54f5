//! Which move decided a game, and a sentence that says so.

use noughts_rules::{Cell, Mark, Position, Variant};

use super::{Finding, Judgement, Verdict};
use crate::estimate::{SUREST_GUESS, win_in};
use crate::stones::{Stones, rows};

/// Below this value a game is as good as lost, and a further error no longer decides it.
const HOPELESS: f32 = -0.5;

/// The last error that still mattered; of the loser's, if there is a loser.
pub(super) fn turning_point(
    game: &Position,
    moves: &[Judgement],
    findings: &[Finding],
) -> Option<usize> {
    let winner = game.outcome().and_then(|outcome| outcome.winner);
    let errors = (0..moves.len()).filter(|&ply| {
        matches!(moves[ply].verdict, Verdict::Mistake | Verdict::Blunder)
            && winner != Some(Mark::at_ply(ply))
    });
    errors.max_by_key(|&ply| (findings[ply].value > HOPELESS, ply))
}

/// `findings` has one more entry than the game has moves: the last is for its final position.
pub(super) fn sentence(
    game: &Position,
    findings: &[Finding],
    turning_point: Option<usize>,
) -> String {
    let Some(ply) = turning_point else { return without_error(game, findings) };
    let (before, after) = (&findings[ply], &findings[ply + 1]);
    let (mover, name) = (Mark::at_ply(ply), |cell| game.variant().cell_name(cell));
    let played = name(game.moves()[ply]);
    let better = before.strongest.first().map_or_else(String::new, |&cell| name(cell));
    let win_at = |ply: usize| {
        let mut position = game.clone();
        (ply..game.moves().len()).for_each(|_| _ = position.undo());
        way_to_win(&Stones::of(&position), &findings[ply])
            .map(|(how, cell)| format!("{how} with {}", name(cell)))
    };
    if let Some(win) = win_at(ply + 1) {
        format!("{played} lost: {} could then {win}.", mover.other())
    } else if after.value > SUREST_GUESS {
        format!("{played} lost by making a line; {better} would not have.")
    } else if let Some(win) = win_at(ply) {
        format!("{played} let the win go: {mover} could {win}.")
    } else {
        format!("{played} was the turning point: {better} was stronger for {mover}.")
    }
}

fn without_error(game: &Position, findings: &[Finding]) -> String {
    let exact = findings.iter().all(|finding| finding.exact);
    match game.outcome().and_then(|outcome| outcome.winner) {
        _ if game.moves().is_empty() => "No move was made.".into(),
        Some(winner) if exact => {
            format!("{winner} could force a win from the start, and never let it go.")
        }
        Some(winner) => {
            format!("No single move decided the game: {winner} got ahead little by little.")
        }
        None if exact => "Neither side made an error.".into(),
        None => "Neither side made a clear error.".into(),
    }
}

/// How the side to move wins by force, if it does, and with which move.
fn way_to_win(stones: &Stones, finding: &Finding) -> Option<(&'static str, Cell)> {
    let &first = finding.strongest.first().filter(|_| finding.value > SUREST_GUESS)?;
    if finding.value > win_in(1).midpoint(win_in(2)) {
        return Some(("win", first));
    }
    let fork = finding.strongest.iter().find(|&&cell| forks(stones, cell));
    Some(fork.map_or(("force a win", first), |&cell| ("fork", cell)))
}

/// Whether after `cell` the side to move could complete a row in two different cells.
fn forks(stones: &Stones, cell: Cell) -> bool {
    if [Variant::ULTIMATE, Variant::MISERE].contains(&stones.variant) {
        return false;
    }
    let mut completing = rows(stones.variant).filter_map(|mut row| {
        row.retain(|other| *other != cell && !stones.own.contains(other));
        (row.len() == 1 && stones.is_free(row[0])).then(|| row[0])
    });
    completing.next().is_some_and(|one| completing.any(|another| another != one))
}

//! What both views say about a game that is replayed, judged or explored.

use noughts_bot::{Judgement, Verdict, Worth};
use noughts_rules::{Cell, Mark};

use super::commentary::last_move;
use crate::model::{Board, Replay, Study, Trial, Verdicts};
use crate::words;

/// The most better moves that a verdict names.
const MAX_BETTER: usize = 3;

/// The verdict in a word or two.
pub(super) fn verdict(judgement: &Judgement) -> &'static str {
    match judgement {
        Judgement { opening: true, .. } => "opening",
        Judgement { lost: true, .. } => "already lost",
        _ => words::verdict(judgement.verdict),
    }
}

/// The move that made `ply` moves, with its verdict once there is one.
pub(super) fn judged_move(replay: &Replay, ply: usize) -> String {
    let Some(played) = last_move(&replay.board(ply)) else { return "The empty board".into() };
    let Some(judgement) = replay.judgement(ply) else { return played };
    let better = better_moves(replay, ply).map(|better| format!(", better {better}"));
    format!("{played}: {}{}", verdict(judgement), better.unwrap_or_default())
}

pub(super) fn better_moves(replay: &Replay, ply: usize) -> Option<String> {
    let grid = replay.exhibit().board().grid();
    let better =
        better(replay.judgement(ply)?).iter().take(MAX_BETTER).map(|&cell| grid.cell_name(cell));
    Some(Vec::from_iter(better).join(" or ")).filter(|better| !better.is_empty())
}

fn better(judgement: &Judgement) -> &[Cell] {
    if judgement.verdict == Verdict::Best || judgement.lost { &[] } else { &judgement.best }
}

pub(super) fn summary(replay: &Replay) -> Option<String> {
    let Some(Verdicts::Ready(review)) = replay.verdicts() else { return None };
    Some(replay.exhibit().board().grid().renamed(&review.summary))
}

/// What the move that made `ply` moves missed, and how that is punished.
pub(super) fn lesson(replay: &Replay, ply: usize) -> Option<String> {
    replay
        .judgement(ply)
        .filter(|judgement| judgement.errs())
        .map(|judgement| note(judgement, &replay.board(ply)))
}

fn note(judgement: &Judgement, board: &Board) -> String {
    let note = board.grid().renamed(&judgement.note);
    match judgement.line.len() {
        0 | 1 => note,
        _ => {
            format!("{note} It could go on: {}.", line(board, board.moves().len(), &judgement.line))
        }
    }
}

/// Moves such as `X a3, O a2`, which follow so many others.
fn line(board: &Board, after: usize, moves: &[Cell]) -> String {
    let named = moves
        .iter()
        .zip(after..)
        .map(|(&cell, ply)| format!("{} {}", Mark::at_ply(ply), board.grid().cell_name(cell)));
    Vec::from_iter(named).join(", ")
}

/// How the game stood for X after each move, on a scale of `levels` from lost to won.
pub(super) fn swings(replay: &Replay, levels: usize) -> Vec<usize> {
    let level = |judgement: &Judgement| {
        ((f32::from(judgement.value) + 100.0) / 200.0 * (levels - 1) as f32).round() as usize
    };
    (1..=replay.length()).filter_map(|ply| replay.judgement(ply).map(level)).collect()
}

/// What to write in free cells, in up to three characters each: `!` on a better move and the numbers of what could
/// follow an error, or at the analysis board each cell's worth.
pub(super) fn labels(replay: &Replay) -> Vec<(Cell, String)> {
    let judgement = match replay.study().map(|study| (study.trial(), study.values())) {
        None => replay.judgement(replay.ply()),
        Some((Some(Trial::Judged(tried)), _)) if tried.errs() => Some(tried),
        Some((_, values)) => {
            return values
                .iter()
                .flat_map(|values| &values.cells)
                .map(|worth| (worth.cell, label(worth)))
                .collect();
        }
    };
    let Some(judgement) = judgement else { return Vec::new() };
    // After a failed try the better move is still for the player to find.
    let better = if replay.study().is_some() { &[] } else { better(judgement) };
    let sign = |cell| if better.contains(cell) { "!" } else { "" };
    let numbered = judgement
        .line
        .iter()
        .zip(1..)
        .map(|(cell, number)| (*cell, format!("{}{number}", sign(cell))));
    let unnumbered = better.iter().filter(|cell| !judgement.line.contains(cell));
    numbered.chain(unnumbered.map(|&cell| (cell, "!".into()))).collect()
}

fn label(worth: &Worth) -> String {
    match (worth.proven, worth.value) {
        (true, 1..) => "W".into(),
        (true, 0) => "D".into(),
        (true, _) => "L".into(),
        (false, value) => format!("{value:+}"),
    }
}

/// Where the analysis board is, and how a move that was tried has fared.
pub(super) fn situation(replay: &Replay, study: &Study) -> Vec<String> {
    let board = replay.shown();
    let name = |cell| board.grid().cell_name(cell);
    let moves = line(&board, replay.ply(), replay.side_line());
    let place = match (replay.length(), moves.is_empty()) {
        (0, true) => "An empty board.".into(),
        (0, false) => format!("{moves}."),
        (length, true) => format!("In the game, after move {} of {length}.", replay.ply()),
        (_, false) => format!("Side line after move {}: {moves}.", replay.ply()),
    };
    let trial = study.trial().map(|trial| match trial {
        Trial::Open(played) => format!(
            "Try again: find a better move for {} than {}.",
            board.turn().unwrap_or(Mark::X),
            name(*played)
        ),
        Trial::Judging => "Judging your move...".into(),
        Trial::Judged(tried) if tried.errs() => {
            // The last sentence names the better move.
            let note = board.grid().renamed(&tried.note);
            format!(
                "{} does not hold. {}",
                name(tried.cell),
                note.split_inclusive(". ").next().unwrap_or_default().trim()
            )
        }
        Trial::Judged(tried) if tried.lost => format!("No move holds here. {}", tried.note),
        Trial::Judged(tried) => format!("{} holds!", name(tried.cell)),
    });
    let bot = study.bot().map(|mark| format!("The bot plays {mark}."));
    [Some(place), trial, bot].into_iter().flatten().collect()
}

/// Who is to move and what their best cells are worth, or how the line has ended.
pub(super) fn prospects(replay: &Replay, study: &Study, most: usize) -> Vec<String> {
    let board = replay.shown();
    let Some(turn) = board.turn() else {
        let winner = board.position_to("").ok().and_then(|position| position.outcome()?.winner);
        return vec![winner.map_or("A draw.".into(), |winner| format!("{winner} wins."))];
    };
    let Some(values) = study.values() else {
        return Vec::from_iter(study.is_busy().then(|| format!("{turn} to move. Thinking...")));
    };
    let worth = |worth: &Worth| {
        let own_moves = worth.moves.unwrap_or(0).div_ceil(2);
        let says = match (worth.proven, worth.value) {
            (true, 1..) if worth.moves == Some(1) => "wins now".into(),
            (true, 1..) => format!("wins in {own_moves}"),
            (true, 0) => "draws".into(),
            (true, _) => "loses".into(),
            (false, value) => format!("about {value:+}"),
        };
        format!("{} {says}", board.grid().cell_name(worth.cell))
    };
    let best = Vec::from_iter(values.cells.iter().take(most).map(worth)).join(", ");
    let method = if values.exact {
        "Exact: W wins, D draws, L loses."
    } else {
        "W and L are forced. Numbers are estimates, from -90 to +90."
    };
    vec![format!("{turn} to move: {best}."), method.into()]
}

//! What both views say about the game on the table, or the one being replayed.

use std::time::Instant;

use noughts_bot::Verdict;
use noughts_protocol::{Offer, Reason, Status};
use noughts_rules::{Mark, Variant};

use crate::model::{Board, Passage, Prompt, Replay, Table};
use crate::wire::{Game, Named};
use crate::words::{name, small_board, verdict};

/// The most better moves that a verdict names.
const MAX_BETTER: usize = 3;
const CLOCKS_HELD: &str = " The server was interrupted, so the clocks wait.";

/// Whose turn it is, or how the game ended.
pub(crate) fn status(table: &Table) -> String {
    let game = table.game();
    match &game.status {
        Named::Known(Status::Waiting) => "Waiting for an opponent.".into(),
        Named::Known(Status::Over) => result(game, table.mark()),
        Named::Known(Status::Playing) => {
            let held = if table.clocks_are_held() { CLOCKS_HELD } else { "" };
            turn(table).unwrap_or("The game goes on.".into()) + held
        }
        Named::Unknown(_) => {
            let turn = turn(table).map(|turn| format!(" {turn}")).unwrap_or_default();
            format!("The game's status is \"{}\".{turn}", game.status)
        }
    }
}

fn turn(table: &Table) -> Option<String> {
    let (game, board) = (table.game(), table.expected());
    let Some(actor) = table.actor() else {
        return table.passage().map(|passage| match passage {
            Passage::Prompt | Passage::Late => "Your move is on its way.".into(),
            Passage::Deferred => "Your move is not stored yet. It will be sent again.".into(),
        });
    };
    let place = match (&game.opening, board.small_boards(), board.target()) {
        (Some(opening), ..) => {
            let stage = opening.stage.as_ref().map(|stage| format!(" ({stage})"));
            format!(", in an opening that this version does not know{}", stage.unwrap_or_default())
        }
        (None, Some(_), Some(board)) => format!(", in the {} board", small_board(board)),
        (None, Some(_), None) => ", in any open board".into(),
        (None, None, _) => String::new(),
    };
    let mark = board.turn().map(|mark| format!(" ({mark})")).unwrap_or_default();
    Some(if table.mark() == Some(actor) {
        format!("Your move{mark}{place}.")
    } else {
        format!("{}{mark} to move{place}.", name(game, actor))
    })
}

fn result(game: &Game, mine: Option<Mark>) -> String {
    let Some(result) = &game.board.result else { return "The game is over.".into() };
    let Some(winner) = result.winner else {
        return match result.reason {
            Named::Known(Reason::Aborted) => "The game was aborted.".into(),
            Named::Known(Reason::Agreed) => "A draw, by agreement.".into(),
            Named::Known(_) => "A draw.".into(),
            Named::Unknown(_) => format!("The game is over. Reason: {}.", result.reason),
        };
    };
    let wins = if mine == Some(winner) {
        "You win!".into()
    } else {
        format!("{} wins.", name(game, winner))
    };
    let loser =
        if mine == Some(winner.other()) { "You".into() } else { name(game, winner.other()) };
    match result.reason.known() {
        Some(Reason::Resigned) => format!("{wins} {loser} resigned."),
        Some(Reason::Timeout) => format!("{wins} {loser} ran out of time."),
        Some(Reason::Abandoned) => format!("{wins} {loser} left the game."),
        Some(_) if game.board.variant.is(Variant::MISERE) => format!("{wins} {loser} made a line."),
        Some(_) => wins,
        None => format!("{wins} Reason: {}.", result.reason),
    }
}

pub(crate) fn last_move(board: &Board) -> Option<String> {
    board.last_move().map(|(cell, mark)| format!("{mark} {}", board.grid().cell_name(cell)))
}

/// When the player will be able to claim, while that is still to come.
pub(crate) fn countdown(table: &Table, now: Instant) -> Option<String> {
    let seconds = (table.claim_at(now)? - now).as_secs_f64().ceil() as u64;
    let (left, name) = (format!("{}:{:02}", seconds / 60, seconds % 60), &table.opponent()?.name);
    Some(format!("You can claim the win in {left} if nothing comes from {name}."))
}

pub(crate) fn prompt(table: &Table, prompt: &Prompt) -> String {
    let opponent = table.opponent().map_or("Your opponent", |seat| seat.name.as_str());
    let thing = |what: &Named<Offer>| match what {
        Named::Known(_) => format!("a {what}"),
        Named::Unknown(_) => format!("\"{what}\", which this version does not know"),
    };
    match prompt {
        Prompt::Offered(Named::Known(Offer::Takeback)) => {
            format!("{opponent} asks to take a move back.")
        }
        Prompt::Offered(what) => format!("{opponent} offers {}.", thing(what)),
        Prompt::Offering(what) => format!("You have asked for {}.", thing(what)),
        Prompt::Gone => format!("{opponent} is gone."),
        Prompt::Stalled => format!("{opponent} has kept you waiting too long."),
        Prompt::Rival => "A person is looking for this same game.".into(),
        Prompt::Over => "Another game?".into(),
    }
}

/// The move that made `ply` moves, with its verdict once there is one.
pub(crate) fn judged_move(replay: &Replay, ply: usize) -> String {
    let Some(played) = last_move(&replay.board(ply)) else { return "The empty board".into() };
    let Some(judgement) = replay.judgement(ply) else { return played };
    let grid = replay.exhibit().board().grid();
    let better = judgement.best.iter().take(MAX_BETTER).map(|&cell| grid.cell_name(cell));
    let better = better.collect::<Vec<_>>().join(" or ");
    let judged = format!("{played}: {}", verdict(judgement.verdict));
    if judgement.verdict == Verdict::Best || better.is_empty() {
        judged
    } else {
        format!("{judged}, better {better}")
    }
}

//! What both views say about the game on the table, or the one being replayed.

use noughts_bot::Verdict;
use noughts_protocol::{Game, Offer, Reason, Status};
use noughts_rules::{Mark, Position, Variant};

use crate::model::{Prompt, Replay, Table};
use crate::words::{last_move, name, small_board, verdict};

/// The most better moves that a verdict names.
const MAX_BETTER: usize = 3;

/// Whose turn it is, or how the game ended.
pub(crate) fn status(table: &Table, position: &Position) -> String {
    let turn = position.turn();
    let place = match (position.boards(), position.target()) {
        (Some(_), Some(board)) => format!(", in the {} board", small_board(board)),
        (Some(_), None) => ", in any open board".into(),
        (None, _) => String::new(),
    };
    match table.game.status {
        Status::Waiting => "Waiting for an opponent.".into(),
        Status::Over => result(&table.game, table.mark()),
        Status::Playing if table.mark() == Some(turn) => format!("Your move ({turn}){place}."),
        Status::Playing => format!("{} ({turn}) to move{place}.", name(&table.game, turn)),
    }
}

fn result(game: &Game, mine: Option<Mark>) -> String {
    let Some(result) = &game.board.result else { return "The game is over.".into() };
    let Some(winner) = result.winner else {
        return match result.reason {
            Reason::Aborted => "The game was aborted.",
            Reason::Agreed => "A draw, by agreement.",
            _ => "A draw.",
        }
        .into();
    };
    let wins = if mine == Some(winner) {
        "You win!".into()
    } else {
        format!("{} wins.", name(game, winner))
    };
    let loser =
        if mine == Some(winner.other()) { "You".into() } else { name(game, winner.other()) };
    match result.reason {
        Reason::Resigned => format!("{wins} {loser} resigned."),
        Reason::Timeout => format!("{wins} {loser} ran out of time."),
        Reason::Abandoned => format!("{wins} {loser} left the game."),
        _ if game.board.variant == Variant::MISERE => format!("{wins} {loser} made a line."),
        _ => wins,
    }
}

pub(crate) fn prompt(table: &Table, prompt: Prompt) -> String {
    let opponent = table.opponent().map_or("Your opponent", |seat| seat.name.as_str());
    let thing = |what| match what {
        Offer::Draw => "a draw",
        Offer::Takeback => "a takeback",
        Offer::Rematch => "a rematch",
        _ => "something that this version cannot name",
    };
    match prompt {
        Prompt::Offered(Offer::Takeback) => format!("{opponent} asks to take a move back."),
        Prompt::Offered(what) => format!("{opponent} offers {}.", thing(what)),
        Prompt::Offering(what) => format!("You have asked for {}.", thing(what)),
        Prompt::Gone => format!("{opponent} is gone."),
        Prompt::Stalled => format!("{opponent} has not moved for two minutes."),
        Prompt::Rival => "A person is looking for this same game.".into(),
        Prompt::Over => "Another game?".into(),
    }
}

/// The move that made `ply` moves, with its verdict once there is one.
pub(crate) fn judged_move(replay: &Replay, ply: usize) -> String {
    let Some(played) = last_move(&replay.position(ply)) else { return "The empty board".into() };
    let Some(judgement) = replay.judgement(ply) else { return played };
    let variant = replay.record.position.variant();
    let better = judgement.best.iter().take(MAX_BETTER).map(|&cell| variant.cell_name(cell));
    let better = better.collect::<Vec<_>>().join(" or ");
    let judged = format!("{played}: {}", verdict(judgement.verdict));
    if judgement.verdict == Verdict::Best || better.is_empty() {
        judged
    } else {
        format!("{judged}, better {better}")
    }
}

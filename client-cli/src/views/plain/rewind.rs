//! A spectator's steps through a game in play, as commands and as lines.

use super::voice::Voice;
use super::{board, speech};
use crate::model::{Action, Board, Model, Role, Table};
use crate::views::commentary;

pub(super) fn parse(word: &str, model: &Model) -> Option<Action> {
    let table =
        model.table().filter(|it| it.role() == Role::Watcher && model.pages().is_empty())?;
    let rewound = model.rewound().map(|board| board.moves().len());
    Some(Action::Rewind(match word {
        "prev" | "p" => Some(rewound.unwrap_or(table.board().moves().len()).saturating_sub(1)),
        "next" | "n" => Some(rewound? + 1),
        "first" => Some(0),
        "live" => None,
        _ => return None,
    }))
}

/// The board that was printed, and what was said of the live game.
pub(super) struct Told {
    ply: usize,
    live: String,
}

pub(super) fn news(
    table: &Table,
    shown: &Board,
    before: Option<&Told>,
    voice: Voice,
) -> (Vec<String>, Told) {
    let (ply, moves) = (shown.moves().len(), table.board().moves().len());
    let last = commentary::last_move(table.board()).unwrap_or_default();
    let live = format!("Live, move {moves}: {last}. {}", commentary::status(table));
    let mut lines = Vec::new();
    if before.is_none_or(|before| before.ply != ply) {
        lines.push(match (voice.spoken, commentary::last_move(shown)) {
            (_, None) if voice.spoken => format!("Move 0 of {moves}. The empty board."),
            (true, _) => format!("Move {ply} of {moves}. {}", speech::played(shown)),
            (false, played) => {
                let played = played.unwrap_or("The empty board".into());
                format!("\n{}\nMove {ply} of {moves}: {played}.", board::draw(shown))
            }
        });
    }
    match before {
        None => lines.push("You are looking back. Type `prev`, `next`, `first` or `live`.".into()),
        Some(before) if before.live != live => lines.push(live.clone()),
        Some(_) => {}
    }
    (lines, Told { ply, live })
}

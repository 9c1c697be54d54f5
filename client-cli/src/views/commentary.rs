//! What both views say about the game on the table.

use std::time::Instant;

use noughts_protocol::Status;

use crate::model::{Board, Lull, Model, Passage, Prompt, Role, Table, opening};
use crate::wire::Named;
use crate::words::{self, name, small_board};

const CLOCKS_HELD: &str = " The server was interrupted, so the clocks wait.";

/// Whose turn it is, or how the game ended.
pub(crate) fn status(table: &Table) -> String {
    status_naming(table, |small| format!("the {} board", small_board(small)))
}

/// The same, with another way to name the small board to play in.
pub(crate) fn status_naming(table: &Table, target: impl Fn(usize) -> String) -> String {
    let game = table.game();
    match &game.status {
        Named::Known(Status::Waiting) => match (table.role(), &game.challenged) {
            (Role::Challenged, _) => "The game begins when you accept.".into(),
            (_, Some(seat)) => format!("Waiting for {} to answer.", seat.label()),
            (_, None) => "Waiting for an opponent.".into(),
        },
        Named::Known(Status::Over) => table.result(),
        Named::Known(Status::Playing) => {
            let held = if table.clocks_are_held() { CLOCKS_HELD } else { "" };
            turn(table, target).unwrap_or("The game goes on.".into()) + held
        }
        Named::Unknown(_) => {
            let turn = turn(table, target).map(|turn| format!(" {turn}")).unwrap_or_default();
            format!("The game's status is \"{}\".{turn}", game.status)
        }
    }
}

fn turn(table: &Table, target: impl Fn(usize) -> String) -> Option<String> {
    let (game, board) = (table.game(), table.expected());
    let Some(actor) = table.actor() else {
        return table.passage().map(|passage| match passage {
            Passage::Prompt | Passage::Late => "Your move is on its way.".into(),
            Passage::Deferred => "Your move is not stored yet. It will be sent again.".into(),
        });
    };
    if let Some(status) = opening::status(game, table.mark()) {
        return Some(status);
    }
    let place = match (&game.opening, board.small_boards(), board.target()) {
        (Some(opening), ..) => {
            let stage = opening.stage.as_ref().map(|stage| format!(" ({stage})"));
            format!(", in an opening that this version does not know{}", stage.unwrap_or_default())
        }
        (None, Some(_), Some(board)) => format!(", in {}", target(board)),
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

pub(crate) fn last_move(board: &Board) -> Option<String> {
    board.last_move().map(|(cell, mark)| format!("{mark} {}", board.grid().cell_name(cell)))
}

/// When the player will be able to claim, while that is still to come.
pub(crate) fn countdown(table: &Table, now: Instant) -> Option<String> {
    let seconds = (table.claim_at(now)? - now).as_secs_f64().ceil() as u64;
    let (left, name) = (words::minutes_and_seconds(seconds), table.opponent()?.label());
    Some(format!("You can claim the win in {left} if nothing comes from {name}."))
}

pub(crate) fn prompt(table: &Table, prompt: &Prompt) -> String {
    prompt.in_words(table.game(), &table.other_name())
}

/// What the side to move has left in a slow game.
pub(crate) fn due(table: &Table, now: Instant) -> Option<String> {
    let left = table.due_at()?.saturating_duration_since(now);
    Some(format!("Time for the move: {}.", words::time_to_move(left)))
}

/// Where a match stands.
pub(crate) fn series(table: &Table) -> Option<String> {
    let series = table.game().series.filter(|_| !table.game().is_waiting())?;
    let (number, best_of, score) = (series.number, series.best_of, series.score);
    Some(format!("Game {number}, best of {best_of}: X {}, O {}.", score.x, score.o))
}

/// What the player waits for, where there is nothing for them to do about it.
pub(crate) fn wait(table: &Table) -> Option<String> {
    if table.is_between_games() {
        return Some("The next game follows in a moment.".into());
    }
    let name = table.other_name();
    let fate = match table.game().tournament {
        Some(_) => "and loses unless they move in time.",
        None => "and will be called. The game waits.",
    };
    table.awaits_opponent().then(|| format!("{name} is away, {fate}"))
}

/// What the channel shows next, once it is about to move on.
pub(crate) fn up_next(model: &Model, table: &Table) -> Option<String> {
    let (next, lull) = model.up_next()?;
    let why = match lull {
        Some(Lull::Deserted) => "A player has left this game. ",
        Some(Lull::Stalled) => "This game has stalled. ",
        None if table.game().is_over() => "",
        None => return None,
    };
    let players = [&next.x, &next.o].into_iter().flatten().map(|seat| seat.label());
    Some(format!("{why}Next: {}.", Vec::from_iter(players).join(" v ")))
}

/// Why the game was aborted, where that is known.
pub(crate) fn displaced(table: &Table) -> Option<&'static str> {
    table
        .was_displaced()
        .then_some("A new game of yours, in another window or on another device, ended this one.")
}

/// The player's record against the person at the table. Only a challenger's empty one is news.
pub(crate) fn record(model: &Model, table: &Table) -> Option<String> {
    let is_news = |tally: &_| *tally != Default::default() || table.role() == Role::Challenged;
    model.record().filter(is_news).map(|tally| words::record(&table.other_name(), tally))
}

pub(crate) fn elsewhere(model: &Model) -> Option<String> {
    match model.due_elsewhere() {
        0 => None,
        1 => Some("Another game needs you.".into()),
        count => Some(format!("{count} other games need you.")),
    }
}

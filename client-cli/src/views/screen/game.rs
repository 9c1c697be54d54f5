//! The game screen: the board, and beside it the players, the state of play and the chat.

use std::time::Duration;

use noughts_protocol::Attendance;
use noughts_rules::{Cell, Mark};
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::board::Picture;
use super::canvas::{ACCENT, ALARM, ASKING, Canvas, FAINT, PLAIN, STRONG, TooSmall, mark_style};
use super::geometry::Geometry;
use crate::model::{Model, Passage, Role, Table, seating};
use crate::views::text::{fitted, fitted_name, wrap};
use crate::views::{chat, commentary, rules, tournament};
use crate::words;

/// From here a clock shows tenths, and warns.
pub(super) const SHORT_TIME: Duration = Duration::from_secs(10);

/// For this many moves the rules are pointed to.
const FIRST_MOVES: usize = 4;

pub(super) fn draw(
    canvas: &mut Canvas,
    area: Rect,
    model: &Model,
    table: &Table,
    cursor: Cell,
) -> Result<(), TooSmall> {
    let unsent = table.pending().filter(|_| table.passage() != Some(Passage::Prompt));
    let rewound = model.rewound();
    let ply = rewound.as_ref().map(|board| board.moves().len());
    let live = || if unsent.is_some() { table.board().clone() } else { table.expected() };
    let board = rewound.unwrap_or_else(live);
    let is_offline = model.is_offline_at(table);
    let (geometry, mut panel) = Geometry::fit(&board, area)?;
    let cursor =
        Some(cursor).filter(|_| table.role() != Role::Watcher && table.game().is_playing());
    // On the move just made, an idle cursor would only hide the mark of the last move.
    let cursor = cursor.filter(|cursor| {
        table.is_my_turn() || unsent.as_ref().or(board.moves().last()) != Some(cursor)
    });
    let hint = table.hint();
    let picture = Picture {
        board: &board,
        cursor,
        to_move: table.is_my_turn(),
        advised: hint.as_slice(),
        ended: table.game().is_over() && ply.is_none(),
        unsent: unsent.zip(board.turn()),
    };
    picture.draw(canvas, &geometry);

    let panel = &mut panel;
    let watching = if table.role() == Role::Watcher { "Watching " } else { "" };
    let terms = format!("{watching}{}", words::game_terms(table.game()));
    let short =
        format!("{watching}{}", words::short_terms(&table.game().terms(), table.game().stakes));
    canvas.heading(panel, if terms.len() < panel.width.into() { &terms } else { &short });
    if let Some(banner) = tournament::banner(model, table) {
        canvas.line(panel, Span::styled(fitted(&banner, panel.width.into()), STRONG));
    }
    canvas.text(panel, &words::goal(board.variant()), FAINT);
    canvas.line(panel, "");
    for mark in Mark::BOTH {
        player(canvas, panel, model, table, mark, table.actor() == Some(mark));
    }
    canvas.line(panel, "");
    let live = if ply.is_some() { "Live: " } else { "" };
    let won = table
        .game()
        .board
        .result
        .as_ref()
        .is_some_and(|end| end.winner.is_some() && end.winner == table.mark());
    canvas.text(
        panel,
        &format!("{live}{}", status(table, unsent.filter(|_| is_offline))),
        if table.is_my_turn() || won { ACCENT } else { STRONG },
    );
    if let Some(ply) = ply {
        let moves = table.board().moves().len();
        canvas.text(panel, &format!("Looking back: move {ply} of {moves}."), ASKING);
    }
    questions(canvas, panel, model, table, is_offline);
    if let (Some(to), Some(cursor), Some(turn)) = (picture.destination(), cursor, board.turn()) {
        let (cell, other) = (board.grid().cell_name(cursor), turn.other());
        let place = to.map_or("anywhere", words::small_board);
        canvas.text(panel, &format!("{cell} sends {other}: {place}"), ASKING);
    }
    canvas.line(panel, "");
    if let Some(last) = commentary::last_move(&board) {
        canvas.line(panel, format!("Last move: {last}"));
    }
    commentary::due(table, model.now()).iter().for_each(|due| canvas.text(panel, due, PLAIN));
    let score = table.game().score;
    let drawn = if score.draws > 0 { format!(", {} drawn", score.draws) } else { String::new() };
    let score = format!("Score: X {}, O {}{drawn}", score.x, score.o);
    if !table.game().is_waiting() && table.game().tournament.is_none() {
        canvas.text(panel, &commentary::series(table).unwrap_or(score), PLAIN);
    }
    commentary::record(model, table).iter().for_each(|record| canvas.text(panel, record, FAINT));
    if table.company().watchers() > 0 && !is_offline {
        canvas.line(panel, format!("{} watching", table.company().watchers()));
    }
    if rules::needs_telling(board.variant())
        && board.moves().len() < FIRST_MOVES
        && table.company().chat().is_empty()
        && !table.game().is_over()
    {
        canvas.line(panel, "");
        canvas.text(panel, "New to this game? Press r for the rules.", FAINT);
    }
    chat(canvas, panel, model, table);
    Ok(())
}

fn status(table: &Table, unsent: Option<Cell>) -> String {
    let Some(cell) = unsent else { return commentary::status(table) };
    format!(
        "Your move {} is not confirmed. It is sent once you are connected.",
        table.board().grid().cell_name(cell)
    )
}

/// What asks for an answer, which comes before all that a small window may have no room for.
fn questions(
    canvas: &mut Canvas,
    panel: &mut Rect,
    model: &Model,
    table: &Table,
    is_offline: bool,
) {
    if is_offline {
        let clocks = if table.game().clock.is_some() { ", and its clocks," } else { "" };
        if table.game().is_playing() {
            canvas.text(panel, &format!("Offline: the game{clocks} may have gone on."), ALARM);
        }
        return;
    }
    commentary::displaced(table).iter().for_each(|why| canvas.text(panel, why, PLAIN));
    if let Some(prompt) = table.prompt(model.now()) {
        canvas.text(panel, &commentary::prompt(table, &prompt), ASKING);
    } else if let Some(wait) = commentary::wait(table) {
        canvas.text(panel, &wait, ASKING.not_bold());
    } else if let Some(next) = commentary::up_next(model, table) {
        canvas.text(panel, &next, ASKING.not_bold());
    } else if model.is_channel() && table.game().is_over() && model.rewound().is_none() {
        canvas.text(panel, "The next game follows shortly.", FAINT);
    } else if model.is_between_rounds() {
        canvas.text(panel, "Back to the tournament in a moment.", FAINT);
    }
    tournament::first_move(table, Some(model.now()))
        .iter()
        .for_each(|rule| canvas.text(panel, rule, ASKING));
    seating(table).iter().for_each(|seating| canvas.text(panel, &words::sentence(seating), PLAIN));
    if let Some(countdown) = commentary::countdown(table, model.now()) {
        canvas.text(panel, &countdown, FAINT);
    }
    if let Some(obstacle) = model.obstacle() {
        canvas.text(panel, &obstacle, ASKING.not_bold());
    }
}

fn player(
    canvas: &mut Canvas,
    panel: &mut Rect,
    model: &Model,
    table: &Table,
    mark: Mark,
    to_move: bool,
) {
    let seat = table.game().seat(mark);
    let left = table.time_left(mark, model.now());
    let is_offline = model.is_offline_at(table);
    let is_late = table.passage().is_some_and(|passage| passage != Passage::Prompt);
    let in_doubt =
        table.game().is_playing() && (is_offline || (is_late && table.mark() == Some(mark)));
    let doubt = if in_doubt { '?' } else { ' ' };
    let clock = left.map(|left| format!(" {}{doubt}", words::clock(left))).unwrap_or_default();
    let mut clock_style = if left.is_some_and(|left| left < SHORT_TIME) { ALARM } else { STRONG };
    if table.ticking() == Some(mark) {
        clock_style = clock_style.reversed();
    }
    let room = usize::from(panel.width).saturating_sub(4 + clock.len());
    let name = match (seat, &table.game().challenged) {
        (Some(seat), _) => seat.label(),
        (None, Some(challenged)) => format!("{}?", challenged.label()),
        (None, None) => "(empty seat)".into(),
    };
    let name = fitted_name(&name, room);
    canvas.line(
        panel,
        vec![
            Span::styled(if to_move { "> " } else { "  " }, ACCENT),
            Span::styled(format!("{mark} "), mark_style(mark)),
            Span::styled(name, if to_move { STRONG } else { PLAIN }),
            Span::styled(clock, clock_style),
        ],
    );
    let you = (table.mark() == Some(mark)).then(|| "you".to_owned());
    let details: Vec<_> =
        you.into_iter().chain(seat.into_iter().flat_map(words::standing)).collect();
    let absence = match table.company().attendance(mark).filter(|_| !is_offline) {
        Some(here) if here.is(Attendance::Here) => String::new(),
        Some(_) if table.game().is_over() && table.game().tournament.is_some() => String::new(),
        Some(_) if table.game().is_slow() => "offline".into(),
        Some(gone) if gone.is(Attendance::Gone) && table.game().is_over() => "has left".into(),
        other => other.map(ToString::to_string).unwrap_or_default(),
    };
    let details =
        format!("    {}{}", details.join(", "), if details.is_empty() { "" } else { " " });
    canvas.line(
        panel,
        vec![
            Span::styled(details, FAINT),
            Span::styled(absence, if table.game().is_slow() { FAINT } else { ALARM }),
        ],
    );
}

fn chat(canvas: &mut Canvas, panel: &mut Rect, model: &Model, table: &Table) {
    if table.company().chat().is_empty() && !model.is_muted() {
        return;
    }
    canvas.line(panel, "");
    canvas.heading(panel, if model.is_muted() { "Chat (muted)" } else { "Chat" });
    let lines = table.company().chat().iter().filter(|_| !model.is_muted());
    let mut rows = Vec::new();
    for line in lines {
        let seat = chat::seat(table, line);
        let margin = seat.map_or(Span::styled("- ", FAINT), |mark| {
            Span::styled(format!("{mark} "), mark_style(mark))
        });
        // Only the first row of a line has a margin, so no text can pass for the start of another.
        let margins = std::iter::once(margin).chain(std::iter::repeat(Span::raw("  ")));
        let texts = wrap(&chat::bracketed(table, line), panel.width.saturating_sub(2));
        let room = usize::from(panel.height);
        rows.push(Vec::from_iter(
            margins.zip(texts).map(|(margin, text)| vec![margin, Span::raw(text)]).take(room),
        ));
    }
    // A line is shown from its start or not at all, since its author stands there.
    while rows.iter().map(Vec::len).sum::<usize>() > panel.height.into() {
        rows.remove(0);
    }
    rows.into_iter().flatten().for_each(|row| _ = canvas.line(panel, row));
}

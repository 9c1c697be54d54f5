//! The game screen: the board, and beside it the players, the state of play and the chat.

use std::time::Duration;

use noughts_protocol::Attendance;
use noughts_rules::{Cell, Mark};
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::board::Picture;
use super::canvas::{
    ACCENT, ALARM, ASKING, Canvas, FAINT, PLAIN, STRONG, TooSmall, fitted_name, mark_style, wrap,
};
use super::geometry::Geometry;
use crate::model::{Model, Role, Table};
use crate::views::commentary;
use crate::words;

/// From here a clock shows tenths, and warns.
pub(super) const SHORT_TIME: Duration = Duration::from_secs(10);

pub(super) fn draw(
    canvas: &mut Canvas,
    area: Rect,
    model: &Model,
    table: &Table,
    cursor: Cell,
) -> Result<(), TooSmall> {
    let board = table.expected();
    let (geometry, mut panel) = Geometry::fit(&board, area)?;
    let cursor =
        Some(cursor).filter(|_| table.role() != Role::Watcher && table.game().is_playing());
    // On the move just made, an idle cursor would only hide the mark of the last move.
    let cursor = cursor.filter(|cursor| table.is_my_turn() || board.moves().last() != Some(cursor));
    let hint = table.hint();
    let picture = Picture {
        board: &board,
        cursor,
        to_move: table.is_my_turn(),
        advised: hint.as_slice(),
        ended: table.game().is_over(),
    };
    picture.draw(canvas, &geometry);

    let panel = &mut panel;
    let watching = if table.role() == Role::Watcher { "Watching " } else { "" };
    let terms = format!("{watching}{}", words::game_terms(table.game()));
    let short =
        format!("{watching}{}", words::short_terms(&table.game().terms(), table.game().stakes));
    canvas.heading(panel, if terms.len() < panel.width.into() { &terms } else { &short });
    canvas.text(panel, &words::goal(board.variant()), FAINT);
    canvas.line(panel, "");
    for mark in Mark::BOTH {
        player(canvas, panel, model, table, mark, table.actor() == Some(mark));
    }
    canvas.line(panel, "");
    let won = table
        .game()
        .board
        .result
        .as_ref()
        .is_some_and(|end| end.winner.is_some() && end.winner == table.mark());
    canvas.text(
        panel,
        &commentary::status(table),
        if table.is_my_turn() || won { ACCENT } else { STRONG },
    );
    if let (Some(to), Some(cursor), Some(turn)) = (picture.destination(), cursor, board.turn()) {
        let (cell, other) = (board.grid().cell_name(cursor), turn.other());
        let place = to.map_or("anywhere", words::small_board);
        canvas.text(panel, &format!("{cell} sends {other}: {place}"), ASKING);
    }
    if let Some(last) = commentary::last_move(&board) {
        canvas.line(panel, format!("Last move: {last}"));
    }
    commentary::due(table, model.now()).iter().for_each(|due| canvas.text(panel, due, PLAIN));
    let score = table.game().score;
    let drawn = if score.draws > 0 { format!(", {} drawn", score.draws) } else { String::new() };
    let score = format!("Score: X {}, O {}{drawn}", score.x, score.o);
    if !table.game().is_waiting() {
        canvas.text(panel, &commentary::series(table).unwrap_or(score), PLAIN);
    }
    commentary::record(model, table).iter().for_each(|record| canvas.text(panel, record, FAINT));
    if table.company().watchers() > 0 {
        canvas.line(panel, format!("{} watching", table.company().watchers()));
    }
    if let Some(prompt) = table.prompt(model.now()) {
        canvas.line(panel, "");
        canvas.text(panel, &commentary::prompt(table, &prompt), ASKING);
    } else if let Some(wait) = commentary::wait(table) {
        canvas.text(panel, &wait, ASKING.not_bold());
    } else if model.is_channel() && table.game().is_over() {
        canvas.text(panel, "The next game follows shortly.", FAINT);
    }
    if let Some(countdown) = commentary::countdown(table, model.now()) {
        canvas.text(panel, &countdown, FAINT);
    }
    if let Some(obstacle) = model.obstacle() {
        canvas.text(panel, &obstacle, ASKING.not_bold());
    }
    chat(canvas, panel, model, table);
    Ok(())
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
    let clock = left.map(|left| format!(" {} ", words::clock(left))).unwrap_or_default();
    let mut clock_style = if left.is_some_and(|left| left < SHORT_TIME) { ALARM } else { STRONG };
    if table.game().clock.is_some_and(|clock| clock.running == Some(mark)) {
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
    let absence = match table.company().attendance(mark) {
        Some(here) if here.is(Attendance::Here) => String::new(),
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
    let rows: Vec<_> = lines.flat_map(|line| wrap(&line.to_string(), panel.width)).collect();
    for row in &rows[rows.len().saturating_sub(panel.height.into())..] {
        canvas.line(panel, row.as_str());
    }
}

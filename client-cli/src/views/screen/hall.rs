//! A tournament's own screen: its link and who has entered, then the standings, then the podium.

use std::time::Duration;

use ratatui::layout::Rect;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::canvas::{
    ACCENT, ALARM, ASKING, Canvas, FAINT, PLAIN, STRONG, centred, fitted, take_bottom, wrap,
};
use super::standings::{self, Choosing};
use super::{hall_keys, waiting};
use crate::model::{Hall, Lot, Model, TournamentLinks};
use crate::views::tournament::{self, KEEP_OPEN, SCORING};
use crate::words;

const LARGEST: (u16, u16) = (100, 40);
/// What a QR code must leave beside it.
const TEXT_WIDTH: u16 = 36;
/// The rows from which the tie rule costs the standings nothing that they would miss.
const ROOMY: u16 = 12;

/// `row` is the chosen line of the standings.
pub(super) fn draw(canvas: &mut Canvas, area: Rect, model: &Model, hall: &Hall, row: usize) {
    let (state, area) = (hall.state(), &mut centred(area, LARGEST.0, LARGEST.1));
    heading(canvas, area, model, hall);
    let links = model.tournament_links(hall);
    match &links {
        _ if hall.is_over() => {}
        Ok(links) if state.listed.is_waiting() => invitation(canvas, area, model, hall, links),
        Err(why) => canvas.text(area, why, ASKING.not_bold()),
        Ok(links) if hall.is_organiser() && state.listed.takes_newcomers() => {
            canvas.link(area, &links.entry)
        }
        Ok(_) => {}
    }
    canvas.text(area, &words::sentence(&words::tournament_terms(&state.listed)), PLAIN);
    lot(canvas, area, model, hall);
    tournament::length(state).iter().for_each(|length| canvas.text(area, length, PLAIN));
    if let Some(why) = tournament::odd_number(hall) {
        canvas.text(area, &format!("{why} Press b."), ASKING.not_bold());
    }
    if hall.is_over() && area.height >= ROOMY {
        standings::podium(canvas, area, state);
    }
    if state.listed.is_waiting() {
        canvas.heading(area, &words::count(state.listed.entrants, "entrant"));
    } else {
        canvas.line(area, "");
        if area.height >= ROOMY {
            let rows = wrap(SCORING, area.width).len() as u16;
            canvas.text(&mut take_bottom(area, rows), SCORING, FAINT);
        }
    }
    let action = |entrant: &_| hall_keys::choice(hall, entrant);
    standings::draw(canvas, *area, model, state, Some(Choosing { row, action: &action }));
}

/// The name, and at the right how far it has come.
pub(super) fn heading(canvas: &mut Canvas, area: &mut Rect, model: &Model, hall: &Hall) {
    let progress = tournament::progress(hall, model.now(), countdown);
    let room = usize::from(area.width).saturating_sub(progress.width() + 3);
    let name = fitted(&hall.state().listed.name, room).trim_end().to_owned();
    let rule = format!(" {} ", "─".repeat((room + 1).saturating_sub(name.width())));
    let spans = [(name, STRONG), (rule, FAINT), (progress, STRONG)];
    canvas.line(area, Vec::from(spans.map(|(text, style)| Span::styled(text, style))));
}

fn countdown(left: Duration) -> String {
    format!("{}:{:02}", left.as_secs() / 60, left.as_secs() % 60)
}

fn lot(canvas: &mut Canvas, area: &mut Rect, model: &Model, hall: &Hall) {
    let (way, style) = match hall.lot() {
        _ if model.link().is_lost() => {
            return canvas.text(area, "Offline: the tournament may have gone on.", ALARM);
        }
        Lot::Outside if model.awaits_name() => {
            return canvas.text(area, "Give your name below, and you are in.", ASKING);
        }
        Lot::Outside if hall.can_enter() => (" Press e to play.", STRONG),
        Lot::Paused | Lot::Withdrawn => (" Press e.", ASKING),
        Lot::Playing => (" Press a.", ASKING),
        Lot::Outside | Lot::Removed => ("", STRONG),
        _ => ("", ACCENT),
    };
    canvas.text(area, &(tournament::lot(hall) + way), style);
}

/// Draws the links and the QR code, and leaves the area beside the code.
fn invitation(
    canvas: &mut Canvas,
    area: &mut Rect,
    model: &Model,
    hall: &Hall,
    links: &TournamentLinks,
) {
    canvas.link(area, &links.entry);
    let wall = format!("Wall, for a projector: {}", links.wall);
    let keep_open = model.hosts_tournament().then_some(KEEP_OPEN);
    let notes = [Some(wall.as_str()), links.advice.as_deref(), keep_open];
    let notes = Vec::from_iter(notes.into_iter().flatten().filter(|_| hall.is_organiser()));
    let rows = |width| Vec::from_iter(notes.iter().flat_map(|note| wrap(note, width)));
    let write = |canvas: &mut Canvas, area: &mut Rect| {
        let rows = rows(area.width);
        let foot = &mut take_bottom(area, (rows.len() as u16).min(area.height / 2));
        rows.into_iter().for_each(|row| _ = canvas.line(foot, Span::styled(row, FAINT)));
    };
    // The notes run under the code, unless only the whole height holds that.
    let room = |spared| (area.width.saturating_sub(TEXT_WIDTH), area.height.saturating_sub(spared));
    let low = waiting::code(canvas, &links.entry, room(rows(area.width).len() as u16));
    let tall = waiting::code(canvas, &links.entry, room(0));
    if low.is_empty() && !tall.is_empty() {
        *area = waiting::beside_code(canvas, *area, &tall);
        write(canvas, area);
    } else {
        write(canvas, area);
        *area = waiting::beside_code(canvas, *area, &low);
    }
    canvas.text(area, "Whoever opens this link can play.", FAINT);
}

//! A tournament's own screen: its link and who has entered, then the standings, then the podium.

use std::time::Duration;

use ratatui::layout::Rect;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::canvas::{ACCENT, ALARM, ASKING, Canvas, FAINT, PLAIN, STRONG, centred};
use super::standings::{self, Choosing};
use super::{hall_keys, waiting};
use crate::model::{Hall, Lot, Model, TournamentLinks};
use crate::views::text::{fitted, wrap};
use crate::views::tournament::{self, KEEP_OPEN, SCORING};
use crate::words;

const LARGEST: (u16, u16) = (100, 40);
/// What a QR code must leave beside it.
const TEXT_WIDTH: u16 = 36;
/// With this many rows there is room for the podium and the note on scoring.
const ROOMY: u16 = 11;

/// `row` is the chosen line of the standings.
pub(super) fn draw(canvas: &mut Canvas, area: Rect, model: &Model, hall: &Hall, row: usize) {
    let (state, area) = (hall.state(), &mut centred(area, LARGEST.0, LARGEST.1));
    match model.tournament_links(hall) {
        Ok(links) if state.listed.is_waiting() => {
            let notes = if hall.is_organiser() { notes(model, &links) } else { Vec::new() };
            invitation(canvas, area, model, hall, &links.entry, &notes);
        }
        links => {
            heading(canvas, area, model, hall);
            match links {
                _ if !(hall.is_organiser() && state.listed.takes_newcomers()) => {}
                Ok(links) => canvas.link(area, &links.entry),
                Err(why) => canvas.text(area, &why, ASKING.not_bold()),
            }
        }
    }
    canvas.text(area, &words::sentence(&words::tournament_terms(&state.listed)), PLAIN);
    lot(canvas, area, model, hall);
    tournament::where_results_stay(model, hall).iter().for_each(|it| canvas.text(area, it, PLAIN));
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
            canvas.footnote(area, SCORING);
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
    words::minutes_and_seconds(left.as_secs())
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
        _ if hall.is_in_game() => (" Press a.", ASKING),
        Lot::Paused | Lot::Withdrawn => (" Press e.", ASKING),
        Lot::Outside | Lot::Removed => ("", STRONG),
        _ => ("", ACCENT),
    };
    canvas.text(area, &(tournament::lot(hall) + way), style);
}

/// What an organiser must know beside the link, the most pressing last.
fn notes(model: &Model, links: &TournamentLinks) -> Vec<String> {
    let wall = format!("Wall, for a projector: {}", links.wall);
    let keep_open = model.hosts_tournament().then(|| KEEP_OPEN.into());
    let ssh = links.ssh.as_ref().map(|line| format!("Over ssh: {line}"));
    [Some(wall), ssh, links.advice.clone(), keep_open].into_iter().flatten().collect()
}

/// Draws the heading, the link, its QR code and the notes, and leaves the area beside the code.
pub(super) fn invitation(
    canvas: &mut Canvas,
    area: &mut Rect,
    model: &Model,
    hall: &Hall,
    link: &str,
    notes: &[String],
) {
    let rows = |text: &str| wrap(text, area.width).len() as u16;
    let (link_rows, note_rows) = (rows(link), notes.iter().map(|note| rows(note)).sum::<u16>());
    let room = |spared| (area.width.saturating_sub(TEXT_WIDTH), area.height.saturating_sub(spared));
    let [low, tall] = [1 + link_rows + note_rows, link_rows]
        .map(|spared| waiting::code(canvas, link, room(spared)));
    if low.is_empty() && !tall.is_empty() {
        // A tunnel's long link has a code that takes every row.
        canvas.link(area, link);
        *area = waiting::beside_code(canvas, *area, &tall);
        heading(canvas, area, model, hall);
        if let [_, .., last] = notes {
            canvas.footnote(area, last);
        }
        if !notes.is_empty() {
            canvas.footnote(area, "Press i for the wall's link.");
        }
    } else {
        heading(canvas, area, model, hall);
        canvas.link(area, link);
        notes.iter().rev().for_each(|note| canvas.footnote(area, note));
        *area = waiting::beside_code(canvas, *area, &low);
    }
    canvas.text(area, "Whoever opens this link can play.", FAINT);
}

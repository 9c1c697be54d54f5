//! A tournament's standings and podium, for the hall, the results and the wall.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::canvas::{ACCENT, Canvas, Click, FAINT, PLAIN, STRONG, scroll};
use crate::model::{Action, Model};
use crate::views::text::{fitted, fitted_name};
use crate::views::tournament;
use crate::wire::{Entrant, Tournament};
use crate::words;

const NAME_WIDTH: usize = 24;
/// A column as narrow as this holds nothing beside the name.
const SHORT_NAME: usize = 20;
/// From this width there is room for every column.
const WIDE: u16 = 74;

/// A list in which one row is chosen, and what a click on each does.
pub(super) struct Choosing<'a> {
    pub row: usize,
    pub action: &'a dyn Fn(&Entrant) -> Option<Action>,
}

/// Fills the area, with as many columns as fit. Before the start it lists only names.
pub(super) fn draw(
    canvas: &mut Canvas,
    mut area: Rect,
    model: &Model,
    state: &Tournament,
    choosing: Option<Choosing>,
) {
    let (area, me) = (&mut area, model.my_id());
    if state.standings.is_empty() {
        return canvas.text(area, tournament::nobody(state.listed.is_over()), FAINT);
    }
    let (is_waiting, is_wide) = (state.listed.is_waiting(), area.width >= WIDE);
    let margin = if choosing.is_some() { "  " } else { "" };
    // The columns of the place, the points and a word such as "away".
    let beside = match (choosing.is_some(), is_waiting) {
        (true, true) => 12,
        (true, false) => 21,
        (false, _) => 8,
    };
    let width = usize::from(area.width).saturating_sub(beside).min(NAME_WIDTH);
    if !is_waiting {
        let more = if is_wide { "  Games  Won Drawn Lost  Tiebreak" } else { "" };
        canvas.line(area, Span::styled(format!("{margin}    {:width$} Pts{more}", "Name"), FAINT));
    }
    let is_cut = state.standings.len() + state.unlisted() > area.height.into();
    let rows = area.height.saturating_sub(is_cut.into());
    let first = scroll(choosing.as_ref().map_or(0, |it| it.row), state.standings.len(), rows);
    for (index, it) in state.standings.iter().enumerate().skip(first).take(rows.into()) {
        let is_me = me.is_some_and(|me| it.id.is(me));
        let Entrant { games, wins, draws, tiebreak, .. } = it;
        let tally = format!("  {games:>5} {wins:>4} {draws:>5} {:>4} {tiebreak:>9}", it.losses());
        let kind = tournament::kind(it, me).filter(|_| width > SHORT_NAME);
        let kind = kind.map(|kind| format!(" ({kind})")).unwrap_or_default();
        let name = fitted_name(&it.label, width - kind.len()).trim_end().to_owned() + &kind;
        let activity = tournament::activity(it, state).filter(|_| choosing.is_some() || is_wide);
        let spans = [
            Some(Span::styled(format!("{:>3} ", it.rank), FAINT)),
            Some(Span::styled(fitted(&name, width), if is_me { ACCENT } else { PLAIN })),
            (!is_waiting).then(|| Span::styled(format!("{:>4}", it.points), STRONG)),
            (!is_waiting && is_wide).then(|| Span::raw(tally)),
            activity.map(|activity| Span::styled(format!("  {activity}"), FAINT)),
        ];
        let spans = Vec::from_iter(spans.into_iter().flatten());
        match &choosing {
            Some(Choosing { row, action }) => {
                let click = action(it).map_or(Click::Row(index), Click::Act);
                canvas.choice(area, spans, index == *row, click);
            }
            None => _ = canvas.line(area, spans),
        }
    }
    let below = state.standings.len().saturating_sub(first + usize::from(rows)) + state.unlisted();
    if below > 0 {
        canvas.line(area, Span::styled(format!("{margin}    and {below} more"), FAINT));
    }
}

/// The first three on their steps, with the winner in the middle. It takes its rows off the area.
pub(super) fn podium(canvas: &mut Canvas, area: &mut Rect, state: &Tournament) {
    const ROWS: u16 = 6;
    let width = (area.width / 3).min(22);
    let left = area.x + (area.width - 3 * width) / 2;
    let inside = usize::from(width).saturating_sub(2);
    let mut taken = 0;
    for (((place, it), column), lower) in tournament::podium(state).zip([1, 0, 2]).zip(0..) {
        taken = ROWS.min(area.height);
        let (x, height) = (left + column * width, taken.saturating_sub(lower));
        let step = &mut Rect { x, y: area.y + lower, width, height };
        let style = if lower == 0 { ACCENT } else { STRONG };
        let name = fitted_name(&it.label, inside).trim_end().to_owned();
        canvas.line(step, Line::styled(format!("{:^1$}", "", pad(&name, width)) + &name, style));
        canvas.line(step, Span::styled(format!("╭{}╮", "─".repeat(inside)), FAINT));
        let score = format!("{place}, {}", words::count(it.points, "point"));
        for text in [&score, "", "", ""] {
            let text = Span::styled(fitted(&format!("{text:^inside$}"), inside), style);
            canvas.line(step, vec![Span::styled("│", FAINT), text, Span::styled("│", FAINT)]);
        }
    }
    (area.y, area.height) = (area.y + taken, area.height - taken);
}

/// The columns before a text that stands in the middle of `width`.
fn pad(text: &str, width: u16) -> usize {
    usize::from(width).saturating_sub(unicode_width::UnicodeWidthStr::width(text)) / 2
}

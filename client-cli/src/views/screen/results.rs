//! A tournament's results: all its standings, its cross table and its games, with their keys.

use crossterm::event::KeyCode::{self, Enter, Esc, Right};
use noughts_rules::Mark;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::canvas::{
    CHOSEN, Canvas, Click, FAINT, Hint, PLAIN, STRONG, centred, key, mark_style, scroll,
};
use super::hall_keys;
use super::keys::{Response, common_key, direction};
use super::standings::{self, Choosing};
use crate::model::{Action, Model, Results, Sheet};
use crate::views::text::{fitted, fitted_name};
use crate::views::tournament::{self, NO_RESULTS, SCORING};
use crate::wire::Entrant;

const NAME_WIDTH: usize = 24;
const PAGE: usize = 10;

fn tabs(results: &Results) -> Vec<(Sheet, &'static str)> {
    let cross =
        results.tournament().listed.is_round_robin().then_some((Sheet::Cross, "Cross table"));
    let tabs = [Some((Sheet::Standings, "Standings")), cross, Some((Sheet::Games(None), "Games"))];
    tabs.into_iter().flatten().collect()
}

fn is_open(results: &Results, tab: &Sheet) -> bool {
    std::mem::discriminant(tab) == std::mem::discriminant(&results.sheet)
}

fn games_of(entrant: &Entrant) -> Action {
    Action::Sheet(Sheet::Games(Some(entrant.id.clone())))
}

/// What choosing each row does.
fn choices(results: &Results) -> Vec<Action> {
    match results.sheet {
        Sheet::Standings | Sheet::Cross => {
            results.tournament().standings.iter().map(games_of).collect()
        }
        Sheet::Games(_) => {
            results.games().iter().map(|played| Action::replay(played.game)).collect()
        }
    }
}

pub(super) fn respond(results: &Results, row: &mut usize, code: KeyCode) -> Response {
    let choices = choices(results);
    let wanted = match (direction(code), code) {
        (Some((0, step)), _) => {
            let tabs = tabs(results);
            let open = tabs.iter().position(|(tab, _)| is_open(results, tab)).unwrap_or(0);
            let next = (open as isize + step).rem_euclid(tabs.len() as isize) as usize;
            return Response::Act(Action::Sheet(tabs[next].0.clone()));
        }
        (Some((down, _)), _) => row.saturating_add_signed(down),
        (_, KeyCode::PageUp) => row.saturating_sub(PAGE),
        (_, KeyCode::PageDown) => *row + PAGE,
        (_, KeyCode::Home) => 0,
        (_, KeyCode::End) => usize::MAX,
        (_, Enter) => return choices.get(*row).cloned().into(),
        (_, KeyCode::Char('c')) => return hall_keys::save(results.tournament().listed.id),
        _ => return common_key(code),
    };
    *row = wanted.min(choices.len().saturating_sub(1));
    Response::Nothing
}

pub(super) fn draw(
    canvas: &mut Canvas,
    area: Rect,
    model: &Model,
    results: &Results,
    row: usize,
) -> Vec<Hint> {
    let (state, area) = (results.tournament(), &mut centred(area, 120, 60));
    let so_far = if state.listed.is_over() { "" } else { " so far" };
    canvas.heading(area, &format!("Results{so_far}: {}", state.listed.name));
    let mut bar = canvas.line(area, "");
    for (tab, title) in tabs(results) {
        let is_open = is_open(results, &tab);
        let title = if is_open { format!("[{title}]") } else { format!(" {title} ") };
        canvas.put(bar.x, bar.y, &title, if is_open { CHOSEN } else { PLAIN });
        canvas
            .clicks
            .push((Rect { width: title.len() as u16, ..bar }, Click::Act(Action::Sheet(tab))));
        bar.x += title.len() as u16 + 1;
    }
    let opens = match &results.sheet {
        Sheet::Standings => {
            canvas.footnote(area, SCORING);
            let action = |entrant: &_| Some(games_of(entrant));
            standings::draw(canvas, *area, model, state, Some(Choosing { row, action: &action }));
            "their games"
        }
        Sheet::Cross => {
            canvas.footnote(
                area,
                "Each row has the points that its player took from the one in that place.",
            );
            cross(canvas, area, results, row);
            "their games"
        }
        Sheet::Games(whose) => {
            whose.iter().for_each(|id| {
                canvas.footnote(area, &format!("The games of {}.", tournament::name(state, id)))
            });
            games(canvas, area, results, row);
            "replay"
        }
    };
    vec![(Enter, opens), (Right, "next sheet"), key('c', "save CSV"), (Esc, "back")]
}

fn cross(canvas: &mut Canvas, area: &mut Rect, results: &Results, row: usize) {
    /// The columns of the cursor, the place and the points, and the fewest for a name.
    const FIXED: usize = 11;
    const SHORTEST_NAME: usize = 12;
    let standings = &results.tournament().standings;
    let room = usize::from(area.width).saturating_sub(FIXED);
    let cell = (room.saturating_sub(SHORTEST_NAME) / standings.len().max(1)).clamp(1, 4);
    let width = room.saturating_sub(cell * standings.len()).clamp(4, NAME_WIDTH);
    let mut head = |title: &str, number: &dyn Fn(u32) -> String| {
        let places =
            String::from_iter(standings.iter().map(|it| format!("{:>cell$}", number(it.rank))));
        canvas.line(area, Span::styled(format!("      {:width$} {title:>3} {places}", ""), FAINT));
    };
    // Narrow columns are numbered downwards.
    if cell < 3 {
        head("", &|place| if place < 10 { String::new() } else { (place / 10).to_string() });
    }
    head("Pts", &|place| (if cell < 3 { place % 10 } else { place }).to_string());
    let first = scroll(row, standings.len(), area.height);
    for (index, taker) in standings.iter().enumerate().skip(first).take(area.height.into()) {
        let cells =
            results.takings(&taker.id).into_iter().enumerate().map(|(from, took)| match took {
                Some(points) => Span::raw(format!("{points:>cell$}")),
                None => {
                    Span::styled(format!("{:>cell$}", if from == index { '-' } else { '·' }), FAINT)
                }
            });
        let lead = [
            Span::styled(format!("{:>3} ", taker.rank), FAINT),
            Span::raw(fitted_name(&taker.label, width)),
            Span::styled(format!("{:>4} ", taker.points), STRONG),
        ];
        let spans = lead.into_iter().chain(cells).collect();
        canvas.choice(area, spans, index == row, Click::Act(games_of(taker)));
    }
}

fn games(canvas: &mut Canvas, area: &mut Rect, results: &Results, row: usize) {
    const OUTCOME_WIDTH: usize = 16;
    let games = results.games();
    if games.is_empty() {
        return canvas.text(area, NO_RESULTS, FAINT);
    }
    let width = (usize::from(area.width).saturating_sub(OUTCOME_WIDTH + 14) / 2).min(NAME_WIDTH);
    let first = scroll(row, games.len(), area.height);
    for (index, played) in games.iter().enumerate().skip(first).take(area.height.into()) {
        let mut spans = vec![Span::styled(format!("{:>4}  ", index + 1), FAINT)];
        for mark in Mark::BOTH {
            let name = tournament::name(results.tournament(), &played.players[mark]);
            let style = if played.winner == Some(mark) { STRONG } else { PLAIN };
            spans.push(Span::styled(format!("{mark} "), mark_style(mark)));
            spans.push(Span::styled(fitted_name(&name, width) + " ", style));
        }
        spans.push(Span::raw(fitted(&tournament::outcome(played), OUTCOME_WIDTH)));
        let replay = Action::replay(played.game);
        canvas.choice(area, spans, index == row, Click::Act(replay));
    }
}

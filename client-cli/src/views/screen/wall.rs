//! The wall: several live boards, beside a tournament's standings and its QR code.

use noughts_rules::Mark;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::board::Picture;
use super::canvas::{
    ACCENT, ALARM, Canvas, Click, PLAIN, STRONG, TooSmall, centred, mark_style, take_bottom,
};
use super::game::SHORT_TIME;
use super::geometry::Geometry;
use super::tiling::{CAPTION, Tiling};
use super::{hall, standings, waiting};
use crate::model::{Action, Hall, Model, Table, Wall};
use crate::views::text::fitted_name;
use crate::views::tournament::{self, SCORING};
use crate::{Ticket, words};

/// The rows that a QR code must leave the standings.
const FEWEST_STANDINGS: u16 = 8;

/// Says how many boards there is room for, while boards are on show.
pub(super) fn draw(
    canvas: &mut Canvas,
    mut area: Rect,
    model: &Model,
    wall: &Wall,
) -> Result<Option<usize>, TooSmall> {
    let (area, hall) = (&mut area, wall.tournament().and_then(|id| model.tournament(id)));
    match hall {
        Some(hall) if hall.state().listed.is_waiting() => gathering(canvas, area, model, hall),
        Some(hall) if hall.is_over() && wall.tables().next().is_none() => {
            hall::heading(canvas, area, model, hall);
            ending(canvas, *area, model, hall);
        }
        Some(shown) => {
            hall::heading(canvas, area, model, shown);
            return boards(canvas, area, model, wall, hall).map(Some);
        }
        None if wall.tournament().is_some() => waiting::notice(canvas, *area, "One moment..."),
        None => {
            canvas.heading(area, "Live games");
            return boards(canvas, area, model, wall, None).map(Some);
        }
    }
    Ok(None)
}

/// What the heading and the largest of its boards need.
pub(super) fn least_room(wall: &Wall) -> Option<TooSmall> {
    let sizes = wall.tables().map(|table| Geometry::least(table.board()));
    let (width, height) = sizes.reduce(|most, size| (most.0.max(size.0), most.1.max(size.1)))?;
    Some(TooSmall(width, height + CAPTION + 1))
}

fn gathering(canvas: &mut Canvas, area: &mut Rect, model: &Model, hall: &Hall) {
    const NAME_WIDTH: u16 = 18;
    let state = hall.state();
    match model.tournament_links(hall) {
        Ok(links) => hall::invitation(canvas, area, model, hall, &links.entry, &[]),
        Err(why) => {
            hall::heading(canvas, area, model, hall);
            canvas.text(area, &why, PLAIN);
        }
    }
    canvas.text(area, &words::sentence(&words::tournament_terms(&state.listed)), PLAIN);
    canvas.line(area, "");
    canvas.heading(area, &words::count(state.listed.entrants, "entrant"));
    // The latest come first, since they are the ones who look for their names.
    let names = state.standings.iter().rev().map(|it| fitted_name(&it.label, NAME_WIDTH.into()));
    let columns = usize::from((area.width + 2) / (NAME_WIDTH + 2)).max(1);
    Vec::from_iter(names).chunks(columns).for_each(|row| _ = canvas.line(area, row.join("  ")));
}

fn ending(canvas: &mut Canvas, area: Rect, model: &Model, hall: &Hall) {
    let area = &mut centred(area, 78, 40);
    standings::podium(canvas, area, hall.state());
    canvas.line(area, "");
    canvas.footnote(area, SCORING);
    standings::draw(canvas, *area, model, hall.state(), None);
}

fn boards(
    canvas: &mut Canvas,
    area: &mut Rect,
    model: &Model,
    wall: &Wall,
    hall: Option<&Hall>,
) -> Result<usize, TooSmall> {
    let Tiling { tiles, panel } = Tiling::of(model, wall, *area);
    match (hall, panel) {
        (Some(hall), Some(panel)) => side(canvas, panel, model, hall),
        (Some(hall), None) => {
            let podium = tournament::podium(hall.state());
            let leaders = podium.map(|(place, it)| format!("{place} {} ({})", it.label, it.points));
            let row = &mut Rect { y: area.bottom(), height: 1, ..*area };
            canvas.line(row, Span::styled(Vec::from_iter(leaders).join("   "), STRONG));
        }
        (None, _) => {}
    }
    if let Some(needed) = least_room(wall).filter(|_| tiles.is_empty()) {
        return Err(needed);
    }
    if wall.tables().next().is_none() {
        let width = panel.map_or(area.width, |panel| panel.x - area.x - 1);
        waiting::notice(canvas, Rect { width, ..*area }, words::NO_LIVE_GAME);
    }
    for (table, &place) in wall.places().zip(&tiles) {
        table.into_iter().for_each(|table| tile(canvas, place, model, table));
    }
    Ok(tiles.len().max(1))
}

fn side(canvas: &mut Canvas, mut panel: Rect, model: &Model, hall: &Hall) {
    let links = model.tournament_links(hall).ok().filter(|_| hall.state().listed.takes_newcomers());
    let room = (panel.width, panel.height.saturating_sub(FEWEST_STANDINGS));
    let code = links.map(|links| waiting::code(canvas, &links.entry, room)).unwrap_or_default();
    if !code.is_empty() {
        let foot = &mut take_bottom(&mut panel, code.len() as u16 + 1);
        canvas.line(foot, Span::styled("Scan to enter:", STRONG));
        waiting::beside_code(canvas, *foot, &code);
    }
    standings::draw(canvas, panel, model, hall.state(), None);
}

fn tile(canvas: &mut Canvas, place: Rect, model: &Model, table: &Table) {
    const WIDEST_CAPTION: u16 = 30;
    let (game, board) = (table.game(), table.board());
    let below = Rect { y: place.y + 2, height: place.height.saturating_sub(CAPTION), ..place };
    let Some(geometry) = Geometry::within(board, below) else { return };
    let (width, height) = geometry.extent();
    let width = width.max(WIDEST_CAPTION).min(place.width);
    let caption = &mut Rect { x: place.x + (place.width - width) / 2, width, ..place };
    for mark in Mark::BOTH {
        player(canvas, caption, model, table, mark);
    }
    Picture {
        board,
        cursor: None,
        to_move: false,
        advised: &[],
        ended: game.is_over(),
        unsent: None,
    }
    .draw_unlabelled(canvas, &geometry);
    if let Some(result) = &game.board.result {
        let verdict = match result.winner {
            Some(mark) => {
                let name =
                    fitted_name(&words::name(game, mark), usize::from(width).saturating_sub(5));
                format!("{} wins", name.trim_end())
            }
            None if game.is_aborted() => "Aborted".into(),
            None => "Drawn".into(),
        };
        let verdict = format!("{:^1$}", verdict, width.into());
        let row = &mut Rect { y: below.y + height, height: 1, ..*caption };
        canvas.line(row, Span::styled(verdict, ACCENT));
    }
    canvas.clicks.push((place, Click::Act(Action::watch(Ticket::Game(game.game)))));
}

fn player(canvas: &mut Canvas, area: &mut Rect, model: &Model, table: &Table, mark: Mark) {
    let left = table.time_left(mark, model.now());
    let doubt = if model.link().is_lost() && table.game().is_playing() { "?" } else { "" };
    let clock = left.map(|left| format!("{}{doubt}", words::clock(left))).unwrap_or_default();
    let style = if left.is_some_and(|left| left < SHORT_TIME) { ALARM } else { STRONG };
    let to_move = table.game().is_playing() && table.actor() == Some(mark);
    let room = usize::from(area.width).saturating_sub(clock.len() + 4);
    let name = fitted_name(&words::name(table.game(), mark), room) + " ";
    let spans = vec![
        Span::styled(if to_move { ">" } else { " " }, ACCENT),
        Span::styled(format!("{mark} "), mark_style(mark)),
        Span::styled(name, if to_move { STRONG } else { PLAIN }),
        Span::styled(clock, if table.ticking() == Some(mark) { style.reversed() } else { style }),
    ];
    canvas.line(area, spans);
}

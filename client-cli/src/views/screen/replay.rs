//! A replay and its analysis board, with their keys.

use crossterm::event::KeyCode::{self, Backspace, Char, End, Enter, Esc, Home, Left, Right};
use noughts_rules::{Cell, Mark};
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::board::{Picture, annotate};
use super::canvas::{
    ACCENT, ALARM, ASKING, Canvas, Click, FAINT, Hint, PLAIN, STRONG, TooSmall, key, mark_style,
    scroll,
};
use super::geometry::Geometry;
use super::keys::{Response, direction, record_key};
use super::overlay::Topic;
use super::question::{Question, Wanted};
use crate::model::{Action, Model, Probe, Replay, Study, Trial, Verdicts};
use crate::views::coaching;

const BARS: [&str; 2] = ["▁▂▃▄▅▆▇█", "_.-=^"];
/// How many of the best cells the panel names.
const MAX_NAMED: usize = 4;

pub(super) fn respond(model: &Model, replay: &Replay, code: KeyCode) -> Response {
    let probe = |probe| Response::Act(Action::Probe(probe));
    match (replay.study(), code) {
        (_, Char('t')) => probe(Probe::TryAgain),
        (_, Char('y')) if model.watch_link().is_ok() => Response::Show(Topic::Link),
        (_, Char('y')) => Response::Refuse("A link needs a server. Open this game from the lobby."),
        (None, Char('x')) => probe(Probe::Begin),
        (Some(study), _) => explore(replay, study, code),
        (None, _) => Response::Act(match (direction(code), code) {
            (Some((down, right)), _) => {
                Action::Step(replay.ply().saturating_add_signed(down + right))
            }
            (_, Enter | Char(' ')) => Action::Step(replay.ply() + 1),
            (_, Home) => Action::Step(0),
            (_, End) => Action::Step(replay.length()),
            (_, Char('n')) => Action::Latest,
            _ => return record_key(code),
        }),
    }
}

/// The letters that name gomoku's columns begin a cell, so only the arrows steer.
fn explore(replay: &Replay, study: &Study, code: KeyCode) -> Response {
    let grid = replay.exhibit().board().grid();
    Response::Act(Action::Probe(match code {
        Char(digit @ '1'..='9') if grid.takes_digits() => {
            Probe::Play(Cell(digit as u16 - '1' as u16))
        }
        Char(start @ ('a'..='o' | '1'..='9')) => {
            return Response::Ask(Question::text(Wanted::Probe, start));
        }
        Char(':' | '/') => return Response::Ask(Question::text(Wanted::Probe, "")),
        Enter | Char(' ') => Probe::Play(study.cursor()),
        Backspace | Char('u' | '[') => Probe::Undo,
        Char(']') => Probe::Onward,
        Char('p') => Probe::Bot,
        Char('x') if replay.length() > 0 => Probe::Return,
        _ if let Some(way) = direction(code) => {
            Probe::Point(grid.neighbour(study.cursor(), way).unwrap_or(study.cursor()))
        }
        _ => return record_key(code),
    }))
}

pub(super) fn draw(
    canvas: &mut Canvas,
    area: Rect,
    replay: &Replay,
) -> Result<Vec<Hint>, TooSmall> {
    let (game, board) = (replay.exhibit(), replay.shown());
    let (geometry, mut panel) = Geometry::fit(&board, area)?;
    let cursor = replay.study().map(Study::cursor);
    Picture { board: &board, cursor, to_move: true, advised: &[], ended: false, unsent: None }
        .draw(canvas, &geometry);
    for (cell, label) in coaching::labels(replay) {
        // Brackets that hug a cell leave room for one character.
        let is_hugged = cursor == Some(cell) && geometry.cell(cell).height == 1;
        let style = if label.starts_with(['L', '-']) { FAINT } else { ASKING };
        annotate(canvas, &geometry, cell, if is_hugged { &label[..1] } else { &label }, style);
    }

    let panel = &mut panel;
    canvas.heading(
        panel,
        &format!("{}: {}", if cursor.is_some() { "Analysis" } else { "Replay" }, game.rules()),
    );
    if let Some(study) = replay.study() {
        return Ok(study_panel(canvas, panel, replay, study));
    }
    for mark in Mark::BOTH {
        canvas.line(
            panel,
            vec![Span::styled(format!("{mark} "), mark_style(mark)), Span::raw(game.name(mark))],
        );
    }
    canvas.text(panel, game.result(), STRONG);
    match replay.verdicts() {
        Some(Verdicts::Coming { done, total }) => {
            canvas.text(panel, &format!("Judging: {done} of {total}"), ASKING)
        }
        Some(Verdicts::Ready(review)) => {
            canvas.text(panel, &coaching::summary(replay).unwrap_or_default(), ASKING);
            canvas.text(
                panel,
                if review.exact { "By perfect play." } else { "By the engine's estimate." },
                FAINT,
            );
            graph(canvas, panel, replay);
        }
        None => _ = canvas.line(panel, ""),
    }
    canvas.text(panel, &format!("{}.", coaching::judged_move(replay, replay.ply())), STRONG);
    coaching::lesson(replay, replay.ply())
        .iter()
        .for_each(|lesson| canvas.text(panel, lesson, PLAIN));
    canvas.heading(panel, &format!("Move {} of {}", replay.ply(), replay.length()));
    moves(canvas, panel, replay);

    let coach = match replay.verdicts() {
        _ if !game.can_be_judged() => Vec::new(),
        Some(_) => vec![key('t', "try again"), key('x', "explore")],
        None => vec![key('v', "review"), key('x', "explore")],
    };
    let steps = [(Left, "previous"), (Right, "next")]
        .into_iter()
        .chain(game.next().map(|_| key('n', "latest game")));
    Ok(steps.chain(coach).chain([key('w', "save"), (Esc, "back"), key('e', "picture")]).collect())
}

fn study_panel(canvas: &mut Canvas, panel: &mut Rect, replay: &Replay, study: &Study) -> Vec<Hint> {
    graph(canvas, panel, replay);
    for (index, text) in coaching::situation(replay, study).iter().enumerate().rev() {
        canvas.text(panel, text, if index == 0 { FAINT } else { ACCENT });
    }
    let has_failed = matches!(study.trial(), Some(Trial::Judged(tried)) if tried.errs());
    if !has_failed {
        canvas.line(panel, "");
        for (text, style) in
            coaching::prospects(replay, study, MAX_NAMED).iter().zip([STRONG, FAINT])
        {
            canvas.text(panel, text, style);
        }
    }
    let bot = key('p', if study.bot().is_some() { "both sides" } else { "play the bot" });
    let leave = (Esc, if replay.length() > 0 { "to the game" } else { "back" });
    let again = has_failed.then_some(key('t', "try again"));
    again
        .into_iter()
        .chain([(Enter, "play"), key('u', "undo"), bot, leave, key('y', "link")])
        .collect()
}

/// High where X is ahead. A column stands for the last of its moves, and a click goes there.
fn graph(canvas: &mut Canvas, panel: &mut Rect, replay: &Replay) {
    let bars = Vec::from_iter(BARS[usize::from(canvas.ascii)].chars());
    let swings = coaching::swings(replay, bars.len());
    if swings.is_empty() || panel.height == 0 {
        return;
    }
    const LABEL: &str = "X's chances ";
    let (left, y) = (panel.x + LABEL.len() as u16, panel.y);
    let stride = swings.len().div_ceil(usize::from(panel.right() - left));
    canvas.line(panel, Span::styled(LABEL, FAINT));
    for (column, levels) in swings.chunks(stride).enumerate() {
        let (x, last) = (left + column as u16, column * stride + levels.len());
        let is_shown = (column * stride + 1..=last).contains(&replay.ply());
        canvas.put(
            x,
            y,
            &bars[levels[levels.len() - 1]].to_string(),
            if is_shown { ACCENT.underlined() } else { PLAIN },
        );
        canvas.clicks.push((Rect::new(x, y, 1, 1), Click::Act(Action::Step(last))));
    }
}

fn moves(canvas: &mut Canvas, panel: &mut Rect, replay: &Replay) {
    let board = replay.exhibit().board();
    let first = scroll(replay.ply().saturating_sub(1), replay.length(), panel.height);
    for (index, &cell) in board.moves().iter().enumerate().skip(first).take(panel.height.into()) {
        let (mark, ply) = (Mark::at_ply(index), index + 1);
        let judgement = replay.judgement(ply);
        let spans = vec![
            Span::styled(format!("{ply:>3}. "), FAINT),
            Span::styled(format!("{mark} "), mark_style(mark)),
            Span::styled(format!("{:<4}", board.grid().cell_name(cell)), PLAIN),
            Span::styled(
                judgement.map_or("", coaching::verdict),
                if judgement.is_some_and(|judged| judged.errs()) { ALARM } else { FAINT },
            ),
        ];
        canvas.choice(panel, spans, ply == replay.ply(), Click::Act(Action::Step(ply)));
    }
}

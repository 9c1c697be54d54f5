//! The leaderboard, a player's games and a file's, with their keys.

use crossterm::event::KeyCode::{self, End, Enter, Esc, Home, Left, Right};
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::canvas::{ASKING, Canvas, Click, FAINT, Hint, TooSmall, centred, scroll};
use super::keys::{Response, direction};
use super::menu::next_variant;
use super::{people, replay, results, waiting};
use crate::model::{Action, Model, Page, PlayerPage, Query};
use crate::views::text::fitted;
use crate::wire::{Leaderboard, Rank};
use crate::words;

/// The rows that a page key moves by.
const JUMP: isize = 15;
/// Ratings listed above a player's games.
const MAX_RATINGS: usize = 6;
/// Lines of the record against them: the total, and the variants most played.
const MAX_RECORDS: usize = 4;

/// What choosing each row of a page does.
fn choices(page: &Page) -> Vec<Action> {
    match page {
        Page::Leaderboard(top) => {
            top.everyone().map(|rank| Action::profile(rank.id.clone())).collect()
        }
        Page::Player(page) => {
            let games = page.history.games.items.iter();
            games.map(|game| Action::replay(game.game)).collect()
        }
        Page::People(roster) => {
            roster.people.items.iter().map(|person| Action::profile(person.id.into())).collect()
        }
        Page::Shelf(shelf) => (0..shelf.len()).map(Action::Unshelve).collect(),
        Page::Replay(_) | Page::Link(_) | Page::Results(_) => Vec::new(),
    }
}

/// `row` is the chosen row of the page.
pub(super) fn respond(model: &Model, page: &Page, row: &mut usize, code: KeyCode) -> Response {
    let choices = choices(page);
    Response::Act(match (page, direction(code), code) {
        (Page::Replay(replay), ..) => return replay::respond(model, replay, code),
        (Page::Results(results), ..) => return results::respond(results, row, code),
        (Page::Leaderboard(top), Some((0, step)), _) => {
            *row = 0;
            Action::Fetch(Query::Leaderboard(next_variant(
                top.variant.known().unwrap_or_default(),
                step,
            )))
        }
        (Page::Player(_), Some((0, step)), _) => {
            *row = 0;
            if step > 0 { Action::OlderGames } else { Action::NewerGames }
        }
        (_, _, KeyCode::PageUp | KeyCode::PageDown | Home | End) => {
            let jump = match code {
                KeyCode::PageUp => -JUMP,
                KeyCode::PageDown => JUMP,
                Home => isize::MIN,
                _ => isize::MAX,
            };
            *row = row.saturating_add_signed(jump).min(choices.len().saturating_sub(1));
            return Response::Nothing;
        }
        (_, Some((down, _)), _) => {
            *row = row.saturating_add_signed(down).min(choices.len().saturating_sub(1));
            return Response::Nothing;
        }
        (_, _, Enter) => return choices.get(*row).cloned().into(),
        _ => return people::respond(model, page, *row, code),
    })
}

pub(super) fn draw(
    canvas: &mut Canvas,
    area: Rect,
    model: &Model,
    page: &Page,
    row: usize,
) -> Result<Vec<Hint>, TooSmall> {
    let list = &mut centred(area, 78, 34);
    let (rows, mut hints) = match page {
        Page::Replay(replay) => return replay::draw(canvas, area, replay),
        Page::Shelf(shelf) => {
            canvas.heading(list, &format!("{} games in this file", shelf.len()));
            (shelf.titles().collect(), vec![(Enter, "open"), (Esc, "back")])
        }
        Page::Leaderboard(top) => leaderboard(canvas, list, top),
        Page::Player(page) => player(canvas, list, page),
        Page::People(roster) => people::list(canvas, list, model, roster),
        Page::Results(results) => return Ok(results::draw(canvas, area, model, results, row)),
        Page::Link(link) => return Ok(waiting::sign_in(canvas, area, link)),
    };
    hints.retain(|(code, _)| *code != Enter || !rows.is_empty());
    let apart =
        if let Page::Leaderboard(top) = page { Some(top.players.items.len()) } else { None };
    let room = list.height.saturating_sub(apart.is_some().into());
    let (first, width) = (scroll(row, rows.len(), room), usize::from(list.width) - 2);
    for (index, (text, action)) in rows.iter().zip(choices(page)).enumerate().skip(first) {
        if apart == Some(index) {
            canvas.heading(list, words::PROVISIONAL);
        }
        canvas.choice(list, vec![Span::raw(fitted(text, width))], index == row, Click::Act(action));
    }
    Ok([people::hints(model, page, row), hints].concat())
}

fn unread(canvas: &mut Canvas, area: &mut Rect, number: usize) {
    if let Some(text) = words::unread(number) {
        canvas.text(area, &text, FAINT);
    }
}

fn leaderboard(
    canvas: &mut Canvas,
    area: &mut Rect,
    top: &Leaderboard,
) -> (Vec<String>, Vec<Hint>) {
    canvas.heading(area, &format!("Leaderboard: {}", top.variant));
    if top.players.is_empty() {
        canvas.text(area, words::NO_RANKS, FAINT);
    }
    words::unranked(top).iter().for_each(|why| canvas.text(area, why, ASKING.not_bold()));
    if top.everyone().next().is_some() {
        canvas.line(area, Span::styled("       Rating  Games  Player", FAINT));
    }
    unread(canvas, area, top.players.unread + top.provisional.unread);
    let row = |place: &str, rank: &Rank, doubt| {
        format!("{place:>3}  {:>6}{doubt} {:>5}  {}", rank.rating, rank.games, words::rank(rank))
    };
    let ranked = top.players.items.iter().map(|rank| row(&rank.place.to_string(), rank, ' '));
    let rows = ranked.chain(top.provisional.items.iter().map(|rank| row("", rank, '?')));
    (rows.collect(), vec![(Enter, "their games"), (Right, "next variant"), (Esc, "back")])
}

fn player(canvas: &mut Canvas, area: &mut Rect, page: &PlayerPage) -> (Vec<String>, Vec<Hint>) {
    let PlayerPage { profile, history, versus, trail } = page;
    canvas.heading(area, &words::profile(profile));
    let mut ratings: Vec<_> = profile.ratings.items.iter().collect();
    ratings.sort_by_key(|rating| std::cmp::Reverse(rating.games));
    for rating in ratings.iter().take(MAX_RATINGS) {
        canvas.line(area, words::rating(rating));
    }
    unread(canvas, area, profile.ratings.unread);
    if profile.ratings.is_empty() {
        canvas.text(
            area,
            "No rating yet. Quick matches between people are rated, and any game on request.",
            FAINT,
        );
    }
    let record = versus.iter().flat_map(|versus| words::full_record(profile.name.as_str(), versus));
    record.take(MAX_RECORDS).for_each(|line| _ = canvas.line(area, line));
    canvas.line(area, "");
    canvas.heading(area, &format!("Games, page {}", trail.len() + 1));
    if history.games.is_empty() {
        canvas.text(area, words::no_games(versus.as_ref()), FAINT);
    }
    unread(canvas, area, history.games.unread);
    let newer = (!trail.is_empty()).then_some((Left, "newer"));
    let older = history.next.as_ref().map(|_| (Right, "older"));
    let hints = [Some((Enter, "replay")), newer, older, Some((Esc, "back"))].into_iter().flatten();
    (
        history.games.items.iter().map(|game| words::past_game(game, &profile.id)).collect(),
        hints.collect(),
    )
}

//! The list of people, and the keys that act on one of them there or on their profile.

use crossterm::event::KeyCode::{self, Enter, Esc};
use noughts_protocol::PlayerId;
use ratatui::layout::Rect;

use super::canvas::{Canvas, FAINT, Hint, key};
use super::keys::{Response, common_key};
use super::question::{Question, Wanted};
use crate::model::{Action, Approach, Model, Page, Roster, Whom};
use crate::views::text::fitted_name;
use crate::{Opponent, words};

const NAME_WIDTH: usize = 32;

/// The other player whom a page shows, or on whose `row` it stands.
fn chosen(model: &Model, page: &Page, row: usize) -> Option<(PlayerId, String)> {
    let (id, name) = match page {
        Page::People(roster) => roster.people.items.get(row).map(|it| (it.id, it.label.clone()))?,
        Page::Player(page) => (page.profile.id.known()?, page.profile.name.to_string()),
        Page::Leaderboard(_)
        | Page::Replay(_)
        | Page::Link(_)
        | Page::Results(_)
        | Page::Shelf(_) => return None,
    };
    (model.link().has_several() && model.link().me()?.id != id).then_some((id, name))
}

pub(super) fn respond(model: &Model, page: &Page, row: usize, code: KeyCode) -> Response {
    let is_list = matches!(page, Page::People(_));
    let about = |(id, name), approach| Action::About(Whom::Known(id, name), approach);
    match (code.as_char(), chosen(model, page, row)) {
        (Some('/'), _) if is_list => Response::Ask(Question::text(Wanted::Search, "")),
        (Some('i'), _) if is_list => Response::Act(Action::Hide(!model.is_hidden())),
        (Some('c'), Some((id, _))) => Response::Ask(Question::terms(
            Wanted::Challenge(id),
            model.settings().play(Opponent::Friend),
        )),
        (Some('b'), Some(person)) if model.has_blocked(person.0) => {
            Response::Act(about(person, Approach::Block(false)))
        }
        (Some('b'), Some(person)) => Response::Ask(Question::Confirm(
            "Block this player?",
            about(person, Approach::Block(true)),
        )),
        (Some('g'), Some(person)) if model.is_hosting() => {
            Response::Act(about(person, Approach::Link))
        }
        _ => common_key(code),
    }
}

/// The keys that act on the chosen person, if there is one.
pub(super) fn hints(model: &Model, page: &Page, row: usize) -> Vec<Hint> {
    let Some((id, _)) = chosen(model, page, row) else { return Vec::new() };
    let link = model.is_hosting().then_some(key('g', "sign-in link"));
    let block = key('b', if model.has_blocked(id) { "unblock" } else { "block" });
    [key('c', "challenge")].into_iter().chain(link).chain([block]).collect()
}

/// Draws the head of the list, and gives its rows and its own keys.
pub(super) fn list(
    canvas: &mut Canvas,
    area: &mut Rect,
    model: &Model,
    roster: &Roster,
) -> (Vec<String>, Vec<Hint>) {
    let search = roster.search.as_deref();
    canvas.heading(
        area,
        &search
            .map_or("Past opponents, and who is online".into(), |name| format!("People: {name}")),
    );
    let remarks = [
        model.is_hidden().then(|| format!("{}.", words::HIDDEN)),
        roster.people.is_empty().then(|| words::nobody(search)),
        words::unread(roster.people.unread),
    ];
    remarks.iter().flatten().for_each(|remark| canvas.text(area, remark, FAINT));
    let rows = roster.people.items.iter().map(|person| {
        let about = words::about(person, model.has_blocked(person.id));
        format!("{}  {about}", fitted_name(&person.label, NAME_WIDTH))
    });
    let hide = key('i', if model.is_hidden() { "show me" } else { "hide me" });
    (rows.collect(), vec![(Enter, "profile"), key('/', "search"), (Esc, "back"), hide])
}

//! The lobby screen: the menu, and beside it the player's games and those to join or watch.

use crossterm::event::KeyCode;
use noughts_rules::Mark;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::canvas::{
    ACCENT, Canvas, Click, FAINT, Hint, PLAIN, STRONG, centred, key, mark_style, scroll,
    take_bottom,
};
use super::menu::{self, Focus};
use crate::model::{Item, Model};
use crate::views::rules;
use crate::views::text::wrap;
use crate::words;

const MENU_WIDTH: u16 = 26;
const LARGEST: (u16, u16) = (110, 34);
/// The rows from which the menu has room for gaps.
const ROOMY: u16 = 26;
/// With fewer rows than this, the heading "For a group" gives its row to the list of games.
const HEADED: u16 = 20;
const TERMS_WIDTH: usize = 11;
/// The columns before a game's terms.
const INDENT: u16 = 8;
const QUIET: [&str; 2] = [
    "Nobody else is waiting or playing just now.",
    "In a quick match the bot steps in if no one comes.",
];

pub(super) fn draw(canvas: &mut Canvas, area: Rect, model: &Model, focus: &Focus) {
    let mut area = centred(area, LARGEST.0, LARGEST.1);
    let who = model.link().me().zip(model.link().address());
    let who = who.map(|(me, address)| format!("{} on {}", me.name, address.authority()));
    let online = model.listing().map(|lobby| format!(", {} online", lobby.online));
    let online = if model.link().is_lost() { Some(", not connected".into()) } else { online };
    canvas.line(
        &mut area,
        vec![
            Span::styled("X", mark_style(Mark::X)),
            Span::styled("O", mark_style(Mark::O)),
            Span::styled(" Noughts   ", STRONG),
            Span::styled(who.unwrap_or_default() + &online.unwrap_or_default(), FAINT),
        ],
    );
    let roomy = area.height >= ROOMY;
    if roomy {
        canvas.line(&mut area, "");
    }
    let mut list = Rect { x: area.x + MENU_WIDTH + 2, width: area.width - MENU_WIDTH - 2, ..area };
    let mut extras = Vec::from_iter(menu::for_groups(model).map(Row::Choice));
    if !extras.is_empty() && area.height >= HEADED {
        extras.insert(0, Row::Heading("For a group"));
    }
    extras.insert(0, Row::Choice(menu::ANALYSIS));
    let foot = take_bottom(&mut list, extras.len() as u16);
    draw_choices(canvas, foot, model, focus, extras);
    draw_list(canvas, list, model, focus);
    draw_menu(canvas, Rect { width: MENU_WIDTH, ..area }, model, focus, roomy);
}

/// One row of the menu or of the list.
enum Row<T> {
    Heading(&'static str),
    Remark(String),
    Choice(T),
    /// What does not fit on the row of the choice above.
    More(String, Style, Click),
}

fn draw_menu(canvas: &mut Canvas, area: Rect, model: &Model, focus: &Focus, roomy: bool) {
    let mut rows = Vec::new();
    let groups = menu::groups(model);
    let has_spare_row =
        groups.iter().map(|group| group.len() + 1).sum::<usize>() < area.height.into();
    for (title, group) in ["Play", "Choose", "You"].into_iter().zip(groups) {
        rows.push(Row::Heading(title));
        rows.extend(group.into_iter().map(Row::Choice));
        if title == "Choose" && has_spare_row {
            rows.push(Row::Remark(words::goal(&model.settings().variant.into())));
        }
        rows.extend(roomy.then(|| Row::Remark(String::new())));
    }
    draw_choices(canvas, area, model, focus, rows);
}

fn draw_choices(
    canvas: &mut Canvas,
    mut area: Rect,
    model: &Model,
    focus: &Focus,
    rows: Vec<Row<(char, &str)>>,
) {
    let is_chosen = |&(letter, _): &(char, &str)| *focus == Focus::Menu(letter);
    draw_rows(canvas, &mut area, rows, is_chosen, |(letter, label)| {
        let label = menu::picked(model, letter)
            .map_or(label.into(), |value| format!("{label:<6}‹ {value} ›"));
        (
            vec![Span::styled(format!("{letter}  "), ACCENT), Span::raw(label)],
            Click::Key(KeyCode::Char(letter)),
        )
    });
}

fn draw_list(canvas: &mut Canvas, mut area: Rect, model: &Model, focus: &Focus) {
    let items = menu::items(model);
    let widest = items.iter().map(|item| item.terms.len()).max().unwrap_or(0);
    let (own, listed): (Vec<_>, Vec<_>) = items.into_iter().partition(Item::is_own);
    // Long terms push their own row along, so that they cost the other rows nothing.
    let (terms_width, room) = (widest.min(TERMS_WIDTH), area.width - INDENT);
    let unfolded = |item| unfold(item, terms_width, room);
    let is_quiet = listed.is_empty()
        && !model.link().is_lost()
        && model.listing().is_some_and(|listing| listing.unread == 0);
    let mut rows = Vec::new();
    if !own.is_empty() {
        rows.push(Row::Heading("Your games"));
        rows.extend(own.into_iter().flat_map(unfolded));
        rows.push(Row::Remark(String::new()));
    }
    rows.push(Row::Heading("Games"));
    rows.extend(listed.into_iter().flat_map(unfolded));
    rows.extend(model.link().is_lost().then(|| Row::Remark("Unknown until connected.".into())));
    let quiet = QUIET.iter().filter(|_| is_quiet).map(|text| text.to_string());
    let remarks = quiet.chain(model.listing().and_then(|listing| words::unread(listing.unread)));
    rows.extend(remarks.flat_map(|text| wrap(&text, area.width)).map(Row::Remark));

    let is_chosen = |item: &Item| *focus == Focus::List(item.action.clone());
    area.height = area.height.saturating_sub(1);
    let hidden = draw_rows(canvas, &mut area, rows, is_chosen, |item| {
        let terms = format!("{:<terms_width$}  ", item.terms);

        let style = if item.verb == "wait" { FAINT } else { ACCENT };
        let verb = Span::styled(format!("{:<6}", item.verb), style);
        (vec![verb, Span::styled(terms, STRONG), Span::raw(item.who)], Click::Act(item.action))
    });
    if hidden > 0 {
        canvas.text(&mut Rect { height: 1, ..area }, &format!("and {hidden} more"), FAINT);
    }
}

/// An item on as many rows as it needs, so that none of it is cut.
fn unfold(mut item: Item, terms_width: usize, room: u16) -> Vec<Row<Item>> {
    let mut more = wrap(&item.terms, room);
    item.terms = more.remove(0);
    if !more.is_empty() || item.terms.len().max(terms_width) + 2 + item.who.width() > room.into() {
        more.extend(wrap(&std::mem::take(&mut item.who), room));
    }
    let details = item.details.iter().flat_map(|details| wrap(details, room));
    let more = Vec::from_iter(
        more.into_iter().map(|text| (text, PLAIN)).chain(details.map(|text| (text, FAINT))),
    );
    let click = Click::Act(item.action.clone());
    let more = more.into_iter().map(|(text, style)| Row::More(text, style, click.clone()));
    [Row::Choice(item)].into_iter().chain(more).collect()
}

/// Draws the rows around the chosen one, and gives the number of choices left below them.
fn draw_rows<T>(
    canvas: &mut Canvas,
    area: &mut Rect,
    rows: Vec<Row<T>>,
    is_chosen: impl Fn(&T) -> bool,
    look: impl Fn(T) -> (Vec<Span<'static>>, Click),
) -> usize {
    let chosen = rows.iter().position(|row| matches!(row, Row::Choice(it) if is_chosen(it)));
    let first = scroll(chosen.unwrap_or(0), rows.len(), area.height);
    // A choice is shown whole or not at all.
    let is_more = |index: usize| matches!(rows.get(index), Some(Row::More(..)));
    let first = (first..).find(|&index| !is_more(index)).unwrap_or(first);
    let end =
        (first..=first + usize::from(area.height)).rfind(|&index| !is_more(index)).unwrap_or(first);
    let mut rows = rows.into_iter().enumerate().skip(first);
    for (index, row) in rows.by_ref().take(end - first) {
        match row {
            Row::Heading(title) => canvas.heading(area, title),
            Row::Remark(text) => _ = canvas.line(area, Span::styled(text, FAINT)),
            Row::More(text, style, click) => {
                let row = canvas.line(area, Span::styled(" ".repeat(INDENT.into()) + &text, style));
                canvas.clicks.push((row, click));
            }
            Row::Choice(it) => {
                let (spans, click) = look(it);
                canvas.choice(area, spans, chosen == Some(index), click);
            }
        }
    }
    rows.filter(|(_, row)| matches!(row, Row::Choice(_))).count()
}

pub(super) fn hints(model: &Model, focus: &Focus) -> Vec<Hint> {
    let mut hints = match focus {
        Focus::Menu('v' | 'm') => {
            vec![(KeyCode::Right, "change"), (KeyCode::Enter, "type your own")]
        }
        _ => vec![(KeyCode::Enter, "choose")],
    };
    if !menu::items(model).is_empty() {
        hints.push((KeyCode::Tab, if matches!(focus, Focus::Menu(_)) { "games" } else { "menu" }));
    }
    hints.extend(
        rules::needs_telling(&model.settings().variant.into()).then_some((KeyCode::F(2), "rules")),
    );
    hints.push(key('s', if model.settings().bell { "bell is on" } else { "bell is off" }));
    hints
}

//! The lobby screen: the menu, and beside it the games to join or watch.

use crossterm::event::KeyCode;
use noughts_rules::Mark;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::canvas::{
    ACCENT, Canvas, Click, FAINT, Hint, STRONG, centred, fitted, key, mark_style, scroll,
};
use super::menu::{self, Focus};
use crate::model::Model;
use crate::words;

const MENU_WIDTH: u16 = 26;
const LARGEST: (u16, u16) = (110, 34);

pub(super) fn draw(canvas: &mut Canvas, area: Rect, model: &Model, focus: &Focus) {
    let mut area = centred(area, LARGEST.0, LARGEST.1);
    let who = model.link().me().zip(model.link().address());
    let who = who.map(|(me, address)| format!("{} on {}", me.name, address.authority()));
    let online = model.listing().map(|lobby| format!(", {} online", lobby.online));
    canvas.line(
        &mut area,
        vec![
            Span::styled("X", mark_style(Mark::X)),
            Span::styled("O", mark_style(Mark::O)),
            Span::styled(" Noughts   ", STRONG),
            Span::styled(who.unwrap_or_default() + &online.unwrap_or_default(), FAINT),
        ],
    );
    let roomy = area.height >= 20;
    if roomy {
        canvas.line(&mut area, "");
    }
    let list = Rect { x: area.x + MENU_WIDTH + 2, width: area.width - MENU_WIDTH - 2, ..area };
    draw_list(canvas, list, model, focus);

    let area = &mut Rect { width: MENU_WIDTH, ..area };
    for (title, group) in ["Play", "Choose", "You"].into_iter().zip(menu::groups(model)) {
        canvas.heading(area, title);
        for (letter, label) in group {
            let label = menu::picked(model, letter)
                .map_or(label.into(), |value| format!("{label:<6}‹ {value} ›"));
            let spans = vec![Span::styled(format!("{letter}  "), ACCENT), Span::raw(label)];
            canvas.choice(
                area,
                spans,
                *focus == Focus::Menu(letter),
                Click::Key(KeyCode::Char(letter)),
            );
        }
        if title == "Choose" && roomy {
            canvas.text(area, &words::goal(&model.settings().variant.into()), FAINT);
        }
        if roomy {
            canvas.line(area, "");
        }
    }
}

fn draw_list(canvas: &mut Canvas, mut area: Rect, model: &Model, focus: &Focus) {
    let area = &mut area;
    let entries = model.entries();
    canvas.heading(area, "Games");
    if entries.is_empty() && model.listing().is_some_and(|listing| listing.unread == 0) {
        canvas.text(area, "Nobody else is waiting or playing just now.", FAINT);
        canvas.text(area, "In a quick match the bot steps in if no one comes.", FAINT);
    }
    area.height = area.height.saturating_sub(2);
    let chosen = entries.iter().position(|entry| *focus == Focus::List(entry.action.clone()));
    let first = scroll(chosen.unwrap_or(0), entries.len(), area.height);
    let terms_width = entries.iter().map(|entry| entry.terms.len()).max().unwrap_or(0);
    let room = usize::from(area.width).saturating_sub(terms_width + 10);
    let hidden = entries.len().saturating_sub(first + usize::from(area.height));
    for (index, entry) in entries.into_iter().enumerate().skip(first).take(area.height.into()) {
        let spans = vec![
            Span::styled(format!("{:<6}", entry.verb), ACCENT),
            Span::styled(format!("{:<terms_width$}  ", entry.terms), STRONG),
            Span::raw(fitted(&entry.who, room)),
        ];
        canvas.choice(area, spans, chosen == Some(index), Click::Act(entry.action));
    }
    area.height = 2;
    if hidden > 0 {
        canvas.text(area, &format!("and {hidden} more"), FAINT);
    }
    if let Some(unread) = model.listing().and_then(|listing| words::unread(listing.unread)) {
        canvas.text(area, &unread, FAINT);
    }
}

pub(super) fn hints(model: &Model, focus: &Focus) -> Vec<Hint> {
    let mut hints = match focus {
        Focus::Menu('v' | 'm') => {
            vec![(KeyCode::Right, "change"), (KeyCode::Enter, "type your own")]
        }
        _ => vec![(KeyCode::Enter, "choose")],
    };
    if !model.entries().is_empty() {
        hints.push((KeyCode::Tab, if matches!(focus, Focus::Menu(_)) { "games" } else { "menu" }));
    }
    hints.push(key('s', if model.settings().bell { "bell is on" } else { "bell is off" }));
    hints
}

//! The screens without a board: seeking a quick match, waiting for a friend, and a sign-in link.

use crossterm::event::KeyCode::{self, Esc};
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

use super::canvas::{ACCENT, ASKING, Canvas, FAINT, Hint, PLAIN, STRONG, centred, key};
use super::keys::{Response, common_key};
use super::overlay::Topic;
use crate::model::{
    Action, Deed, Invitation, Model, Seek, SignInLink, Table, TournamentLinks, WatchLink, seating,
};
use crate::printable::printable;
use crate::views::qr;
use crate::views::text::wrap;
use crate::words;

/// A QR code needs true black and white, whatever the theme.
const QR: Style = Style::new().fg(Color::White).bg(Color::Black);
const TEXT_WIDTH: u16 = 30;

pub(super) fn notice(canvas: &mut Canvas, area: Rect, text: &str) {
    let rows = wrap(text, area.width);
    let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    canvas.text(&mut centred(area, width as u16, rows.len() as u16), text, PLAIN);
}

/// The keys while seeking.
pub(super) fn respond(code: KeyCode) -> Response {
    match code.as_char() {
        Some('b') => Response::Act(Action::Deed(Deed::BotNow)),
        Some('w') => Response::Act(Action::Deed(Deed::KeepWaiting)),
        Some('r') => Response::Show(Topic::Rules),
        _ => common_key(code),
    }
}

pub(super) fn seeking(canvas: &mut Canvas, area: Rect, model: &Model, seek: &Seek) -> Vec<Hint> {
    let area = &mut centred(area, 44, 7);
    canvas.heading(area, "Looking for an opponent");
    canvas.line(area, words::terms(&seek.terms));
    canvas.text(area, &words::goal(&seek.terms.variant), FAINT);
    canvas.line(area, "");
    let mut hints = vec![
        key('b', if model.has_stand_in() { "back to the bot's game" } else { "bot now" }),
        (Esc, "cancel"),
    ];
    hints.push(key('r', "rules"));
    if model.link().is_lost() {
        canvas.text(area, "The search goes on once you are connected again.", ASKING);
        return hints;
    }
    match seek.bot_at {
        Some(at) => {
            let seconds = at.saturating_duration_since(model.now()).as_secs_f64().ceil();
            canvas.text(
                area,
                &format!("The {} bot steps in after {seconds} s.", model.settings().level),
                ACCENT,
            );
            hints.insert(1, key('w', "keep waiting"));
        }
        None => canvas.text(area, "Waiting until a person comes.", ACCENT),
    }
    if let Some(lobby) = model.listing() {
        canvas.text(area, &format!("{} online.", words::count(lobby.online, "player")), FAINT);
    }
    hints
}

/// Draws a link with its QR code, and gives the room that is left beside them.
fn link_with_code(
    canvas: &mut Canvas,
    area: Rect,
    lead: &str,
    link: Option<&str>,
    ssh: Option<&str>,
) -> Rect {
    // The link and the ssh line have rows to themselves, so that selecting one picks up nothing else.
    let link = link.map(printable);
    let lines = || link.as_deref().into_iter().chain(ssh);
    let link_rows: u16 = lines().map(|line| wrap(line, area.width).len() as u16).sum();
    let room = (area.width.saturating_sub(TEXT_WIDTH + 2), area.height.saturating_sub(link_rows));
    let code = link.as_deref().map(|link| code(canvas, link, room)).unwrap_or_default();
    let spare = room.1 - code.len() as u16;
    let widest = lines().map(str::len).fold(78, usize::max) as u16;
    let area = &mut centred(area, widest, (code.len() as u16).max(17) + link_rows + 2);
    if let Some(link) = &link {
        if spare >= 1 {
            canvas.text(area, lead, PLAIN);
        }
        canvas.link(area, link);
    }
    ssh.iter().for_each(|line| canvas.text(area, line, STRONG));
    if link_rows > 0 && spare >= 2 {
        canvas.line(area, "");
    }
    beside_code(canvas, *area, &code)
}

/// The rows of a link's QR code, or none if it does not fit these columns and rows.
pub(super) fn code(canvas: &Canvas, link: &str, room: (u16, u16)) -> Vec<String> {
    qr::rows(link, room.0.into(), room.1.into()).filter(|_| !canvas.ascii).unwrap_or_default()
}

/// Draws a QR code at the top left, and gives the room beside it.
pub(super) fn beside_code(canvas: &mut Canvas, area: Rect, code: &[String]) -> Rect {
    for (row, y) in code.iter().zip(area.y..) {
        canvas.put(area.x, y, row, QR);
    }
    let taken = code.first().map_or(0, |row| row.chars().count() as u16 + 2);
    Rect { x: area.x + taken, width: area.width.saturating_sub(taken), ..area }
}

pub(super) fn sign_in(canvas: &mut Canvas, area: Rect, link: &SignInLink) -> Vec<Hint> {
    let area = &mut link_with_code(canvas, area, "Keep this link secret:", Some(&link.url), None);
    canvas.text(area, &link.title, STRONG);
    for advice in &link.advice {
        canvas.line(area, "");
        canvas.text(area, advice, PLAIN);
    }
    vec![(Esc, "back")]
}

pub(super) fn watch_link(canvas: &mut Canvas, area: Rect, link: &WatchLink) {
    let area = &mut link_with_code(
        canvas,
        area,
        "Whoever has this link can watch:",
        Some(&link.url),
        None,
    );
    canvas.text(
        area,
        &format!("It opens in a browser, or with `noughts {} LINK`.", link.command),
        PLAIN,
    );
    canvas.line(area, "");
    canvas.text(
        area,
        "Your terminal was asked to copy it. If it does not paste, select it above.",
        PLAIN,
    );
    canvas.line(area, "");
    link.advice.iter().for_each(|advice| canvas.text(area, advice, ASKING.not_bold()));
}

pub(super) fn tournament_link(canvas: &mut Canvas, area: Rect, links: &TournamentLinks) {
    let area = &mut link_with_code(
        canvas,
        area,
        "Players enter by this link:",
        Some(&links.entry),
        links.ssh.as_deref(),
    );
    canvas.text(area, "It opens in a browser, or with `noughts join LINK`.", PLAIN);
    canvas.line(area, "");
    if links.ssh.is_some() {
        over_ssh(canvas, area);
    }
    canvas.text(area, "The wall, for a projector:", PLAIN);
    canvas.text(area, &links.wall, STRONG);
    canvas.line(area, "");
    links.advice.iter().for_each(|advice| canvas.text(area, advice, ASKING.not_bold()));
}

fn over_ssh(canvas: &mut Canvas, area: &mut Rect) {
    canvas.text(area, "The ssh line plays in a terminal, with nothing installed.", FAINT);
    canvas.line(area, "");
}

pub(super) fn inviting(
    canvas: &mut Canvas,
    area: Rect,
    model: &Model,
    table: &Table,
    invitation: &Invitation,
) -> Vec<Hint> {
    let link = invitation.link.as_deref();
    let area = &mut link_with_code(
        canvas,
        area,
        "Send this link to your opponent:",
        link,
        invitation.ssh.as_deref(),
    );
    canvas.heading(
        area,
        if table.game().private { "Waiting for your friend" } else { "Listed in the lobby" },
    );
    canvas.text(area, &words::game_terms(table.game()), PLAIN);
    seating(table).iter().for_each(|seating| canvas.text(area, &words::sentence(seating), PLAIN));
    canvas.text(area, &format!("Invite code: {}", invitation.code), STRONG);
    canvas.line(area, "");
    if invitation.ssh.is_some() {
        over_ssh(canvas, area);
    } else if link.is_some() {
        canvas.text(area, "The link opens in a browser, or with `noughts join LINK`.", FAINT);
        canvas.line(area, "");
    }
    if let Some(advice) = &invitation.advice {
        canvas.text(area, &printable(advice), ASKING.not_bold());
    }
    if !model.link().has_several() {
        return vec![key('b', "play the bot instead"), (Esc, "cancel the game")];
    }
    canvas.line(area, "");
    canvas.text(
        area,
        "It stands while you do other things. You are called when it is taken.",
        FAINT,
    );
    vec![key('b', "bot meanwhile"), (Esc, "lobby"), key('x', "cancel the game")]
}

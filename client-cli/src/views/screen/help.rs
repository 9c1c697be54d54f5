//! The list of keys that `?` shows.

use ratatui::layout::{Margin, Rect};
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType, Widget};

use super::canvas::{ACCENT, Canvas, centred};
use crate::model::{Model, Page, Scene};

type Keys = &'static [(&'static str, &'static str)];

const LOBBY: Keys = &[
    ("letters", "do what the menu says"),
    ("arrows hjkl", "move, and turn a picker"),
    ("Enter, click", "choose; on a picker, type your own"),
    ("Tab", "switch between the menu and the games"),
    ("paste", "an invite code, or any link"),
];
const WAITING: Keys = &[("b", "play the bot now"), ("w", "keep waiting for a person")];
const INVITING: Keys = &[("b", "play the bot"), ("x", "cancel this game")];
const GAME: Keys = &[
    ("arrows hjkl", "move the cursor"),
    ("Enter, click", "play there"),
    ("1-9", "play on 3x3, or in ultimate's board"),
    (":", "type a cell, such as h8"),
    ("d  u  r", "offer a draw, a takeback, a rematch"),
    ("o", "once over: a rematch on other terms"),
    ("y  n", "accept or decline"),
    ("x", "resign"),
    ("c  b", "opponent gone: claim, or call the bot"),
    ("i", "a hint, against the bot"),
    ("t  m", "chat, mute the chat"),
    ("f  !", "the opponent's profile; report the game"),
    ("g", "as a host: the guest's sign-in link"),
    ("p  v", "replay, review"),
    ("w  e", "once over: save a record, a picture"),
];
const LIST: Keys = &[
    ("up down", "move"),
    ("left right", "turn the page"),
    ("Enter, click", "open"),
    ("c  b", "challenge a person; block or unblock"),
    ("/  i", "among people: search; hide yourself"),
    ("g", "as a host: a guest's sign-in link"),
];
const REPLAY: Keys = &[
    ("arrows hjkl", "step; Home and End jump"),
    ("v", "review: ! marks a better move"),
    ("w  e", "save as a record, as a picture"),
];
const EVERYWHERE: Keys = &[
    ("a", "the next game that needs you"),
    ("s", "turn the bell on or off"),
    ("Esc  q", "go back, quit"),
];

pub(super) fn draw(canvas: &mut Canvas, area: Rect, model: &Model) {
    let keys = match (model.pages().last(), model.scene()) {
        (Some(Page::Replay(_)), _) => REPLAY,
        (Some(Page::Link(_)), _) => &[],
        (Some(_), _) => LIST,
        (None, Scene::Lobby) => LOBBY,
        (None, Scene::Seeking(_)) => WAITING,
        (None, Scene::Table(table)) if table.game().is_waiting() => INVITING,
        (None, Scene::Table(_)) => GAME,
        (None, Scene::BetweenGames) => &[],
    };
    let frame = centred(area, 58, (keys.len() + EVERYWHERE.len()) as u16 + 2);
    canvas.wipe(frame);
    let block = Block::bordered().border_type(BorderType::Rounded).title(" Keys ");
    block.title_bottom(" any key closes this ").render(frame, canvas.buffer);
    let inside = &mut frame.inner(Margin::new(2, 1));
    for (key, does) in keys.iter().chain(EVERYWHERE) {
        canvas.line(inside, vec![Span::styled(format!("{key:<14}"), ACCENT), Span::raw(*does)]);
    }
}

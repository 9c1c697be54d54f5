//! The list of keys that `?` shows.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::canvas::{ACCENT, Canvas};
use super::overlay::frame;
use crate::model::{Model, Page, Role, Scene};

type Keys = &'static [(&'static str, &'static str)];

const LOBBY: Keys = &[
    ("letters", "do what the menu says"),
    ("arrows hjkl", "move, and turn a picker"),
    ("Enter, click", "choose; on a picker, type your own"),
    ("Tab", "switch between the menu and the games"),
    ("paste", "an invite code, or any link"),
];
const WAITING: Keys =
    &[("b", "play the bot now"), ("w", "keep waiting for a person"), ("r", "the rules")];
const INVITING: Keys = &[
    ("b", "play the bot"),
    ("x", "cancel this game"),
    ("r  w", "the rules; a link to watch this game"),
];
const GAME: Keys = &[
    ("arrows hjkl", "move the cursor"),
    ("Enter, click", "play there"),
    ("b2  1-9", "play a cell by its name, or its digit"),
    ("d  u  x", "offer a draw, a takeback; resign"),
    ("y  n", "accept; decline or withdraw"),
    ("c  b", "opponent gone: claim, or call the bot"),
    ("i", "a hint, against the bot"),
    ("t  m", "chat, mute the chat"),
    ("f  !  g", "their profile; report; a guest's link"),
    ("p  v", "replay, review"),
    ("r  w", "the rules; a link to watch this game"),
];
const OVER: Keys = &[
    ("r  o", "a rematch; one on other terms"),
    ("y  n", "accept; decline or withdraw"),
    ("n", "after a rematch: the latest game"),
    ("t  m", "chat, mute the chat"),
    ("f  !", "their profile; report the game"),
    ("p  v  x", "replay, review, explore"),
    ("w  e", "save a record, a picture"),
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
    ("v", "review: ! is better, 1 2 3 what follows"),
    ("t  x, click", "try a mistake again; explore other moves"),
    ("y", "a link to this move"),
    ("w  e", "save as a record, as a picture"),
    ("n", "the latest of its rematches"),
    ("r", "the rules"),
];
const ANALYSIS: Keys = &[
    ("arrows", "move the cursor"),
    ("Enter, click", "play there, for the side to move"),
    ("b2 Enter  1-9", "play a cell by its name, or its digit"),
    ("u  ]", "a move back; the game's next move"),
    ("p", "have the bot answer, or stop that"),
    ("t  y", "try a mistake again; a link to this line"),
    ("x  Esc", "return to the game"),
];
const WATCHING: Keys = &[
    ("left right", "step back through the game, and on"),
    ("Home  End", "go to its start; return to live"),
    ("t  m", "chat, mute the chat"),
    ("p  !", "replay; report the game"),
    ("r  w", "the rules; a link to watch this game"),
];
const HALL: Keys = &[
    ("e  x", "enter, or come back; withdraw"),
    ("up down", "choose an entrant"),
    ("Enter, click", "watch their game, or list their games"),
    ("r  c", "all the results; save them as CSV"),
    ("i  w", "the link and its QR code; the wall"),
    ("g  f", "the organiser: begin; finish early"),
    ("b  d", "the organiser: add a bot; remove"),
];
const RESULTS: Keys = &[
    ("up down", "move; PgUp, PgDn, Home and End jump"),
    ("left right", "standings, cross table, games"),
    ("Enter, click", "an entrant's games; a game's replay"),
    ("c", "save the standings as CSV"),
];
const WALL: Keys = &[("click", "watch that game alone")];
const IN_TOURNAMENT: Keys = &[
    ("arrows hjkl", "move the cursor"),
    ("Enter, click", "play there"),
    ("b2  1-9", "play a cell by its name, or its digit"),
    ("d  x", "offer a draw; resign"),
    ("y  n", "accept; decline or withdraw"),
    ("c", "opponent gone: claim the win"),
    ("t  m", "chat, mute the chat"),
    ("f  !", "their profile; report the game"),
    ("r  w", "the rules; a link to watch this game"),
];
const EVERYWHERE: Keys = &[
    ("a", "the next game that needs you"),
    ("s  #", "bell on or off; rows from top or bottom"),
    ("F2", "the rules"),
    ("Esc  q", "go back, quit"),
];

pub(super) fn draw(canvas: &mut Canvas, area: Rect, model: &Model) {
    let keys = match (model.pages().last(), model.scene()) {
        (Some(Page::Replay(replay)), _) if replay.study().is_some() => ANALYSIS,
        (Some(Page::Replay(_)), _) => REPLAY,
        (Some(Page::Link(_)), _) => &[],
        (Some(Page::Results(_)), _) => RESULTS,
        (Some(_), _) => LIST,
        _ if model.wall().is_some() => WALL,
        _ if model.is_in_hall() => HALL,
        (None, Scene::Lobby) => LOBBY,
        (None, Scene::Seeking(_)) => WAITING,
        (None, Scene::Table(table)) if table.game().is_waiting() => INVITING,
        (None, Scene::Table(table)) if table.role() == Role::Watcher && !table.game().is_over() => {
            WATCHING
        }
        (None, Scene::Table(table))
            if table.game().tournament.is_some() && table.mark().is_some() =>
        {
            IN_TOURNAMENT
        }
        (None, Scene::Table(table)) if table.game().is_over() => OVER,
        (None, Scene::Table(_)) => GAME,
        (None, Scene::BetweenGames) => &[],
    };
    let inside = &mut frame(canvas, area, "Keys", keys.len() + EVERYWHERE.len());
    for (key, does) in keys.iter().chain(EVERYWHERE) {
        canvas.line(inside, vec![Span::styled(format!("{key:<14}"), ACCENT), Span::raw(*does)]);
    }
}

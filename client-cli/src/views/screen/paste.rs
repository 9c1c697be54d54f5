//! Knowing a paste where the terminal hands it over as keys, as Windows does.

use crossterm::event::{Event, KeyCode, KeyEventKind};

use super::keys::typed_code;
use crate::Pasted;

/// Fewer characters than an invite has are taken for keys.
const SHORTEST: usize = 8;
/// Two keys can land together when a finger rolls, or on a slow link.
const SHORTEST_PROSE: usize = 3;

/// What a burst would land on as keys.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ground {
    Board,
    /// A board with both players at this keyboard, where one move may follow another.
    SharedBoard,
    /// The chat line, which the burst's first key opens.
    Chat,
    /// A menu, or a question that one key answers.
    Menu,
    /// A line that is being typed.
    Line,
}

/// Makes one paste of the text that starts a burst, if it has several lines, a link, a code or stray digits.
/// At a menu any text is one.
pub(super) fn gather(mut burst: Vec<Event>, ground: Ground) -> Vec<Event> {
    burst.retain(|event| event.as_key_event().is_none_or(|key| key.kind != KeyEventKind::Release));
    let text: String = burst.iter().map_while(character).collect();
    let first = text.lines().next().unwrap_or_default().trim_end_matches('\t');
    let is_paste = match ground {
        Ground::Chat | Ground::Line => false,
        Ground::Board => is_ticket(first) || has_stray_digits(first),
        Ground::SharedBoard => is_ticket(first),
        Ground::Menu => is_ticket(first) || is_prose(first, text.contains('\n')),
    };
    if let Some(pasted) = has_lines(&text, ground).then_some(&*text).or(is_paste.then_some(first)) {
        burst.splice(..pasted.chars().count(), [Event::Paste(pasted.to_owned())]);
    }
    burst
}

fn character(event: &Event) -> Option<char> {
    match typed_code(&event.as_key_event()?)? {
        KeyCode::Enter => Some('\n'),
        KeyCode::Tab => Some('\t'),
        code => code.as_char(),
    }
}

fn has_lines(text: &str, ground: Ground) -> bool {
    let Some((first, rest)) = text.trim_end().split_once('\n') else { return false };
    // A slow link may bring a move along with the line before it, and that is still typing.
    let is_typing = !matches!(ground, Ground::Menu | Ground::Line)
        && first.contains(char::is_alphabetic)
        && (!is_cell(first) || first == rest || ground == Ground::SharedBoard)
        && is_cell(rest);
    !is_typing
}

/// Such as 5, b2 or h10.
fn is_cell(text: &str) -> bool {
    let (digits, most) = text.strip_prefix(char::is_alphabetic).map_or((text, 1), |row| (row, 2));
    (1..=most).contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_digit())
}

/// Such as a telephone number, whose digits would move.
fn has_stray_digits(line: &str) -> bool {
    // These keys may be typed on the way to a cell.
    let line = line.trim().trim_start_matches(['h', 'j', 'k', 'l', ':', '/']);
    line.len() >= SHORTEST_PROSE && line.contains(char::is_numeric) && !is_cell(line)
}

fn is_ticket(text: &str) -> bool {
    // Any eight letters could be a code, and so could a key that is held down.
    let is_code = text.contains(['-', '/'])
        || (text.contains(char::is_numeric) && text.contains(char::is_alphabetic));
    text.chars().count() >= SHORTEST
        && (text.contains("://") || (is_code && text.parse::<Pasted>().is_ok()))
}

fn is_prose(line: &str, is_ended: bool) -> bool {
    let is_repeat = line.chars().all(|letter| line.starts_with(letter));
    line.chars().count() + usize::from(is_ended) >= SHORTEST_PROSE && !is_repeat
}

//! Knowing a paste where the terminal hands it over as keys, as Windows does.

use crossterm::event::{Event, KeyEventKind};

use crate::Pasted;

/// Fewer characters than an invite has are taken for keys.
const SHORTEST: usize = 8;
/// Two keys can land together when a finger rolls, or on a slow link.
const SHORTEST_PROSE: usize = 3;

/// Makes one paste of the characters that start a burst, if they hold a link or a code.
/// At a menu any text is one.
pub(super) fn gather(mut burst: Vec<Event>, is_menu: bool) -> Vec<Event> {
    burst.retain(|event| event.as_key_event().is_none_or(|key| key.kind != KeyEventKind::Release));
    let text: String =
        burst.iter().map_while(|event| event.as_key_event()?.code.as_char()).collect();
    // Any eight letters could be a code, and so could a key that is held down.
    let is_code = text.contains(['-', '/'])
        || (text.contains(char::is_numeric) && text.contains(char::is_alphabetic));
    let length = text.chars().count();
    let is_ticket =
        length >= SHORTEST && (text.contains("://") || (is_code && text.parse::<Pasted>().is_ok()));
    let is_repeat = text.chars().all(|letter| text.starts_with(letter));
    if is_ticket || (is_menu && length >= SHORTEST_PROSE && !is_repeat) {
        burst.splice(..length, [Event::Paste(text)]);
    }
    burst
}

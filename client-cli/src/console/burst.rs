//! Characters that follow each other faster than anyone types, and so may be a paste.

use std::time::Duration;

use crossterm::event::{Event, KeyCode};

/// Some terminals, and remote links, hand a paste over this slowly. Nobody keeps it up by hand.
pub(super) const BURST_GAP: Duration = Duration::from_millis(25);
/// A key that is held down may repeat faster than that, and must not be kept waiting.
const REPEAT_GAP: Duration = Duration::from_millis(8);
/// Enough for the longest paste, with each key going down and coming up.
const MAX_BURST: usize = 2000;
/// Bursts that may wait to be taken.
pub(super) const QUEUE: usize = 64;

/// How long to wait for a further event, if the burst can take one.
pub(super) fn gap_after(burst: &[Event]) -> Option<Duration> {
    let is_text = match burst.last()?.as_key_event()?.code {
        KeyCode::Char(_) | KeyCode::Enter => true,
        KeyCode::Tab => burst.len() > 1,
        _ => false,
    };
    if !is_text || burst.len() >= MAX_BURST {
        return None;
    }
    let mut keys = burst.iter().filter_map(Event::as_key_press_event).map(|key| key.code);
    Some(match (keys.next(), keys.next()) {
        (Some(first), Some(second)) if first == second && keys.all(|key| key == first) => {
            REPEAT_GAP
        }
        _ => BURST_GAP,
    })
}

#[cfg(test)]
#[test]
fn a_held_key_does_not_keep_a_burst_open() {
    let key = |letter| Event::Key(KeyCode::Char(letter).into());
    let gaps =
        ["C", "Co", "jj", "www."].map(|keys| gap_after(&Vec::from_iter(keys.chars().map(key))));
    assert_eq!(gaps, [BURST_GAP, BURST_GAP, REPEAT_GAP, BURST_GAP].map(Some));
}

#[cfg(test)]
#[test]
fn a_burst_goes_on_after_a_line_break_and_ends_at_an_arrow() {
    let gaps = [KeyCode::Enter, KeyCode::Up].map(|code| gap_after(&[Event::Key(code.into())]));
    assert_eq!(gaps, [Some(BURST_GAP), None]);
}

//! Making text from outside safe for a terminal.

/// The most characters of outside text that are shown at once.
const MAX_SHOWN: usize = 1000;

/// Text from outside, with nothing left in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    let turns_text = |c| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let harmless = |c: char| if c.is_control() || turns_text(c) { ' ' } else { c };
    text.chars().take(MAX_SHOWN).map(harmless).collect()
}

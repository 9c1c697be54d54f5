//! From a file's bytes to its lines, however an editor saved them.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{Line, Lines, RecordError};

/// A byte order mark decides. What a file without one means is part of format 1, so no statistical detector
/// can be asked: those misread short, padded or emoji-laden records that must keep opening.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    // A record starts with ASCII, so a zero byte there gives away UTF-16.
    let unmarked = match bytes {
        [0, ..] => UTF_16BE,
        [_, 0, ..] => UTF_16LE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    unmarked.decode(bytes).0
}

/// Without the Ctrl-Z with which old DOS tools end a file, or the zeros with which some pad it.
pub(super) fn trimmed(text: &str) -> Result<&str, RecordError> {
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    if text.contains('\0') {
        return Err(RecordError::of_file("A game record is a text file; this is not one."));
    }
    Ok(text)
}

/// The lines that are neither blank nor comments, whatever ends them.
pub(super) fn lines(text: &str) -> impl Lines<'_> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let lines =
        lines.zip(1..).map(|(text, number)| Line { number, text: text.trim_matches(is_blank) });
    lines.filter(|line| !line.text.is_empty() && !line.text.starts_with('#'))
}

/// White space, and the invisible characters that come along with pasted text.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

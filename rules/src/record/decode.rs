//! From a file's bytes to its lines, however an editor saved them.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{Line, RecordError};

/// The file as text, with `\n` for every kind of line ending.
pub(super) fn text(bytes: &[u8]) -> Result<String, RecordError> {
    // A record starts with ASCII, so a zero byte there gives away UTF-16 that has no BOM.
    let guess = match bytes {
        [0, ..] => UTF_16BE,
        [_, 0, ..] => UTF_16LE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    // A BOM overrules the guess.
    let (text, _, _) = guess.decode(bytes);
    // Old DOS tools end a file with Ctrl-Z, and some pad it with zeros.
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    if text.contains('\0') {
        return Err(RecordError::of_file("A game record is a text file; this is not one."));
    }
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

/// The lines that are neither blank nor comments.
pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let lines = text
        .lines()
        .zip(1..)
        .map(|(text, number)| Line { number, text: text.trim_matches(is_blank) });
    lines.filter(|line| !line.text.is_empty() && !line.text.starts_with('#')).collect()
}

/// White space, and the invisible characters that come along with pasted text.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

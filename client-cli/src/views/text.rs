//! Fitting text to a number of columns, for both views.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Exactly `width` columns: padded, or cut with an ellipsis.
pub(super) fn fitted(text: &str, width: usize) -> String {
    let mut kept = text.to_owned();
    if kept.width() > width {
        while kept.width() >= width && kept.pop().is_some() {}
        kept.push('…');
    }
    let padding = " ".repeat(width.saturating_sub(kept.width()));
    kept + &padding
}

/// The same for a name, which is cut sooner than the tag that tells it from another.
pub(super) fn fitted_name(label: &str, width: usize) -> String {
    match label.rsplit_once(" #").filter(|_| label.width() > width) {
        Some((name, tag)) => {
            let name = fitted(name, width.saturating_sub(tag.width() + 2));
            fitted(&format!("{name} #{tag}"), width)
        }
        None => fitted(label, width),
    }
}

/// Breaks at spaces, and inside a word that is longer than a row.
pub(super) fn wrap(text: &str, width: u16) -> Vec<String> {
    let width = usize::from(width.max(2));
    let (mut rows, mut row) = (Vec::new(), String::new());
    for word in text.split_whitespace() {
        if !row.is_empty() && row.width() + 1 + word.width() > width && word.width() <= width {
            rows.push(std::mem::take(&mut row));
        }
        for letter in (!row.is_empty()).then_some(' ').into_iter().chain(word.chars()) {
            if row.width() + letter.width().unwrap_or(0) > width {
                rows.push(std::mem::take(&mut row));
            }
            row.push(letter);
        }
    }
    rows.push(row);
    rows
}

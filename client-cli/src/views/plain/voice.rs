//! Whom line mode is printing for.

use super::aloud;
use crate::views::qr;
use crate::views::text::wrap;

#[derive(Clone, Copy, Default)]
pub(super) struct Voice {
    /// A person is typing. What a script reads never changes, so only a person is told more.
    pub typed: bool,
    /// Sentences only, for a screen reader.
    pub spoken: bool,
    pub draws_codes: bool,
}

/// The width to break chat at, if the terminal does not tell its own.
const USUAL_WIDTH: u16 = 80;

impl Voice {
    pub(super) fn is_personal(self) -> bool {
        self.typed || self.spoken
    }

    /// Text with its columns made into clauses, if it is to be heard.
    pub(super) fn render(self, text: &str) -> String {
        if !self.spoken {
            return text.to_owned();
        }
        let clauses = |line: &str| {
            let columns = line.split("  ").map(str::trim).filter(|column| !column.is_empty());
            columns.collect::<Vec<_>>().join(", ")
        };
        text.lines().map(clauses).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn terms(self, written: &str) -> String {
        self.with_terms(written, written)
    }

    /// A sentence with the `terms` in it spelt out, if it is to be heard.
    pub(super) fn with_terms(self, sentence: &str, terms: &str) -> String {
        if self.spoken { aloud::with_terms(sentence, terms) } else { sentence.to_owned() }
    }

    pub(super) fn qr_code(self, link: &str) -> Vec<String> {
        if self.spoken || !self.draws_codes { Vec::new() } else { qr::for_terminal(link) }
    }

    /// Indents what runs over, so that no part of someone's words can pass for a line of the client's.
    pub(super) fn chat(self, sentence: &str, width: Option<u16>) -> String {
        if self.spoken {
            return sentence.to_owned();
        }
        wrap(sentence, width.unwrap_or(USUAL_WIDTH).saturating_sub(4)).join("\n    ")
    }
}

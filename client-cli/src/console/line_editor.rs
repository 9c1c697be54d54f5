//! Typing a line on a remote terminal, which leaves the echo and the rubbing out to this side.

use crossterm::event::{Event, KeyCode, KeyModifiers};
use unicode_width::UnicodeWidthStr;

use super::lines::MAX_LINE;

#[derive(Default)]
pub(super) struct LineEditor {
    line: String,
    /// What the terminal has yet to be sent.
    pub echo: String,
    /// The last key was Return, which a line feed may follow.
    has_returned: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum Typed {
    Line(String),
    End,
}

impl LineEditor {
    pub(super) fn take(&mut self, event: &Event) -> Option<Typed> {
        let key = event.as_key_press_event()?;
        let has_returned = std::mem::replace(&mut self.has_returned, key.code == KeyCode::Enter);
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('j'), true) if has_returned => {}
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => {
                self.echo.push('\n');
                return Some(Typed::Line(std::mem::take(&mut self.line).trim().to_owned()));
            }
            (KeyCode::Char('c'), true) => return Some(Typed::End),
            (KeyCode::Char('d'), true) if self.line.is_empty() => return Some(Typed::End),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => {
                self.cut_to(self.line.char_indices().next_back().map_or(0, |(at, _)| at))
            }
            (KeyCode::Char('w'), true) => {
                self.cut_to(self.line.trim_end().rfind(' ').map_or(0, |at| at + 1))
            }
            (KeyCode::Char('u'), true) => self.cut_to(0),
            (KeyCode::Char(letter), false)
                if !letter.is_control() && self.line.len() < MAX_LINE =>
            {
                self.line.push(letter);
                self.echo.push(letter);
            }
            _ => {}
        }
        None
    }

    fn cut_to(&mut self, length: usize) {
        self.echo += &"\x08 \x08".repeat(self.line.split_off(length).width());
    }
}

#[cfg(test)]
#[test]
fn a_line_is_echoed_corrected_and_ended_once() {
    let (mut decoder, mut editor) = (super::decoder::Decoder::default(), LineEditor::default());
    let keys = "no\x15say 猫\x7fhi ho\x17\x1b[A\r\nb\x04\n\x04".bytes();
    let typed = Vec::from_iter(keys.filter_map(|byte| editor.take(&decoder.take(byte)?)));
    assert_eq!(typed, [Typed::Line("say hi".into()), Typed::Line("b".into()), Typed::End]);
    assert_eq!(editor.echo.replace("\x08 \x08", "<"), "no<<say 猫<<hi ho<<\nb\n");
}

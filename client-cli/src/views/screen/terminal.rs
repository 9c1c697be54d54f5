//! Sending frames to a terminal, and giving it back however the client ends.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType};
use crossterm::{cursor, queue};
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use crate::console::Console;

/// It keeps one frame where ratatui's `Terminal` keeps two, since a server may hold a thousand of these.
pub(super) struct Screen {
    console: Console,
    shown: Buffer,
    caret: Option<Position>,
    mouse: bool,
}

impl Screen {
    pub(super) fn enter(console: Console) -> io::Result<Screen> {
        let screen = Screen { console, shown: Buffer::default(), caret: None, mouse: false };
        screen.console.take_over().map(|()| screen)
    }

    /// `draw` says where the caret is to be.
    pub(super) fn show(
        &mut self,
        bell: bool,
        mouse: bool,
        draw: impl FnOnce(&mut Buffer) -> Option<Position>,
    ) -> io::Result<()> {
        if std::mem::replace(&mut self.mouse, mouse) != mouse {
            self.console.capture_mouse(mouse)?;
        }
        let (columns, rows) = self.console.size()?;
        let mut frame = Buffer::empty(Rect::new(0, 0, columns, rows));
        let caret = draw(&mut frame);
        let mut codes = Vec::from_iter(bell.then_some(b'\x07'));
        if self.shown.area != frame.area {
            queue!(codes, Clear(ClearType::All))?;
            self.shown = Buffer::empty(frame.area);
        }
        if self.shown != frame || self.caret != caret || !codes.is_empty() {
            CrosstermBackend::new(&mut codes).draw(self.shown.diff(&frame).into_iter())?;
            match caret {
                Some(Position { x, y }) => queue!(codes, cursor::Show, cursor::MoveTo(x, y))?,
                None => queue!(codes, cursor::Hide)?,
            }
            self.send(&codes);
        }
        (self.shown, self.caret) = (frame, caret);
        Ok(())
    }

    /// Writes text that is on screen once more in one piece, so that copying it brings no line break.
    pub(super) fn run_on(&mut self, row: u16, text: &str) -> io::Result<()> {
        let mut codes = Vec::new();
        queue!(codes, cursor::MoveTo(0, row), Print(text)).map(|()| self.send(&codes))
    }

    /// Asks the terminal to put text on the clipboard (OSC 52). It does not say whether it did.
    pub(super) fn copy(&mut self, text: &str) {
        self.send(format!("\x1b]52;c;{}\x1b\\", BASE64_STANDARD.encode(text)).as_bytes());
    }

    /// Makes the next frame draw everything.
    pub(super) fn clear(&mut self) {
        self.shown = Buffer::default();
    }

    fn send(&self, codes: &[u8]) {
        // A failure here means the terminal has gone, which the client learns by its input.
        let _ = self.console.print(&basic_colours(&String::from_utf8_lossy(codes)));
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.console.give_back();
    }
}

/// crossterm names even the first sixteen colours by their place among 256.
fn basic_colours(frame: &str) -> String {
    let basic = |sequence: &str| {
        let (codes, text) = sequence.split_once('m')?;
        let numbers: Vec<u8> = codes.split(';').map(str::parse).collect::<Result<_, _>>().ok()?;
        let (mut rest, mut codes) = (&numbers[..], Vec::new());
        loop {
            let (code, used) = match *rest {
                [layer @ (38 | 48), 5, colour @ 0..8, ..] => (layer - 8 + colour, 3),
                [layer @ (38 | 48), 5, colour @ 8..16, ..] => (layer + 44 + colour, 3),
                [code, ..] => (code, 1),
                [] => return Some(format!("{}m{text}", codes.join(";"))),
            };
            codes.push(code.to_string());
            rest = &rest[used..];
        }
    };
    let mut pieces = frame.split("\x1b[");
    let first = pieces.next().map(str::to_owned);
    let others = pieces.map(|piece| basic(piece).unwrap_or_else(|| piece.to_owned()));
    first.into_iter().chain(others).collect::<Vec<_>>().join("\x1b[")
}

#[cfg(test)]
#[test]
fn colours_become_basic_and_text_stays() {
    let frame = "38;5;1m\x1b[38;5;1;49mX\x1b[2;3H38;5;1m\x1b[38;5;15;48;5;0mO";
    assert_eq!(basic_colours(frame), "38;5;1m\x1b[31;49mX\x1b[2;3H38;5;1m\x1b[97;40mO");
}

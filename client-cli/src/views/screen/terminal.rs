//! Taking over the terminal, and giving it back however the client ends.

use std::io::{self, Write, stdout};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::style::Print;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use ratatui::{Frame, Terminal};
use tokio::sync::mpsc;

/// Some terminals, and remote links, hand a paste over this slowly. Nobody keeps it up by hand.
const BURST_GAP: Duration = Duration::from_millis(25);
/// A key that is held down may repeat faster than that, and must not be kept waiting.
const REPEAT_GAP: Duration = Duration::from_millis(8);
/// Enough for the longest paste, with each key going down and coming up.
const MAX_BURST: usize = 2000;

static TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) struct Screen {
    terminal: Terminal<CrosstermBackend<Output>>,
    mouse: bool,
    _modes: Modes,
}

impl Screen {
    pub(super) fn enter() -> io::Result<Screen> {
        static HOOK: Once = Once::new();
        let owner = std::thread::current().id();
        HOOK.call_once(|| {
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                // A panic on another thread, such as an embedded server's, does not end the client.
                if std::thread::current().id() == owner {
                    restore();
                }
                report(panic);
            }));
        });
        terminal::enable_raw_mode()?;
        TAKEN.store(true, Ordering::SeqCst);
        let modes = Modes;
        execute!(stdout(), EnterAlternateScreen)?;
        // Old Windows consoles cannot tell a paste from typing, and need not.
        let _ = execute!(stdout(), EnableBracketedPaste);
        let terminal = Terminal::new(CrosstermBackend::new(Output::default()))?;
        Ok(Screen { terminal, mouse: false, _modes: modes })
    }

    pub(super) fn show(
        &mut self,
        bell: bool,
        mouse: bool,
        draw: impl FnOnce(&mut Frame),
    ) -> io::Result<()> {
        match (std::mem::replace(&mut self.mouse, mouse), mouse) {
            (false, true) => execute!(stdout(), EnableMouseCapture)?,
            (true, false) => execute!(stdout(), DisableMouseCapture)?,
            _ => {}
        }
        if bell {
            self.terminal.backend_mut().write_all(b"\x07")?;
        }
        self.terminal.draw(draw).map(drop)
    }

    /// Writes text that is on screen once more in one piece, so that copying it brings no line break.
    pub(super) fn run_on(&mut self, row: u16, text: &str) -> io::Result<()> {
        execute!(self.terminal.backend_mut(), cursor::MoveTo(0, row), Print(text))
    }

    /// Asks the terminal to put text on the clipboard (OSC 52). It does not say whether it did.
    pub(super) fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(stdout(), Print(format!("\x1b]52;c;{}\x1b\\", BASE64_STANDARD.encode(text))))
    }

    /// Makes the next frame draw everything.
    pub(super) fn clear(&mut self) -> io::Result<()> {
        let size = self.terminal.size()?;
        self.terminal.resize(Rect::new(0, 0, size.width, size.height))
    }
}

struct Modes;

impl Drop for Modes {
    fn drop(&mut self) {
        restore();
    }
}

/// Each step is tried even if the terminal has gone.
fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(stdout(), DisableMouseCapture);
        let _ = execute!(stdout(), DisableBracketedPaste);
        let _ = execute!(stdout(), LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

/// Keys, clicks and resizes. They are read on a thread of their own, because the read
/// never returns once the terminal has closed, and the client must still be able to exit.
pub(super) fn events() -> mpsc::Receiver<Vec<event::Event>> {
    let (sender, receiver) = mpsc::channel(64);
    std::thread::spawn(move || {
        // crossterm hears resizes only from its first poll, so one more frame is drawn after that.
        if event::poll(Duration::ZERO).is_ok() {
            let _ = sender.blocking_send(vec![event::Event::FocusGained]);
        }
        while burst().is_ok_and(|burst| sender.blocking_send(burst).is_ok()) {}
    });
    receiver
}

/// The next event, with the characters that follow it faster than anyone types.
fn burst() -> io::Result<Vec<event::Event>> {
    let mut burst = vec![event::read()?];
    let is_character =
        |event: &event::Event| event.as_key_event().is_some_and(|key| key.code.as_char().is_some());
    while burst.len() < MAX_BURST
        && burst.last().is_some_and(is_character)
        && event::poll(gap_after(&burst))?
    {
        burst.push(event::read()?);
    }
    Ok(burst)
}

fn gap_after(burst: &[event::Event]) -> Duration {
    let mut keys = burst.iter().filter_map(event::Event::as_key_press_event).map(|key| key.code);
    match (keys.next(), keys.next()) {
        (Some(first), Some(second)) if first == second && keys.all(|key| key == first) => {
            REPEAT_GAP
        }
        _ => BURST_GAP,
    }
}

/// Writes a frame at a time, with colours in the form that a 16-colour terminal knows.
#[derive(Default)]
struct Output(Vec<u8>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let frame = basic_colours(&String::from_utf8_lossy(&std::mem::take(&mut self.0)));
        let mut out = stdout().lock();
        // A failure here means the terminal has gone, which the client learns by its input.
        // Reporting it would make ratatui print to that same terminal, and panic.
        let _ = out.write_all(frame.as_bytes()).and_then(|()| out.flush());
        Ok(())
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

#[cfg(test)]
#[test]
fn a_held_key_does_not_keep_a_burst_open() {
    let key = |letter| event::Event::Key(event::KeyCode::Char(letter).into());
    let gaps =
        ["C", "Co", "jj", "www."].map(|keys| gap_after(&Vec::from_iter(keys.chars().map(key))));
    assert_eq!(gaps, [BURST_GAP, BURST_GAP, REPEAT_GAP, BURST_GAP]);
}

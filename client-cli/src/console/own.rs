//! This process's own terminal and standard input.

use std::io::{self, BufRead, Read, stdin, stdout};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    Event,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use tokio::sync::mpsc;

use super::burst;
use super::lines::{self, MAX_LINE};

static TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) fn take_over() -> io::Result<()> {
    static HOOK: Once = Once::new();
    let owner = std::thread::current().id();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // A panic on another thread, such as an embedded server's, does not end the client.
            if std::thread::current().id() == owner {
                give_back();
            }
            report(panic);
        }));
    });
    terminal::enable_raw_mode()?;
    TAKEN.store(true, Ordering::SeqCst);
    execute!(stdout(), EnterAlternateScreen)?;
    // Old Windows consoles cannot tell a paste from typing, and need not.
    let _ = execute!(stdout(), EnableBracketedPaste);
    Ok(())
}

/// Each step is tried even if the terminal has gone.
pub(super) fn give_back() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(stdout(), DisableMouseCapture);
        let _ = execute!(stdout(), DisableBracketedPaste);
        let _ = execute!(stdout(), LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

pub(super) fn capture_mouse(on: bool) -> io::Result<()> {
    if on {
        execute!(stdout(), EnableMouseCapture)
    } else {
        execute!(stdout(), DisableMouseCapture)
    }
}

/// Keys are read on a thread of their own, because the read never returns once the terminal has
/// closed, and the client must still be able to exit.
pub(super) fn keys() -> mpsc::Receiver<Vec<Event>> {
    let (sender, receiver) = mpsc::channel(burst::QUEUE);
    std::thread::spawn(move || {
        // crossterm hears resizes only from its first poll, so one more frame is drawn after that.
        if event::poll(Duration::ZERO).is_ok() {
            let _ = sender.blocking_send(vec![Event::FocusGained]);
        }
        while next_burst().is_ok_and(|burst| sender.blocking_send(burst).is_ok()) {}
    });
    receiver
}

fn next_burst() -> io::Result<Vec<Event>> {
    let mut burst = vec![event::read()?];
    while let Some(gap) = burst::gap_after(&burst)
        && event::poll(gap)?
    {
        burst.push(event::read()?);
    }
    Ok(burst)
}

/// The reader is a thread, since a read cannot be called off.
pub(super) fn lines(typed: bool) -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel(lines::QUEUE);
    std::thread::spawn(move || {
        let (mut input, mut bytes) = (stdin().lock(), Vec::new());
        while input
            .by_ref()
            .take(MAX_LINE as u64)
            .read_until(b'\n', &mut bytes)
            .is_ok_and(|read| read > 0)
        {
            if bytes.len() == MAX_LINE && !bytes.ends_with(b"\n") {
                let _ = input.skip_until(b'\n');
            }
            let line = lines::clean(&bytes);
            if (typed || !line.is_empty()) && sender.blocking_send(line).is_err() {
                return;
            }
            bytes.clear();
        }
    });
    receiver
}

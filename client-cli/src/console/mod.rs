//! Where the client reads and writes: this process's own terminal, or a visitor's at the end of a link.

mod burst;
mod decoder;
mod line_editor;
mod lines;
mod locale;
mod own;
mod remote;

use std::io::{self, IsTerminal, Write, stderr, stdin, stdout};
use std::sync::Arc;

use crossterm::event::Event;
use tokio::sync::mpsc;

pub(crate) use self::remote::Remote;

#[derive(Clone, Default)]
pub(crate) enum Console {
    #[default]
    Own,
    Remote(Arc<Remote>),
}

impl Console {
    /// Whether the input comes from a terminal.
    pub(crate) fn is_typed(&self) -> bool {
        match self {
            Console::Own => stdin().is_terminal(),
            Console::Remote(remote) => remote.size().is_some(),
        }
    }

    /// Whether the output goes to one.
    pub(crate) fn is_shown(&self) -> bool {
        match self {
            Console::Own => stdout().is_terminal(),
            Console::Remote(remote) => remote.size().is_some(),
        }
    }

    pub(crate) fn has_screen(&self) -> bool {
        self.is_typed() && self.is_shown() && self.variable("TERM").as_deref() != Some("dumb")
    }

    pub(crate) fn has_colour(&self) -> bool {
        self.variable("NO_COLOR").is_none_or(|value| value.is_empty())
    }

    pub(crate) fn has_wide_signs(&self) -> bool {
        locale::is_wide(|name| self.variable(name))
    }

    /// Whether a QR code among the lines of output would be seen, and keep its shape.
    pub(crate) fn draws_codes(&self) -> bool {
        self.is_shown() && !self.has_wide_signs()
    }

    /// Columns and rows.
    pub(crate) fn size(&self) -> io::Result<(u16, u16)> {
        match self {
            Console::Own => crossterm::terminal::size(),
            Console::Remote(remote) => remote.size().ok_or(io::ErrorKind::Unsupported.into()),
        }
    }

    pub(crate) fn print(&self, text: &str) -> io::Result<()> {
        match self {
            Console::Own => stdout().write_all(text.as_bytes()).and_then(|()| stdout().flush()),
            Console::Remote(remote) => remote.queue(remote::To::Output, text),
        }
    }

    /// Writes beside the output, which a script may be reading.
    pub(crate) fn remark(&self, text: &str) -> io::Result<()> {
        match self {
            Console::Own => stderr().write_all(text.as_bytes()),
            Console::Remote(remote) => remote.queue(remote::To::Errors, text),
        }
    }

    /// Waits until what was written has gone, so that a slow reader holds up only their own client.
    pub(crate) async fn drain(&self) -> io::Result<()> {
        match self {
            Console::Own => Ok(()),
            Console::Remote(remote) => remote.drain().await,
        }
    }

    /// The lines of input, with empty ones only from a terminal. A run calls this or `keys`, once.
    pub(crate) fn lines(&self) -> mpsc::Receiver<String> {
        match self {
            Console::Own => own::lines(self.is_typed()),
            Console::Remote(remote) => remote.lines(),
        }
    }

    /// Keys, clicks and resizes, with those that came together as one burst.
    pub(crate) fn keys(&self) -> mpsc::Receiver<Vec<Event>> {
        match self {
            Console::Own => own::keys(),
            Console::Remote(remote) => remote.keys(),
        }
    }

    /// Takes the whole window, until `give_back`.
    pub(crate) fn take_over(&self) -> io::Result<()> {
        match self {
            Console::Own => own::take_over(),
            Console::Remote(remote) => remote.take_over(),
        }
    }

    pub(crate) fn give_back(&self) {
        match self {
            Console::Own => own::give_back(),
            Console::Remote(remote) => remote.give_back(),
        }
    }

    pub(crate) fn capture_mouse(&self, on: bool) -> io::Result<()> {
        match self {
            Console::Own => own::capture_mouse(on),
            Console::Remote(remote) => remote.capture_mouse(on),
        }
    }

    fn variable(&self, name: &str) -> Option<String> {
        match self {
            Console::Own => std::env::var_os(name).map(|value| value.to_string_lossy().into()),
            Console::Remote(remote) => remote.variable(name),
        }
    }
}

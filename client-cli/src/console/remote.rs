//! A visitor's terminal, as streams of bytes and a size.

use std::collections::VecDeque;
use std::future::pending;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event,
};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{Command, cursor};
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep, timeout};

use super::burst::{self, BURST_GAP};
use super::decoder::Decoder;
use super::line_editor::{LineEditor, Typed};
use super::lines::{self, MAX_LINE};
use crate::visit::{Input, Output, Terminal};

/// A larger window is drawn in its corner.
const LARGEST: (u16, u16) = (300, 100);
/// The size assumed for a terminal that reports none.
const USUAL: (u16, u16) = (80, 24);
/// These pauses bound the frames and answers that a visitor's input can cost.
const AFTER_BURST: Duration = Duration::from_millis(5);
const AFTER_RESIZE: Duration = Duration::from_millis(50);
const AFTER_LINE: Duration = Duration::from_millis(2);
/// A sequence or a paste that stops for this long is given up.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
const READ_BYTES: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum To {
    Output,
    Errors,
}

pub(crate) struct Remote {
    size: Option<watch::Receiver<(u16, u16)>>,
    variables: Vec<(String, String)>,
    /// Absent once the run has begun to read it.
    input: Mutex<Option<Input>>,
    /// What one step of the client has written. It takes no further step until that has gone.
    unsent: Mutex<VecDeque<(To, String)>>,
    writers: tokio::sync::Mutex<(Output, Output)>,
}

impl Remote {
    pub(crate) fn new(terminal: Terminal) -> Remote {
        let Terminal { input, output, errors, size, variables } = terminal;
        let (input, writers) = (Mutex::new(Some(input)), (output, errors).into());
        Remote { size, variables, input, unsent: Mutex::default(), writers }
    }

    pub(super) fn size(&self) -> Option<(u16, u16)> {
        Some(match *self.size.as_ref()?.borrow() {
            (0, _) | (_, 0) => USUAL,
            (columns, rows) => (columns.min(LARGEST.0), rows.min(LARGEST.1)),
        })
    }

    pub(super) fn variable(&self, wanted: &str) -> Option<String> {
        self.variables.iter().rfind(|(name, _)| name == wanted).map(|(_, value)| value.clone())
    }

    pub(super) fn queue(&self, to: To, text: &str) -> io::Result<()> {
        // A terminal has one stream, and there is no tty here to turn LF into CR LF.
        let (to, text) = match self.size {
            Some(_) => (To::Output, text.replace('\n', "\r\n")),
            None => (to, text.to_owned()),
        };
        let mut unsent = lock(&self.unsent);
        match unsent.back_mut() {
            Some((last, earlier)) if *last == to => *earlier += &text,
            _ => unsent.push_back((to, text)),
        }
        Ok(())
    }

    pub(super) async fn drain(&self) -> io::Result<()> {
        let (output, errors) = &mut *self.writers.lock().await;
        let next = || lock(&self.unsent).pop_front();
        while let Some((to, text)) = next() {
            let writer = if to == To::Output { &mut *output } else { &mut *errors };
            writer.write_all(text.as_bytes()).await?;
        }
        Ok(())
    }

    pub(super) fn take_over(&self) -> io::Result<()> {
        // Otherwise crossterm would obey this process's NO_COLOR. The view obeys the visitor's.
        crossterm::style::force_color_output(true);
        self.command(EnterAlternateScreen).and(self.command(EnableBracketedPaste))
    }

    pub(super) fn give_back(&self) {
        let _ = self.command(DisableMouseCapture).and(self.command(DisableBracketedPaste));
        let _ = self.command(LeaveAlternateScreen).and(self.command(cursor::Show));
    }

    pub(super) fn capture_mouse(&self, on: bool) -> io::Result<()> {
        if on { self.command(EnableMouseCapture) } else { self.command(DisableMouseCapture) }
    }

    fn command(&self, command: impl Command) -> io::Result<()> {
        let mut codes = String::new();
        command.write_ansi(&mut codes).map_err(io::Error::other)?;
        self.queue(To::Output, &codes)
    }

    pub(super) fn keys(&self) -> mpsc::Receiver<Vec<Event>> {
        let size = self.size.clone();
        self.read(burst::QUEUE, async |input, bursts| {
            tokio::select! {
                _ = send_bursts(Keys::new(input), &bursts) => {}
                _ = send_resizes(size, &bursts) => {}
            }
        })
    }

    pub(super) fn lines(self: &Arc<Self>) -> mpsc::Receiver<String> {
        let remote = self.clone();
        self.read(lines::QUEUE, async move |input, lines| {
            match remote.size {
                Some(_) => remote.send_typed(Keys::new(input), lines).await,
                None => send_piped(input, lines).await,
            };
        })
    }

    /// Has a task read the input, for as long as anyone takes what it makes of it.
    fn read<T: Send + 'static, F: Future<Output = ()> + Send + 'static>(
        &self,
        queue: usize,
        reader: impl FnOnce(BufReader<Input>, mpsc::Sender<T>) -> F,
    ) -> mpsc::Receiver<T> {
        let (sender, receiver) = mpsc::channel(queue);
        if let Some(input) = lock(&self.input).take() {
            let reading = reader(BufReader::with_capacity(READ_BYTES, input), sender.clone());
            tokio::spawn(async move {
                tokio::select! {
                    () = reading => {}
                    () = sender.closed() => {}
                }
            });
        }
        receiver
    }

    async fn send_typed(&self, mut keys: Keys, lines: mpsc::Sender<String>) -> Option<()> {
        let mut editor = LineEditor::default();
        loop {
            let typed = editor.take(&keys.next().await?);
            if typed.is_some() || keys.input.buffer().is_empty() {
                self.queue(To::Output, &std::mem::take(&mut editor.echo)).ok()?;
                self.drain().await.ok()?;
            }
            match typed {
                Some(Typed::Line(line)) => send_line(&lines, line).await?,
                Some(Typed::End) => return None,
                None => {}
            }
        }
    }
}

struct Keys {
    input: BufReader<Input>,
    decoder: Decoder,
}

impl Keys {
    fn new(input: BufReader<Input>) -> Keys {
        Keys { input, decoder: Decoder::default() }
    }

    /// Nothing once the input has ended. Safe to cancel.
    async fn next(&mut self) -> Option<Event> {
        loop {
            let patience = if self.decoder.may_be_escape() { BURST_GAP } else { LONGEST_PAUSE };
            let byte = match self.decoder.is_idle() {
                true => Ok(self.input.read_u8().await),
                false => timeout(patience, self.input.read_u8()).await,
            };
            let event = match byte {
                Ok(byte) => self.decoder.take(byte.ok()?),
                Err(_) => self.decoder.pause(),
            };
            if event.is_some() {
                return event;
            }
        }
    }
}

async fn send_bursts(mut keys: Keys, bursts: &mpsc::Sender<Vec<Event>>) -> Option<()> {
    loop {
        let mut burst = vec![keys.next().await?];
        while let Some(gap) = burst::gap_after(&burst)
            && let Ok(Some(event)) = timeout(gap, keys.next()).await
        {
            burst.push(event);
        }
        bursts.send(burst).await.ok()?;
        sleep(AFTER_BURST).await;
    }
}

async fn send_resizes(
    size: Option<watch::Receiver<(u16, u16)>>,
    bursts: &mpsc::Sender<Vec<Event>>,
) -> Option<()> {
    if let Some(mut size) = size {
        while size.changed().await.is_ok() {
            let (columns, rows) = *size.borrow_and_update();
            bursts.send(vec![Event::Resize(columns, rows)]).await.ok()?;
            sleep(AFTER_RESIZE).await;
        }
    }
    pending().await
}

async fn send_piped(mut input: BufReader<Input>, lines: mpsc::Sender<String>) -> Option<()> {
    let mut bytes = Vec::new();
    loop {
        let byte = input.read_u8().await.ok();
        match byte {
            Some(b'\n') | None => {
                let line = lines::clean(&std::mem::take(&mut bytes));
                if !line.is_empty() {
                    send_line(&lines, line).await?;
                }
                byte?;
            }
            Some(byte) => bytes.extend((bytes.len() < MAX_LINE).then_some(byte)),
        }
    }
}

async fn send_line(lines: &mpsc::Sender<String>, line: String) -> Option<()> {
    lines.send(line).await.ok()?;
    sleep(AFTER_LINE).await;
    Some(())
}

/// Poisoning is ignored, since no step leaves the guarded value half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

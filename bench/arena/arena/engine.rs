//! Any Gomocup engine, run as a child process.
//!
//! The client's manager is private to a published crate, and takes its time for a move from a game's clock.

use std::io::{BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow, bail};
use noughts_rules::{Cell, Mark, Position, Variant};

/// How long an engine may take beyond its time before the duel is given up.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long it may take to exit.
const GOODBYE_TIME: Duration = Duration::from_secs(1);

pub(crate) struct Engine {
    child: Child,
    lines: Receiver<String>,
    line_end: &'static str,
    turn: Duration,
    /// It has been told of all but the last move of this game.
    knows_the_game: bool,
}

impl Engine {
    pub(crate) fn start(command: &str, turn: Duration) -> Result<Engine> {
        let words = shell_words::split(command)?;
        let (program, arguments) = words.split_first().context("a command must follow the =")?;
        let child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut child = child.with_context(|| format!("cannot run {program}"))?;
        let lines = lines_of(child.stdout.take().context("no pipe from the engine")?);
        // As in the client, since a shell script would take the CR for part of a word.
        let name = Path::new(program).file_name().unwrap_or_default().to_string_lossy();
        let line_end = if name.to_lowercase().starts_with("pbrain-") { "\r\n" } else { "\n" };
        Ok(Engine { child, lines, line_end, turn, knows_the_game: false })
    }

    pub(crate) fn new_game(&mut self, variant: Variant) -> Result<()> {
        match (variant.cols(), variant.rows()) {
            (width, height) if width == height => self.say(&format!("START {width}"))?,
            (width, height) => self.say(&format!("RECTSTART {width},{height}"))?,
        }
        self.answer(|line| (line == "OK").then_some(()))?;
        self.say(&format!("INFO rule {}", u8::from(variant == Variant::EXACT5)))?;
        self.say("INFO timeout_match 0")?;
        self.knows_the_game = false;
        self.say(&format!("INFO timeout_turn {}", self.turn.as_millis()))
    }

    pub(crate) fn choose(&mut self, game: &Position) -> Result<Cell> {
        let variant = game.variant();
        let point = |cell| {
            let (y, x) = variant.row_col(cell);
            format!("{x},{y}")
        };
        match game.moves().last() {
            None => self.say("BEGIN")?,
            Some(&last) if self.knows_the_game => self.say(&format!("TURN {}", point(last)))?,
            Some(_) => {
                self.say("BOARD")?;
                for (ply, &cell) in game.moves().iter().enumerate() {
                    let who = if Mark::at_ply(ply) == game.turn() { 1 } else { 2 };
                    self.say(&format!("{},{who}", point(cell)))?;
                }
                self.say("DONE")?;
            }
        }
        self.knows_the_game = true;
        loop {
            let (is_suggestion, x, y) = self.answer(|line| {
                let suggested = line.strip_prefix("SUGGEST");
                let (x, y) = suggested.unwrap_or(line).split_once(',')?;
                Some((suggested.is_some(), x.trim().parse().ok()?, y.trim().parse().ok()?))
            })?;
            if !is_suggestion {
                return variant.cell_at(y, x).with_context(|| format!("{x},{y} is off the board"));
            }
            self.say(&format!("PLAY {x},{y}"))?;
        }
    }

    fn say(&mut self, line: &str) -> Result<()> {
        let input = self.child.stdin.as_mut().context("no pipe to the engine")?;
        input.write_all(format!("{line}{}", self.line_end).as_bytes()).map_err(|_| self.ended())
    }

    /// Skips the engine's chatter until a line can be `read`.
    fn answer<T>(&mut self, read: impl Fn(&str) -> Option<T>) -> Result<T> {
        let allowed = self.turn + PATIENCE;
        let end = Instant::now() + allowed;
        loop {
            let wait = end.saturating_duration_since(Instant::now());
            let line = match self.lines.recv_timeout(wait) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => bail!("the engine gave no answer in {allowed:?}"),
                Err(RecvTimeoutError::Disconnected) => return Err(self.ended()),
            };
            if let Some(answer) = read(&line) {
                return Ok(answer);
            }
            if line.starts_with("ERROR") || line.starts_with("UNKNOWN") {
                bail!("the engine refused: {line:?}");
            }
        }
    }

    fn ended(&mut self) -> Error {
        match self.await_exit() {
            Some(status) => anyhow!("the engine has ended ({status})"),
            None => anyhow!("the engine has closed its input or output"),
        }
    }

    fn await_exit(&mut self) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if began.elapsed() < GOODBYE_TIME => sleep(Duration::from_millis(10)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        if self.say("END").is_err() || self.await_exit().is_none() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

/// Reads on a thread of its own, since a pipe cannot be read with a time limit.
fn lines_of(output: ChildStdout) -> Receiver<String> {
    let (send, lines) = channel();
    spawn(move || {
        let mut line = Vec::new();
        for byte in BufReader::new(output).bytes().map_while(Result::ok) {
            line.push(byte);
            // An engine may end its lines with CR, LF or both.
            if b"\r\n".contains(&byte) {
                let _ = send.send(String::from_utf8_lossy(&line).trim().to_uppercase());
                line.clear();
            }
        }
    });
    lines
}

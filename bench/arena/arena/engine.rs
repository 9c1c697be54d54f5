//! Any Gomocup engine, run as a child process.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use noughts_rules::{Cell, Mark, Position, Variant};

/// How long an engine may take beyond its time before the duel is given up.
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) struct Engine {
    child: Child,
    lines: Receiver<String>,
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
        let mut output = BufReader::new(child.stdout.take().context("no pipe from the engine")?);
        let (send, lines) = channel();
        std::thread::spawn(move || {
            let mut line = Vec::new();
            // An engine may end its lines with CR, LF or both.
            while let Ok(&[byte, ..]) = output.fill_buf() {
                output.consume(1);
                line.push(byte);
                if b"\r\n".contains(&byte) {
                    let _ = send.send(String::from_utf8_lossy(&line).trim().to_uppercase());
                    line.clear();
                }
            }
        });
        Ok(Engine { child, lines, turn, knows_the_game: false })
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
        input.write_all(format!("{line}\r\n").as_bytes()).context("the engine has ended")
    }

    /// Skips the engine's chatter until a line can be `read`.
    fn answer<T>(&mut self, read: impl Fn(&str) -> Option<T>) -> Result<T> {
        let end = Instant::now() + self.turn + PATIENCE;
        loop {
            let wait = end.saturating_duration_since(Instant::now());
            let line = self.lines.recv_timeout(wait).context("the engine gave no answer")?;
            if let Some(answer) = read(&line) {
                return Ok(answer);
            }
            if line.starts_with("ERROR") || line.starts_with("UNKNOWN") {
                bail!("the engine refused: {line:?}");
            }
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // Its output closes when it has ended.
        let _ = self.say("END");
        let _ = self.lines.recv_timeout(Duration::from_secs(1));
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

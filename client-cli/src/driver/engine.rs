//! Someone's Gomocup engine, run as a child process and asked for moves.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use noughts_protocol::{ClockState, Name};
use noughts_rules::{Cell, Mark, Position, Variant};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;

use crate::Error;
use crate::means::Machine;

/// The time offered for a move, unless the clock is short.
const TURN_MS: u32 = 1000;
/// An engine silent for this long is taken to be stuck.
const PATIENCE: Duration = Duration::from_secs(60);
const GOODBYE_TIME: Duration = Duration::from_millis(500);
const MAX_LINE: u64 = 4096;

pub(crate) struct Engine {
    /// The program's file name, which serves as the player's name.
    pub name: Option<Name>,
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// The game as the engine knows it.
    known: Option<Position>,
}

impl Engine {
    /// The engine that the user has named, if any.
    pub(crate) fn of(machine: &Machine) -> Result<Option<Engine>, Error> {
        machine.engine().map(Engine::start).transpose()
    }

    fn start(command: &str) -> Result<Engine, Error> {
        let failed = |why: &dyn std::fmt::Display| {
            Error::new(format!("Cannot start the engine `{command}`: {why}."))
        };
        let words = shell_words::split(command).map_err(|why| failed(&why))?;
        let (program, arguments) = words.split_first().ok_or_else(|| failed(&"it is empty"))?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .map_err(|why| failed(&why))?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or_else(|| failed(&"it has no pipes"))?;
        let name = Path::new(program).file_stem().and_then(|stem| stem.to_str()?.parse().ok());
        Ok(Engine { name, child, input, output: BufReader::new(output), known: None })
    }

    /// The engine's move, which is legal.
    pub(crate) async fn choose(
        &mut self,
        position: &Position,
        clock: Option<ClockState>,
    ) -> Result<Cell, Error> {
        let silent = |_| Error::new("The engine gave no answer in a minute.");
        let reply = timeout(PATIENCE, self.consult(position, clock)).await.map_err(silent)??;
        let cell = read_cell(position.variant(), &reply).ok_or_else(|| {
            Error::new(format!("The engine answered `{reply}`, which is no cell."))
        })?;
        let mut after = position.clone();
        after.play(cell).map_err(|why| Error::new(format!("The engine played {reply}. {why}")))?;
        self.known = Some(after);
        Ok(cell)
    }

    pub(crate) async fn end(mut self) {
        // An engine that ignores this is killed as it is dropped.
        let _ = self.say("END").await;
        let _ = timeout(GOODBYE_TIME, self.child.wait()).await;
    }

    async fn consult(
        &mut self,
        position: &Position,
        clock: Option<ClockState>,
    ) -> Result<String, Error> {
        let (variant, moves) = (position.variant(), position.moves());
        let follows = self.known.take().is_some_and(|known| {
            known.variant() == variant
                && moves.split_last().is_some_and(|(_, before)| before == known.moves())
        });
        if !follows {
            self.set_up(variant).await?;
        }
        let mut turn_ms = TURN_MS;
        if let Some(clock) = clock {
            let left = clock.left_ms(position.turn());
            turn_ms = turn_ms.min(left / 20 + clock.control.increment_ms().min(left) / 2);
            self.say(&format!("INFO time_left {left}")).await?;
        }
        self.say(&format!("INFO timeout_turn {turn_ms}")).await?;
        let place = |cell| {
            let (y, x) = variant.row_col(cell);
            format!("{x},{y}")
        };
        match moves {
            [] => self.say("BEGIN").await?,
            [.., last] if follows || moves.len() == 1 => {
                self.say(&format!("TURN {}", place(*last))).await?
            }
            _ => {
                self.say("BOARD").await?;
                for (ply, &cell) in moves.iter().enumerate() {
                    let who = if Mark::at_ply(ply) == position.turn() { 1 } else { 2 };
                    self.say(&format!("{},{who}", place(cell))).await?;
                }
                self.say("DONE").await?;
            }
        }
        self.reply(|line| line.starts_with(|c: char| c.is_ascii_digit())).await
    }

    async fn set_up(&mut self, variant: Variant) -> Result<(), Error> {
        let (width, height) = (variant.cols(), variant.rows());
        let start = if width == height {
            format!("START {width}")
        } else {
            format!("RECTSTART {width},{height}")
        };
        self.say(&start).await?;
        self.reply(|line| line.eq_ignore_ascii_case("OK")).await?;
        self.say("INFO rule 0").await
    }

    async fn say(&mut self, line: &str) -> Result<(), Error> {
        self.input.write_all(format!("{line}\n").as_bytes()).await.map_err(|_| ended())
    }

    /// Skips the engine's chatter until a line is `wanted` or a refusal.
    async fn reply(&mut self, wanted: impl Fn(&str) -> bool) -> Result<String, Error> {
        loop {
            let mut bytes = Vec::new();
            let read = (&mut self.output).take(MAX_LINE).read_until(b'\n', &mut bytes).await;
            read.ok().filter(|&count| count > 0).ok_or_else(ended)?;
            let line = String::from_utf8_lossy(&bytes).trim().to_owned();
            if wanted(&line) {
                return Ok(line);
            }
            if line.starts_with("ERROR") || line.starts_with("UNKNOWN") {
                return Err(Error::new(format!("The engine refused: {line}")));
            }
        }
    }
}

fn read_cell(variant: Variant, reply: &str) -> Option<Cell> {
    let (x, y) = reply.split_once(',')?;
    variant.cell_at(y.trim().parse().ok()?, x.trim().parse().ok()?)
}

fn ended() -> Error {
    Error::new("The engine ended before the game did.")
}

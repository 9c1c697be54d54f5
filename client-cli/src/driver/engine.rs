//! Someone's Gomocup engine, run as a child process and asked for moves.

use std::collections::VecDeque;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use noughts_protocol::{ClockState, Name};
use noughts_rules::{Cell, Mark, Position, Stage, Take, Variant};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;

use crate::Error;
use crate::means::Machine;
use crate::model::Deed;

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
    /// The rest of its answer in an opening, each stone with the moves that it follows.
    to_lay: VecDeque<(Vec<Cell>, Cell)>,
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
        Ok(Engine {
            name,
            child,
            input,
            output: BufReader::new(output),
            known: None,
            to_lay: VecDeque::new(),
        })
    }

    /// The engine's move, which is legal, or its choice in an opening. The clock comes with the engine's seat.
    pub(crate) async fn choose(
        &mut self,
        position: &Position,
        stage: Option<Stage>,
        clock: Option<(ClockState, Mark)>,
    ) -> Result<Deed, Error> {
        if let Some((_, cell)) =
            self.to_lay.pop_front().filter(|(before, _)| before == position.moves())
        {
            return Ok(Deed::Move(cell));
        }
        // The protocol has no question for the middle of a stage, so there it is asked for a move.
        let stage =
            stage.filter(|stage| !stage.choices().is_empty() || position.moves().is_empty());
        let silent = |_| Error::new("The engine gave no answer in a minute.");
        let reply = timeout(PATIENCE, self.consult(position, stage.is_some(), clock))
            .await
            .map_err(silent)??;
        let (mut after, mut stones) = (position.clone(), VecDeque::new());
        for point in reply
            .replace(", ", ",")
            .replace(" ,", ",")
            .split_whitespace()
            .filter(|word| !is_swap(word))
        {
            let cell = read_cell(position.variant(), point).ok_or_else(|| {
                Error::new(format!("The engine answered `{reply}`, which is no cell."))
            })?;
            stones.push_back((after.moves().to_vec(), cell));
            after
                .play(cell)
                .map_err(|why| Error::new(format!("The engine played {reply}. {why}")))?;
        }
        let deed = match (stage, stones.len()) {
            (None, 1) | (Some(Stage::Three), 3) => {
                stones.pop_front().map(|(_, cell)| Deed::Move(cell))
            }
            (Some(Stage::Choose | Stage::ChooseAgain), 0) => Some(Deed::Choose(Take::X)),
            (Some(Stage::Choose | Stage::ChooseAgain), 1) => Some(Deed::Choose(Take::O)),
            (Some(Stage::Choose), 2) => Some(Deed::Choose(Take::Two)),
            _ => None,
        };
        (self.known, self.to_lay) = (stage.is_none().then_some(after), stones);
        deed.ok_or_else(|| {
            Error::new(format!("The engine answered `{reply}`, which does not fit this turn."))
        })
    }

    pub(crate) async fn end(mut self) {
        // An engine that ignores this is killed as it is dropped.
        let _ = self.say("END").await;
        let _ = timeout(GOODBYE_TIME, self.child.wait()).await;
    }

    async fn consult(
        &mut self,
        position: &Position,
        is_opening: bool,
        clock: Option<(ClockState, Mark)>,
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
        if let Some((clock, seat)) = clock {
            let left = clock.left_ms(seat);
            turn_ms = turn_ms.min(left / 20 + clock.control.increment_ms().min(left) / 2);
            self.say(&format!("INFO time_left {left}")).await?;
        }
        self.say(&format!("INFO timeout_turn {turn_ms}")).await?;
        let place = |cell| {
            let (y, x) = variant.row_col(cell);
            format!("{x},{y}")
        };
        match moves {
            _ if is_opening => {
                self.say("SWAP2BOARD").await?;
                for &cell in moves {
                    self.say(&place(cell)).await?;
                }
                self.say("DONE").await?;
            }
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
        self.reply(|line| line.starts_with(|c: char| c.is_ascii_digit()) || is_swap(line)).await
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
        self.say(if variant == Variant::EXACT5 { "INFO rule 1" } else { "INFO rule 0" }).await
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

fn is_swap(reply: &str) -> bool {
    reply.eq_ignore_ascii_case("SWAP")
}

fn read_cell(variant: Variant, reply: &str) -> Option<Cell> {
    let (x, y) = reply.split_once(',')?;
    variant.cell_at(y.trim().parse().ok()?, x.trim().parse().ok()?)
}

fn ended() -> Error {
    Error::new("The engine ended before the game did.")
}

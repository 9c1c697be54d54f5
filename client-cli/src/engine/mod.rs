//! Someone's Gomocup engine, run as a child process and asked for moves.

mod process;

use std::collections::VecDeque;
use std::time::Duration;

use noughts_protocol::{ClockState, Name};
use noughts_rules::{Cell, Mark, Position, Stage, Take, Variant};
use tokio::time::timeout;

use self::process::{Process, after};
use crate::Error;
use crate::means::Machine;
use crate::model::Deed;

/// The time offered for a move, unless the clock is short.
const TURN_MS: u32 = 1000;
/// An engine silent for this long is taken to be stuck.
const PATIENCE: Duration = Duration::from_secs(60);
/// A simple engine may pass over `ABOUT` in silence.
const ABOUT_TIME: Duration = Duration::from_secs(1);
/// The length of line that an engine plays for, since the protocol cannot name another.
pub(crate) const USUAL_ROW: usize = 5;

/// What an engine is asked about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Turn {
    pub position: Position,
    pub stage: Option<Stage>,
    /// The clocks, and which of them is the engine's.
    pub clock: Option<(ClockState, Mark)>,
}

pub(crate) struct Engine {
    /// The program's file name, which serves as the player's name.
    pub name: Option<Name>,
    process: Process,
    /// The game as the engine knows it.
    known: Option<Position>,
    /// The rest of its answer in an opening, each stone with the moves that it follows.
    to_lay: VecDeque<(Vec<Cell>, Cell)>,
    /// It has been told of a clock, and must be told when there is none.
    has_had_clock: bool,
    /// The unusual variant about which it was last asked.
    checked: Option<Variant>,
    warning: Option<String>,
}

/// Whether the size of the board tells an engine all the rules: five in a row, or from side to side.
pub(crate) fn is_usual(variant: Variant) -> bool {
    let (rows, cols) = (variant.rows(), variant.cols());
    variant == Variant::EXACT5
        || Variant::k_in_a_row(rows, cols, USUAL_ROW.min(rows.max(cols))) == Ok(variant)
}

impl Engine {
    /// The engine that the user has named, if any.
    pub(crate) fn of(machine: &Machine) -> Result<Option<Engine>, Error> {
        machine.engine().map(Engine::start).transpose()
    }

    pub(crate) fn start(command: &str) -> Result<Engine, Error> {
        let process = Process::start(command)?;
        Ok(Engine {
            name: process.name.parse().ok(),
            process,
            known: None,
            to_lay: VecDeque::new(),
            has_had_clock: false,
            checked: None,
            warning: None,
        })
    }

    /// The rules that the engine says it plays by, in a `variant` among its answer to `ABOUT`.
    pub(crate) async fn declared(&mut self) -> Option<Variant> {
        self.process.say("ABOUT").await.ok()?;
        let is_about = |line: &str| {
            line.contains("=\"") && after(line, "MESSAGE").or(after(line, "DEBUG")).is_none()
        };
        let about = timeout(ABOUT_TIME, self.process.reply(is_about)).await.ok()?.ok()?;
        about.split_once("variant=\"")?.1.split('"').next()?.parse().ok()
    }

    /// Gives the warning once, if the engine was seated at a game whose rules it may not know.
    pub(crate) fn take_warning(&mut self) -> Option<String> {
        self.warning.take()
    }

    /// Tells the engine of an empty board, which it may refuse.
    pub(crate) async fn set_up(&mut self, variant: Variant) -> Result<(), Error> {
        let (width, height) = (variant.cols(), variant.rows());
        let start = if width == height {
            format!("START {width}")
        } else {
            format!("RECTSTART {width},{height}")
        };
        self.known = None;
        self.process.say(&start).await?;
        let started = self.process.reply(|line| line.eq_ignore_ascii_case("OK"));
        timeout(PATIENCE, started).await.map_err(|_| silent())??;
        let rule = if variant == Variant::EXACT5 { "INFO rule 1" } else { "INFO rule 0" };
        self.process.say(rule).await?;
        self.known = Some(Position::new(variant));
        Ok(())
    }

    /// The engine's move, which is legal, or its choice in an opening.
    pub(crate) async fn choose(&mut self, turn: &Turn) -> Result<Deed, Error> {
        let Turn { ref position, stage, clock } = *turn;
        if let Some((_, cell)) =
            self.to_lay.pop_front().filter(|(before, _)| before == position.moves())
        {
            return Ok(Deed::Move(cell));
        }
        // The protocol has no question for the middle of a stage, so there it is asked for a move.
        let stage =
            stage.filter(|stage| !stage.choices().is_empty() || position.moves().is_empty());
        let reply = timeout(PATIENCE, self.consult(position, stage.is_some(), clock))
            .await
            .map_err(|_| silent())??;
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

    pub(crate) async fn end(self) {
        self.process.end().await;
    }

    async fn consult(
        &mut self,
        position: &Position,
        is_opening: bool,
        clock: Option<(ClockState, Mark)>,
    ) -> Result<String, Error> {
        let (variant, moves) = (position.variant(), position.moves());
        let known =
            self.known.as_ref().filter(|known| known.variant() == variant).map(Position::moves);
        let follows = moves.split_last().is_some_and(|(_, before)| known == Some(before));
        if !follows && known.is_none_or(|known| !known.is_empty()) {
            self.set_up(variant).await?;
        }
        // Until it has answered, it is not certain what the engine has on its board.
        self.known = None;
        self.warn_if_unusual(variant).await;
        let mut turn_ms = TURN_MS;
        if let Some((clock, seat)) = clock {
            let left = clock.left_ms(seat);
            turn_ms = turn_ms.min(left / 20 + clock.control.increment_ms().min(left) / 2);
            self.process.say(&format!("INFO time_left {left}")).await?;
        } else if self.has_had_clock {
            self.process.say(&format!("INFO time_left {}", i32::MAX)).await?;
        }
        self.has_had_clock = clock.is_some();
        self.process.say(&format!("INFO timeout_turn {turn_ms}")).await?;
        let place = |cell| {
            let (y, x) = variant.row_col(cell);
            format!("{x},{y}")
        };
        match moves {
            _ if is_opening => {
                self.process.say("SWAP2BOARD").await?;
                for &cell in moves {
                    self.process.say(&place(cell)).await?;
                }
                self.process.say("DONE").await?;
            }
            [] => self.process.say("BEGIN").await?,
            [.., last] if follows || moves.len() == 1 => {
                self.process.say(&format!("TURN {}", place(*last))).await?
            }
            _ => {
                self.process.say("BOARD").await?;
                for (ply, &cell) in moves.iter().enumerate() {
                    let who = if Mark::at_ply(ply) == position.turn() { 1 } else { 2 };
                    self.process.say(&format!("{},{who}", place(cell))).await?;
                }
                self.process.say("DONE").await?;
            }
        }
        let is_answer =
            |line: &str| line.starts_with(|c: char| c.is_ascii_digit()) || is_swap(line);
        let reply =
            self.process.reply(|line| is_answer(line) || after(line, "SUGGEST").is_some()).await?;
        // A suggestion is not yet a move. The engine makes it when it is told to.
        let Some(suggested) = after(&reply, "SUGGEST") else { return Ok(reply) };
        self.process.say(&format!("PLAY {suggested}")).await?;
        self.process.reply(is_answer).await
    }

    async fn warn_if_unusual(&mut self, variant: Variant) {
        let is_new = !is_usual(variant) && self.checked.replace(variant) != Some(variant);
        if is_new && self.declared().await != Some(variant) {
            self.warning = Some(warning(variant));
        }
    }
}

pub(crate) fn warning(variant: Variant) -> String {
    format!(
        "An engine is told only the board's size. Unless this one is made for {variant}, it plays five in a row."
    )
}

fn is_swap(reply: &str) -> bool {
    reply.eq_ignore_ascii_case("SWAP")
}

fn read_cell(variant: Variant, reply: &str) -> Option<Cell> {
    let (x, y) = reply.split_once(',')?;
    variant.cell_at(y.trim().parse().ok()?, x.trim().parse().ok()?)
}

fn silent() -> Error {
    Error::new("The engine gave no answer in a minute.")
}

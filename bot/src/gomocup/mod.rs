//! The bot as an engine that Gomocup managers can run.

mod command;
mod game;
mod limits;

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use noughts_rules::Variant;
use rand::Rng;

use self::command::{Command, Info, Refusal};
use self::game::Game;
use self::limits::Limits;
use crate::{Bot, Skill};

/// Only this much of a line is read; no command comes near it.
const LONGEST_LINE: u64 = 4096;

/// Speaks the Gomocup protocol.
///
/// ```
/// use std::time::Duration;
/// use noughts_bot::{Bot, Engine, Skill};
///
/// let engine = Engine::new(Bot::new(), None, Skill::Strength(1.0), Duration::from_millis(100));
/// let mut output = Vec::new();
/// engine.serve("START 15\nBEGIN\nEND\n".as_bytes(), &mut output, &mut rand::rng())?;
/// assert_eq!(output, b"OK\n7,7\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Engine {
    bot: Bot,
    variant: Option<Variant>,
    skill: Skill,
    think: Duration,
    limits: Limits,
    freestyle: bool,
    game: Option<Game>,
}

impl Engine {
    /// The manager sets the board's size. `variant` gives the rules, else five in a row win.
    /// A move takes at most `think`, and less if the manager's limits ask for it.
    pub fn new(bot: Bot, variant: Option<Variant>, skill: Skill, think: Duration) -> Engine {
        Engine {
            bot,
            variant,
            skill,
            think,
            limits: Limits::default(),
            freestyle: true,
            game: None,
        }
    }

    /// Answers commands until `END` or the end of the input.
    pub fn serve(
        mut self,
        mut input: impl BufRead,
        mut output: impl Write,
        rng: &mut impl Rng,
    ) -> io::Result<()> {
        while let Some(line) = next_line(&mut input)? {
            let answer = match Command::parse(&line) {
                Ok(Command::End) => break,
                Ok(Command::Info(info)) => {
                    self.note(info);
                    continue;
                }
                Ok(Command::Board) => match self.read_board(&mut input)? {
                    Some(set_up) => set_up.and_then(|()| self.play(rng)),
                    None => break,
                },
                Ok(Command::Start { cols, rows }) => {
                    Game::start(self.variant, rows, cols).map(|game| self.start(game))
                }
                Ok(Command::Restart) => {
                    self.game().map(|game| game.emptied()).map(|game| self.start(game))
                }
                Ok(Command::Begin | Command::Turn(_)) if !self.freestyle => Err(Refusal::Rule),
                Ok(Command::Begin) => self.play(rng),
                Ok(Command::Turn(point)) => self
                    .game()
                    .and_then(|game| game.opponent_plays(point))
                    .and_then(|()| self.play(rng)),
                Ok(Command::Takeback(point)) => {
                    self.game().and_then(|game| game.take_back(point)).map(|()| "OK".into())
                }
                Ok(Command::About) => {
                    Ok(format!(r#"name="Noughts", version="{}""#, env!("CARGO_PKG_VERSION")))
                }
                Ok(Command::Unknown) => Ok("UNKNOWN".into()),
                Err(refusal) => Err(refusal),
            };
            writeln!(output, "{}", answer.unwrap_or_else(|refusal| format!("ERROR {refusal}")))?;
            output.flush()?;
        }
        Ok(())
    }

    fn note(&mut self, info: Info) {
        match info {
            Info::TimeoutTurn(ms) => self.limits.turn = Some(Duration::from_millis(ms)),
            Info::TimeoutMatch(ms) => self.limits.game = Some(Duration::from_millis(ms)),
            Info::TimeLeft(ms) => self.limits.left = Some(Duration::from_millis(ms)),
            Info::MaxMemory(0) => self.bot.limit_memory(usize::MAX),
            Info::MaxMemory(bytes) => self.bot.limit_memory(bytes.try_into().unwrap_or(usize::MAX)),
            Info::Rule(rule) => self.freestyle = rule == 0,
            Info::Ignored => {}
        }
    }

    fn start(&mut self, game: Game) -> String {
        // What was left of an earlier game's time says nothing about this one's.
        if self.game.replace(game).is_some() {
            self.limits.left = None;
        }
        "OK".into()
    }

    fn game(&mut self) -> Result<&mut Game, Refusal> {
        self.game.as_mut().ok_or(Refusal::NotStarted)
    }

    /// Reads up to `DONE`; a fault on the way keeps the old board. Absent if the session ends first.
    fn read_board(&mut self, input: &mut impl BufRead) -> io::Result<Option<Result<(), Refusal>>> {
        let mut board = if self.freestyle {
            self.game().map(|game| game.emptied())
        } else {
            Err(Refusal::Rule)
        };
        while let Some(line) = next_line(input)?.filter(|line| !line.eq_ignore_ascii_case("end")) {
            if line.eq_ignore_ascii_case("done") {
                return Ok(Some(board.map(|board| self.game = Some(board))));
            }
            board = board.and_then(|mut board| {
                let (point, own) = command::board_line(&line)?;
                board.set_up(point, own).map(|()| board)
            });
        }
        Ok(None)
    }

    fn play(&mut self, rng: &mut impl Rng) -> Result<String, Refusal> {
        let (start, budget) = (self.bot.now(), self.limits.budget(self.think));
        let game = self.game.as_mut().ok_or(Refusal::NotStarted)?;
        let (x, y) =
            game.engine_plays(|stones| self.bot.choose_among(stones, self.skill, budget, rng))?;
        self.limits.spend(self.bot.now().saturating_sub(start));
        Ok(format!("{x},{y}"))
    }
}

/// The next line that is not blank, trimmed.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    loop {
        let mut bytes = Vec::new();
        if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        if bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let text = String::from_utf8_lossy(&bytes);
        let line = text.trim_start_matches('\u{feff}').trim();
        if !line.is_empty() {
            return Ok(Some(line.into()));
        }
    }
}

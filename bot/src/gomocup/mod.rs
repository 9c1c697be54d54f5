//! The bot as an engine that Gomocup managers can run.

mod command;
mod game;
mod limits;
mod lines;

use std::io::{self, BufRead, Write};
use std::time::Duration;

use noughts_rules::{Mark, Opening, Stage, Variant};
use rand::Rng;

use self::command::{Command, Info, Refusal};
use self::game::Game;
use self::limits::Limits;
use self::lines::Lines;
use crate::{Bot, Skill};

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
    /// As the manager last gave it.
    rule: Option<u64>,
    game: Option<Game>,
}

impl Engine {
    /// The manager sets the board's size. `variant` gives the rules, else five in a row win.
    /// A move takes at most `think`, and less if the manager's limits ask for it.
    pub fn new(bot: Bot, variant: Option<Variant>, skill: Skill, think: Duration) -> Engine {
        Engine { bot, variant, skill, think, limits: Limits::default(), rule: None, game: None }
    }

    /// Lets a move take all that the manager allows. `think` then holds only where it sets no limit.
    #[must_use]
    pub fn using_all_time(mut self) -> Engine {
        self.limits.are_used_up = true;
        self
    }

    /// Answers commands until `END` or the end of the input.
    pub fn serve(
        mut self,
        input: impl BufRead,
        mut output: impl Write,
        rng: &mut impl Rng,
    ) -> io::Result<()> {
        let mut input = Lines::new(input);
        while let Some(line) = input.read()? {
            let answer = match Command::parse(&line) {
                Ok(Command::End) => break,
                Ok(Command::Info(info)) => {
                    self.note(info);
                    continue;
                }
                Ok(Command::Board) => match self.read_board(&mut input, set_up)? {
                    Some(read) => read.and_then(|()| self.play(rng)),
                    None => break,
                },
                Ok(Command::Swap2Board) => match self.read_board(&mut input, lay)? {
                    Some(read) => read.and_then(|()| self.open(rng)),
                    None => break,
                },
                Ok(Command::Start { cols, rows }) => {
                    Game::start(self.variant, rows, cols).map(|game| self.start(game))
                }
                Ok(Command::Restart) => {
                    self.game().map(|game| game.emptied()).map(|game| self.start(game))
                }
                Ok(Command::Begin) => self.ruled_game().map(drop).and_then(|()| self.play(rng)),
                Ok(Command::Turn(point)) => self
                    .ruled_game()
                    .and_then(|game| game.opponent_plays(point))
                    .and_then(|()| self.play(rng)),
                Ok(Command::Takeback(point)) => {
                    self.game().and_then(|game| game.take_back(point)).map(|()| "OK".into())
                }
                Ok(Command::About) => {
                    // The protocol cannot name other rules, so this tells a Noughts client of them.
                    let rules = self.variant.map(|variant| format!(r#", variant="{variant}""#));
                    let (version, rules) = (env!("CARGO_PKG_VERSION"), rules.unwrap_or_default());
                    Ok(format!(r#"name="Noughts", version="{version}"{rules}"#))
                }
                Ok(Command::Unknown) => Ok("UNKNOWN".into()),
                Err(refusal) => Err(refusal),
            };
            let answer = answer.unwrap_or_else(|refusal| format!("ERROR {refusal}"));
            output.write_all((answer + input.ending).as_bytes())?;
            output.flush()?;
        }
        Ok(())
    }

    fn note(&mut self, info: Info) {
        match info {
            Info::TimeoutTurn(ms) => self.limits.turn = Some(Duration::from_millis(ms)),
            Info::TimeoutMatch(ms) => self.limits.game = Some(Duration::from_millis(ms)),
            Info::TimeLeft(ms) => self.limits.left = Some(Duration::from_millis(ms)),
            Info::Rule(rule) => self.rule = Some(rule),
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

    /// A manager may give the rule before or after `START`.
    fn ruled_game(&mut self) -> Result<&mut Game, Refusal> {
        let rule = self.rule;
        let game = self.game()?;
        rule.map_or(Ok(()), |rule| game.follow(rule)).map(|()| game)
    }

    /// Reads up to `DONE`; a fault on the way keeps the old board. Absent if the session ends first.
    fn read_board(
        &mut self,
        input: &mut Lines<impl BufRead>,
        add: fn(&mut Game, &str) -> Result<(), Refusal>,
    ) -> io::Result<Option<Result<(), Refusal>>> {
        let mut board = self.ruled_game().map(|game| game.emptied());
        while let Some(line) = input.read()?.filter(|line| !line.eq_ignore_ascii_case("end")) {
            if line.eq_ignore_ascii_case("done") {
                return Ok(Some(board.map(|board| self.game = Some(board))));
            }
            board = board.and_then(|mut board| add(&mut board, &line).map(|()| board));
        }
        Ok(None)
    }

    /// Answers a `SWAP2BOARD`: with stones to lay, `SWAP` to take X, or a move to take O.
    fn open(&mut self, rng: &mut dyn Rng) -> Result<String, Refusal> {
        let (start, budget) = (self.bot.now(), self.limits.budget(self.think) / 2);
        let game = self.game.as_mut().ok_or(Refusal::NotStarted)?;
        Opening::Swap2.check(game.variant).map_err(|_| Refusal::Swap2)?;
        let mut take =
            |stage: Stage| self.bot.take(&game.opening(), stage.choices(), self.skill, budget, rng);
        let (taken, to_lay) = match game.count() {
            0 => (None, 3),
            3 => (take(Stage::Choose).mark(), 2),
            5 => (take(Stage::ChooseAgain).mark(), 0),
            _ => return Err(Refusal::Swap2),
        };
        let mut points = Vec::new();
        if taken == Some(Mark::O) {
            game.takes_o();
            points.push(
                game.engine_plays(|stones| self.bot.choose_among(stones, self.skill, budget, rng))?,
            );
        }
        for _ in (0..to_lay).filter(|_| taken.is_none()) {
            let cell =
                self.bot.lay(&game.opening(), self.skill, budget, rng).ok_or(Refusal::Swap2)?;
            let (row, col) = game.variant.row_col(cell);
            game.lay((col, row))?;
            points.push((col, row));
        }
        self.limits.spend(self.bot.now().saturating_sub(start));
        let points = Vec::from_iter(points.iter().map(|(x, y)| format!("{x},{y}")));
        Ok(if points.is_empty() { "SWAP".into() } else { points.join(" ") })
    }

    fn play(&mut self, rng: &mut dyn Rng) -> Result<String, Refusal> {
        let (start, budget) = (self.bot.now(), self.limits.budget(self.think));
        let game = self.game.as_mut().ok_or(Refusal::NotStarted)?;
        let (x, y) =
            game.engine_plays(|stones| self.bot.choose_among(stones, self.skill, budget, rng))?;
        self.limits.spend(self.bot.now().saturating_sub(start));
        Ok(format!("{x},{y}"))
    }
}

fn set_up(game: &mut Game, line: &str) -> Result<(), Refusal> {
    command::board_line(line).and_then(|(point, own)| game.set_up(point, own))
}

fn lay(game: &mut Game, line: &str) -> Result<(), Refusal> {
    game.lay(command::opening_line(line)?)
}

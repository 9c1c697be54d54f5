//! Who can take part in a duel.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use noughts_bot::{Adaptive, Bot, Skill};
use noughts_rules::{Cell, Level, Position, Variant};
use rand::{Rng, RngExt};

use crate::engine::Engine;
use crate::openspiel::OpenSpiel;
use crate::thread_cpu_time;

/// A player as the command line names it.
#[derive(Clone)]
pub(crate) struct Contender {
    name: String,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Noughts { skill: Skill, budget: Duration },
    OpenSpiel { simulations: u32 },
    Engine { command: String, turn: Duration },
}

pub(crate) struct Player {
    pub(crate) name: String,
    mind: Mind,
    /// How strong it is, if it is the level `adaptive`.
    adaptive: Adaptive,
    pub(crate) times: Times,
}

enum Mind {
    Noughts { bot: Box<Bot>, skill: Skill, budget: Duration },
    OpenSpiel { simulations: u32 },
    Engine(Engine),
}

#[derive(Default)]
pub(crate) struct Times {
    moves: u32,
    total: Duration,
    longest: Duration,
}

impl Contender {
    pub(crate) fn start(&self) -> Result<Player> {
        let mind = match self.kind {
            Kind::Noughts { skill, budget } => {
                Mind::Noughts { bot: Box::new(Bot::with_clock(thread_cpu_time)), skill, budget }
            }
            Kind::OpenSpiel { simulations } => Mind::OpenSpiel { simulations },
            Kind::Engine { ref command, turn } => Mind::Engine(Engine::start(command, turn)?),
        };
        let name = self.name.clone();
        Ok(Player { name, mind, adaptive: Adaptive::default(), times: Times::default() })
    }
}

impl Player {
    pub(crate) fn new_game(&mut self, variant: Variant) -> Result<()> {
        match &mut self.mind {
            Mind::Engine(engine) => engine.new_game(variant),
            Mind::Noughts { .. } | Mind::OpenSpiel { .. } => Ok(()),
        }
    }

    pub(crate) fn end_game(&mut self, opponents_score: f32) {
        self.adaptive = self.adaptive.after(opponents_score);
    }

    pub(crate) fn choose(
        &mut self,
        game: &Position,
        openspiel: &mut OpenSpiel,
        rng: &mut impl Rng,
    ) -> Result<Cell> {
        let (start, cpu_start) = (Instant::now(), thread_cpu_time());
        let (cell, time) = match &mut self.mind {
            Mind::Noughts { bot, skill, budget } => {
                let is_adaptive = *skill == Skill::Level(Level::Adaptive);
                let skill =
                    if is_adaptive { Skill::Strength(self.adaptive.strength) } else { *skill };
                let cell = bot.choose(game, skill, *budget, rng).context("the bot made no move")?;
                (cell, thread_cpu_time() - cpu_start)
            }
            Mind::OpenSpiel { simulations } => {
                let settings = [*simulations, rng.random_range(0..1 << 31)];
                (Cell(openspiel.ask("move", &settings, game)?.parse()?), start.elapsed())
            }
            Mind::Engine(engine) => (engine.choose(game)?, start.elapsed()),
        };
        let Times { moves, total, longest } = self.times;
        self.times = Times { moves: moves + 1, total: total + time, longest: longest.max(time) };
        Ok(cell)
    }
}

impl FromStr for Contender {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Contender> {
        let (name, command) = split(text, '=');
        let (who, effort) = split(name, '@');
        let effort: Option<u32> =
            effort.map(str::parse).transpose().context("a whole number must follow the @")?;
        let time = Duration::from_millis(effort.unwrap_or(100).into());
        let kind = if let Some(command) = command {
            Kind::Engine { command: command.into(), turn: time }
        } else if who == "openspiel" {
            Kind::OpenSpiel { simulations: effort.unwrap_or(20_000) }
        } else {
            Kind::Noughts { skill: skill(who)?, budget: time }
        };
        Ok(Contender { name: name.into(), kind })
    }
}

fn skill(text: &str) -> Result<Skill> {
    if let Ok(strength) = text.parse() {
        ensure!((0.0..=1.0).contains(&strength), "a strength is from 0 to 1");
        return Ok(Skill::Strength(strength));
    }
    let level = text.parse().map_err(|why| anyhow!("{why} An engine is given as NAME=COMMAND."))?;
    Ok(Skill::Level(level))
}

fn split(text: &str, at: char) -> (&str, Option<&str>) {
    text.split_once(at).map_or((text, None), |(head, tail)| (head, Some(tail)))
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl fmt::Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1?} a move, {:.1?} at most", self.total / self.moves.max(1), self.longest)
    }
}

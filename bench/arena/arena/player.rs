//! Who can take part in a duel.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result};
use noughts_bot::{Bot, Skill};
use noughts_rules::{Cell, Position};
use rand::{Rng, RngExt};

use crate::openspiel::OpenSpiel;

#[derive(Clone)]
pub(crate) struct Player {
    name: String,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Noughts { skill: Skill, budget: Duration },
    OpenSpiel { simulations: u32 },
}

impl Player {
    pub(crate) fn choose(
        &self,
        game: &Position,
        bot: &mut Bot,
        openspiel: &mut OpenSpiel,
        rng: &mut impl Rng,
    ) -> Result<Cell> {
        match self.kind {
            Kind::Noughts { skill, budget } => {
                bot.choose(game, skill, budget, rng).context("the bot made no move")
            }
            Kind::OpenSpiel { simulations } => {
                let seed = rng.random_range(0..1 << 31);
                Ok(Cell(openspiel.ask("move", &[simulations, seed], game)?.parse()?))
            }
        }
    }
}

impl FromStr for Player {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Player> {
        let (who, effort) =
            text.split_once('@').map_or((text, None), |(who, effort)| (who, Some(effort)));
        let effort: Option<u32> =
            effort.map(str::parse).transpose().context("a whole number must follow the @")?;
        let kind = if who == "openspiel" {
            Kind::OpenSpiel { simulations: effort.unwrap_or(20_000) }
        } else {
            let skill =
                who.parse().map(Skill::Strength).or_else(|_| who.parse().map(Skill::Level))?;
            Kind::Noughts { skill, budget: Duration::from_millis(effort.unwrap_or(100).into()) }
        };
        Ok(Player { name: text.into(), kind })
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

//! A few random first moves that leave the game about even.

use std::time::Duration;

use anyhow::Result;
use noughts_bot::{Bot, Skill};
use noughts_rules::{Position, Variant};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// A smaller board is solved, and is played from its first move.
const FEWEST_CELLS: usize = 33;
const MOVES: std::ops::RangeInclusive<usize> = 3..=5;
/// A quick search sifts the starts for a longer one. Both count work and not time, so a seed always gives the same starts.
const LOOKS: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(30)];
/// On the scale from -100 (lost) to 100 (won).
const EVEN: i8 = 15;
/// On some boards every start is lost for one side. Then the most even of so many is taken.
const MOST_TRIES: usize = 200;

pub(crate) struct Starts {
    variant: Variant,
    bot: Bot,
    rng: SmallRng,
}

impl Starts {
    pub(crate) fn new(variant: Variant, seed: u64) -> Starts {
        Starts { variant, bot: Bot::new(), rng: SmallRng::seed_from_u64(seed) }
    }

    pub(crate) fn next(&mut self) -> Result<Position> {
        let mut most_even = (i8::MAX, Position::new(self.variant));
        let tries = if self.variant.cell_count() < FEWEST_CELLS { 0 } else { MOST_TRIES };
        for _ in 0..tries {
            let (mut game, mut lead) = (Position::new(self.variant), 0);
            for _ in 0..self.rng.random_range(MOVES) {
                let aimless =
                    self.bot.choose(&game, Skill::Strength(0.0), Duration::ZERO, &mut self.rng);
                aimless.map(|cell| game.play(cell)).transpose()?;
            }
            for work in LOOKS {
                if lead <= EVEN {
                    lead = self
                        .bot
                        .search_deeply(&game, work)
                        .map_or(i8::MAX, |(_, value)| value.abs());
                }
            }
            if lead <= EVEN {
                return Ok(game);
            }
            if lead < most_even.0 {
                most_even = (lead, game);
            }
        }
        Ok(most_even.1)
    }
}

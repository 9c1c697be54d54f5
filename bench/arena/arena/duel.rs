//! Matches from varied openings, each opening played with both marks.

use std::io::IsTerminal;
use std::time::Duration;

use anyhow::Result;
use noughts_bot::{Bot, Skill};
use noughts_rules::{Mark, Position, Variant};
use rand::SeedableRng;
use rand::rngs::SmallRng;

use crate::openspiel::OpenSpiel;
use crate::player::Player;
use crate::tally::Tally;
use crate::thread_cpu_time;

/// On a board smaller than this, random opening moves would decide the game.
const CELLS_FOR_AN_OPENING: usize = 64;
const OPENING_MOVES: usize = 3;

#[derive(clap::Args)]
pub(crate) struct Duel {
    variant: Variant,
    /// LEVEL[@MILLISECONDS], STRENGTH[@MILLISECONDS] or openspiel[@SIMULATIONS]
    #[arg(num_args = 2.., required = true)]
    players: Vec<Player>,
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
}

impl Duel {
    pub(crate) fn run(&self, openspiel: &mut OpenSpiel, seed: u64) -> Result<()> {
        let mut bot = Bot::with_clock(thread_cpu_time);
        let mut rng = SmallRng::seed_from_u64(seed);
        // On a terminal each line of progress replaces the last.
        let line_end = if std::io::stderr().is_terminal() { "\x1b[K\r" } else { "\n" };
        for (opponent, player) in self.players.iter().zip(&self.players[1..]) {
            let title = format!("{}: {player} against {opponent}", self.variant);
            let (mut tally, mut longest) = (Tally::default(), Duration::ZERO);
            let mut opening = Position::new(self.variant);
            for number in 0..self.games {
                let mark = Mark::at_ply(number as usize);
                if mark == Mark::X {
                    opening = self.opening(&mut bot, &mut rng)?;
                }
                let mut game = opening.clone();
                while game.outcome().is_none() {
                    let mover = if game.turn() == mark { player } else { opponent };
                    let start = thread_cpu_time();
                    game.play(mover.choose(&game, &mut bot, openspiel, &mut rng)?)?;
                    longest = longest.max(thread_cpu_time() - start);
                }
                match game.outcome().and_then(|outcome| outcome.winner) {
                    Some(winner) if winner == mark => tally.wins += 1,
                    Some(_) => tally.losses += 1,
                    None => tally.draws += 1,
                }
                eprint!("game {} of {}: {tally}{line_end}", number + 1, self.games);
            }
            println!("{title}: {tally}; longest move {longest:.1?}");
        }
        Ok(())
    }

    fn opening(&self, bot: &mut Bot, rng: &mut SmallRng) -> Result<Position> {
        let mut game = Position::new(self.variant);
        while self.variant.cell_count() >= CELLS_FOR_AN_OPENING
            && game.moves().len() < OPENING_MOVES
            && let Some(cell) = bot.choose(&game, Skill::Strength(0.0), Duration::ZERO, rng)
        {
            game.play(cell)?;
        }
        Ok(game)
    }
}

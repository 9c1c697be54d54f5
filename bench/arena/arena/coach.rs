//! Games with a planted losing move, which the coach must name however the game then ends.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use noughts_bot::{Bot, Skill};
use noughts_rules::{Cell, Ending, Level, Position, Reason, Record, Variant};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use crate::thread_cpu_time;

/// Over three times the coach's closest look at a position.
const DEEP: Duration = Duration::from_secs(2);
const QUICK: Duration = Duration::from_millis(10);
const WON: i8 = 100;
/// A loss can be proven only this close to the end of a game.
const LAST_MOVES: usize = 20;
/// In some variants, such as classic, no game offers a move to plant.
const MOST_TRIES: usize = 10_000;
const ENDINGS: [Reason; 3] = [Reason::Line, Reason::Resigned, Reason::Timeout];

#[derive(clap::Args)]
pub(crate) struct Coach {
    variant: Variant,
    /// Each is reviewed three times: ended by a line, by resignation and on time
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
}

impl Coach {
    pub(crate) fn run(&self, seed: u64) -> Result<()> {
        let (bot, rng) =
            (&mut Bot::with_clock(thread_cpu_time), &mut SmallRng::seed_from_u64(seed));
        let (mut named, mut time) = ([0; ENDINGS.len()], Duration::ZERO);
        for _ in 0..self.games {
            let start = self.plant(bot, rng)?;
            let (ply, whole) = (start.moves().len() - 1, finish(bot, &start, rng)?);
            let winner = whole.outcome().and_then(|outcome| outcome.winner);
            ensure!(winner == Some(start.turn()), "a proof was wrong in\n{}", Record::new(whole));
            for (named, reason) in named.iter_mut().zip(ENDINGS) {
                let length = match reason {
                    Reason::Resigned => ply + 1 + rng.random_range(0..3),
                    Reason::Timeout => ply + 2 + 2 * rng.random_range(0..3),
                    _ => usize::MAX,
                };
                let length = length.min(whole.moves().len() - usize::from(reason != Reason::Line));
                let mut game =
                    Record::new(Position::from_moves(self.variant, &whole.moves()[..length])?);
                game.ending = Some(Ending { winner, reason: Some(reason) });
                let began = thread_cpu_time();
                let review = bot.coach(&game, |_, _| {});
                time += thread_cpu_time() - began;
                if review.turning_point == Some(ply) {
                    *named += 1;
                } else {
                    let values = Vec::from_iter(review.moves.iter().map(|judged| judged.value));
                    eprintln!(
                        "{reason:?}: move {} was planted, not {:?}: {values:?}",
                        ply + 1,
                        review.turning_point.map(|ply| ply + 1)
                    );
                }
            }
        }
        let time = time / self.games / ENDINGS.len() as u32;
        println!(
            "{}: of {} planted moves, named {named:?} after {ENDINGS:?}; {time:.1?} a review",
            self.variant, self.games
        );
        Ok(())
    }

    /// A game whose last move turns a position that holds into a loss, though not into one at the next move.
    fn plant(&self, bot: &mut Bot, rng: &mut SmallRng) -> Result<Position> {
        for _ in 0..MOST_TRIES {
            if let Some(lost) = self.try_to_plant(bot, rng)? {
                return Ok(lost);
            }
        }
        bail!("{MOST_TRIES} games of {} had no losing move to plant", self.variant)
    }

    fn try_to_plant(&self, bot: &mut Bot, rng: &mut SmallRng) -> Result<Option<Position>> {
        let mut game = Position::new(self.variant);
        while let Some(cell) = bot.choose(&game, Skill::Level(Level::Hard), QUICK, rng) {
            game.play(cell)?;
        }
        (0..rng.random_range(3..LAST_MOVES)).for_each(|_| _ = game.undo());
        let is_won = |bot: &mut Bot, game: &Position| {
            bot.search_deeply(game, DEEP).is_some_and(|(_, value)| value == WON)
        };
        let slip = bot.choose(&game, Skill::Level(Level::Medium), QUICK, rng).context("no move")?;
        let lost = after(&game, slip)?;
        let ends_at_once = lost
            .legal_moves()
            .any(|cell| after(&lost, cell).is_ok_and(|next| next.outcome().is_some()));
        if lost.outcome().is_some() || ends_at_once || !is_won(bot, &lost) {
            return Ok(None);
        }
        let (best, value) = bot.search_deeply(&game, DEEP).context("no move")?;
        Ok((value > -WON && best != slip && !is_won(bot, &after(&game, best)?)).then_some(lost))
    }
}

/// The winner follows the deep search, and the loser resists.
fn finish(bot: &mut Bot, start: &Position, rng: &mut SmallRng) -> Result<Position> {
    let mut game = start.clone();
    while game.outcome().is_none() {
        let cell = match game.turn() == start.turn() {
            true => bot.search_deeply(&game, DEEP).map(|(cell, _)| cell),
            false => bot.choose(&game, Skill::Level(Level::Master), QUICK, rng),
        };
        game.play(cell.context("no move")?)?;
    }
    Ok(game)
}

fn after(game: &Position, cell: Cell) -> Result<Position> {
    let mut next = game.clone();
    next.play(cell)?;
    Ok(next)
}

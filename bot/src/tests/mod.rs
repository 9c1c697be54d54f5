//! Tests of whole behaviours, and what they share.

mod adaptive;
mod big_boards;
mod gomocup;
mod minimax;
mod perfect;
mod review;
mod three_by_three;

use std::time::Duration;

use noughts_rules::{Cell, Mark, Position, Variant};
use rand::SeedableRng;
use rand::rngs::SmallRng;

use crate::{Bot, Skill};

/// Moves on by about the time that a search takes between two reads, whatever the machine does.
fn counting_clock() -> Duration {
    thread_local!(static READS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    READS.set(READS.get() + 1);
    Duration::from_micros(50) * READS.get()
}

const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// The position after moves such as `a1 b2`.
fn position(variant: &str, moves: &str) -> Position {
    let variant: Variant = variant.parse().unwrap();
    let cells: Vec<Cell> =
        moves.split_whitespace().map(|name| variant.parse_cell(name).unwrap()).collect();
    Position::from_moves(variant, &cells).unwrap()
}

fn names(position: &Position, cells: &[Cell]) -> String {
    cells.iter().map(|&cell| position.variant().cell_name(cell)).collect::<Vec<_>>().join(" ")
}

fn after(position: &Position, cell: Cell) -> Position {
    let mut next = position.clone();
    next.play(cell).unwrap();
    next
}

fn winner(position: &Position) -> Option<Mark> {
    position.outcome().and_then(|outcome| outcome.winner)
}

fn winning_moves(position: &Position) -> Vec<Cell> {
    position
        .legal_moves()
        .filter(|&cell| winner(&after(position, cell)) == Some(position.turn()))
        .collect()
}

/// A bot whose every move is the same from run to run.
struct Player {
    bot: Bot,
    rng: SmallRng,
    budget: Duration,
}

impl Player {
    fn new(budget: Duration) -> Player {
        Player { bot: Bot::with_clock(counting_clock), rng: SmallRng::seed_from_u64(1), budget }
    }

    fn choose(&mut self, position: &Position, skill: Skill) -> Cell {
        self.bot.choose(position, skill, self.budget, &mut self.rng).unwrap()
    }

    /// Plays a game out, with `skill` as `mark`.
    fn finish(
        &mut self,
        mut game: Position,
        mark: Mark,
        skill: Skill,
        opponent: Skill,
    ) -> Position {
        while game.outcome().is_none() {
            let cell = self.choose(&game, if game.turn() == mark { skill } else { opponent });
            game.play(cell).unwrap();
        }
        game
    }

    /// What `skill` scores in one game, as X if its number is even.
    fn score(&mut self, variant: Variant, number: usize, skill: Skill, opponent: Skill) -> f32 {
        let mark = Mark::at_ply(number);
        let game = self.finish(Position::new(variant), mark, skill, opponent);
        winner(&game).map_or(0.5, |winner| f32::from(winner == mark))
    }
}

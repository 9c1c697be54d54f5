//! Holding our rules against OpenSpiel's, in random games.

use anyhow::{Result, ensure};
use noughts_rules::{Position, Variant};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::IteratorRandom;

use crate::openspiel::OpenSpiel;

#[derive(clap::Args)]
pub(crate) struct Referee {
    #[arg(default_values = ["classic", "misere", "ultimate", "gomoku", "3x4x3", "4x3x4", "5x6x4", "12x7x5", "3x20x6", "20x20x5"])]
    variants: Vec<Variant>,
    /// Games of each variant
    #[arg(long, default_value_t = 10_000)]
    games: u32,
}

impl Referee {
    pub(crate) fn run(&self, openspiel: &mut OpenSpiel, seed: u64) -> Result<()> {
        let mut rng = SmallRng::seed_from_u64(seed);
        for &variant in &self.variants {
            let mut positions = 0;
            for _ in 0..self.games {
                let (game, ours) = random_game(variant, &mut rng)?;
                let theirs = openspiel.ask("judge", &[], &game)?;
                for (ply, (ours, theirs)) in ours.iter().zip(theirs.split(' ')).enumerate() {
                    ensure!(
                        ours == theirs,
                        "{variant} after {:?}: we say {ours}, OpenSpiel says {theirs}",
                        &game.moves()[..ply]
                    );
                }
                positions += ours.len();
            }
            println!("{variant}: OpenSpiel agrees on {} games, {positions} positions", self.games);
        }
        Ok(())
    }
}

/// A game, and what the script's `judge` must say of it.
fn random_game(variant: Variant, rng: &mut SmallRng) -> Result<(Position, Vec<String>)> {
    let (mut game, mut words) = (Position::new(variant), Vec::new());
    while let Some(cell) = game.legal_moves().choose(rng) {
        let mut legal = vec![b'0'; variant.cell_count()];
        game.legal_moves().for_each(|cell| legal[cell.index()] = b'1');
        words.push(String::from_utf8(legal)?);
        game.play(cell)?;
    }
    words.push(match game.outcome() {
        Some(outcome) => outcome.winner.map_or("draw".into(), |winner| winner.to_string()),
        None => "no move, yet no result".into(),
    });
    Ok((game, words))
}

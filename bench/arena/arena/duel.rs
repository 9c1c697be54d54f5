//! Two players' games from even starts, each start played with both marks.

use std::io::IsTerminal;

use anyhow::{Context, Result};
use noughts_rules::{Mark, Position, Variant};
use rand::SeedableRng;
use rand::rngs::SmallRng;

use crate::openspiel::OpenSpiel;
use crate::player::{Contender, Player};
use crate::sprt::Sprt;
use crate::starts::Starts;
use crate::tally::Tally;

#[derive(clap::Args)]
pub(crate) struct Duel {
    variant: Variant,
    /// LEVEL[@MILLISECONDS], STRENGTH[@MILLISECONDS], openspiel[@SIMULATIONS], or a Gomocup engine as NAME[@MILLISECONDS]=COMMAND
    #[arg(num_args = 2.., required = true)]
    players: Vec<Contender>,
    /// An odd number is rounded up
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Stop as soon as the games tell which of two leads in Elo the later player has, such as 0,30
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
}

impl Duel {
    pub(crate) fn run(&self, openspiel: &mut OpenSpiel, seed: u64) -> Result<()> {
        for (opponent, player) in self.players.iter().zip(&self.players[1..]) {
            let title = format!("{}: {player} against {opponent}", self.variant);
            let result = self.pit([player, opponent], openspiel, seed).context(title.clone())?;
            println!("{title}: {result}");
        }
        Ok(())
    }

    fn pit(
        &self,
        contenders: [&Contender; 2],
        openspiel: &mut OpenSpiel,
        seed: u64,
    ) -> Result<String> {
        let mut players = [contenders[0].start()?, contenders[1].start()?];
        let (mut starts, mut rng) =
            (Starts::new(self.variant, seed), SmallRng::seed_from_u64(seed));
        let (mut tally, mut test, mut standing) =
            (Tally::default(), self.sprt.clone(), String::new());
        // On a terminal each line of progress replaces the last.
        let line_end = if std::io::stderr().is_terminal() { "\x1b[K\r" } else { "\n" };
        let pairs = self.games.div_ceil(2);
        for pair in 1..=pairs {
            let (start, mut half_points) = (starts.next()?, 0);
            for mark in [Mark::X, Mark::O] {
                let winner = play(start.clone(), &mut players, mark, openspiel, &mut rng)?;
                half_points += tally.count(winner.map(|winner| winner == mark));
            }
            test.iter_mut().for_each(|test| test.count(half_points));
            standing = test.as_ref().map_or(tally.to_string(), |test| format!("{tally}; {test}"));
            eprint!("game {} of {}: {standing}{line_end}", 2 * pair, 2 * u64::from(pairs));
            if test.as_ref().is_some_and(|test| test.verdict().is_some()) {
                break;
            }
        }
        let times = players.map(|player| format!("{} took {}", player.name, player.times));
        Ok(format!("{standing}; {}", times.join("; ")))
    }
}

/// Plays a game out with the first player as `mark`, and gives the winner.
fn play(
    mut game: Position,
    players: &mut [Player; 2],
    mark: Mark,
    openspiel: &mut OpenSpiel,
    rng: &mut SmallRng,
) -> Result<Option<Mark>> {
    for player in &mut *players {
        player.new_game(game.variant()).with_context(|| format!("{} cannot begin", player.name))?;
    }
    while game.outcome().is_none() {
        let player = &mut players[usize::from(game.turn() != mark)];
        let cell = player.choose(&game, openspiel, rng);
        let cell = cell.with_context(|| format!("{} made no move", player.name))?;
        let name = game.variant().cell_name(cell);
        game.play(cell).with_context(|| {
            format!("{} cannot play {name}; does it know these rules?", player.name)
        })?;
    }
    let winner = game.outcome().and_then(|outcome| outcome.winner);
    let score = winner.map_or(0.5, |winner| f32::from(winner == mark));
    players[0].end_game(1.0 - score);
    players[1].end_game(score);
    Ok(winner)
}

//! Simulations a second of plain tree search on ultimate: ours beside OpenSpiel's.

use anyhow::Result;
use noughts_bot::Bot;
use noughts_rules::{Position, Variant};
use rand::SeedableRng;
use rand::rngs::SmallRng;

use crate::openspiel::OpenSpiel;
use crate::thread_cpu_time;

const SIMULATIONS: u32 = 20_000;
const ROUNDS: u32 = 15;

/// The two take turns, so that a change in the machine's speed meets both.
pub(crate) fn run(openspiel: &mut OpenSpiel, seed: u64) -> Result<()> {
    let (mut bot, mut rng) = (Bot::new(), SmallRng::seed_from_u64(seed));
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        let start = thread_cpu_time();
        let simulations = bot.search_plainly(SIMULATIONS, &mut rng);
        ours.push(f64::from(simulations) / (thread_cpu_time() - start).as_secs_f64());
        theirs.push(
            openspiel
                .ask("rate", &[SIMULATIONS, round], &Position::new(Variant::ULTIMATE))?
                .parse()?,
        );
    }
    let [ours, theirs] = [ours, theirs].map(|mut rates| {
        rates.sort_by(f64::total_cmp);
        rates[rates.len() / 2]
    });
    println!("ultimate, simulations a second, median of {ROUNDS} searches of {SIMULATIONS}:");
    println!("Noughts {ours:.0}, OpenSpiel {theirs:.0}, ratio {:.1}", ours / theirs);
    Ok(())
}

//! Noughts, the relay and the peers in turn, on the same work.

use anyhow::Result;
use clap::ValueEnum;

use super::{CPU, GAMES, MEMORY, MOVES_A_SECOND, P50, P99, SPEED};
use crate::Options;
use crate::report::Report;
use crate::rig::Contender::{self, Baseline, Boardgameio, Colyseus, ColyseusPlain, Noughts, Relay};
use crate::rig::Rig;

const SEATED_GAMES: usize = 2500;
const STORE_CPU: &str = "Store thread's CPU a move, us";
const COMMIT: &str = "Mean commit, ms";

pub(super) async fn cpu(options: &Options, report: &mut Report) -> Result<()> {
    for contender in options.chosen(Contender::value_variants()) {
        let mut rig = Rig::start(options, contender).await?;
        let window = rig.run(options, options.scaled(GAMES), None).await?;
        report.put(CPU, contender, window.a_move(window.usage.cpu_us));
        report.put(SPEED, contender, window.play.moves / window.seconds);
        report.put("Wake-ups a move", contender, window.a_move(window.usage.wake_ups));
        if window.commits.count > 0.0 {
            report.put(STORE_CPU, contender, window.a_move(window.usage.store_us));
            report.put("Moves a commit", contender, window.play.moves / window.commits.count);
        }
    }
    report.ratio(CPU, Noughts, Baseline, 1.0);
    report.ratio(CPU, Noughts, Colyseus, 0.5);
    report.ratio(CPU, Noughts, Boardgameio, 0.1);
    report.ratio(CPU, Noughts, Relay, 1.5);
    if let Some(store) = report.get(STORE_CPU, Noughts) {
        report.target(STORE_CPU, Noughts, store, 5.0);
    }
    Ok(())
}

pub(super) async fn memory(options: &Options, report: &mut Report) -> Result<()> {
    for contender in
        options.chosen(&[Noughts, Baseline, Relay, Colyseus, ColyseusPlain, Boardgameio])
    {
        let mut rig = Rig::start(options, contender).await?;
        let bytes = rig.seat_and_weigh(options, options.scaled(SEATED_GAMES)).await?;
        report.put(MEMORY, contender, bytes / 1000.0);
    }
    if let Some(ours) = report.get(MEMORY, Noughts) {
        report.target(MEMORY, Noughts, ours, 8.0);
    }
    report.ratio(MEMORY, Noughts, Colyseus, 0.25);
    Ok(())
}

/// boardgame.io cannot keep this pace.
pub(super) async fn latency(options: &Options, report: &mut Report) -> Result<()> {
    for contender in options.chosen(&[Noughts, Baseline, Relay, Colyseus, ColyseusPlain]) {
        let mut rig = Rig::start(options, contender).await?;
        let pace = Some(options.scaled(MOVES_A_SECOND));
        let window = rig.run(options, options.scaled(GAMES), pace).await?;
        report.put(P50, contender, window.play.p50_ms);
        report.put(P99, contender, window.play.p99_ms);
        report.put(CPU, contender, window.a_move(window.usage.cpu_us));
        report.put(SPEED, contender, window.play.moves / window.seconds);
        if window.commits.count > 0.0 {
            report.put(COMMIT, contender, 1000.0 * window.commits.seconds / window.commits.count);
        }
    }
    report.ratio(CPU, Noughts, Baseline, 1.0);
    let figures = [(P99, Noughts), (P99, Colyseus), (COMMIT, Noughts)];
    if let [Some(ours), Some(theirs), Some(commit)] = figures.map(|(it, of)| report.get(it, of)) {
        let ratio = ours / (theirs + commit);
        report.target("p99 move to opponent", "noughts / (colyseus + a commit)", ratio, 1.0);
    }
    Ok(())
}

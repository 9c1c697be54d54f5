//! Noughts, the relay and the peers in turn, on the same work.

use std::fmt::Display;

use anyhow::Result;

use super::{CPU, GAMES, MEMORY, P99, SPEED, put_latency};
use crate::options::Options;
use crate::report::Report;
use crate::rig::Contender::{
    self, Baseline, Boardgameio, Bun, BunDurable, Colyseus, ColyseusPlain, Noughts, NoughtsRated,
    Relay,
};
use crate::rig::{Rig, Window};

const SEATED_GAMES: usize = 2500;
const STORE_CPU: &str = "Store thread's CPU a move, us";
/// The most moves a second that boardgame.io can keep up with.
const BOARDGAMEIO_PACE: usize = 1000;
const ALL: [Contender; 8] =
    [Noughts, Baseline, BunDurable, Colyseus, Relay, Bun, ColyseusPlain, Boardgameio];

pub(super) async fn cpu(options: &Options, report: &mut Report) -> Result<()> {
    for contender in options.chosen(&[&ALL[..], &[NoughtsRated]].concat()) {
        let mut rig = Rig::start(options, contender).await?;
        let window = rig.run(options, options.scaled(GAMES), None).await?;
        report.put(CPU, contender, window.a_move(window.usage.cpu_us));
        report.put(SPEED, contender, window.play.moves / window.seconds);
        put_details(report, contender, &window);
        if contender == Noughts {
            put_serial_shares(report, &window);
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
    for contender in options.chosen(&ALL) {
        let mut rig = Rig::start(options, contender).await?;
        let bytes = rig.seat_and_weigh(options, options.scaled(SEATED_GAMES)).await?;
        report.put(MEMORY, contender, bytes / 1000.0);
    }
    if let Some(ours) = report.get(MEMORY, Noughts) {
        report.target(MEMORY, Noughts, ours, 6.5);
    }
    report.ratio(MEMORY, Noughts, Colyseus, 0.25);
    Ok(())
}

pub(super) async fn latency(options: &Options, report: &mut Report) -> Result<()> {
    for pace in options.paces.iter().map(|pace| pace.get()) {
        let at = |contender| format!("{contender} at {pace}");
        for contender in options.chosen(&ALL) {
            if contender == Boardgameio && pace > BOARDGAMEIO_PACE {
                continue;
            }
            let mut rig = Rig::start(options, contender).await?;
            let window = rig.run(options, options.scaled(GAMES), Some(pace)).await?;
            report.put(CPU, at(contender), window.a_move(window.usage.cpu_us));
            put_latency(report, at(contender), &window.play);
            report.put(SPEED, at(contender), window.play.moves / window.seconds);
            put_details(report, at(contender), &window);
        }
        report.ratio(CPU, at(Noughts), at(Baseline), 1.0);
        if matches!(pace, 1000 | 5000) {
            report.ratio(CPU, at(Noughts), at(BunDurable), 1.0);
            report.ratio(P99, at(Noughts), at(BunDurable), 2.0);
        }
        if pace == 5000 {
            report.ratio(CPU, at(Noughts), at(Colyseus), 0.6);
        }
    }
    Ok(())
}

/// The lock is timed by the wall clock, so a holder that is preempted adds to its share.
fn put_serial_shares(report: &mut Report, Window { usage, commits, .. }: &Window) {
    for (part, us) in
        [("The hub's lock", commits.hub_seconds * 1e6), ("The store's thread", usage.store_us)]
    {
        report.target("Share of the CPU, %", part, 100.0 * us / usage.cpu_us, 20.0);
    }
}

fn put_details(report: &mut Report, of: impl Display, window: &Window) {
    report.put("Wake-ups a move", &of, window.a_move(window.usage.wake_ups));
    if window.commits.count > 0.0 {
        report.put(STORE_CPU, &of, window.a_move(window.usage.store_us));
        report.put("Moves a commit", &of, window.play.moves / window.commits.count);
        report.put("Mean commit, ms", &of, 1000.0 * window.commits.seconds / window.commits.count);
    }
}

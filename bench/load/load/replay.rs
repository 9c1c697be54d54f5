//! Many pairs that replay the draw, rematch after rematch, flat out or on a schedule.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use hdrhistogram::Histogram;
use parking_lot::Mutex;
use rand::prelude::*;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::alarm::Alarm;
use crate::state::DRAW;
use crate::tasks::Tasks;

/// How the games' moves and ends fall in time.
#[derive(Args, Clone, Copy, Default)]
pub(crate) struct Rhythm {
    /// Holds each paced move until the next such tick, so that they come in bursts
    #[arg(long, value_parser = humantime::parse_duration)]
    tick: Option<Duration>,
    /// Starts the games at different moves, so that they do not all end together
    #[arg(long)]
    stagger: bool,
}

/// Two players on any server, who check all that they are shown.
pub(crate) trait Opponents: Send + 'static {
    /// Plays the next move of the draw, and says when the opponent had it.
    fn play(&mut self) -> impl Future<Output = Result<Instant>> + Send;
    /// Does what must come before the next move.
    fn go_on(&mut self) -> impl Future<Output = Result<()>> + Send;
    /// Keeps both connected. It ends only by failing.
    fn idle(&mut self) -> impl Future<Output = Result<()>> + Send;
}

/// What happened since the last sample.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub moves: f64,
    /// Games in which no move was made.
    pub stalled: usize,
    /// From when a move was due until the opponent had it.
    pub p50_ms: f64,
    pub p99_ms: f64,
    pub slowest_ms: f64,
}

#[derive(Clone, Copy)]
struct Schedule {
    start: Instant,
    games: u32,
    /// From one move to the next, over all games. Without it a move is due when the last arrives.
    gap: Option<Duration>,
    rhythm: Rhythm,
}

impl Schedule {
    /// Each game keeps the pace, but not to the beat, so that moves crowd and thin out as strangers' do.
    fn due(&self, slot: u32, luck: &mut impl Rng) -> Instant {
        let Some(gap) = self.gap else { return Instant::now() };
        let after = gap * slot + (gap * self.games).mul_f64(luck.random_range(0.0..0.5));
        let on_a_tick = |tick: Duration| tick.mul_f64(after.div_duration_f64(tick).ceil());
        self.start + self.rhythm.tick.filter(|tick| !tick.is_zero()).map_or(after, on_a_tick)
    }
}

struct Tally {
    moves: Vec<u64>,
    micros: Histogram<u64>,
}

pub(crate) struct Replay {
    tasks: Mutex<Tasks>,
    schedule: watch::Sender<Option<Schedule>>,
    tally: Arc<Mutex<Tally>>,
}

impl Replay {
    pub(crate) fn new() -> Result<Replay> {
        let tally = Arc::new(Mutex::new(Tally { moves: Vec::new(), micros: Histogram::new(3)? }));
        Ok(Replay { tasks: Mutex::default(), schedule: watch::Sender::new(None), tally })
    }

    /// The pair sits still until [`Replay::play`].
    pub(crate) fn add(&self, mut pair: impl Opponents) {
        let (mut schedule, tally) = (self.schedule.subscribe(), self.tally.clone());
        let number = {
            let moves = &mut tally.lock().moves;
            moves.push(0);
            moves.len() - 1
        };
        self.tasks.lock().0.spawn(async move {
            tokio::select! {
                failed = pair.idle() => failed?,
                changed = schedule.changed() => changed?,
            }
            let schedule = schedule.borrow().context("no schedule")?;
            keep_playing(pair, number, schedule, &tally).await
        });
    }

    /// Flat out, unless a pace is given.
    pub(crate) fn play(&self, moves_a_second: Option<usize>, rhythm: Rhythm) {
        let games = self.tally.lock().moves.len() as u32;
        let gap = moves_a_second.map(|rate| Duration::from_secs(1) / rate as u32);
        self.schedule.send_replace(Some(Schedule { start: Instant::now(), games, gap, rhythm }));
    }

    /// Fails if a pair was cut off or shown anything wrong.
    pub(crate) fn check(&self) -> Result<()> {
        self.tasks.lock().check()
    }

    pub(crate) fn sample(&self) -> Result<Sample> {
        self.check()?;
        let Tally { moves, micros } = &mut *self.tally.lock();
        let sample = Sample {
            moves: micros.len() as f64,
            stalled: moves.iter().filter(|&&count| count == 0).count(),
            p50_ms: micros.value_at_quantile(0.5) as f64 / 1000.0,
            p99_ms: micros.value_at_quantile(0.99) as f64 / 1000.0,
            slowest_ms: micros.max() as f64 / 1000.0,
        };
        moves.fill(0);
        micros.reset();
        Ok(sample)
    }
}

/// A late move does not shift the schedule, so a stall is charged to every move that it delays.
async fn keep_playing(
    mut pair: impl Opponents,
    number: usize,
    schedule: Schedule,
    tally: &Mutex<Tally>,
) -> Result<()> {
    let (mut slot, mut luck) = (number as u32, SmallRng::seed_from_u64(number as u64));
    let mut alarm = schedule.gap.map(|_| Alarm::new()).transpose()?;
    for _ in 0..if schedule.rhythm.stagger { number % DRAW.len() } else { 0 } {
        pair.play().await?;
        // A pair that was added in the middle of a game may reach its end here.
        pair.go_on().await?;
    }
    loop {
        let due = schedule.due(slot, &mut luck);
        if let Some(alarm) = &mut alarm {
            tokio::select! {
                rung = alarm.ring_at(due) => rung?,
                failed = pair.idle() => failed?,
            }
        }
        let took = pair.play().await? - due;
        {
            let tally = &mut *tally.lock();
            tally.moves[number] += 1;
            tally.micros.record(took.as_micros() as u64)?;
        }
        pair.go_on().await?;
        slot = slot.wrapping_add(schedule.games);
    }
}

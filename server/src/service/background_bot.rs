//! A bot for a thread that shares its core with people's moves.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use noughts_bot::Bot;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// When the bot offers its core to other threads. It can do so whenever it reads its clock.
#[derive(Clone, Copy)]
pub(super) enum Courtesy {
    /// For a budget of time. A low priority alone lets the bot finish its time slice, which a move
    /// would wait for at each hand-over between threads.
    Always,
    /// For a budget of work, which endless offers would keep a busy machine from ever finishing.
    /// After each wait, the bot works for as long without an offer.
    HalfTheTime,
}

pub(super) struct BackgroundBot {
    bot: Bot,
    courtesy: Courtesy,
}

impl BackgroundBot {
    pub(super) fn new(courtesy: Courtesy) -> BackgroundBot {
        let clock = match courtesy {
            Courtesy::Always => time_after_offer,
            Courtesy::HalfTheTime => time_before_any_offer,
        };
        BackgroundBot { bot: Bot::with_clock(clock), courtesy }
    }

    /// Gives `None` if the work panics. The bot is then replaced, since its memory may be half written.
    pub(super) fn run<T>(&mut self, work: impl FnOnce(&mut Bot) -> T) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&mut self.bot)));
        if outcome.is_err() {
            *self = BackgroundBot::new(self.courtesy);
        }
        outcome.ok()
    }
}

fn time_after_offer() -> Duration {
    std::thread::yield_now();
    START.elapsed()
}

fn time_before_any_offer() -> Duration {
    thread_local!(static NEXT_OFFER: Cell<Duration> = const { Cell::new(Duration::ZERO) });
    let now = START.elapsed();
    if now >= NEXT_OFFER.get() {
        NEXT_OFFER.set(2 * time_after_offer() - now);
    }
    now
}

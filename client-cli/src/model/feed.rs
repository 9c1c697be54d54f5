//! How a table's states come: when, which are too old, and which must wait to be shown.

use std::time::{Duration, Instant};

use noughts_rules::Mark;

use crate::wire::Game;

/// When a new game aborts an old one, their states come within this time of each other.
const TOGETHER: Duration = Duration::from_secs(2);

pub(super) struct Feed {
    /// When the state came, which is when its clocks were read.
    received: Instant,
    /// When the board or the status last changed.
    changed: Instant,
    /// The bot's reply, and when to show it.
    held: Option<(Instant, Box<Game>)>,
    /// The state is from an earlier socket. The next one stands even if it is older, as after a restore.
    is_in_doubt: bool,
    /// The socket has not entered the game, which is over.
    is_cut_off: bool,
    /// When the clocks were last known, if a move or a drop has come since the state.
    stopped: Option<Instant>,
    /// Another game's first state came while this was in play, or together with its last.
    is_overtaken: bool,
}

impl Feed {
    pub(super) fn new(now: Instant) -> Feed {
        Feed {
            received: now,
            changed: now,
            held: None,
            is_in_doubt: false,
            is_cut_off: false,
            stopped: None,
            is_overtaken: false,
        }
    }

    /// For a state from the player's history.
    pub(super) fn recalled(now: Instant) -> Feed {
        Feed { is_cut_off: true, ..Feed::new(now) }
    }

    pub(super) fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    pub(super) fn is_overtaken(&self) -> bool {
        self.is_overtaken
    }

    pub(super) fn overtake(&mut self, game: &Game, now: Instant) {
        self.is_overtaken |= game.is_playing() || now < self.changed + TOGETHER;
    }

    pub(super) fn changed(&self) -> Instant {
        self.changed
    }

    pub(super) fn time_left(&self, game: &Game, mark: Mark, now: Instant) -> Option<Duration> {
        let clock = game.clock?;
        let read = Duration::from_millis(clock.left_ms(mark).into());
        let spent = if clock.running == Some(mark) { self.spent(now) } else { Duration::ZERO };
        Some(read.saturating_sub(spent))
    }

    /// How long the running clock is known to have run since the state.
    pub(super) fn spent(&self, now: Instant) -> Duration {
        self.stopped.unwrap_or(now) - self.received
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    pub(super) fn stop_clocks(&mut self, now: Instant) {
        self.stopped.get_or_insert(now);
    }

    /// A move was refused, so its maker's clock has run all along.
    pub(super) fn run_clocks(&mut self) {
        self.stopped.take_if(|_| !self.is_in_doubt);
    }

    /// When the running clock reaches zero.
    pub(super) fn flag_falls(&self, game: &Game) -> Option<Instant> {
        let clock = game.clock?;
        Some(self.received + Duration::from_millis(clock.left_ms(clock.running?).into()))
    }

    /// Unknown once a move is on its way or the link is down.
    pub(super) fn forfeit_at(&self, game: &Game) -> Option<Instant> {
        let left = game.forfeit_in_ms.filter(|_| !self.is_stopped())?;
        self.received.checked_add(Duration::from_millis(left))
    }

    pub(super) fn due_at(&self, game: &Game) -> Option<Instant> {
        let left = game.due_in_ms.filter(|_| game.is_playing())?;
        self.received.checked_add(Duration::from_millis(left))
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.held.as_ref().map(|(until, _)| *until)
    }

    /// Whether a state that has just come may replace the one that is `shown`.
    pub(super) fn admits(&mut self, game: &Game, shown: &Game) -> bool {
        std::mem::take(&mut self.is_in_doubt) || game.seq >= shown.seq
    }

    pub(super) fn hold(&mut self, game: Box<Game>, until: Instant) {
        self.held = Some((until, game));
    }

    pub(super) fn release(&mut self, now: Instant) -> Option<Box<Game>> {
        self.held.take_if(|(until, _)| *until <= now).map(|(_, game)| game)
    }

    pub(super) fn shown(&mut self, changed: bool, now: Instant) {
        (self.received, self.held, self.stopped) = (now, None, None);
        if changed {
            self.changed = now;
        }
    }

    pub(super) fn dropped(&mut self, for_good: bool, now: Instant) {
        self.stop_clocks(now);
        (self.is_in_doubt, self.held, self.is_cut_off) = (true, None, for_good);
    }
}

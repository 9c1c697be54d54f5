//! How long a move may take, given what the manager has said.

use std::time::Duration;

/// Kept back from a turn for the pipes, and for a machine that is busy with something else.
const RESERVE: Duration = Duration::from_millis(15);
/// A move takes at most this part of what is left of the match's time.
const MOVES_AHEAD: u32 = 20;
/// A manager says that time is unlimited by a huge number, and counts down from it.
const ENDLESS: Duration = Duration::from_secs(24 * 3600);

#[derive(Default)]
pub(super) struct Limits {
    pub(super) turn: Option<Duration>,
    /// For all moves of a game. The manager's 0 means no limit, whatever it says is left.
    pub(super) game: Option<Duration>,
    pub(super) left: Option<Duration>,
    /// A move takes what these allow, even if that is more than the engine's own time.
    pub(super) are_used_up: bool,
}

impl Limits {
    pub(super) fn budget(&self, think: Duration) -> Duration {
        let turn = self.turn.map(|turn| (turn - turn / 5).saturating_sub(RESERVE));
        let share = self.remaining().map(|left| left.saturating_sub(RESERVE) / MOVES_AHEAD);
        let allowed = [turn, share].into_iter().flatten().min().unwrap_or(think);
        if self.are_used_up { allowed } else { allowed.min(think) }
    }

    /// Keeps count for a manager that does not send `time_left`.
    pub(super) fn spend(&mut self, time: Duration) {
        self.left = self.remaining().map(|left| left.saturating_sub(time));
    }

    fn remaining(&self) -> Option<Duration> {
        self.left.or(self.game).filter(|&left| self.game != Some(Duration::ZERO) && left < ENDLESS)
    }
}

//! Time that is nobody's fault: a failing store, a frozen process, a restart.

use std::time::Duration;

use noughts_protocol::{GameId, PlayerId, Status};

use super::Hub;
use super::jobs::Step;
use super::timers::Timer;
use crate::time::Time;

const PROBE_INTERVAL: Duration = Duration::from_millis(500);
/// Time to send a refused move again before the clocks go on.
const PAUSE_AFTER_OUTAGE: Duration = Duration::from_secs(3);
/// A deadline missed by this much means that the process was not running.
const FREEZE: Duration = Duration::from_secs(3);

impl Hub {
    pub(super) fn suspend_play(&mut self) {
        tracing::error!(
            "the store is failing: changes are refused and clocks wait until it recovers"
        );
        self.timers.arm(Timer::Probe, self.now.time + PROBE_INTERVAL);
        self.hold_all_clocks();
    }

    pub(super) fn resume_play(&mut self) {
        tracing::info!("the store works again");
        self.hold_all_clocks();
        let mut seekers: Vec<PlayerId> = self
            .players
            .iter()
            .filter(|(_, player)| player.seek.is_some())
            .map(|(id, _)| *id)
            .collect();
        seekers.sort_unstable();
        seekers.into_iter().for_each(|id| self.settle_player(id));
    }

    pub(super) fn probe_falls_due(&mut self) -> Step {
        if self.storage.is_down() {
            self.storage.probe();
            self.timers.arm(Timer::Probe, self.now.time + PROBE_INTERVAL);
        }
        Ok(None)
    }

    pub(super) fn notice_freeze(&mut self) {
        if self.timers.next().is_some_and(|deadline| deadline + FREEZE < self.now.time) {
            tracing::warn!("the server stood still for a while: the turns in play start again");
            self.hold_all_clocks();
        }
    }

    /// Starts every turn again, after a short pause, from the time stored with the last move.
    fn hold_all_clocks(&mut self) {
        let mut games: Vec<GameId> = self.tables.keys().copied().collect();
        games.sort_unstable();
        for id in games {
            self.hold_clock(id, self.now.time + PAUSE_AFTER_OUTAGE);
            if let Some(table) = self.tables.get_mut(&id) {
                table.bot_asked = None;
            }
            self.settle_table(id);
        }
    }

    pub(super) fn hold_clock(&mut self, id: GameId, until: Time) {
        let Some(table) =
            self.tables.get_mut(&id).filter(|table| table.game.status() == Status::Playing)
        else {
            return;
        };
        table.turn_started = table.turn_started.max(until);
        if !std::mem::replace(&mut table.clock_held, true) && table.game.running_clock().is_some() {
            self.broadcast_game(id);
        }
    }

    /// The player whom the clock waited for is back.
    pub(super) fn release_clock_for(&mut self, player: PlayerId, id: GameId) {
        let Some(table) = self.tables.get_mut(&id) else { return };
        if table.clock_held && table.game.person(table.game.position.turn()) == Some(player) {
            table.turn_started = table.turn_started.min(self.now.time);
            self.release_clock_if_due(id);
        }
    }

    pub(super) fn release_clock_if_due(&mut self, id: GameId) {
        let Some(table) = self.tables.get_mut(&id) else { return };
        if table.clock_held && table.turn_started <= self.now.time && !self.storage.is_down() {
            table.clock_held = false;
            if table.game.running_clock().is_some() {
                self.broadcast_game(id);
            }
        }
    }
}

//! Time that is nobody's fault: a failing store, a frozen process, a restart.

use std::time::Duration;

use noughts_protocol::{GameId, PlayerId, Status};

use super::Hub;
use super::jobs::Step;
use super::timers::Timer;
use crate::base::time::Time;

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

    /// Sorted, so that a simulation repeats exactly.
    pub(super) fn games_in_order(&self) -> Vec<GameId> {
        let mut games: Vec<GameId> = self.tables.keys().copied().collect();
        games.sort_unstable();
        games
    }

    fn hold_all_clocks(&mut self) {
        for id in self.games_in_order() {
            self.restart_turn(id);
            self.settle_table(id);
        }
    }

    /// Starts the turn again, after a short pause, from the time stored with the last move.
    pub(super) fn restart_turn(&mut self, id: GameId) {
        self.hold_clock(id, self.now.time + PAUSE_AFTER_OUTAGE);
        self.tables.entry(id).and_modify(|table| table.bot_asked = None);
    }

    /// Gives a player who lost their socket with a server a fresh grace period, for which their clock waits.
    pub(super) fn excuse(&mut self, id: PlayerId) {
        let Some(player) = self.players.get_mut(&id).filter(|player| !player.is_online()) else {
            return;
        };
        let until = self.now.time + self.settings.grace;
        (player.excused, player.gone_from) = (true, until);
        if let Some(game) =
            self.unfinished_game(id).filter(|game| game.person(game.position.turn()) == Some(id))
        {
            self.hold_clock(game.id, until);
        }
        self.settle_player(id);
    }

    fn hold_clock(&mut self, id: GameId, until: Time) {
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

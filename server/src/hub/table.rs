//! A game in memory, with all that surrounds it and is not stored.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use noughts_protocol::{self as wire, Attendance, GameId, Presence};
use noughts_rules::Mark;

use super::jobs::Step;
use super::timers::Timer;
use super::{Hub, SocketId};
use crate::base::time::{MINUTE, Time};
use crate::game::{Game, Moment};
use crate::store::NodeId;

/// How long a finished game takes chat and rematch offers.
const AFTERMATH: Duration = MINUTE.saturating_mul(5);

pub(super) struct Table {
    pub game: Game,
    pub locked: bool,
    /// When the turn was shown. It lies ahead while the clock is held.
    pub turn_started: Time,
    pub clock_held: bool,
    /// The turn began before this node did.
    pub restored: bool,
    /// Its maker, and when it lapses.
    pub rematch_offer: Option<(Mark, Time)>,
    pub watchers: BTreeSet<SocketId>,
    pub remote_watchers: BTreeMap<NodeId, u32>,
    /// The last one sent to everybody, and when.
    pub presence: Option<(Presence, Time)>,
    /// The ply and takeback that the bot was last asked to move at.
    pub bot_asked: Option<(usize, u64)>,
    pub hint_asked: bool,
    pub keep_until: Time,
}

impl Table {
    pub(super) fn new(game: Game, now: Time) -> Box<Table> {
        Box::new(Table {
            game,
            locked: false,
            turn_started: now,
            clock_held: false,
            restored: false,
            rematch_offer: None,
            watchers: BTreeSet::new(),
            remote_watchers: BTreeMap::new(),
            presence: None,
            bot_asked: None,
            hint_asked: false,
            keep_until: Time::ZERO,
        })
    }

    pub(super) fn watcher_count(&self) -> u32 {
        self.watchers.len() as u32 + self.remote_watchers.values().sum::<u32>()
    }

    /// When a finished game stops taking chat and rematch offers.
    pub(super) fn closes(&self) -> Time {
        if self.game.next.is_some() { Time::ZERO } else { self.game.touched + AFTERMATH }
    }
}

impl Hub {
    /// The game as it would be sent now, if it is in memory.
    pub(crate) fn view_of(&self, id: GameId) -> Option<wire::Game> {
        self.tables.get(&id).map(|table| self.view(table))
    }

    pub(super) fn view(&self, table: &Table) -> wire::Game {
        let thinking =
            (!table.clock_held).then(|| self.now.time.saturating_sub(table.turn_started));
        table.game.view(thinking, table.rematch_offer.map(|(maker, _)| maker))
    }

    /// The moment of a command that arrived `at`, however long it has waited since.
    pub(super) fn moment(&self, table: &Table, at: Time) -> Moment {
        let game = &table.game;
        let mover = game.running_clock().and_then(|mark| self.players.get(&game.person(mark)?));
        Moment {
            now: self.now,
            thinking: if self.storage.is_down() {
                Duration::ZERO
            } else {
                at.saturating_sub(table.turn_started)
            },
            lag: mover.map_or(Duration::ZERO, |player| player.lag),
        }
    }

    pub(super) fn table_falls_due(&mut self, id: GameId) -> Step {
        if self.tables.contains_key(&id) && !self.storage.is_down() {
            self.current_table(id, self.now.time, None)?;
        }
        self.settle_table(id);
        Ok(None)
    }

    /// Brings everything that follows from a table's state up to date, or drops it from memory.
    pub(super) fn settle_table(&mut self, id: GameId) {
        self.release_clock_if_due(id);
        self.lapse_rematch_offer(id);
        self.refresh_presence(id);
        self.ask_bot(id);
        let Some(table) = self.tables.get(&id).filter(|table| !table.locked) else { return };
        if self.is_deserted(table) {
            self.drop_table(id);
        } else if let Some(at) = self.deadline(table) {
            self.timers.arm(Timer::Table(id), at);
        }
    }

    pub(super) fn drop_table(&mut self, id: GameId) -> Option<Box<Table>> {
        let table = self.tables.remove(&id)?;
        self.timers.disarm(Timer::Table(id));
        if let Some(invite) =
            table.game.invite.filter(|invite| self.invites.get(invite) == Some(&id))
        {
            self.invites.remove(&invite);
        }
        Some(table)
    }

    fn is_deserted(&self, table: &Table) -> bool {
        let has_left = |mark| {
            table.game.person(mark).is_none()
                || self.attendance(table, mark) == Some(Attendance::Gone)
        };
        table.game.is_over()
            && table.watcher_count() == 0
            && self.now.time >= table.keep_until
            && (self.now.time >= table.closes() || Mark::BOTH.into_iter().all(has_left))
    }

    fn deadline(&self, table: &Table) -> Option<Time> {
        let ending = if table.game.is_over() {
            [table.keep_until, table.closes()].into_iter().filter(|&at| at > self.now.time).min()
        } else if self.storage.is_down() {
            None
        } else if table.clock_held {
            Some(table.turn_started)
        } else if !self.is_steward(table) {
            None
        } else {
            let limit = table.game.turn_limit(self.moment(table, self.now.time).lag);
            Some(
                limit
                    .map_or(Time::MAX, |limit| table.turn_started + limit)
                    .min(table.game.expiry()),
            )
        };
        [ending, table.rematch_offer.map(|(_, lapses)| lapses), table.watchers_due()]
            .into_iter()
            .flatten()
            .min()
    }
}

//! Who is here, away or gone, and how many watch.

use std::time::Duration;

use noughts_protocol::{Attendance, GameId, Presence, ServerMessage, Status};
use noughts_rules::Mark;

use super::Hub;
use super::broadcast::Audience;
use super::table::Table;
use crate::base::time::Time;

const WATCHERS_INTERVAL: Duration = Duration::from_secs(1);

impl Table {
    /// When a changed number of watchers may be announced.
    pub(super) fn watchers_due(&self) -> Option<Time> {
        let (shown, at) = self.presence?;
        (shown.watchers != self.watcher_count()).then(|| at + WATCHERS_INTERVAL)
    }
}

impl Hub {
    pub(super) fn attendance(&self, table: &Table, mark: Mark) -> Option<Attendance> {
        let seat = table.game.seats[mark].as_ref()?;
        Some(
            match self.players.get(&seat.id).filter(|player| player.table == Some(table.game.id)) {
                _ if seat.bot.is_some() => Attendance::Here,
                Some(player) if player.is_online() => Attendance::Here,
                Some(player) if self.now.time < player.gone_from => Attendance::Away,
                _ => Attendance::Gone,
            },
        )
    }

    pub(super) fn is_gone(&self, table: &Table, mark: Mark) -> bool {
        self.attendance(table, mark) == Some(Attendance::Gone)
    }

    pub(super) fn presence(&self, table: &Table) -> Presence {
        let [x, o] = Mark::BOTH.map(|mark| self.attendance(table, mark));
        Presence::new(table.game.id, x, o, table.watcher_count())
    }

    /// Tells everyone at the table if that is due, and says whether it was.
    pub(super) fn refresh_presence(&mut self, id: GameId) -> bool {
        let Some(table) = self.tables.get(&id) else { return false };
        let presence = self.presence(table);
        let seats_changed =
            table.presence.is_none_or(|(shown, _)| (shown.x, shown.o) != (presence.x, presence.o));
        if !seats_changed && table.watchers_due().is_none_or(|at| at > self.now.time) {
            return false;
        }
        if seats_changed && table.game.status() == Status::Waiting {
            self.lobby_changed();
        }
        if let Some(table) = self.tables.get_mut(&id) {
            table.presence = Some((presence, self.now.time));
        }
        self.broadcast(id, Audience::Everyone, &ServerMessage::Presence(presence));
        true
    }
}

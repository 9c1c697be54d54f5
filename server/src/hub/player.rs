//! A player in memory: their sockets, their one seek or seat, and when they count as gone.

use std::time::Duration;

use noughts_protocol::{GameId, PlayerId};

use super::jobs::Step;
use super::timers::Timer;
use super::{Hub, SocketId};
use crate::account::Account;
use crate::game::Game;
use crate::lobby::Seek;
use crate::store::StoredPlayer;
use crate::time::Time;

pub(super) struct Player {
    pub account: Account,
    pub locked: bool,
    pub sockets: Vec<SocketId>,
    /// From when they are gone, if they have no socket.
    pub gone_from: Time,
    pub keep_until: Time,
    /// The game that they sit at, which may be over.
    pub table: Option<GameId>,
    pub last_game: Option<GameId>,
    /// With the socket that it ends with.
    pub seek: Option<(Seek, SocketId)>,
    pub lag: Duration,
}

impl Player {
    pub(super) fn new(stored: StoredPlayer, keep_until: Time) -> Player {
        Player {
            account: stored.account,
            locked: false,
            sockets: Vec::new(),
            gone_from: Time::ZERO,
            keep_until,
            table: stored.last_game,
            last_game: stored.last_game,
            seek: None,
            lag: Duration::ZERO,
        }
    }
}

impl Hub {
    pub(crate) fn is_playing(&self, player: PlayerId) -> bool {
        self.unfinished_game(player).is_some()
    }

    /// The player's unfinished game, as last stored.
    pub(super) fn unfinished_game(&self, player: PlayerId) -> Option<&Game> {
        let game = &self.tables.get(&self.players.get(&player)?.table?)?.game;
        (!game.is_over() && game.mark_of(player).is_some()).then_some(game)
    }

    pub(super) fn attach(&mut self, socket: SocketId, id: PlayerId) {
        let (Some(session), Some(player)) =
            (self.sessions.get_mut(&socket), self.players.get_mut(&id))
        else {
            return;
        };
        session.player = Some(id);
        player.lag = session.lag;
        player.sockets.push(socket);
        if player.sockets.len() == 1 {
            self.count_online(1);
        }
    }

    pub(super) fn detach(&mut self, socket: SocketId, id: PlayerId) {
        let Some(player) = self.players.get_mut(&id) else { return };
        player.sockets.retain(|&other| other != socket);
        let (table, seeks_here) =
            (player.table, player.seek.is_some_and(|(_, owner)| owner == socket));
        if player.sockets.is_empty() {
            player.gone_from = self.now.time + self.settings.grace;
            self.count_online(-1);
        }
        if seeks_here {
            self.cancel_seek(id, false);
        }
        self.settle_player(id);
        table.into_iter().for_each(|game| self.settle_table(game));
    }

    pub(super) fn count_online(&mut self, change: isize) {
        self.census.online = self.census.online.saturating_add_signed(change);
        self.metrics.players.set(self.census.online as i64);
        self.lobby_changed();
    }

    pub(super) fn player_falls_due(&mut self, id: PlayerId) -> Step {
        if let Some(game) = self.players.get(&id).and_then(|player| player.table) {
            self.settle_table(game);
        }
        if let Some(transaction) = self.match_seek(id)? {
            return Ok(Some(transaction));
        }
        self.settle_player(id);
        Ok(None)
    }

    /// Brings the player's place in the pools and their timer up to date, or drops them from memory.
    pub(super) fn settle_player(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(&id).filter(|player| !player.locked) else { return };
        if let Some((seek, _)) = player.seek {
            return self.queue_seek(seek);
        }
        if !player.sockets.is_empty() {
            return;
        }
        let pending = [player.gone_from, player.keep_until]
            .into_iter()
            .filter(|&at| at > self.now.time)
            .min();
        if let Some(at) = pending {
            self.timers.arm(Timer::Player(id), at);
        } else if self.unfinished_game(id).is_none() {
            self.drop_player(id);
        }
    }

    pub(super) fn drop_player(&mut self, id: PlayerId) {
        self.timers.disarm(Timer::Player(id));
        if let Some(game) = self.players.remove(&id).and_then(|player| player.table) {
            self.settle_table(game);
        }
    }
}

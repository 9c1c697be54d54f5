//! A player in memory: their sockets, their one seek or seat, and when they count as gone.

use std::time::Duration;

use noughts_protocol::{GameId, PlayerId};

use super::announce::Subject;
use super::jobs::Step;
use super::timers::Timer;
use super::{Hub, SocketId};
use crate::account::Account;
use crate::base::time::Time;
use crate::game::Game;
use crate::lobby::Seek;
use crate::store::NodeId;

#[derive(Default)]
pub(super) struct Player {
    /// Loaded when first needed.
    pub account: Option<Account>,
    pub locked: bool,
    pub sockets: Vec<SocketId>,
    /// Where else they have a socket.
    pub other_nodes: Vec<NodeId>,
    /// From when they are gone, if they have no socket.
    pub gone_from: Time,
    /// They lost their socket through the server's fault, so their clock waits until they are gone.
    pub excused: bool,
    pub keep_until: Time,
    /// What the store holds, or less.
    pub seen: Time,
    /// The game that they sit at, which may be over.
    pub table: Option<GameId>,
    pub last_game: Option<GameId>,
    pub seek: Option<Seek>,
    pub lag: Duration,
}

impl Player {
    pub(super) fn is_online(&self) -> bool {
        !self.sockets.is_empty() || !self.other_nodes.is_empty()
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
        let Some(session) = self.sessions.get_mut(&socket) else { return };
        session.player = Some(id);
        let lag = session.lag;
        self.change_connections(id, |player| {
            player.lag = lag;
            player.sockets.push(socket);
        });
        self.announce(Subject::Presence(id));
    }

    pub(super) fn detach(&mut self, socket: SocketId, id: PlayerId) {
        self.change_connections(id, |player| player.sockets.retain(|&other| other != socket));
        self.announce(Subject::Presence(id));
        self.settle_with_table(id);
    }

    pub(super) fn set_remote_presence(
        &mut self,
        id: PlayerId,
        node: NodeId,
        online: bool,
        table: Option<GameId>,
    ) {
        self.players.entry(id).or_insert_with(|| Player { table, ..Player::default() });
        if let Some(game) = self.unfinished_game(id).map(|game| game.id).filter(|_| online) {
            self.release_clock_for(id, game);
        }
        self.change_connections(id, |player| {
            player.other_nodes.retain(|&other| other != node);
            player.other_nodes.extend(online.then_some(node));
        });
        self.settle_with_table(id);
    }

    pub(super) fn change_connections(&mut self, id: PlayerId, change: impl FnOnce(&mut Player)) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let was_online = player.is_online();
        change(player);
        if player.is_online() != was_online {
            (player.gone_from, player.excused) = (self.now.time + self.settings.grace, false);
            self.census.online =
                self.census.online.saturating_add_signed(if was_online { -1 } else { 1 });
            self.metrics.players.set(self.census.online as i64);
            self.lobby_changed();
        }
    }

    pub(super) fn player_falls_due(&mut self, id: PlayerId) -> Step {
        if let Some(transaction) = self.advance_seek(id)? {
            return Ok(Some(transaction));
        }
        self.settle_with_table(id);
        Ok(None)
    }

    fn settle_with_table(&mut self, id: PlayerId) {
        if let Some(game) = self.players.get(&id).and_then(|player| player.table) {
            self.settle_table(game);
        }
        self.settle_player(id);
    }

    /// Brings the player's place in the pools and their timer up to date, or drops them from memory.
    pub(super) fn settle_player(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(&id) else { return };
        let pending = [player.gone_from, player.keep_until]
            .into_iter()
            .filter(|&at| at > self.now.time)
            .min();
        let (seek, locked, online) = (player.seek, player.locked, player.is_online());
        if let Some(at) = pending.filter(|_| !online) {
            self.timers.arm(Timer::Player(id), at);
        }
        match seek {
            _ if locked => {}
            Some(seek) => self.queue_seek(seek),
            None if !online && pending.is_none() && !self.is_playing(id) => self.drop_player(id),
            None => {}
        }
    }

    pub(super) fn drop_player(&mut self, id: PlayerId) {
        self.timers.disarm(Timer::Player(id));
        if let Some(game) = self.players.remove(&id).and_then(|player| player.table) {
            self.settle_table(game);
        }
    }
}

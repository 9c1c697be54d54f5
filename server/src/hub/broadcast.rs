//! Who is sent what.

use noughts_protocol::{GameId, PlayerId, ServerMessage, Status};

use super::table::Table;
use super::{Effect, Frame, Hub, Line, SocketId};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    Everyone,
    Spectators,
}

impl Hub {
    pub(super) fn send(&mut self, socket: SocketId, message: &ServerMessage) {
        self.effects.push(Effect::Send(socket, Frame::of(message)));
    }

    pub(super) fn send_to_player(&mut self, id: PlayerId, message: &ServerMessage) {
        let Some(player) = self.players.get(&id).filter(|player| !player.sockets.is_empty()) else {
            return;
        };
        let frame = Frame::of(message);
        self.effects
            .extend(player.sockets.iter().map(|&socket| Effect::Send(socket, frame.clone())));
    }

    /// Serialises once. Players come before spectators.
    pub(super) fn broadcast(&mut self, id: GameId, audience: Audience, message: &ServerMessage) {
        let Some(table) = self.tables.get(&id) else { return };
        let seated = table.game.people().filter(|_| audience == Audience::Everyone);
        let players = seated
            .filter_map(|person| self.players.get(&person))
            .filter(|player| player.table == Some(id));
        let players =
            players.flat_map(|player| &player.sockets).map(|&socket| (socket, Line::Players));
        let mut sockets = players
            .chain(table.watchers.iter().map(|&socket| (socket, Line::Spectators)))
            .peekable();
        if sockets.peek().is_some() {
            let frame = Frame::of(message);
            self.effects.extend(
                sockets.map(|(socket, line)| Effect::Send(socket, Frame { line, ..frame.clone() })),
            );
        }
    }

    pub(super) fn broadcast_game(&mut self, id: GameId) {
        if let Some(view) = self.view_of(id) {
            self.broadcast(id, Audience::Everyone, &ServerMessage::Game(Box::new(view)));
        }
    }

    pub(super) fn send_game(&mut self, socket: SocketId, id: GameId) {
        if let Some(view) = self.view_of(id) {
            self.send(socket, &ServerMessage::Game(Box::new(view)));
        }
    }

    /// Shows a game to a socket that has just come to it.
    pub(super) fn introduce(&mut self, socket: SocketId, id: GameId) {
        self.send_game(socket, id);
        if !self.refresh_presence(id)
            && let Some(presence) = self.tables.get(&id).map(|table| self.presence(table))
        {
            self.send(socket, &ServerMessage::Presence(presence));
        }
        self.settle_table(id);
    }

    /// Sends the invite of a game that still waits. The link depends on how the socket reached the server.
    pub(super) fn send_invite(&mut self, socket: SocketId, id: GameId) {
        let waiting = self.tables.get(&id).filter(|table| table.game.status() == Status::Waiting);
        if let (Some(invite), Some(session)) =
            (waiting.and_then(|table| table.game.invite), self.sessions.get(&socket))
        {
            let url = format!("{}/join/{invite}", session.base_url);
            self.send(socket, &ServerMessage::created(id, invite, url));
        }
    }

    pub(super) fn send_invite_to_all(&mut self, creator: PlayerId, id: GameId) {
        for socket in
            self.players.get(&creator).map(|player| player.sockets.clone()).unwrap_or_default()
        {
            self.send_invite(socket, id);
        }
    }

    /// Whether the player has a seat in this game and has not got up from it.
    pub(super) fn sits_at(&self, player: PlayerId, table: &Table) -> bool {
        table.game.mark_of(player).is_some()
            && self.players.get(&player).is_some_and(|player| player.table == Some(table.game.id))
    }
}

//! Coming to a game as a spectator, and leaving one.

use std::cmp::Reverse;

use noughts_protocol::{ClientMessage, ErrorCode, GameId, Refusal, Status};

use super::announce::Subject;
use super::jobs::{Step, Stop};
use super::session::Caller;
use super::{Hub, SocketId};
use crate::base::refusal::not_allowed;
use crate::store::{NodeId, Note, Transaction};

/// How many rematches one `watch` of an old game catches up with; each may be a read from the store.
const MOST_HOPS: u8 = 32;

impl Hub {
    pub(super) fn watch(&mut self, caller: Caller, game: Option<GameId>) -> Step {
        let nothing_on =
            || Refusal::new(ErrorCode::NoSuchGame, "No public game is being played right now.");
        let mut id = game.or_else(|| self.most_watched()).ok_or_else(nothing_on)?;
        loop {
            let hops = self.sessions.get(&caller.socket).map_or(MOST_HOPS, |session| session.hops);
            let table = match self.shown_table(id) {
                // The rematch was aborted and has been pruned.
                Err(Stop::Refuse(_)) if hops > 0 => return Ok(None),
                table => table?,
            };
            let (next, is_own) = (table.game.next, self.sits_at(caller.player, table));
            self.stop_watching(caller.socket);
            if !is_own {
                self.add_watcher(caller.socket, id);
            }
            self.introduce(caller.socket, id);
            let (Some(next), Some(session)) =
                (next.filter(|_| hops < MOST_HOPS), self.sessions.get_mut(&caller.socket))
            else {
                return Ok(None);
            };
            session.hops += 1;
            session.rewrite_request(ClientMessage::Watch { game: Some(next) });
            id = next;
        }
    }

    pub(super) fn leave(&mut self, caller: Caller, id: GameId) -> Step {
        if self.sessions.get(&caller.socket).is_some_and(|session| session.watching == Some(id)) {
            self.stop_watching(caller.socket);
            return Ok(None);
        }
        let table = self.table_for(caller, id)?;
        self.require_unlocked(caller.player)?;
        if self.sits_at(caller.player, table) {
            if !table.game.is_over() {
                return Err(not_allowed(
                    "You cannot leave a game that is not over. Resign or cancel it first.",
                )
                .into());
            }
            return Ok(Some(Transaction::of_note(Note::GotUp { player: caller.player, game: id })));
        }
        Ok(None)
    }

    pub(super) fn stop_watching(&mut self, socket: SocketId) {
        if let Some(id) = self.remove_watcher(socket) {
            self.settle_table(id);
        }
    }

    /// Moves the spectators on, and lets the old game go. Other nodes tell of their own afresh:
    /// a count carried over might already have been withdrawn for the old game.
    pub(super) fn follow_rematch(&mut self, finished: GameId, rematch: GameId) {
        let Some(table) = self.drop_table(finished) else { return };
        if !table.watchers.is_empty() {
            self.announce(Subject::Watchers(finished));
        }
        table.watchers.into_iter().for_each(|socket| self.add_watcher(socket, rematch));
    }

    pub(super) fn set_remote_watchers(&mut self, id: GameId, node: NodeId, count: u32) {
        let Some(table) = self.tables.get_mut(&id) else { return };
        let before = if count == 0 {
            table.remote_watchers.remove(&node)
        } else {
            table.remote_watchers.insert(node, count)
        };
        if before.unwrap_or(0) != count {
            self.lobby_changed();
        }
    }

    fn add_watcher(&mut self, socket: SocketId, id: GameId) {
        if let (Some(session), Some(table)) =
            (self.sessions.get_mut(&socket), self.tables.get_mut(&id))
        {
            session.watching = Some(id);
            table.watchers.insert(socket);
            self.announce(Subject::Watchers(id));
            self.lobby_changed();
        }
    }

    pub(super) fn remove_watcher(&mut self, socket: SocketId) -> Option<GameId> {
        let id = self.sessions.get_mut(&socket)?.watching.take()?;
        self.tables.get_mut(&id)?.watchers.remove(&socket);
        self.announce(Subject::Watchers(id));
        self.lobby_changed();
        Some(id)
    }

    fn most_watched(&self) -> Option<GameId> {
        let live = self
            .tables
            .values()
            .filter(|table| !table.game.terms.private && table.game.status() == Status::Playing);
        live.min_by_key(|table| (Reverse(table.appeal()), table.game.id)).map(|table| table.game.id)
    }
}

//! Making a stored transaction the state in memory, and showing it.

use noughts_protocol::{self as wire, GameId, PlayerId, ServerMessage, Status};

use super::Hub;
use super::cache::KEEP_LOADED;
use super::jobs::Job;
use super::player::Player;
use super::table::Table;
use super::timers::Timer;
use crate::account::Account;
use crate::game::Game;
use crate::store::{PlayerChange, StoredPlayer, Transaction};

impl Hub {
    /// A lock stands from a transaction's decision until its receipt, which is what makes it
    /// free of conflicts within this process.
    pub(super) fn set_locks(&mut self, transaction: &Transaction, locked: bool) {
        for game in &transaction.games {
            if let Some(table) = self.tables.get_mut(&game.id) {
                table.locked = locked;
            }
        }
        for id in transaction.locked_players() {
            let Some(player) = self.players.get_mut(&id) else { continue };
            player.locked = locked;
            if let Some((seek, _)) = &player.seek {
                self.pools.remove(seek);
                self.lobby_changed();
            }
        }
    }

    pub(super) fn conclude(&mut self, transaction: Transaction, stored: bool, job: Job) {
        self.set_locks(&transaction, false);
        let mut games = [None; 2];
        transaction.games.iter().zip(&mut games).for_each(|(game, id)| *id = Some(game.id));
        let players: Vec<PlayerId> = transaction.locked_players().collect();
        if stored {
            self.count_move(&transaction, job);
            transaction
                .games
                .into_iter()
                .for_each(|game| self.install_game(game, transaction.replaces));
            transaction.players.into_iter().for_each(|change| self.install_player_change(change));
        }
        games.into_iter().flatten().for_each(|id| self.settle_table(id));
        players.into_iter().for_each(|id| self.settle_player(id));
    }

    fn count_move(&self, transaction: &Transaction, job: Job) {
        let is_move = |game: &Game| {
            self.tables.get(&game.id).is_some_and(|table| table.game.ply() < game.ply())
        };
        if transaction.games.iter().any(is_move) {
            let arrival = match job {
                Job::Socket(socket) => {
                    self.sessions.get(&socket).and_then(|session| session.arrival())
                }
                Job::BotMove { at, .. } => Some(at),
                Job::Timer(_) => None,
            };
            self.metrics.moves.inc();
            self.metrics
                .move_seconds
                .observe((self.now.time - arrival.unwrap_or(self.now.time)).as_secs_f64());
        }
    }

    fn install_player_change(&mut self, change: PlayerChange) {
        let id = change.player();
        match (change, self.players.get_mut(&id)) {
            (PlayerChange::Save(identity), Some(player)) => {
                let renamed =
                    (player.account.identity.name != identity.name).then(|| identity.name.clone());
                player.account.identity = identity;
                if let Some(name) = renamed {
                    self.send_to_player(
                        id,
                        &ServerMessage::Renamed { player: wire::Player { id, name } },
                    );
                }
            }
            (PlayerChange::Save(identity), None) => {
                let stored = StoredPlayer {
                    account: Account { identity, standings: Vec::new() },
                    last_game: None,
                };
                self.players.insert(id, Player::new(stored, self.now.time + KEEP_LOADED));
            }
            (PlayerChange::Rate(_, standing), Some(player)) => {
                player.account.set_standing(standing)
            }
            (PlayerChange::Rate(..), None) => {}
            (PlayerChange::Forget(_), _) => self.expel(id),
        }
    }

    /// Everything that follows from a new state is derived here from how it differs from the old.
    /// `replaces`: the player asked for a new game, which ends their seek or waiting game.
    pub(super) fn install_game(&mut self, game: Game, replaces: bool) {
        let (id, status, people) = (game.id, game.status(), game.people());
        let (previous, displaced, public) = (game.previous, game.displaced, !game.terms.private);
        let old = self.swap_in(game);
        let old_status = old.as_ref().map(Game::status);
        let seats_changed =
            old.as_ref().is_none_or(|old| old.displaced != displaced) || old_status != Some(status);
        if !seats_changed {
            return self.broadcast_game(id);
        }
        tracing::debug!(game = %id, ?status, "game");
        if public {
            self.lobby_changed();
        }
        if let (None, Some(previous)) = (&old, previous) {
            self.follow_rematch(previous, id);
        }
        let people: Vec<PlayerId> = people.collect();
        for &person in &people {
            if status == Status::Over {
                self.note_finished(person, id)
            } else {
                self.sit_down(person, id, replaces)
            }
        }
        if status == Status::Waiting {
            people.iter().for_each(|&creator| self.send_invite_to_all(creator, id));
        }
        self.broadcast_game(id);
        if (old_status, status) == (Some(Status::Waiting), Status::Over) {
            let cancelled = ServerMessage::Cancelled { game: Some(id), replaced: replaces };
            people.iter().for_each(|&creator| self.send_to_player(creator, &cancelled));
        }
        let unseated = displaced.filter(|_| old.is_some_and(|old| old.displaced.is_none()));
        if let Some(displaced) = unseated {
            self.note_finished(displaced.player, id);
        }
        // Someone who is gone stays in memory only for the sake of an unfinished game.
        if status == Status::Over || unseated.is_some() {
            let freed = people.into_iter().chain(unseated.map(|displaced| displaced.player));
            for person in freed
                .filter(|id| self.players.get(id).is_some_and(|player| player.sockets.is_empty()))
            {
                self.timers.arm(Timer::Player(person), self.now.time);
            }
        }
    }

    /// Puts the state in its table, and returns the one that it replaces.
    fn swap_in(&mut self, game: Game) -> Option<Game> {
        self.count_game(&game, 1);
        let Some(table) = self.tables.get_mut(&game.id) else {
            self.invites.extend(game.invite.map(|invite| (invite, game.id)));
            self.tables.insert(game.id, Table::new(game, self.now.time));
            return None;
        };
        let old = std::mem::replace(&mut table.game, game);
        let new = &table.game;
        if (old.ply(), old.turn_began, old.status()) != (new.ply(), new.turn_began, new.status()) {
            (table.turn_started, table.clock_held) = (self.now.time, false);
        }
        table.rematch_offer = None;
        self.count_game(&old, -1);
        Some(old)
    }

    fn count_game(&mut self, game: &Game, change: isize) {
        if !game.is_over() {
            self.census.games = self.census.games.saturating_add_signed(change);
            if game.bot().is_some() {
                self.census.bot_games = self.census.bot_games.saturating_add_signed(change);
            }
            self.metrics.games.set(self.census.games as i64);
        }
    }

    fn sit_down(&mut self, person: PlayerId, id: GameId, replaces: bool) {
        let Some(player) = self.players.get_mut(&person) else { return };
        let left = player.table.replace(id).filter(|&left| left != id);
        let watching_it = |socket: &&_| {
            self.sessions.get(*socket).is_some_and(|session| session.watching == Some(id))
        };
        let former_spectators: Vec<_> =
            player.sockets.iter().filter(watching_it).copied().collect();
        for socket in former_spectators {
            self.remove_watcher(socket);
        }
        if replaces {
            self.cancel_seek(person, true);
        } else {
            self.end_seek(person);
        }
        left.into_iter().for_each(|left| self.settle_table(left));
    }

    fn note_finished(&mut self, person: PlayerId, id: GameId) {
        if let Some(player) = self.players.get_mut(&person) {
            player.last_game = Some(id);
        }
    }
}

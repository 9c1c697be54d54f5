//! Making a stored transaction the state in memory, and showing it.

use noughts_protocol::{self as wire, GameId, PlayerId, ServerMessage, Status};

use super::Hub;
use super::jobs::Job;
use super::table::Table;
use super::timers::Timer;
use crate::account::Account;
use crate::base::time::Time;
use crate::game::Game;
use crate::store::{Key, Loaded, NodeId, PlayerChange, StoredPlayer, Transaction};

impl Hub {
    /// A lock stands from a transaction's decision until its receipt, which is what makes it
    /// free of conflicts within this process.
    pub(super) fn set_locks(&mut self, transaction: &Transaction, locked: bool) {
        for key in transaction.keys() {
            if let Key::Game(id) = key
                && let Some(table) = self.tables.get_mut(&id)
            {
                table.locked = locked;
            } else if let Key::Player(id) = key
                && let Some(player) = self.players.get_mut(&id)
            {
                player.locked = locked;
                if let Some(seek) = &player.seek {
                    self.pools.remove(seek);
                    self.lobby_changed();
                }
            }
        }
    }

    pub(super) fn conclude(&mut self, transaction: Transaction, stored: bool, job: Job) {
        self.set_locks(&transaction, false);
        if stored {
            self.count_move(&transaction, job);
            self.install(transaction, self.node);
        } else {
            transaction.keys().for_each(|key| self.settle_key(key));
        }
    }

    pub(super) fn install(&mut self, transaction: Transaction, writer: NodeId) {
        let keys: Vec<Key> = transaction.keys().collect();
        transaction
            .games
            .into_iter()
            .for_each(|game| self.install_game(game, transaction.replaces));
        transaction.players.into_iter().for_each(|change| self.install_player_change(change));
        transaction.note.into_iter().for_each(|note| self.install_note(note, writer));
        keys.into_iter().for_each(|key| self.settle_key(key));
    }

    fn settle_key(&mut self, key: Key) {
        match key {
            Key::Game(id) => self.settle_table(id),
            Key::Player(id) => self.settle_player(id),
            Key::Invite(_) => {}
        }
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
        match (change, self.players.get_mut(&id).and_then(|player| player.account.as_mut())) {
            (PlayerChange::Enrol(identity), _) => {
                let account = Account { identity, standings: Vec::new() };
                self.cache(Loaded::Player(StoredPlayer { account, last_game: None }));
            }
            (PlayerChange::Update(identity), Some(account)) => {
                let name = identity.name.clone();
                if std::mem::replace(&mut account.identity, identity).name != name {
                    self.send_to_player(
                        id,
                        &ServerMessage::Renamed { player: wire::Player::new(id, name) },
                    );
                }
            }
            (PlayerChange::Rate(_, standing), Some(account)) => account.set_standing(standing),
            (PlayerChange::Update(_) | PlayerChange::Rate(..), None) => {}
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
            for person in
                freed.filter(|id| self.players.get(id).is_some_and(|player| !player.is_online()))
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
            let mover =
                new.person(new.position.turn()).and_then(|person| self.players.get(&person));
            let waits_until = mover
                .filter(|mover| mover.excused && !new.is_over())
                .map_or(Time::ZERO, |mover| mover.gone_from);
            table.turn_started = waits_until.max(self.now.time);
            (table.clock_held, table.restored) = (waits_until > self.now.time, false);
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
        let player = self.players.entry(person).or_default();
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

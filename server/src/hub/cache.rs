//! A handler's access to games and players: as last stored, or a reason to stop and come back.

use std::time::Duration;

use noughts_protocol::{ErrorCode, GameId, Invite, PlayerId, Refusal};
use noughts_rules::Mark;

use super::Hub;
use super::jobs::Stop;
use super::player::Player;
use super::session::Caller;
use super::table::Table;
use crate::account::Account;
use crate::base::refusal::{bad_token, no_such_game, no_such_invite};
use crate::base::time::Time;
use crate::game::Game;
use crate::store::{Key, Loaded, StoredPlayer};

/// Long enough for the job that asked for it to load whatever else it needs.
pub(super) const KEEP_LOADED: Duration = Duration::from_secs(5);

impl Hub {
    /// For reading only, since a commit may be about to replace it.
    pub(super) fn shown_table(&self, id: GameId) -> Result<&Table, Stop> {
        self.tables
            .get(&id)
            .map(Box::as_ref)
            .ok_or_else(|| self.storage.fetch(Key::Game(id), no_such_game))
    }

    /// The table, unlocked, and ended first if its time had run out by `at`. That is for its steward
    /// to say, or for the node that the late player themselves has just spoken to.
    pub(super) fn current_table(
        &self,
        id: GameId,
        at: Time,
        speaker: Option<PlayerId>,
    ) -> Result<&Table, Stop> {
        let table = self.shown_table(id)?;
        if table.locked {
            return Err(Stop::Wait);
        }
        let judges = || {
            self.is_steward(table)
                || speaker.is_some() && speaker == table.game.person(table.game.position.turn())
        };
        match table
            .game
            .overdue(self.moment(table, at))
            .filter(|_| !self.storage.is_down() && judges())
        {
            Some(ended) => Err(Stop::first(self.with_results(ended)?)),
            None => Ok(table),
        }
    }

    pub(super) fn table_for(&self, caller: Caller, id: GameId) -> Result<&Table, Stop> {
        self.current_table(id, caller.at, Some(caller.player))
    }

    /// The current table and the caller's side at it.
    pub(super) fn seat_of(&self, caller: Caller, id: GameId) -> Result<(&Table, Mark), Stop> {
        let table = self.table_for(caller, id)?;
        let outsider = || Refusal::new(ErrorCode::NotAPlayer, "You are not playing in this game.");
        Ok((table, table.game.mark_of(caller.player).ok_or_else(outsider)?))
    }

    pub(super) fn require_unlocked(&self, id: PlayerId) -> Result<(), Stop> {
        if self.players.get(&id).is_some_and(|player| player.locked) {
            Err(Stop::Wait)
        } else {
            Ok(())
        }
    }

    pub(super) fn account(&self, id: PlayerId) -> Result<&Account, Stop> {
        self.require_unlocked(id)?;
        let account = self.players.get(&id).and_then(|player| player.account.as_ref());
        account.ok_or_else(|| self.storage.fetch(Key::Player(id), bad_token))
    }

    pub(super) fn resolve_invite(&self, invite: Invite) -> Result<GameId, Stop> {
        self.game_invited_to(invite)
            .ok_or_else(|| self.storage.fetch(Key::Invite(invite), no_such_invite))
    }

    /// The game that has this invite, if it is in memory.
    pub(crate) fn game_invited_to(&self, invite: Invite) -> Option<GameId> {
        self.invites.get(&invite).copied()
    }

    /// Takes in what the store found. What is already in memory is at least as new.
    pub(super) fn cache(&mut self, loaded: Loaded) {
        let keep_until = self.now.time + KEEP_LOADED;
        match loaded {
            Loaded::Player(StoredPlayer { account, last_game }) => {
                let id = account.identity.id;
                let player = self
                    .players
                    .entry(id)
                    .or_insert_with(|| Player { table: last_game, ..Player::default() });
                player.seen = player.seen.max(account.identity.seen);
                player.keep_until = keep_until;
                player.last_game = player.last_game.or(last_game);
                player.account.get_or_insert(account);
                self.settle_player(id);
            }
            Loaded::Game(game) => {
                let id = game.id;
                if let Some(invite) = game.invite {
                    self.invites.entry(invite).or_insert(id);
                }
                if !self.tables.contains_key(&id) {
                    let mut table = Table::new(*game, self.now.time);
                    table.keep_until = keep_until;
                    table.presence = Some((self.presence(&table), Time::ZERO));
                    self.tables.insert(id, table);
                    self.settle_table(id);
                }
            }
        }
    }

    /// Seats everyone again after a start, each with a fresh grace period for which their clock waits.
    pub(super) fn restore(&mut self, games: Vec<Game>) {
        for game in games {
            let (id, people) = (game.id, game.people());
            self.install_game(game, false);
            self.tables.entry(id).and_modify(|table| table.restored = true);
            people.for_each(|person| self.excuse(person));
            self.settle_table(id);
        }
    }
}

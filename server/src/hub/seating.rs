//! Opening a game and taking a seat in one.

use noughts_protocol::{ErrorCode, GameId, Invite, MarkChoice, Refusal};
use noughts_rules::{ByMark, Level, Variant};
use rand::RngExt;

use super::Hub;
use super::jobs::{Step, Stop};
use super::session::Caller;
use crate::account::Account;
use crate::base::refusal::{no_such_game, not_allowed};
use crate::game::{Game, Sitter, Terms};
use crate::store::Transaction;

/// The bot at this level as this player's opponent.
pub(super) fn bot_for(account: &Account, level: Level, variant: Variant) -> Sitter {
    Sitter::bot(level, account.standing(variant).adaptive.strength)
}

impl Hub {
    pub(super) fn create(
        &mut self,
        caller: Caller,
        terms: Terms,
        mark: MarkChoice,
        bot: Option<Level>,
    ) -> Step {
        let abandoned = self.give_up_casual_game(caller)?;
        self.require_room(bot.is_some(), abandoned.is_some())?;
        let account = self.account(caller.player)?;
        let opponent = bot.map(|level| bot_for(account, level, terms.variant));
        let sitters = self.arrange(Sitter::person(account.seat(terms.variant)), mark, opponent);
        let invite = bot.is_none().then(|| self.unused_invite());
        let game = Game::open(self.game_ids.take(), terms, invite, sitters, self.now);
        Ok(Some(new_seat(caller, abandoned, game)))
    }

    pub(super) fn join(
        &mut self,
        caller: Caller,
        invite: Option<Invite>,
        game: Option<GameId>,
    ) -> Step {
        let id = match invite {
            Some(invite) => self.resolve_invite(invite)?,
            None => game.ok_or_else(no_such_game)?,
        };
        let game = &self.table_for(caller, id)?.game;
        if game.mark_of(caller.player).is_some() {
            self.send_game(caller.socket, id);
            return Ok(None);
        }
        let abandoned = self.give_up_casual_game(caller)?;
        let guest = Sitter::person(self.account(caller.player)?.seat(game.terms.variant));
        let started = game.seat(guest, None, self.now)?;
        if game.terms.private && invite.is_none() {
            return Err(not_allowed(
                "This game is private: its seat is kept for whoever has the invite.",
            )
            .into());
        }
        Ok(Some(new_seat(caller, abandoned, started)))
    }

    pub(super) fn add_bot(&mut self, caller: Caller, id: GameId, level: Level) -> Step {
        let (table, mark) = self.seat_of(caller, id)?;
        let bot = bot_for(self.account(caller.player)?, level, table.game.terms.variant);
        let abandoned = Some(mark.other()).filter(|&opponent| self.is_gone(table, opponent));
        let game = table.game.seat(bot, abandoned, self.now)?;
        if self.bot_is_busy() {
            return Err(busy_bot().into());
        }
        let displaced = game.displaced.map(|displaced| displaced.player);
        if let Some(player) = displaced {
            self.require_unlocked(player)?;
        }
        Ok(Some(Transaction {
            seated: displaced.into_iter().collect(),
            ..Transaction::of_game(game)
        }))
    }

    /// The caller's waiting game or game against the bot, aborted to make room for something new.
    pub(super) fn give_up_casual_game(&self, caller: Caller) -> Result<Option<Game>, Stop> {
        self.require_unlocked(caller.player)?;
        let Some(id) = self.unfinished_game(caller.player).map(|game| game.id) else {
            return Ok(None);
        };
        let table = self.table_for(caller, id)?;
        if table.game.is_between_people() {
            return Err(already_playing().into());
        }
        Ok(Some(table.game.abort(self.moment(table, caller.at))))
    }

    pub(super) fn bot_is_busy(&self) -> bool {
        self.census.bot_games >= self.settings.max_bot_games
    }

    pub(super) fn require_room(&self, with_bot: bool, frees_a_game: bool) -> Result<(), Refusal> {
        if !frees_a_game && self.census.games >= self.settings.max_games {
            return Err(Refusal::new(
                ErrorCode::Unavailable,
                "The server has all the games it can hold. Try again soon.",
            ));
        }
        if with_bot && self.bot_is_busy() {
            return Err(busy_bot());
        }
        Ok(())
    }

    pub(super) fn arrange(
        &mut self,
        first: Sitter,
        mark: MarkChoice,
        second: Option<Sitter>,
    ) -> ByMark<Option<Sitter>> {
        let sitters = ByMark { x: Some(first), o: second };
        match mark {
            MarkChoice::X => sitters,
            MarkChoice::Random if self.rng.random() => sitters,
            MarkChoice::O | MarkChoice::Random => sitters.swapped(),
        }
    }

    fn unused_invite(&mut self) -> Invite {
        loop {
            let invite = Invite::from_bits(self.rng.random());
            if !self.invites.contains_key(&invite) {
                return invite;
            }
        }
    }
}

fn new_seat(caller: Caller, abandoned: Option<Game>, game: Game) -> Transaction {
    let games = abandoned.into_iter().chain([game]).collect();
    Transaction { games, seated: vec![caller.player], replaces: true, ..Transaction::default() }
}

pub(super) fn already_playing() -> Refusal {
    Refusal::new(ErrorCode::AlreadyPlaying, "You are in another game. Finish or resign it first.")
}

fn busy_bot() -> Refusal {
    Refusal::new(ErrorCode::Unavailable, "The bot has all the games it can play. Try again soon.")
}

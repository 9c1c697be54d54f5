//! Seeks: making one, ending one, and turning one into a game.

use std::time::Duration;

use noughts_protocol::{BotChoice, MarkChoice, PlayerId, ServerMessage};
use noughts_rules::Starter;

use super::Hub;
use super::jobs::{Step, Stop};
use super::session::Caller;
use super::timers::Timer;
use crate::game::{Game, Sitter, Terms};
use crate::lobby::{Kind, Seek};
use crate::refusal::not_allowed;
use crate::store::Transaction;
use crate::time::{DAY, Time, millis};

/// A longer `bot_after_ms` is cut to this.
const LONGEST_WAIT_FOR_BOT: Duration = DAY;
/// How often a seek asks again while the bot has all the games that it may.
const BUSY_BOT_RETRY: Duration = Duration::from_secs(1);

impl Hub {
    pub(super) fn seek(
        &mut self,
        caller: Caller,
        kind: Kind,
        bot: BotChoice,
        bot_after_ms: Option<u64>,
    ) -> Step {
        let abandoned = self.give_up_casual_game(caller)?;
        self.require_room(false, abandoned.is_some())?;
        if let Some(aborted) = abandoned {
            let transaction = Transaction {
                replaces: true,
                seated: vec![caller.player],
                ..Transaction::of_game(aborted)
            };
            return Err(Stop::First(transaction));
        }
        let wait = bot_after_ms
            .map_or(self.settings.bot_after, Duration::from_millis)
            .min(LONGEST_WAIT_FOR_BOT);
        let player = self.current_player(caller.player)?;
        let (table, rating) = (player.table, player.account.standing(kind.0).rating.rounded());
        let bot = match bot {
            BotChoice::None => None,
            BotChoice::Level(level) => Some((level, self.now.time + wait)),
        };
        let seek = Seek { player: caller.player, kind, rating, since: self.now.time, bot };
        self.cancel_seek(caller.player, true);
        self.players
            .entry(caller.player)
            .and_modify(|player| player.seek = Some((seek, caller.socket)));
        self.send_to_player(caller.player, &self.seeking(&seek));
        table.into_iter().for_each(|finished| self.settle_table(finished));
        self.queue_seek(seek);
        // The newcomer chooses first, so that a nearer rating beats a longer wait.
        self.timers.arm(Timer::Player(caller.player), Time::ZERO);
        Ok(None)
    }

    pub(super) fn cancel(&mut self, caller: Caller) -> Step {
        if self.current_player(caller.player)?.seek.is_some() {
            self.cancel_seek(caller.player, false);
            return Ok(None);
        }
        let too_late = || not_allowed("You have no seek or waiting game to cancel.");
        let table = self.current_table(
            self.unfinished_game(caller.player).ok_or_else(too_late)?.id,
            caller.at,
        )?;
        table.game.empty_seat().ok_or_else(too_late)?;
        Ok(Some(Transaction::of_game(table.game.abort(self.moment(table, caller.at)))))
    }

    pub(super) fn seeking(&self, seek: &Seek) -> ServerMessage {
        let bot_in_ms = seek.bot.map(|(_, at)| millis(at.saturating_sub(self.now.time)));
        ServerMessage::Seeking { variant: seek.kind.0, clock: seek.kind.1, bot_in_ms }
    }

    /// Ends the player's seek, and says whether there was one.
    pub(super) fn end_seek(&mut self, id: PlayerId) -> bool {
        let Some((seek, _)) = self.players.get_mut(&id).and_then(|player| player.seek.take())
        else {
            return false;
        };
        self.pools.remove(&seek);
        self.lobby_changed();
        true
    }

    pub(super) fn cancel_seek(&mut self, id: PlayerId, replaced: bool) {
        if self.end_seek(id) {
            self.send_to_player(id, &ServerMessage::Cancelled { game: None, replaced });
        }
    }

    /// Puts a seek in its pool, and arms it and the two whose nearest it may have become.
    pub(super) fn queue_seek(&mut self, seek: Seek) {
        if self.pools.insert(seek) {
            self.lobby_changed();
            self.pools.neighbours(&seek).for_each(|neighbour| self.arm_seek(&neighbour));
        }
        self.arm_seek(&seek);
    }

    fn arm_seek(&mut self, seek: &Seek) {
        let person_comes = self.pools.nearest(seek).map(|other| seek.meets_from(&other));
        let earliest_bot =
            if self.bot_is_busy() { self.now.time + BUSY_BOT_RETRY } else { Time::ZERO };
        let bot_comes = seek.bot.map(|(_, at)| at.max(earliest_bot));
        if let Some(at) =
            person_comes.into_iter().chain(bot_comes).min().filter(|_| !self.storage.is_down())
        {
            self.timers.arm(Timer::Player(seek.player), at);
        }
    }

    /// The game that the player's seek has come to, if it has.
    pub(super) fn match_seek(&mut self, id: PlayerId) -> Step {
        let player =
            self.players.get(&id).filter(|player| !player.locked && !self.storage.is_down());
        let Some((player, (seek, _))) = player.and_then(|player| Some((player, player.seek?)))
        else {
            return Ok(None);
        };
        let (variant, clock) = seek.kind;
        let person =
            self.pools.nearest(&seek).filter(|other| seek.meets_from(other) <= self.now.time);
        let opponent = match (person, seek.bot) {
            (Some(other), _) => {
                Sitter::person(self.current_player(other.player)?.account.seat(variant))
            }
            (None, Some((level, at))) if at <= self.now.time && !self.bot_is_busy() => {
                player.bot_opponent(level, variant)
            }
            _ => return Ok(None),
        };
        let seeker = Sitter::person(player.account.seat(variant));
        let sitters = self.arrange(seeker, MarkChoice::Random, Some(opponent));
        let terms =
            Terms { variant, clock, starter: Starter::Alternate, private: false, quick: true };
        let game = Game::open(self.game_ids.take(), terms, None, sitters, self.now);
        Ok(Some(Transaction { seated: game.people().collect(), ..Transaction::of_game(game) }))
    }
}

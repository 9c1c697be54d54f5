//! Seeks: making one, ending one, and turning one into a game.

use std::time::Duration;

use noughts_protocol::{BotChoice, MarkChoice, PlayerId, ServerMessage};
use noughts_rules::Starter;

use super::jobs::{Step, Stop};
use super::seating::bot_for;
use super::session::Caller;
use super::timers::Timer;
use super::{Hub, SocketId};
use crate::base::refusal::not_allowed;
use crate::base::time::{DAY, Time, millis};
use crate::game::{Game, Sitter, Terms};
use crate::lobby::{Kind, Seek};
use crate::store::{Note, Transaction};

/// A longer `bot_after_ms` is cut to this.
const LONGEST_WAIT_FOR_BOT: Duration = DAY;
/// How soon a seek tries again while the bot is full or the store is down.
const RETRY: Duration = Duration::from_secs(1);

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
            return Err(Stop::first(transaction));
        }
        let wait = bot_after_ms
            .map_or(self.settings.bot_after, Duration::from_millis)
            .min(LONGEST_WAIT_FOR_BOT);
        let rating = self.account(caller.player)?.standing(kind.0).rating.rounded();
        let bot = match bot {
            BotChoice::None => None,
            BotChoice::Level(level) => Some((level, self.now.time + wait)),
        };
        let Caller { player, socket, .. } = caller;
        let seek = Seek {
            player,
            kind,
            rating,
            since: self.now.time,
            bot,
            node: self.node,
            socket: socket.0,
        };
        Ok(Some(Transaction::of_note(Note::Seek { player, seek: Some(seek) })))
    }

    pub(super) fn begin_seek(&mut self, id: PlayerId, seek: Seek) {
        if self.players.entry(id).or_default().seek == Some(seek) {
            return;
        }
        self.cancel_seek(id, true);
        let player = self.players.entry(id).or_default();
        player.seek = Some(seek);
        let table = player.table;
        self.send_to_player(id, &self.seeking(&seek));
        table.into_iter().for_each(|finished| self.settle_table(finished));
        // The newcomer chooses first, so that a nearer rating beats a longer wait.
        self.timers.arm(Timer::Player(id), Time::ZERO);
    }

    pub(super) fn cancel(&mut self, caller: Caller) -> Step {
        self.require_unlocked(caller.player)?;
        if self.players.get(&caller.player).is_some_and(|player| player.seek.is_some()) {
            return Ok(Some(Transaction::of_note(Note::Seek {
                player: caller.player,
                seek: None,
            })));
        }
        let too_late = || not_allowed("You have no seek or waiting game to cancel.");
        let table =
            self.table_for(caller, self.unfinished_game(caller.player).ok_or_else(too_late)?.id)?;
        table.game.empty_seat().ok_or_else(too_late)?;
        Ok(Some(Transaction::of_game(table.game.abort(self.moment(table, caller.at)))))
    }

    pub(super) fn seeking(&self, seek: &Seek) -> ServerMessage {
        let bot_in_ms = seek.bot.map(|(_, at)| millis(at.saturating_sub(self.now.time)));
        ServerMessage::seeking(seek.kind.0, seek.kind.1, bot_in_ms)
    }

    /// Ends the player's seek, and says whether there was one.
    pub(super) fn end_seek(&mut self, id: PlayerId) -> bool {
        let Some(seek) = self.players.get_mut(&id).and_then(|player| player.seek.take()) else {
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
        if self.has_lost_socket(&seek) {
            self.pools.remove(&seek);
            let pause = if self.storage.is_down() { RETRY } else { Duration::ZERO };
            return self.timers.arm(Timer::Player(seek.player), self.now.time + pause);
        }
        if self.pools.insert(seek) {
            self.lobby_changed();
            self.pools.neighbours(&seek).for_each(|neighbour| self.arm_seek(&neighbour));
        }
        self.arm_seek(&seek);
    }

    fn has_lost_socket(&self, seek: &Seek) -> bool {
        seek.node == self.node && !self.sessions.contains_key(&SocketId(seek.socket))
    }

    fn arm_seek(&mut self, seek: &Seek) {
        if seek.node != self.node || self.storage.is_down() {
            return;
        }
        let person_comes = self.pools.nearest(seek).map(|other| seek.meets_from(&other));
        let earliest_bot = if self.bot_is_busy() { self.now.time + RETRY } else { Time::ZERO };
        let bot_comes = seek.bot.map(|(_, at)| at.max(earliest_bot));
        if let Some(at) = person_comes.into_iter().chain(bot_comes).min() {
            self.timers.arm(Timer::Player(seek.player), at);
        }
    }

    /// What the player's seek has come to, if anything: a game, or an end with its socket.
    pub(super) fn advance_seek(&mut self, id: PlayerId) -> Step {
        let player = self.players.get(&id).filter(|player| !player.locked);
        let Some(seek) =
            player.and_then(|player| player.seek).filter(|seek| seek.node == self.node)
        else {
            return Ok(None);
        };
        if self.has_lost_socket(&seek) {
            return Ok(Some(Transaction::of_note(Note::Seek { player: id, seek: None })));
        }
        let (account, (variant, clock)) = (self.account(id)?, seek.kind);
        let person =
            self.pools.nearest(&seek).filter(|other| seek.meets_from(other) <= self.now.time);
        let opponent = match (person, seek.bot) {
            _ if self.storage.is_down() => return Ok(None),
            (Some(other), _) => Sitter::person(self.account(other.player)?.seat(variant)),
            (None, Some((level, at))) if at <= self.now.time && !self.bot_is_busy() => {
                bot_for(account, level, variant)
            }
            _ => return Ok(None),
        };
        let seeker = Sitter::person(account.seat(variant));
        let sitters = self.arrange(seeker, MarkChoice::Random, Some(opponent));
        let terms =
            Terms { variant, clock, starter: Starter::Alternate, private: false, quick: true };
        let game = Game::open(self.game_ids.take(), terms, None, sitters, self.now);
        Ok(Some(Transaction { seated: game.people().collect(), ..Transaction::of_game(game) }))
    }
}

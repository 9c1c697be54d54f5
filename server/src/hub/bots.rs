//! Asking the bot to think, and taking its answer through the same door as anyone's move.

use std::time::Duration;

use noughts_bot::Skill;
use noughts_protocol::{GameId, ServerMessage};
use noughts_rules::{Cell, Level, Position};

use super::jobs::{Job, Step};
use super::session::Caller;
use super::{Effect, Hub, SocketId};
use crate::base::refusal::not_allowed;
use crate::base::time::Time;
use crate::game::Move;

/// The bot spends at most this share of its clock on a move.
const CLOCK_SHARES: u32 = 25;

/// A position for the bot to think about. The answer goes to [`Hub::thought`].
#[derive(Clone, Debug)]
pub(crate) struct Thought {
    pub game: GameId,
    pub seq: u64,
    pub purpose: Purpose,
    pub position: Position,
    pub skill: Skill,
    pub budget: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Move,
    Hint(SocketId),
}

impl Hub {
    pub(crate) fn thought(&mut self, thought: &Thought, cell: Cell) {
        let (game, ply) = (thought.game, thought.position.moves().len() as u64);
        match thought.purpose {
            Purpose::Move => {
                let chosen = Move { ply, cell: cell.0.into(), seq: Some(thought.seq) };
                self.run(Job::BotMove { game, chosen, at: self.now.time });
            }
            Purpose::Hint(socket) => {
                let Some(table) = self.tables.get_mut(&game) else { return };
                table.hint_asked = false;
                if table.game.position == thought.position {
                    self.send(socket, &ServerMessage::Hint { game, ply, cell });
                }
            }
        }
    }

    pub(super) fn bot_moves(&mut self, id: GameId, chosen: Move, at: Time) -> Step {
        if !self.tables.contains_key(&id) {
            return Ok(None);
        }
        let table = self.current_table(id, at, None)?;
        let Some((mark, _)) = table.game.bot() else { return Ok(None) };
        self.with_results(table.game.play(mark, chosen, self.moment(table, at))?).map(Some)
    }

    /// Sets the bot thinking if it is its turn and it has not been asked about this position.
    pub(super) fn ask_bot(&mut self, id: GameId) {
        let Some(table) = self.tables.get(&id) else { return };
        let game = &table.game;
        let Some((mark, level)) =
            game.bot().filter(|&(mark, _)| !game.is_over() && game.position.turn() == mark)
        else {
            return;
        };
        let question = Some((game.ply(), game.takeback_seq));
        if table.bot_asked == question || self.storage.is_down() || !self.is_steward(table) {
            return;
        }
        let left = game.clocks[mark].left;
        let affordable = game
            .running_clock()
            .map(|_| (left / CLOCK_SHARES + game.increment() / 2).min(left / 4));
        self.effects.push(Effect::Think(Box::new(Thought {
            game: id,
            seq: game.seq,
            purpose: Purpose::Move,
            position: game.position.clone(),
            skill: game.bot_strength.map_or(Skill::Level(level), Skill::Strength),
            budget: self.settings.bot_think.min(affordable.unwrap_or(Duration::MAX)),
        })));
        self.tables.entry(id).and_modify(|table| table.bot_asked = question);
    }

    pub(super) fn hint(&mut self, caller: Caller, id: GameId) -> Step {
        let (table, mark) = self.seat_of(caller, id)?;
        table.game.require_turn(mark)?;
        if table.game.bot().is_none() {
            return Err(not_allowed("Hints are for games against the bot.").into());
        }
        if table.hint_asked {
            return Err(not_allowed("A hint is already on its way.").into());
        }
        let thought = Thought {
            game: id,
            seq: table.game.seq,
            purpose: Purpose::Hint(caller.socket),
            position: table.game.position.clone(),
            skill: Skill::Level(Level::Master),
            budget: self.settings.bot_think,
        };
        self.effects.push(Effect::Think(Box::new(thought)));
        self.tables.entry(id).and_modify(|table| table.hint_asked = true);
        Ok(None)
    }
}

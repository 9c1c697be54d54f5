//! What the bot has been asked at a table.

use std::time::Duration;

use noughts_bot::Skill;
use noughts_rules::{Level, Stage};

use crate::game::Game;
use crate::hub::effect::{Purpose, SocketId, Thought};
use crate::hub::rare::Rare;

/// The bot spends at most this share of its clock on a move.
const CLOCK_SHARES: u32 = 25;

#[derive(Default)]
pub(super) struct BotSeat {
    /// The ply, takeback and stage that it was last asked to move at.
    asked_at: Option<(usize, u64, Option<Stage>)>,
    owes_hint: bool,
}

impl BotSeat {
    /// The question for the bot, if it is its turn and it has not been asked about this position.
    pub(super) fn ask_move(&mut self, game: &Game, longest: Duration) -> Option<Thought> {
        let (mark, level) = game.bot_to_move()?;
        let position = (game.ply(), game.takeback_seq, game.stage());
        if self.asked_at.replace(position) == Some(position) {
            return None;
        }
        let left = game.clocks[mark].left;
        let affordable = (left / CLOCK_SHARES + game.increment() / 2).min(left / 4);
        let budget = game.running_clock().map_or(longest, |_| longest.min(affordable));
        let skill = game.bot_strength.map_or(Skill::Level(level), Skill::Strength);
        Some(thought(game, Purpose::Move, skill, budget))
    }

    pub(super) fn ask_again(&mut self) {
        if self.asked_at.take().is_some() {
            Rare::BotAskedAgain.reached();
        }
    }

    pub(super) fn ask_hint(&mut self, game: &Game, socket: SocketId, budget: Duration) -> Thought {
        self.owes_hint = true;
        thought(game, Purpose::Hint(socket), Skill::Level(Level::Master), budget)
    }

    pub(super) fn hint_came(&mut self) {
        self.owes_hint = false;
    }

    pub(super) fn owes_hint(&self) -> bool {
        self.owes_hint
    }
}

fn thought(game: &Game, purpose: Purpose, skill: Skill, budget: Duration) -> Thought {
    Thought {
        game: game.id,
        seq: game.seq,
        purpose,
        position: game.position.clone(),
        stage: game.stage(),
        skill,
        budget,
    }
}

//! The player's record against the person at the table.

use noughts_protocol::{GameId, PlayerId, Tally};

use super::cue::Cues;
use super::event::{Answer, Effect, Query};
use super::facts::Facts;
use crate::Error;
use crate::wire::Game;

#[derive(Default)]
pub(super) struct Records {
    /// The opponent, the game and whether it was over, when the record was last asked for.
    asked: Option<(PlayerId, GameId, bool)>,
    tally: Option<Tally>,
    /// Answers yet to come. Only the last can be trusted to count the latest game.
    awaited: usize,
}

impl Records {
    pub(super) fn tally(&self) -> Option<Tally> {
        self.tally
    }

    pub(super) fn is_settled(&self) -> bool {
        self.awaited == 0
    }

    /// Asks again for each game that comes on the table, and when that ends.
    pub(super) fn follow(&mut self, shown: Option<&Game>, facts: Facts, out: &mut Cues) {
        let wanted = shown.filter(|_| facts.several).and_then(|game| {
            Some((game.person_facing(facts.me?)?.id.known()?, game.game, game.is_over()))
        });
        if std::mem::replace(&mut self.asked, wanted) != wanted {
            self.tally = None;
            if let Some((opponent, ..)) = wanted {
                self.awaited += 1;
                out.effect(Effect::Fetch(Query::Versus(opponent)));
            }
        }
    }

    /// A record that cannot be had is left out, since the game needs none.
    pub(super) fn answered(&mut self, opponent: PlayerId, answer: Result<Answer, Error>) {
        self.awaited = self.awaited.saturating_sub(1);
        if let Ok(Answer::Versus(versus)) = answer
            && self.is_settled()
            && self.asked.is_some_and(|(asked, ..)| asked == opponent)
        {
            self.tally = Some(versus.total);
        }
    }
}

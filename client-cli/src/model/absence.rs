//! What happened to the player's games while they were away. No welcome names a finished game.

use super::cue::{Cue, Cues};
use super::event::{Answer, Effect, Query};
use super::facts::Facts;
use crate::Error;
use crate::wire::Game;

/// The most finished games that are brought back at once. The profile has the others.
const MAX_MISSED: usize = 20;

#[derive(Default)]
pub(super) struct Absence {
    /// When the latest game ended of which the player has been told on this computer.
    told_ms: Option<u64>,
    history: Progress,
    is_over: bool,
}

#[derive(Default, PartialEq)]
enum Progress {
    #[default]
    Unread,
    Coming,
    Read,
}

impl Absence {
    pub(super) fn is_settled(&self) -> bool {
        self.history != Progress::Coming
    }

    /// Whether this run has caught up once. The stored chat follows a welcome at once, and so
    /// comes before the history, which is asked for only then.
    pub(super) fn is_over(&self) -> bool {
        self.is_over
    }

    pub(super) fn welcomed(&mut self, told_ms: Option<u64>) {
        (self.told_ms, self.history) = (told_ms, Progress::Unread);
    }

    pub(super) fn look_back(&mut self, facts: Facts, out: &mut Cues) {
        if let Some(me) = facts.me.filter(|_| facts.several) {
            self.history = Progress::Coming;
            out.effect(Effect::Fetch(Query::Missed(me)));
        }
    }

    /// After a failure nothing counts as told, so the next connection brings it all.
    pub(super) fn answered(&mut self, answer: Result<Answer, Error>, facts: Facts, out: &mut Cues) {
        self.is_over = true;
        let Ok(Answer::History(history)) = answer else {
            self.history = Progress::Unread;
            return;
        };
        let mut games = history.games.items;
        games.retain(|game| is_between_people(game, facts));
        let latest = games.iter().filter_map(|game| game.ended_at_ms).max().unwrap_or(0);
        // A computer that is new to the player tells of their latest game only.
        let told = self.told_ms.unwrap_or(latest.saturating_sub(1));
        let is_news = |game: &Game| game.ended_at_ms.is_some_and(|ended| ended > told);
        games.retain(|game| is_news(game) || game.proposal.is_some());
        for game in games.into_iter().take(MAX_MISSED).rev() {
            let news = is_news(&game);
            out.push(Cue::Missed(Box::new(game), news));
        }
        self.history = Progress::Read;
        self.tell(latest, out);
    }

    /// A game that ends while the client runs is shown or called, and so is no news later.
    pub(super) fn hear(&mut self, game: &Game, facts: Facts, out: &mut Cues) {
        let counts = self.history == Progress::Read && is_between_people(game, facts);
        if let Some(ended) = game.ended_at_ms.filter(|_| counts) {
            self.tell(ended, out);
        }
    }

    fn tell(&mut self, ended_ms: u64, out: &mut Cues) {
        if self.told_ms < Some(ended_ms) {
            self.told_ms = Some(ended_ms);
            out.effect(Effect::Told(ended_ms));
        }
    }
}

fn is_between_people(game: &Game, facts: Facts) -> bool {
    !game.has_empty_seat() && game.bot().is_none() && facts.mark_in(game).is_some()
}

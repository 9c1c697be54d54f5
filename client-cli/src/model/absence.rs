//! What happened to the player's games while they were away. No welcome names a finished game.

use noughts_protocol::{GameId, Reason};

use super::cue::{Cue, Cues};
use super::event::{Answer, Effect, Query, Tone};
use super::facts::Facts;
use crate::Error;
use crate::profile::Memory;
use crate::wire::Game;

/// The most finished games that are brought back at once. The profile has the others.
const MAX_MISSED: usize = 20;

#[derive(Default)]
pub(super) struct Absence {
    memory: Memory,
    /// The remembered challenges that the welcome did not name.
    vanished: Vec<GameId>,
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

    pub(super) fn welcomed(&mut self, memory: Memory, unfinished: &[GameId]) {
        let challenges = memory.challenges.iter().map(|(game, _)| *game);
        self.vanished = challenges.filter(|game| !unfinished.contains(game)).collect();
        (self.memory, self.history) = (memory, Progress::Unread);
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
        let mut memory = self.memory.clone();
        let vanished = memory.challenges.extract_if(.., |(game, _)| self.vanished.contains(game));
        let unplayed = vanished.filter(|(id, _)| games.iter().all(|game| game.game != *id));
        for (_, name) in unplayed {
            out.say(Tone::News, format!("Your challenge to {name} was declined, or has lapsed."));
        }

        let latest = games.iter().filter_map(|game| game.ended_at_ms).max().unwrap_or(0);
        // A computer that is new to the player tells of their latest game only.
        let told = memory.told_ms.unwrap_or(latest.saturating_sub(1));
        let missed = games.into_iter().filter_map(|game| {
            let news = game.ended_at_ms > Some(told) && !was_ended_by_player(&game, facts);
            (news || game.proposal.is_some()).then_some((game, news))
        });
        out.push(Cue::Missed(missed.take(MAX_MISSED).collect()));
        self.history = Progress::Read;
        memory.told_ms = memory.told_ms.max(Some(latest));
        self.keep(memory, out);
    }

    /// A game that ends while the client runs is shown or called, and so is no news later.
    pub(super) fn hear(&mut self, game: &Game, facts: Facts, out: &mut Cues) {
        let mut memory = self.memory.clone();
        if self.history == Progress::Read && is_between_people(game, facts) {
            memory.told_ms = memory.told_ms.max(game.ended_at_ms);
        }
        let stands = game.is_waiting() && facts.mark_in(game).is_some();
        match game.challenged.as_ref().filter(|_| stands) {
            Some(_) if memory.challenges.iter().any(|(id, _)| *id == game.game) => {}
            Some(seat) => memory.challenges.push((game.game, seat.name.clone())),
            None => memory.challenges.retain(|(id, _)| *id != game.game),
        }
        self.keep(memory, out);
    }

    pub(super) fn name_was_asked(&mut self, out: &mut Cues) {
        self.keep(Memory { name_asked: true, ..self.memory.clone() }, out);
    }

    fn keep(&mut self, memory: Memory, out: &mut Cues) {
        if self.memory != memory {
            self.memory = memory.clone();
            out.effect(Effect::Memorise(memory));
        }
    }
}

fn is_between_people(game: &Game, facts: Facts) -> bool {
    !game.has_empty_seat() && game.bot().is_none() && facts.mark_in(game).is_some()
}

/// Whoever made the last move, resigned or claimed saw the end, if on another device.
fn was_ended_by_player(game: &Game, facts: Facts) -> bool {
    let Some((result, mine)) = game.board.result.as_ref().zip(facts.mark_in(game)) else {
        return false;
    };
    match result.reason.known() {
        Some(Reason::Line | Reason::Full) => game.has_moved_last(mine),
        Some(Reason::Resigned) => result.winner == Some(mine.other()),
        Some(Reason::Abandoned) => result.winner == Some(mine),
        _ => false,
    }
}

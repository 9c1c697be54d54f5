//! The count of the engine's games, and the lines that tell of them.

use noughts_protocol::PlayerId;

use crate::wire::Game;
use crate::{Address, words};

#[derive(Default)]
pub(super) struct Ledger {
    won: u32,
    drawn: u32,
    lost: u32,
    lines: Vec<String>,
}

impl Ledger {
    /// Aborted games do not count.
    pub(super) fn played(&self) -> u32 {
        self.won + self.drawn + self.lost
    }

    pub(super) fn say(&mut self, line: impl ToString) {
        self.lines.push(line.to_string());
    }

    pub(super) fn take_lines(&mut self) -> Vec<String> {
        std::mem::take(&mut self.lines)
    }

    pub(super) fn began(&mut self, game: &Game, me: PlayerId, server: &Address) {
        let (terms, opponent) = (words::game_terms(game), opponent(game, me));
        self.say(format!("Playing {opponent} at {terms}: {server}/game/{}", game.game));
    }

    pub(super) fn ended(&mut self, game: &Game, me: PlayerId) {
        let mine = game.mark_of(&me.into());
        match game.board.result.as_ref().and_then(|result| result.winner) {
            _ if game.is_aborted() => {}
            None => self.drawn += 1,
            winner if winner == mine => self.won += 1,
            Some(_) => self.lost += 1,
        }
        let rating = mine.and_then(|mark| game.seat(mark)).and_then(|seat| {
            let change = seat.rating_change?;
            Some(format!(
                " Rating {} ({change:+}).",
                seat.rating.unwrap_or(words::FIRST_RATING) + change
            ))
        });
        let Ledger { won, drawn, lost, .. } = *self;
        self.say(format!(
            "Against {}: {}{} So far {won} won, {drawn} drawn, {lost} lost.",
            opponent(game, me),
            words::result(game, mine, false),
            rating.unwrap_or_default(),
        ));
    }
}

pub(super) fn opponent(game: &Game, me: PlayerId) -> String {
    let other = [&game.x, &game.o].into_iter().flatten().find(|seat| !seat.id.is(me));
    other.map_or("nobody".into(), |seat| seat.label())
}

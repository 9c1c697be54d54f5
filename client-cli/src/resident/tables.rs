//! The engine's games and invitations, and which of their states have yet to come.

use std::time::Instant;

use noughts_protocol::{Attendance, ClientMessage, GameId, PlayerId};

use super::table::Table;
use crate::wire::{Game, Presence, Request};

#[derive(Default)]
pub(super) struct Tables {
    /// The oldest first.
    all: Vec<Table>,
    /// The games whose states are due, each with whether it must be asked for.
    awaited: Vec<(GameId, bool)>,
}

pub(super) enum News<'a> {
    Began(&'a Game),
    Ended(&'a Game),
}

impl Tables {
    pub(super) fn iter(&self) -> impl Iterator<Item = &Table> {
        self.all.iter()
    }

    pub(super) fn get_mut(&mut self, game: GameId) -> Option<&mut Table> {
        self.all.iter_mut().find(|table| table.game.game == game)
    }

    pub(super) fn playing(&self) -> impl Iterator<Item = &Table> {
        self.iter().filter(|table| table.game.is_playing())
    }

    /// How many in play are not slow.
    pub(super) fn live(&self) -> usize {
        self.playing().filter(|table| !table.game.is_slow()).count()
    }

    pub(super) fn are_all_known(&self) -> bool {
        self.awaited.is_empty()
    }

    /// Asks for the states that will not come by themselves.
    pub(super) fn inquiries(&self) -> impl Iterator<Item = Request> {
        let missed = self.awaited.iter().filter(|(_, must_ask)| *must_ask);
        missed.map(|&(game, _)| ClientMessage::Watch { game: Some(game) }.into())
    }

    /// A game that the welcome leaves out has ended meanwhile, and its result must be asked for.
    pub(super) fn welcomed(&mut self, unfinished: &[GameId]) {
        self.all.retain(|table| table.game.is_playing());
        let ended =
            self.all.iter().map(|table| table.game.game).filter(|game| !unfinished.contains(game));
        self.awaited = unfinished
            .iter()
            .map(|&game| (game, false))
            .chain(ended.map(|game| (game, true)))
            .collect();
    }

    pub(super) fn see(&mut self, game: Game, me: PlayerId, now: Instant) -> Option<News<'_>> {
        let id = game.game;
        let is_first = self.awaited.extract_if(.., |(awaited, _)| *awaited == id).count() > 0;
        let state_of = |id| self.iter().map(|table| &table.game).find(|game| game.game == id);
        let is_mine = game.mark_of(&me.into()).is_some() || game.challenges(me);
        // A server that was restored from a backup uses a lower `seq` again.
        let is_stale = !is_first && state_of(id).is_some_and(|before| before.seq > game.seq);
        if !is_mine || is_stale {
            return None;
        }
        let was_playing = state_of(id).is_some_and(Game::is_playing);
        let had_next = state_of(id).is_some_and(|before| before.next.is_some());
        let next = game.next.filter(|&next| !had_next && state_of(next).is_none());
        self.awaited.extend(next.map(|next| (next, is_first)));
        match self.get_mut(id) {
            Some(table) => table.update(game, now),
            None => self.all.push(Table::new(game, me, now)),
        }
        let game = &self.get_mut(id)?.game;
        match was_playing {
            false => game.is_playing().then_some(News::Began(game)),
            true => game.is_over().then_some(News::Ended(game)),
        }
    }

    pub(super) fn hear(&mut self, presence: &Presence) {
        if let Some(table) = self.get_mut(presence.game) {
            let other = table.mine().and_then(|mine| presence.seats[mine.other()].as_ref());
            table.note_leaving(other.is_some_and(|seat| seat.is(Attendance::Gone)));
        }
    }

    pub(super) fn forget(&mut self, game: GameId) {
        self.all.retain(|table| table.game.game != game);
        self.awaited.retain(|&(awaited, _)| awaited != game);
    }

    pub(super) fn forget_invitation(&mut self, game: GameId) {
        self.all.retain(|table| table.game.game != game || table.game.is_playing());
    }

    pub(super) fn forget_closed(&mut self, now: Instant) {
        self.all.retain(|table| !table.is_closed(now));
    }
}

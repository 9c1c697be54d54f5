//! Rematch offers, which live in memory only, and the rematch itself.

use std::time::Duration;

use noughts_protocol::{GameId, Offer, Refusal};
use noughts_rules::{ByMark, Mark};

use super::Hub;
use super::jobs::{Step, Stop};
use super::play::Action;
use super::seating::{already_playing, bot_for};
use super::session::Caller;
use super::table::Table;
use crate::base::refusal::not_allowed;
use crate::base::time::{MINUTE, Time};
use crate::game::Sitter;
use crate::store::{Note, Transaction};

const OFFER_LIFETIME: Duration = MINUTE;

fn offer_note(table: &Table, offer: Option<(Mark, Time)>) -> Transaction {
    Transaction::of_note(Note::RematchOffer { game: Box::new(table.game.clone()), offer })
}

impl Hub {
    /// Offers a rematch or, with `accepting`, agrees to one that must stand.
    pub(super) fn offer_rematch(&mut self, caller: Caller, id: GameId, accepting: bool) -> Step {
        let (table, mark) = self.seat_of(caller, id)?;
        if !table.game.is_over() {
            return self.act(caller, id, Action::Offer(Offer::Rematch));
        }
        table.game.people().try_for_each(|person| self.require_unlocked(person))?;
        if table.game.next.is_none() && self.unfinished_game(caller.player).is_some() {
            return Err(already_playing().into());
        }
        self.require_rematch_possible(table, mark)?;
        let maker = table
            .rematch_offer
            .filter(|(_, lapses)| *lapses > self.now.time)
            .map(|(maker, _)| maker);
        if accepting && maker != Some(mark.other()) {
            return Err(not_allowed("Your opponent has no rematch offer standing.").into());
        }
        if maker == Some(mark.other()) || table.game.bot().is_some() {
            let sitters = self.sitters_again(table)?;
            let games = table.game.rematch(self.game_ids.take(), sitters, self.now);
            let seated = table.game.people().collect();
            return Ok(Some(Transaction { games: games.into(), seated, ..Transaction::default() }));
        }
        Ok(Some(offer_note(
            table,
            Some((mark, table.closes().min(self.now.time + OFFER_LIFETIME))),
        )))
    }

    pub(super) fn decline_rematch(&mut self, caller: Caller, id: GameId) -> Step {
        let (table, _) = self.seat_of(caller, id)?;
        if !table.game.is_over() {
            return self.act(caller, id, Action::Decline(Offer::Rematch));
        }
        table.rematch_offer.ok_or_else(|| not_allowed("No rematch offer is standing."))?;
        Ok(Some(offer_note(table, None)))
    }

    pub(super) fn lapse_rematch_offer(&mut self, id: GameId) {
        let Some(table) = self.tables.get(&id) else { return };
        let Some((maker, lapses)) = table.rematch_offer else { return };
        if lapses <= self.now.time || self.require_rematch_possible(table, maker).is_err() {
            self.set_rematch_offer(id, None);
        }
    }

    pub(super) fn set_rematch_offer(&mut self, id: GameId, offer: Option<(Mark, Time)>) {
        if let Some(table) = self.tables.get_mut(&id).filter(|table| table.rematch_offer != offer) {
            table.rematch_offer = offer;
            self.broadcast_game(id);
        }
    }

    fn require_rematch_possible(&self, table: &Table, asker: Mark) -> Result<(), Refusal> {
        let has_moved_on = |mark| {
            let player = table.game.person(mark).and_then(|person| self.players.get(&person));
            self.is_gone(table, mark) || player.is_some_and(|player| player.seek.is_some())
        };
        Err(not_allowed(if table.game.next.is_some() {
            "This game already has its rematch."
        } else if table.game.empty_seat().is_some() {
            "This game never had an opponent."
        } else if self.now.time >= table.closes() {
            "It is too late for a rematch. Start a new game."
        } else if has_moved_on(asker) {
            "You have left this game."
        } else if has_moved_on(asker.other()) {
            "Your opponent has left."
        } else {
            return Ok(());
        }))
    }

    /// The same two, with their names, ratings and the adaptive bot's strength as they are now.
    fn sitters_again(&self, table: &Table) -> Result<ByMark<Option<Sitter>>, Stop> {
        let (game, variant) = (&table.game, table.game.terms.variant);
        let mut sitters = ByMark::default();
        for mark in Mark::BOTH {
            let Some(person) = game.person(mark) else { continue };
            let account = self.account(person)?;
            sitters[mark] = Some(Sitter::person(account.seat(variant)));
            if let Some((bot_mark, level)) = game.bot() {
                sitters[bot_mark] = Some(bot_for(account, level, variant));
            }
        }
        Ok(sitters)
    }
}

//! What is on screen, and what each kind of scene makes of a deed or of news.

use std::time::Instant;

use noughts_protocol::{ClientMessage, GameId};

use super::cue::{Change, Cue, Cues, State};
use super::departures::Departures;
use super::event::{Deed, Effect, Refused};
use super::exhibit::Exhibit;
use super::facts::Facts;
use super::role::Role;
use super::seek::Seek;
use super::table::Table;
use crate::wire::{Listing, Request};

const NO_GAME: &str = "There is no game on the table.";

#[derive(Default)]
pub(crate) enum Scene {
    #[default]
    Lobby,
    Seeking(Seek),
    /// The channel, while no game is in play.
    BetweenGames,
    Table(Box<Table>),
}

impl Scene {
    pub(super) fn table(&self) -> Option<&Table> {
        if let Scene::Table(table) = self { Some(table) } else { None }
    }

    pub(super) fn table_mut(&mut self) -> Option<&mut Table> {
        if let Scene::Table(table) = self { Some(table) } else { None }
    }

    pub(super) fn table_of(&mut self, game: GameId) -> Option<&mut Table> {
        self.table_mut().filter(|table| table.game().game == game)
    }

    pub(super) fn needs_lobby(&self) -> bool {
        self.table().is_none_or(Table::is_stand_in)
    }

    /// The game on the table, to look back on.
    pub(super) fn exhibit(&self) -> Result<Exhibit, Refused> {
        let table = self.table().ok_or(NO_GAME)?;
        Exhibit::of_game(table.game(), table.role() == Role::Local)
    }

    /// The game on the table, if the player sits there waiting for an opponent.
    pub(super) fn waiting(&self) -> Option<GameId> {
        let table =
            self.table().filter(|table| table.game().is_waiting() && table.mark().is_some());
        table.map(|table| table.game().game)
    }

    /// Whether a game that was not asked for comes on screen all the same.
    pub(super) fn is_taken_by(
        &self,
        State { game, change }: &State,
        left: &Departures,
        facts: Facts,
    ) -> bool {
        let is_fresh = change.is_arrival() && !game.is_over();
        match (self, facts.is_party_to(game)) {
            (Scene::Table(table), false) => {
                let follows = table.game().next == Some(game.game) || table.role() == Role::Watcher;
                follows && change.is_arrival() && !left.include(game.game)
            }
            (_, false) => false,
            // Where a player has one game, a new one is always that one.
            (_, true) if !facts.several => is_fresh,
            // Across a drop, the word that an open game has ended the seek is lost.
            (Scene::Seeking(seek), true) if seek.has_lapsed() => {
                is_fresh && *change == Change::New && game.could_end_seek(&seek.terms)
            }
            (scene, true) => is_fresh && game.quick && matches!(scene, Scene::Seeking(_)),
        }
    }

    /// Whether a `cancelled` for this game, or for none, is about what is on screen.
    pub(super) fn ends_with(&self, game: Option<GameId>) -> bool {
        match self {
            Scene::Seeking(_) => game.is_none(),
            Scene::Table(table) => table.game().is_waiting() && game == Some(table.game().game),
            Scene::Lobby | Scene::BetweenGames => false,
        }
    }

    /// What a new socket must ask for, so that the scene goes on.
    pub(super) fn renewal(&self, facts: Facts) -> Option<Request> {
        match self {
            Scene::Seeking(seek) => Some(seek.renewal(facts)),
            // A welcome enters no finished game, and its rematch offers would go unheard.
            Scene::Table(table)
                if table.role() == Role::Watcher
                    || (facts.several && table.mark().is_some() && table.game().is_over()) =>
            {
                Some(ClientMessage::Watch { game: Some(table.game().game) }.into())
            }
            Scene::Table(_) | Scene::Lobby | Scene::BetweenGames => None,
        }
    }

    pub(super) fn act(&mut self, deed: Deed, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        let request = match (self, deed) {
            (Scene::Table(table), deed) => return table.act(deed, facts, out),
            (Scene::Seeking(seek), Deed::BotNow) => seek.with_bot_now(facts),
            (Scene::Seeking(seek), Deed::KeepWaiting) => seek.without_bot(facts),
            (_, Deed::BotNow | Deed::KeepWaiting) => {
                return Err("You are not waiting for an opponent.".into());
            }
            (Scene::Lobby | Scene::Seeking(_) | Scene::BetweenGames, _) => {
                return Err(NO_GAME.into());
            }
        };
        out.push(Cue::Wish(request));
        Ok(())
    }

    pub(super) fn quit(&self, out: &mut Cues) {
        // The opponent then need not wait for a rematch that will not come. A proposal is made to
        // outlast its maker's visit, and getting up would withdraw it.
        let table = self.table().filter(|table| !table.is_proposing());
        if let Some(game) = table.map(Table::game).filter(|game| game.is_over()) {
            out.ask(ClientMessage::Leave { game: game.game });
        }
        out.effect(Effect::Exit(Ok(())));
    }

    pub(super) fn dropped(&mut self, now: Instant) {
        match self {
            Scene::Table(table) => table.dropped(now),
            Scene::Seeking(seek) => seek.dropped(),
            Scene::Lobby | Scene::BetweenGames => {}
        }
    }

    pub(super) fn hear_lobby(&mut self, listing: &Listing, facts: Facts, out: &mut Cues) {
        match self {
            Scene::Table(table) => table.hear_lobby(listing, facts.now),
            Scene::BetweenGames if !listing.live.is_empty() && !facts.arriving => {
                out.push(Cue::Wish(ClientMessage::Watch { game: None }.into()));
            }
            Scene::BetweenGames | Scene::Lobby | Scene::Seeking(_) => {}
        }
    }
}

//! What is on screen: the lobby, a seek or a game, and which state may take the table.

use std::time::{Duration, Instant};

use noughts_protocol::{ClientMessage, ErrorCode, GameId};
use noughts_rules::{Cell, Starter, Variant};

use super::cue::{Change, Cue, Cues, State};
use super::event::{Action, Deed, Effect, Query, Refused, Tone};
use super::exhibit::Exhibit;
use super::facts::{Facts, StepsIn};
use super::local;
use super::recent::Recent;
use super::table::{Role, Table};
use crate::Error;
use crate::wire::{ChatLine, Game, Listing, Presence, Request, Terms};

const NO_GAME: &str = "There is no game on the table.";

#[derive(Default)]
pub(super) struct Stage {
    scene: Scene,
    /// Games whose late states must not bring them back.
    left: Recent<GameId>,
}

#[derive(Default)]
pub(crate) enum Scene {
    #[default]
    Lobby,
    Seeking(Seek),
    /// The channel, while no game is in play.
    BetweenGames,
    Table(Box<Table>),
}

pub(crate) struct Seek {
    pub terms: Terms,
    pub bot_at: Option<Instant>,
    /// It ended with its socket, and the server has not taken it again yet.
    lapsed: bool,
}

impl Stage {
    pub(super) fn scene(&self) -> &Scene {
        &self.scene
    }

    pub(super) fn table(&self) -> Option<&Table> {
        if let Scene::Table(table) = &self.scene { Some(table) } else { None }
    }

    pub(super) fn needs_lobby(&self) -> bool {
        self.table().is_none_or(Table::is_stand_in)
    }

    /// The game on the table, to look back on.
    pub(super) fn exhibit(&self) -> Result<Exhibit, Refused> {
        let table = self.table().ok_or(NO_GAME)?;
        Exhibit::of_game(table.game(), table.role() == Role::Local)
    }

    /// Decides what a state means for the screen. `wished` says that it is the game asked for.
    pub(super) fn receive(&mut self, state: State, wished: bool, facts: Facts, out: &mut Cues) {
        let State { game, change } = state;
        let mine = facts.mark_in(&game).is_some();
        let follows = self.table().is_some_and(|table| {
            table.game().next == Some(game.game) || (table.role() == Role::Watcher && !mine)
        });
        let calls = (mine && !game.is_over()) || (follows && !self.left.contains(&game.game));
        if self.table_of(game.game).is_some() {
            // The game that a new wish puts an end to is not worth showing.
            if !(game.is_aborted() && facts.arriving) {
                self.advance(game, facts, out);
            }
        } else if wished || (calls && change != Change::Familiar) {
            if mine && game.is_playing() && (game.quick || !wished) {
                out.push(Cue::Ring);
            }
            self.sit(game, facts, out);
        }
    }

    /// Carries on as before the link was lost, given the states of the player's unfinished games.
    pub(super) fn catch_up(&mut self, mut states: Vec<State>, facts: Facts, out: &mut Cues) {
        let seated = self.table().filter(|table| table.mark().is_some() && !table.game().is_over());
        let seated = seated.map(|table| table.game().game);
        let shown = states.extract_if(.., |state| Some(state.game.game) == seated).next();
        match (shown, states.into_iter().rfind(|state| state.change != Change::Familiar), seated) {
            (Some(State { game, .. }), ..) => {
                self.advance(game, facts, out);
                self.table_mut().into_iter().for_each(|table| table.send_pending(out));
            }
            (None, Some(State { game, .. }), _) => {
                out.push(Cue::GaveUp);
                out.push(Cue::Ring);
                return self.sit(game, Facts { arriving: false, ..facts }, out);
            }
            (None, None, Some(ended)) => out.push(Cue::Act(Action::Fetch(Query::Ending(ended)))),
            (None, None, None) => {}
        }
        out.push(Cue::Renew(match &self.scene {
            Scene::Seeking(seek) => {
                let left = seek.bot_at.map(|at| at.saturating_duration_since(facts.now));
                Some(facts.seek(seek.terms.clone(), left.map_or(StepsIn::Never, StepsIn::After)))
            }
            Scene::Table(table) if table.role() == Role::Watcher => {
                Some(ClientMessage::Watch { game: Some(table.game().game) }.into())
            }
            Scene::Table(_) | Scene::Lobby | Scene::BetweenGames => None,
        }));
    }

    pub(super) fn ended(
        &mut self,
        id: GameId,
        end: Result<Box<Game>, Error>,
        facts: Facts,
        out: &mut Cues,
    ) {
        match (self.table_of(id), end) {
            (Some(_), Ok(game)) => self.advance(game, facts, out),
            (Some(_), Err(why)) => {
                self.clear();
                out.say(Tone::News, format!("Your game ended while you were away. {why}"));
            }
            (None, _) => {}
        }
    }

    /// Goes to the lobby from something that the server no longer knows of.
    pub(super) fn clear(&mut self) {
        self.scene = Scene::Lobby;
    }

    pub(super) fn resume(
        &mut self,
        game: Option<&Game>,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        let game = game.ok_or("You have no unfinished game.")?;
        // Only the server knows how the clocks and the waits stand by now.
        let timed = game.clock.is_some() || game.claimable_in_ms != Default::default();
        let stale = timed && self.left.contains(&game.game);
        self.sit(Box::new(game.clone()), facts, out);
        if stale {
            out.ask(ClientMessage::Join { invite: None, game: Some(game.game) });
        }
        Ok(())
    }

    pub(super) fn sit_locally(
        &mut self,
        variant: Variant,
        starter: Starter,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        facts.check_free()?;
        let table = Table::new(Box::new(local::first_game(variant, starter)), Role::Local, facts)?;
        self.change(Scene::Table(Box::new(table)), facts, out);
        out.push(Cue::Seated);
        Ok(())
    }

    pub(super) fn act(&mut self, deed: Deed, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        let (seek, bot) = match (&mut self.scene, deed) {
            (Scene::Table(table), deed) => return table.act(deed, facts, out),
            (Scene::Seeking(seek), Deed::BotNow) => (seek, StepsIn::After(Duration::ZERO)),
            (Scene::Seeking(seek), Deed::KeepWaiting) => (seek, StepsIn::Never),
            (_, Deed::BotNow | Deed::KeepWaiting) => {
                return Err("You are not waiting for an opponent.".into());
            }
            (Scene::Lobby | Scene::Seeking(_) | Scene::BetweenGames, _) => {
                return Err(NO_GAME.into());
            }
        };
        out.push(Cue::Wish(facts.seek(seek.terms.clone(), bot)));
        Ok(())
    }

    pub(super) fn back(&mut self, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        facts.check_free()?;
        let waiting =
            self.table().is_some_and(|table| table.game().is_waiting() && table.mark().is_some());
        if waiting || matches!(self.scene, Scene::Seeking(_)) {
            return facts.check_up().map(|()| out.ask(ClientMessage::Cancel));
        }
        out.push(Cue::GaveUp);
        self.change(Scene::Lobby, Facts { arriving: false, ..facts }, out);
        Ok(())
    }

    pub(super) fn quit(&self, out: &mut Cues) {
        // The opponent then need not wait for a rematch that will not come.
        if let Some(game) = self.table().map(Table::game).filter(|game| game.is_over()) {
            out.ask(ClientMessage::Leave { game: game.game });
        }
        out.effect(Effect::Exit(Ok(())));
    }

    pub(super) fn seeking(
        &mut self,
        terms: Terms,
        bot_in_ms: Option<u64>,
        facts: Facts,
        out: &mut Cues,
    ) {
        let bot_at = bot_in_ms.map(|ms| facts.after_ms(ms));
        self.change(Scene::Seeking(Seek { terms, bot_at, lapsed: false }), facts, out);
    }

    pub(super) fn cancelled(
        &mut self,
        game: Option<GameId>,
        replaced: bool,
        facts: Facts,
        out: &mut Cues,
    ) {
        let shown = match &self.scene {
            Scene::Seeking(_) => game.is_none(),
            Scene::Table(table) => table.game().is_waiting() && game == Some(table.game().game),
            Scene::Lobby | Scene::BetweenGames => false,
        };
        if shown && !replaced {
            self.change(Scene::Lobby, facts, out);
        }
    }

    pub(super) fn confirmed(&mut self, request: &Request) {
        self.table_mut().into_iter().for_each(|table| table.confirmed(request));
    }

    pub(super) fn refused(
        &mut self,
        request: &Request,
        code: ErrorCode,
        facts: Facts,
        out: &mut Cues,
    ) {
        match (request, &mut self.scene) {
            (Request::Plain(ClientMessage::Watch { game: None }), _)
                if code == ErrorCode::NoSuchGame =>
            {
                self.change(Scene::BetweenGames, facts, out);
            }
            (Request::Plain(ClientMessage::Watch { game }), Scene::Table(table))
                if *game == Some(table.game().game) =>
            {
                self.clear();
            }
            (Request::Seek { .. }, Scene::Seeking(seek)) if seek.lapsed => self.clear(),
            (_, Scene::Table(table)) => table.refused(request, code, facts.now),
            (_, Scene::Lobby | Scene::Seeking(_) | Scene::BetweenGames) => {}
        }
    }

    pub(super) fn dropped(&mut self) {
        match &mut self.scene {
            Scene::Table(table) => table.dropped(),
            Scene::Seeking(seek) => seek.lapsed = true,
            Scene::Lobby | Scene::BetweenGames => {}
        }
    }

    pub(super) fn hear_lobby(&mut self, listing: &Listing, facts: Facts, out: &mut Cues) {
        match &mut self.scene {
            Scene::Table(table) => table.hear_lobby(listing, facts.now),
            Scene::BetweenGames if !listing.live.is_empty() && !facts.arriving => {
                out.push(Cue::Wish(ClientMessage::Watch { game: None }.into()));
            }
            Scene::BetweenGames | Scene::Lobby | Scene::Seeking(_) => {}
        }
    }

    pub(super) fn hear_presence(&mut self, presence: Presence, out: &mut Cues) {
        if let Some(table) = self.table_of(presence.game) {
            table.hear_presence(presence, out);
        }
    }

    pub(super) fn hear_chat(&mut self, game: GameId, line: ChatLine, facts: Facts, out: &mut Cues) {
        if let Some(table) = self.table_of(game) {
            table.hear_chat(line, facts, out);
        }
    }

    pub(super) fn hear_hint(&mut self, game: GameId, ply: usize, cell: Cell, out: &mut Cues) {
        if let Some(table) = self.table_of(game) {
            table.hear_hint(ply, cell, out);
        }
    }

    pub(super) fn tick(&mut self, facts: Facts, out: &mut Cues) {
        self.table_mut().into_iter().for_each(|table| table.tick(facts, out));
    }

    fn table_mut(&mut self) -> Option<&mut Table> {
        if let Scene::Table(table) = &mut self.scene { Some(table) } else { None }
    }

    fn table_of(&mut self, game: GameId) -> Option<&mut Table> {
        self.table_mut().filter(|table| table.game().game == game)
    }

    fn advance(&mut self, game: Box<Game>, facts: Facts, out: &mut Cues) {
        let Some(table) = self.table_mut() else { return };
        let waited = table.game().is_waiting();
        table.advance(game, facts, out);
        if waited && table.game().is_over() && table.board().moves().is_empty() {
            self.change(Scene::Lobby, facts, out);
            out.say(Tone::News, "The game was cancelled.");
        }
    }

    /// Puts a game on the table in place of whatever was there.
    fn sit(&mut self, game: Box<Game>, facts: Facts, out: &mut Cues) {
        let (id, role) = (game.game, Role::of(&game, facts));
        let mut table = match Table::new(game, role, facts) {
            Ok(table) => Box::new(table),
            Err(why) => return out.say(Tone::Refusal, why),
        };
        self.table_mut().into_iter().for_each(|old| table.inherit(old));
        self.change(Scene::Table(table), facts, out);
        while self.left.take(|&left| left == id).is_some() {}
        if role != Role::Watcher {
            out.push(Cue::Seated);
        }
    }

    /// Gets up from the table, if there is one, and tells the server where it must know.
    fn change(&mut self, scene: Scene, facts: Facts, out: &mut Cues) {
        let Scene::Table(old) = std::mem::replace(&mut self.scene, scene) else { return };
        let game = old.game().game;
        self.left.push(game);
        match (old.role(), self.table().map(Table::role)) {
            (Role::Local, _)
            | (Role::Watcher, Some(Role::Watcher))
            | (Role::Player(_), Some(Role::Player(_))) => {}
            (Role::Player(_), _) if !old.game().is_over() && !facts.arriving => {}
            (Role::Player(_) | Role::Watcher, _) => out.ask(ClientMessage::Leave { game }),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::samples::{asked, bot, classic, facts, id, read, state};

    fn shown(stage: &Stage) -> Option<GameId> {
        stage.table().map(|table| table.game().game)
    }

    fn watched(number: u64) -> Value {
        classic(number, "", json!({"x": {"id": id(7), "name": "Cy"}}))
    }

    #[test]
    fn a_game_of_the_players_takes_the_table_when_it_is_new_or_begins() {
        for (change, sits) in
            [(Change::New, true), (Change::Begun, true), (Change::Familiar, false)]
        {
            let mut stage = Stage::default();
            stage.receive(
                state(classic(1, "", json!({})), change),
                false,
                facts(),
                &mut Cues::default(),
            );
            assert_eq!(shown(&stage), sits.then_some(id(1)), "{change:?}");
        }
    }

    #[test]
    fn a_watcher_follows_the_server_but_not_back_to_a_game_that_was_left() {
        let (mut stage, out) = (Stage::default(), &mut Cues::default());
        for (number, wished) in [(1, true), (2, false), (1, false)] {
            stage.receive(state(watched(number), Change::New), wished, facts(), out);
        }
        assert_eq!(shown(&stage), Some(id(2)));
        stage.back(facts(), out).unwrap();
        assert_eq!(asked(out), [json!({"type": "leave", "game": id(2)})]);
    }

    #[test]
    fn among_several_games_the_one_on_the_table_stays_there_after_a_drop() {
        let (mut stage, out) = (Stage::default(), &mut Cues::default());
        stage.resume(Some(&read(classic(1, "", json!({})))), facts(), out).unwrap();
        let moved = state(classic(1, "a1", json!({})), Change::Familiar);
        stage.catch_up(vec![moved, state(classic(2, "", json!({})), Change::New)], facts(), out);
        assert_eq!((shown(&stage), stage.table().unwrap().board().moves().len()), (Some(id(1)), 1));
    }

    #[test]
    fn a_timed_game_is_asked_for_again_when_the_player_comes_back_to_it() {
        let (mut stage, out) = (Stage::default(), &mut Cues::default());
        let clock = json!({"initial_ms": 60_000, "x_ms": 5000, "o_ms": 7000});
        let game = read(classic(1, "", json!({"o": bot(), "clock": clock})));
        stage.resume(Some(&game), facts(), out).unwrap();
        stage.back(facts(), out).unwrap();
        assert!(asked(out).is_empty());
        stage.resume(Some(&game), facts(), out).unwrap();
        assert_eq!(asked(out), [json!({"type": "join", "game": id(1)})]);
    }
}

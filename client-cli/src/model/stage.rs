//! Moves tables between the screen and the side, as states come and the player asks.

use std::time::Instant;

use noughts_protocol::{ClientMessage, ErrorCode, GameId, Offer, PlayerId, Refusal};
use noughts_rules::Cell;

use super::agenda;
use super::aside::Aside;
use super::cue::{Change, Cue, Cues, State};
use super::departures::Departures;
use super::event::{Action, Deed, Query, Refused, Tone};
use super::facts::Facts;
use super::local;
use super::role::Role;
use super::scene::Scene;
use super::seek::{self, Seek};
use super::table::Table;
use crate::wire::{ChatLine, Game, Listing, Presence, Request, Terms};
use crate::{Error, Play};

#[derive(Default)]
pub(super) struct Stage {
    scene: Scene,
    aside: Aside,
    departures: Departures,
}

impl Stage {
    pub(super) fn scene(&self) -> &Scene {
        &self.scene
    }

    pub(super) fn aside(&self) -> &Aside {
        &self.aside
    }

    pub(super) fn number_rows(&mut self, rows_up: bool) {
        if let Some(table) = self.scene.table_mut() {
            table.number_rows(rows_up);
        }
    }

    pub(super) fn table(&self) -> Option<&Table> {
        self.scene.table()
    }

    /// The one on screen comes first.
    fn tables(&self) -> impl Iterator<Item = &Table> {
        self.table().into_iter().chain(self.aside.iter())
    }

    /// The player's own games, with the one on the table, the most pressing first.
    pub(super) fn agenda(&self, now: Instant) -> Vec<&Table> {
        agenda::listed(self.tables(), now)
    }

    /// The unfinished game with this person: the one on the table, else the most pressing.
    pub(super) fn game_with(&self, person: PlayerId, now: Instant) -> Option<GameId> {
        let mut games = self.table().into_iter().chain(self.agenda(now)).map(Table::game);
        let seats = |game: &&Game| game.is_playing() && game.mark_of(&person.into()).is_some();
        games.find(seats).map(|game| game.game)
    }

    /// The unfinished game against the bot, if the player has moved in it.
    pub(super) fn practice(&self) -> Option<GameId> {
        let is_under_way = |table: &Table| table.game().is_playing() && !table.is_new_to_player();
        let table = self.tables().find(|table| table.is_against_bot() && is_under_way(table));
        table.map(|table| table.game().game)
    }

    pub(super) fn deadline(&self, now: Instant) -> Option<Instant> {
        self.tables().filter_map(|table| table.deadline(now)).min()
    }

    /// Lets go of the games put aside that are neither the player's any longer, nor seen to end.
    pub(super) fn prune(&mut self, is_unfinished: impl Fn(GameId) -> bool) {
        let next = self.table().and_then(|table| table.game().next);
        self.aside.retain(|table| {
            let (game, is_party) = (table.game(), table.role() != Role::Watcher);
            (game.is_over() && is_party) || is_unfinished(game.game) || next == Some(game.game)
        });
    }

    /// Decides what a state means for the screen. `wished` says that it is the game asked for.
    pub(super) fn receive(&mut self, state: State, wished: bool, facts: Facts, out: &mut Cues) {
        let (id, mine) = (state.game.game, facts.mark_in(&state.game).is_some());
        let follows = self.table().and_then(Table::successor).is_some_and(|(next, _)| next == id);
        if state.game.is_aborted() && self.practice() == Some(id) && facts.several {
            out.say(Tone::News, "Your earlier game against the bot has ended unfinished.");
        }
        if self.scene.table_of(id).is_some() {
            // The game that a new wish puts an end to is not worth showing.
            if !(state.game.is_aborted() && facts.arriving) {
                self.advance(state.game, facts, out);
            }
        } else if follows && !wished {
            self.aside
                .file(state.game, facts)
                .err()
                .into_iter()
                .for_each(|why| out.say(Tone::Refusal, why));
        } else if wished || self.scene.is_taken_by(&state, &self.departures, facts) {
            if mine && state.game.is_playing() && (state.game.quick || !wished) {
                out.push(Cue::Ring);
            }
            self.sit(state.game, facts, out);
        } else {
            let game = &state.game;
            let stands = !game.is_over() || game.has_offer(Offer::Rematch);
            let is_new = state.change == Change::New && facts.is_party_to(game) && stands;
            if let Some(table) = self.scene.table_mut().filter(|_| is_new && mine) {
                table.hear_of_newer(game, facts);
            }
            if is_new || self.aside.get(id).is_some() {
                self.refresh(state.game, facts, out);
            }
        }
        self.follow_rematch(facts, out);
    }

    /// Brings a game of the player's up to date where it is, and calls them if that is elsewhere.
    pub(super) fn refresh(&mut self, game: Box<Game>, facts: Facts, out: &mut Cues) {
        if self.scene.table_of(game.game).is_some() {
            return self.advance(game, facts, out);
        }
        match self.aside.file(game, facts) {
            Ok(Some(call)) if facts.several && !facts.starting => out.call(call),
            Ok(_) => {}
            Err(why) => out.say(Tone::Refusal, why),
        }
    }

    pub(super) fn recall(&mut self, mut games: Vec<(Game, bool)>, facts: Facts, out: &mut Cues) {
        games.retain(|(game, _)| facts.shown != Some(game.game));
        self.aside.recall(games, facts, out);
    }

    /// Carries on as before the link was lost, once the player's unfinished games are refreshed.
    pub(super) fn catch_up(
        &mut self,
        states: &[State],
        wished: Option<GameId>,
        facts: Facts,
        out: &mut Cues,
    ) {
        let stands =
            |table: &Table| states.iter().any(|state| state.game.game == table.game().game);
        let resend = |table: &mut Table, out: &mut Cues| {
            if stands(table) {
                table.send_pending(out);
            }
        };
        self.scene.table_mut().into_iter().for_each(|table| resend(table, out));
        self.aside.each(out, resend);

        let is_another = |id: &GameId| facts.shown != Some(*id);
        let unasked =
            states.iter().rfind(|state| self.scene.is_taken_by(state, &self.departures, facts));
        if let Some(arrived) = wished.or(unasked.map(|state| state.game.game)).filter(is_another) {
            if let (None, Some(state), Scene::Seeking(_)) = (wished, unasked, &self.scene) {
                seek::tell_of_open_seat(&state.game, facts, out);
            }
            out.push(Cue::GaveUp);
            out.push(Cue::Ring);
            return self.bring(arrived, Facts { arriving: false, ..facts }, out);
        }
        let own =
            self.table().filter(|table| matches!(table.role(), Role::Player(_) | Role::Challenged));
        if let Some(ended) = own.filter(|table| !table.game().is_over() && !stands(table)) {
            out.push(Cue::Act(Action::Fetch(Query::Ending(ended.game().game))));
        }
        out.push(Cue::Renew(self.scene.renewal(facts)));
    }

    pub(super) fn ended(
        &mut self,
        id: GameId,
        end: Result<Box<Game>, Error>,
        facts: Facts,
        out: &mut Cues,
    ) {
        match (self.scene.table_of(id), end) {
            (Some(_), Ok(game)) => {
                self.advance(game, facts, out);
                self.follow_rematch(facts, out);
            }
            (Some(table), Err(_)) if table.game().is_waiting() && facts.personal => {
                self.clear();
                out.say(Tone::News, "That game no longer stands.");
            }
            (Some(_), Err(why)) => {
                self.clear();
                out.say(Tone::News, format!("Your game ended while you were away. {why}"));
            }
            (None, _) => {}
        }
    }

    /// Goes to the lobby from something that the server no longer knows of.
    fn clear(&mut self) {
        self.scene = Scene::Lobby;
    }

    /// Forgets every table, since they were another player's.
    pub(super) fn clear_all(&mut self) {
        *self = Stage::default();
    }

    pub(super) fn open(
        &mut self,
        game: GameId,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        if self.scene.table_of(game).is_some() {
            out.push(Cue::Uncover);
            return Ok(());
        }
        self.aside.get(game).ok_or("That game is no longer among yours.")?;
        if self
            .table()
            .is_some_and(|table| table.role() == Role::Local && table.game().is_playing())
        {
            return Err("The game at this keyboard is not kept. Finish or leave it first.".into());
        }
        if matches!(self.scene, Scene::Seeking(_)) {
            out.ask(ClientMessage::Cancel);
        }
        out.push(Cue::GaveUp);
        self.bring(game, Facts { arriving: false, ..facts }, out);
        Ok(())
    }

    pub(super) fn next(&mut self, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        let next = agenda::next(&self.agenda(facts.now), facts.shown, facts.now);
        self.open(next.inspect_err(|_| out.push(Cue::Uncover))?, facts, out)
    }

    pub(super) fn resume(&mut self, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        let games = self.agenda(facts.now).into_iter().map(|table| table.game().game);
        let game = games.min_by_key(|&id| facts.shown == Some(id));
        self.open(game.ok_or("You have no unfinished game.")?, facts, out)
    }

    pub(super) fn sit_locally(
        &mut self,
        play: Play,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        facts.check_free()?;
        let table = Table::new(Box::new(local::first_game(play)?), Role::Local, facts)?;
        self.change(Scene::Table(Box::new(table)), facts, out);
        out.push(Cue::Seated);
        Ok(())
    }

    pub(super) fn act(&mut self, deed: Deed, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        let meanwhile = self.scene.waiting().filter(|_| facts.several).and(self.practice());
        match self.stand_in().or(meanwhile).filter(|_| deed == Deed::BotNow) {
            Some(game) => self.open(game, facts, out),
            None => self.scene.act(deed, facts, out),
        }
    }

    /// A seek ends with its screen. A waiting game does so only where a player has one game.
    pub(super) fn back(&mut self, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        facts.check_free()?;
        if matches!(self.scene, Scene::Seeking(_))
            || (self.scene.waiting().is_some() && !facts.several)
        {
            return facts.check_up().map(|()| out.ask(ClientMessage::Cancel));
        }
        out.push(Cue::GaveUp);
        self.change(Scene::Lobby, Facts { arriving: false, ..facts }, out);
        Ok(())
    }

    pub(super) fn withdraw(&mut self, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        match self.scene.waiting().filter(|_| facts.several) {
            Some(game) => facts.check_up().map(|()| out.ask(ClientMessage::Resign { game })),
            None => self.back(facts, out),
        }
    }

    /// The bot's game that was left standing for the seek on screen. Another would end it.
    pub(super) fn stand_in(&self) -> Option<GameId> {
        let Scene::Seeking(seek) = &self.scene else { return None };
        self.aside.stand_in(&seek.terms)
    }

    pub(super) fn seeking(
        &mut self,
        terms: Terms,
        bot_in_ms: Option<u64>,
        facts: Facts,
        out: &mut Cues,
    ) {
        // A seek that was made on another device is that device's to show, and to end.
        if facts.several && !facts.arriving && !matches!(self.scene, Scene::Seeking(_)) {
            return;
        }
        self.change(Scene::Seeking(Seek::new(terms, bot_in_ms, facts)), facts, out);
    }

    pub(super) fn cancelled(
        &mut self,
        game: Option<GameId>,
        replaced: bool,
        facts: Facts,
        out: &mut Cues,
    ) {
        if self.scene.ends_with(game) && !replaced {
            self.change(Scene::Lobby, facts, out);
        }
    }

    pub(super) fn confirmed(&mut self, request: &Request, facts: Facts, out: &mut Cues) {
        self.scene.table_mut().into_iter().for_each(|table| table.confirmed(request, facts, out));
    }

    pub(super) fn refused(
        &mut self,
        request: &Request,
        refusal: &Refusal,
        facts: Facts,
        out: &mut Cues,
    ) {
        self.aside.each(out, |table, _| table.refused(request, refusal, facts.now));
        match (request, &mut self.scene) {
            (Request::Plain(ClientMessage::Watch { game: None }), _)
                if refusal.code == ErrorCode::NoSuchGame =>
            {
                self.change(Scene::BetweenGames, facts, out);
            }
            (Request::Plain(ClientMessage::Watch { game }), Scene::Table(table))
                if *game == Some(table.game().game) =>
            {
                self.clear();
            }
            (Request::Seek { .. }, Scene::Seeking(seek)) if seek.has_lapsed() => self.clear(),
            (_, Scene::Table(table)) => table.refused(request, refusal, facts.now),
            (_, Scene::Lobby | Scene::Seeking(_) | Scene::BetweenGames) => {}
        }
    }

    pub(super) fn dropped(&mut self, now: Instant, out: &mut Cues) {
        self.aside.each(out, |table, _| table.dropped(now));
        self.scene.dropped(now);
    }

    pub(super) fn hear_lobby(&mut self, listing: &Listing, facts: Facts, out: &mut Cues) {
        self.scene.hear_lobby(listing, facts, out);
    }

    pub(super) fn hear_presence(&mut self, presence: &Presence, out: &mut Cues) {
        match self.scene.table_of(presence.game) {
            Some(table) => table.hear_presence(presence, out),
            None => self.aside.hear_presence(presence),
        }
    }

    /// A line that is not `live` may be one that the server stored, and that was read long ago.
    pub(super) fn hear_chat(
        &mut self,
        game: GameId,
        line: &ChatLine,
        live: bool,
        facts: Facts,
        out: &mut Cues,
    ) {
        if let Some(table) = self.scene.table_of(game) {
            table.hear_chat(line, facts, out);
        } else if let Some(notice) = self.aside.hear_chat(game, line, facts).filter(|_| live) {
            out.say(Tone::News, notice);
        }
    }

    pub(super) fn hear_hint(&mut self, game: GameId, ply: usize, cell: Cell, out: &mut Cues) {
        if let Some(table) = self.scene.table_of(game) {
            table.hear_hint(ply, cell, out);
        }
    }

    pub(super) fn tick(&mut self, facts: Facts, out: &mut Cues) {
        self.scene.table_mut().into_iter().for_each(|table| table.tick(facts, out));
        self.aside.each(out, |table, out| table.tick(facts, out));
        self.follow_rematch(facts, out);
    }

    fn advance(&mut self, game: Box<Game>, facts: Facts, out: &mut Cues) {
        let Some(table) = self.scene.table_mut() else { return };
        let waited = table.game().is_waiting();
        table.advance(game, facts, out);
        if waited && table.game().is_over() && table.board().moves().is_empty() {
            self.change(Scene::Lobby, facts, out);
            out.say(Tone::News, "The game was cancelled.");
        }
    }

    fn follow_rematch(&mut self, facts: Facts, out: &mut Cues) {
        let due = self.table().and_then(Table::successor).filter(|&(_, from)| from <= facts.now);
        if let Some(next) = due.and_then(|(next, _)| self.aside.get(next)) {
            if next.mark().is_some() {
                out.push(Cue::Ring);
            }
            self.bring(next.game().game, facts, out);
        }
    }

    /// Puts a game on the table in place of whatever was there.
    fn sit(&mut self, game: Box<Game>, facts: Facts, out: &mut Cues) {
        let id = game.game;
        match self.aside.file(game, facts) {
            Ok(_) => self.bring(id, facts, out),
            Err(why) => out.say(Tone::Refusal, why),
        }
    }

    /// The same, for one that lies aside.
    fn bring(&mut self, game: GameId, facts: Facts, out: &mut Cues) {
        let Some(mut table) = self.aside.take(game) else { return };
        self.table().into_iter().for_each(|old| table.inherit(old));
        let role = table.role();
        self.change(Scene::Table(Box::new(table)), facts, out);
        self.scene.table_mut().into_iter().for_each(|table| table.come_on_screen(out));
        self.departures.returned(game);
        if role != Role::Watcher {
            out.push(Cue::Seated);
        }
    }

    /// Gets up from the table, if there is one, and tells the server where it must know.
    fn change(&mut self, scene: Scene, facts: Facts, out: &mut Cues) {
        let Scene::Table(mut old) = std::mem::replace(&mut self.scene, scene) else { return };
        if self.departures.get_up(&old, self.scene.table().map(Table::role), facts, out) {
            old.leave_screen();
            self.aside.put(*old);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::samples::{asked, classic, facts, id, state};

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
}

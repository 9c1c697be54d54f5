//! What is on screen: the lobby, a seek or a game, and which of the games may take the table.

use std::time::{Duration, Instant};

use noughts_protocol::{ClientMessage, ErrorCode, GameId, Offer, PlayerId};
use noughts_rules::{Cell, Starter, Variant};

use super::agenda::{self, Need};
use super::aside::Aside;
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
    aside: Aside,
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

    /// The player's own games, with the one on the table, the most pressing first.
    pub(super) fn agenda(&self, now: Instant) -> Vec<&Table> {
        agenda::listed(self.table().into_iter().chain(self.aside.iter()), now)
    }

    /// The unfinished game with this person: the one on the table, else the most pressing.
    pub(super) fn game_with(&self, person: PlayerId, now: Instant) -> Option<GameId> {
        let mut games = self.table().into_iter().chain(self.agenda(now)).map(Table::game);
        let seats = |game: &&Game| game.is_playing() && game.mark_of(&person.into()).is_some();
        games.find(seats).map(|game| game.game)
    }

    pub(super) fn deadline(&self, now: Instant) -> Option<Instant> {
        let tables = self.table().into_iter().chain(self.aside.iter());
        tables.filter_map(|table| table.deadline(now)).min()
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
        if self.table_of(id).is_some() {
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
        } else if wished || self.is_taken_by(&state, facts) {
            if mine && state.game.is_playing() && (state.game.quick || !wished) {
                out.push(Cue::Ring);
            }
            self.sit(state.game, facts, out);
        } else {
            let game = &state.game;
            let stands = !game.is_over() || game.has_offer(Offer::Rematch);
            let is_new = state.change == Change::New && facts.is_party_to(game) && stands;
            if is_new || self.aside.get(id).is_some() {
                self.refresh(state.game, facts, out);
            }
        }
        self.follow_rematch(facts, out);
    }

    /// Whether a game that was not asked for comes on screen all the same.
    fn is_taken_by(&self, State { game, change }: &State, facts: Facts) -> bool {
        let is_fresh = change.is_arrival() && !game.is_over();
        match (&self.scene, facts.is_party_to(game)) {
            (Scene::Table(table), false) => {
                let follows = table.game().next == Some(game.game) || table.role() == Role::Watcher;
                follows && change.is_arrival() && !self.left.contains(&game.game)
            }
            (_, false) => false,
            // Where a player has one game, a new one is always that one.
            (_, true) if !facts.several => is_fresh,
            (scene, true) => is_fresh && game.quick && matches!(scene, Scene::Seeking(_)),
        }
    }

    /// Brings a game of the player's up to date where it is, and calls them if that is elsewhere.
    pub(super) fn refresh(&mut self, game: Box<Game>, facts: Facts, out: &mut Cues) {
        if self.table_of(game.game).is_some() {
            return self.advance(game, facts, out);
        }
        match self.aside.file(game, facts) {
            Ok(Some(call)) if facts.several && !facts.starting => out.call(call),
            Ok(_) => {}
            Err(why) => out.say(Tone::Refusal, why),
        }
    }

    pub(super) fn recall(&mut self, game: Box<Game>, news: bool, facts: Facts, out: &mut Cues) {
        if self.table_of(game.game).is_none() {
            self.aside.recall(game, news, facts, out);
        }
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
        self.table_mut().into_iter().for_each(|table| resend(table, out));
        self.aside.each(out, resend);

        let is_another = |id: &GameId| facts.shown != Some(*id);
        let unasked = states.iter().rfind(|state| self.is_taken_by(state, facts));
        if let Some(arrived) = wished.or(unasked.map(|state| state.game.game)).filter(is_another) {
            out.push(Cue::GaveUp);
            out.push(Cue::Ring);
            return self.bring(arrived, Facts { arriving: false, ..facts }, out);
        }
        let own =
            self.table().filter(|table| matches!(table.role(), Role::Player(_) | Role::Challenged));
        if let Some(ended) = own.filter(|table| !table.game().is_over() && !stands(table)) {
            out.push(Cue::Act(Action::Fetch(Query::Ending(ended.game().game))));
        }
        out.push(Cue::Renew(match &self.scene {
            Scene::Seeking(seek) => {
                let left = seek.bot_at.map(|at| at.saturating_duration_since(facts.now));
                Some(facts.seek(seek.terms.clone(), left.map_or(StepsIn::Never, StepsIn::After)))
            }
            // A welcome enters no finished game, and its rematch offers would go unheard.
            Scene::Table(table)
                if table.role() == Role::Watcher
                    || (facts.several && table.mark().is_some() && table.game().is_over()) =>
            {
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
            (Some(_), Ok(game)) => {
                self.advance(game, facts, out);
                self.follow_rematch(facts, out);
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
        if self.table_of(game).is_some() {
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

    /// Goes round the games that need the player, and from the last of them back to the bot.
    pub(super) fn next(&mut self, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        let agenda = self.agenda(facts.now);
        let needs = agenda.iter().map(|table| (Need::of(table, facts.now), table.game().game));
        let due: Vec<_> = needs.clone().filter(|(need, _)| need.is_due()).collect();
        let after = due.iter().position(|(_, id)| facts.shown == Some(*id)).map_or(0, |at| at + 1);
        let round = due[after..].iter().chain(&due).copied();
        let mut round = round.chain(needs.filter(|(need, _)| *need == Need::Practice));
        let Some((_, game)) = round.find(|(_, id)| facts.shown != Some(*id)) else {
            out.push(Cue::Uncover);
            return Err(format!("No {}game needs you.", if after > 0 { "other " } else { "" }));
        };
        self.open(game, facts, out)
    }

    pub(super) fn resume(&mut self, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        let games = self.agenda(facts.now).into_iter().map(|table| table.game().game);
        let game = games.min_by_key(|&id| facts.shown == Some(id));
        self.open(game.ok_or("You have no unfinished game.")?, facts, out)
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
        if let Some(game) = self.stand_in().filter(|_| deed == Deed::BotNow) {
            return self.open(game, facts, out);
        }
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

    /// A seek ends with its screen. A waiting game does so only where a player has one game.
    pub(super) fn back(&mut self, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        facts.check_free()?;
        if matches!(self.scene, Scene::Seeking(_)) || (self.waiting().is_some() && !facts.several) {
            return facts.check_up().map(|()| out.ask(ClientMessage::Cancel));
        }
        out.push(Cue::GaveUp);
        self.change(Scene::Lobby, Facts { arriving: false, ..facts }, out);
        Ok(())
    }

    pub(super) fn withdraw(&mut self, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        match self.waiting().filter(|_| facts.several) {
            Some(game) => facts.check_up().map(|()| out.ask(ClientMessage::Resign { game })),
            None => self.back(facts, out),
        }
    }

    /// The bot's game that was left standing for the seek on screen. Another would end it.
    pub(super) fn stand_in(&self) -> Option<GameId> {
        let Scene::Seeking(seek) = &self.scene else { return None };
        let games = self.aside.iter().filter(|table| table.is_stand_in()).map(Table::game);
        games
            .filter(|game| game.is_playing() && game.terms() == seek.terms)
            .map(|game| game.game)
            .next()
    }

    /// The game on the table, if the player sits there waiting for an opponent.
    fn waiting(&self) -> Option<GameId> {
        let table =
            self.table().filter(|table| table.game().is_waiting() && table.mark().is_some());
        table.map(|table| table.game().game)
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
        // A seek that was made on another device takes nobody away from a game here.
        if facts.several && !facts.arriving && self.table().is_some() {
            return;
        }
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

    /// Says what became of a challenge, whose last state has come already.
    pub(super) fn tell_of_challenge(&self, game: GameId, declined: bool, out: &mut Cues) {
        let Some(table) = self.aside.get(game).filter(|table| table.game().challenged.is_some())
        else {
            return;
        };
        let name = table.other_name();
        match (table.role(), declined) {
            (Role::Challenged, true) => {
                out.say(Tone::News, format!("You declined to play {name}."))
            }
            (Role::Challenged, false) => {
                out.say(Tone::News, format!("The challenge from {name} no longer stands."));
            }
            (_, true) => out.say(Tone::News, format!("{name} declined your challenge.")),
            (_, false) => {}
        }
    }

    pub(super) fn confirmed(&mut self, request: &Request, out: &mut Cues) {
        self.table_mut().into_iter().for_each(|table| table.confirmed(request, out));
    }

    pub(super) fn refused(
        &mut self,
        request: &Request,
        code: ErrorCode,
        facts: Facts,
        out: &mut Cues,
    ) {
        self.aside.each(out, |table, _| table.refused(request, code, facts.now));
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

    pub(super) fn dropped(&mut self, out: &mut Cues) {
        self.aside.each(out, |table, _| table.dropped());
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

    pub(super) fn hear_presence(&mut self, presence: &Presence, out: &mut Cues) {
        self.at(presence.game, out, |table, out| table.hear_presence(presence, out));
    }

    pub(super) fn hear_chat(
        &mut self,
        game: GameId,
        line: &ChatLine,
        facts: Facts,
        out: &mut Cues,
    ) {
        self.at(game, out, |table, out| table.hear_chat(line, facts, out));
    }

    pub(super) fn hear_hint(&mut self, game: GameId, ply: usize, cell: Cell, out: &mut Cues) {
        if let Some(table) = self.table_of(game) {
            table.hear_hint(ply, cell, out);
        }
    }

    pub(super) fn tick(&mut self, facts: Facts, out: &mut Cues) {
        self.table_mut().into_iter().for_each(|table| table.tick(facts, out));
        self.aside.each(out, |table, out| table.tick(facts, out));
        self.follow_rematch(facts, out);
    }

    /// Works on a game's table, whether it is on screen or not.
    fn at(&mut self, game: GameId, out: &mut Cues, work: impl Fn(&mut Table, &mut Cues)) {
        self.table_of(game).into_iter().for_each(|table| work(table, out));
        self.aside.each(out, |table, out| {
            if table.game().game == game {
                work(table, out);
            }
        });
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
        self.table_mut().into_iter().for_each(|table| table.come_on_screen(out));
        while self.left.take(|&left| left == game).is_some() {}
        if role != Role::Watcher {
            out.push(Cue::Seated);
        }
    }

    /// Gets up from the table, if there is one, and tells the server where it must know.
    fn change(&mut self, scene: Scene, facts: Facts, out: &mut Cues) {
        let Scene::Table(mut old) = std::mem::replace(&mut self.scene, scene) else { return };
        let (game, role) = (old.game().game, old.role());
        self.left.push(game);
        let unplayed = old.game().has_empty_seat();
        let leaves = match (role, self.table().map(Table::role)) {
            (Role::Local | Role::Challenged, _)
            | (Role::Watcher, Some(Role::Watcher))
            | (Role::Player(_), Some(Role::Player(_) | Role::Challenged)) => false,
            (Role::Watcher, _) => true,
            // To get up would end the player's own offer of a rematch.
            (Role::Player(_), _) if facts.several => {
                old.game().is_over() && !unplayed && !old.is_asking(facts.now)
            }
            (Role::Player(_), _) => old.game().is_over() || facts.arriving,
        };
        if leaves {
            out.ask(ClientMessage::Leave { game });
        }
        // Nothing more is heard of a game that was left, but a slow one's proposal stands.
        let is_done = old.game().is_over() && (!facts.several || (leaves && !old.game().is_slow()));
        if matches!(role, Role::Player(_) | Role::Challenged) && !is_done {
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

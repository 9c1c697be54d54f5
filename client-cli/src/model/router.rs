//! Hands each event and cue to the parts that it concerns, and has no rule of its own.

mod backdrop;

use std::time::Instant;

use super::absence::Absence;
use super::attention::Attention;
use super::channel::Channel;
use super::cue::{Cue, Cues};
use super::event::{Action, Effect, Event, Query, Refused, Tone};
use super::exhibit::Exhibit;
use super::facts::Facts;
use super::games::Games;
use super::hosting::Hosting;
use super::link::Link;
use super::lobby::Lobby;
use super::naming::Naming;
use super::organising::Organising;
use super::pages::{Page, Pages};
use super::people::People;
use super::preferences::Preferences;
use super::records::Records;
use super::rewind::Rewind;
use super::scene::Scene;
use super::stage::Stage;
use super::table::Table;
use super::tournaments::Tournaments;
use super::usher::Usher;
use super::wall::Wall;
use super::wishes::Wishes;
use crate::wire::Message;

pub(super) struct Parts {
    pub now: Instant,
    pub link: Link,
    pub games: Games,
    pub wishes: Wishes,
    pub lobby: Lobby,
    pub stage: Stage,
    pub pages: Pages,
    pub hosting: Hosting,
    pub people: People,
    pub records: Records,
    pub absence: Absence,
    pub attention: Attention,
    pub naming: Naming,
    pub preferences: Preferences,
    pub tournaments: Tournaments,
    pub organising: Organising,
    pub usher: Usher,
    pub wall: Option<Wall>,
    pub channel: Channel,
    pub rewind: Rewind,
}

impl Parts {
    pub(super) fn new(now: Instant, preferences: Preferences) -> Parts {
        Parts {
            now,
            link: Link::default(),
            games: Games::default(),
            wishes: Wishes::default(),
            lobby: Lobby::default(),
            stage: Stage::default(),
            pages: Pages::default(),
            hosting: Hosting::default(),
            people: People::default(),
            records: Records::default(),
            absence: Absence::default(),
            attention: Attention::new(now),
            naming: Naming::default(),
            preferences,
            tournaments: Tournaments::default(),
            organising: Organising::default(),
            usher: Usher::default(),
            wall: None,
            channel: Channel::default(),
            rewind: Rewind::default(),
        }
    }

    pub(super) fn update(&mut self, now: Instant, event: Event) -> Vec<Effect> {
        self.now = now;
        let (out, mut effects) = (&mut Cues::default(), Vec::new());
        let is_tick = matches!(event, Event::Tick);
        self.route_event(event, out);
        self.drain(out, &mut effects);
        self.follow_tournaments(is_tick, &mut effects);
        self.follow_spectator(out);
        self.drain(out, &mut effects);
        self.stage.prune(|game| self.games.has(game));
        self.records.follow(self.stage.table().map(Table::game), self.facts(), out);
        self.lobby.follow(self.needs_lobby(), self.facts(), out);
        self.drain(out, &mut effects);
        self.stage.number_rows(self.preferences.settings().rows_up);
        self.pages.number_rows(self.preferences.settings().rows_up);
        effects
    }

    /// Follows each cue to its end before the next. None leads back to itself.
    fn drain(&mut self, cues: &mut Cues, effects: &mut Vec<Effect>) {
        for cue in cues.take() {
            let out = &mut Cues::default();
            effects.extend(self.route_cue(cue, out));
            self.drain(out, effects);
        }
    }

    pub(super) fn is_arriving(&self) -> bool {
        self.wishes.is_arriving() || self.people.awaits_vital()
    }

    pub(super) fn facts(&self) -> Facts {
        let table = self.stage.table();
        Facts {
            now: self.now,
            link: self.link.state(),
            me: self.link.me().map(|me| me.id),
            several: self.link.has_several(),
            starting: self.wishes.is_starting(),
            attentive: self.attention.is_looking() && self.pages.pile().is_empty(),
            level: self.preferences.settings().level,
            muted: self.preferences.is_muted(),
            paced: self.preferences.is_paced(),
            personal: self.preferences.is_personal(),
            unreachable: self.hosting.is_unreachable(),
            arriving: self.is_arriving(),
            shown: table.map(|table| table.game().game),
            ended: table.and_then(Table::ended).filter(|_| self.rewind.ply().is_none()),
            bound: !self.link.has_several() && table.is_some_and(Table::is_binding),
        }
    }

    fn route_event(&mut self, event: Event, out: &mut Cues) {
        let facts = self.facts();
        match event {
            Event::Connecting(start) => {
                self.link.connecting(facts.now);
                self.wishes.start_with(start);
            }
            Event::Up { address, account, memory } => {
                self.link.welcomed(address, &account, out);
                self.attention.report(self.facts(), out);
                self.people.welcomed(&account, out);
                self.hosting.welcomed(account.ssh.clone());
                self.naming.welcomed(account.unnamed && !memory.name_asked, out);
                self.absence.welcomed(memory, &account.games);
                self.tournaments.welcomed(&account.tournaments);
                self.wishes.welcomed(account.current);
                self.games.expect(account.games, out);
            }
            Event::Down(why) => {
                self.link.dropped(facts.now, &why, out);
                self.lobby.dropped();
                self.tournaments.dropped();
                self.organising.dropped();
                self.wall.iter_mut().for_each(|wall| wall.dropped(facts.now));
                self.stage.dropped(facts.now, out);
            }
            Event::Message(message) => self.route_message(message, facts, out),
            Event::Action(action) => out.push(Cue::Act(action)),
            Event::Input => self.attention.input(facts, out),
            Event::Answered(Query::Missed(_), answer) => self.absence.answered(answer, facts, out),
            Event::Answered(Query::Seat(_), answer) => self.naming.looked_up(answer, facts, out),
            Event::Answered(Query::Versus(id), answer) => self.records.answered(id, answer),
            Event::Answered(Query::Guest(id), answer) => self.hosting.answered(id, answer, out),
            Event::Answered(query, answer) => self.pages.answered(query, answer, facts, out),
            Event::Verdicts(game, verdicts) => self.pages.judged(&game, verdicts, out),
            Event::Examined(inquiry, finding) => self.pages.examined(&inquiry, finding, out),
            Event::Host(update) => self.hosting.hear(update, out),
            Event::Tick => {
                self.stage.tick(facts, out);
                self.wishes.tick(facts, out);
                self.attention.tick(facts, out);
            }
        }
    }

    fn route_message(&mut self, message: Message, facts: Facts, out: &mut Cues) {
        match message {
            Message::Game(game) => {
                self.absence.hear(&game, facts, out);
                self.wall.iter_mut().for_each(|wall| wall.hear(&game, facts));
                if self.games.awaits(game.game) {
                    self.stage.refresh(game.clone(), facts, out);
                }
                if let Some(state) = self.games.receive(game, facts, out) {
                    let wished = self.wishes.settle(&state, facts, out);
                    self.stage.receive(state, wished, self.facts(), out);
                }
            }
            Message::Tournament(state) => self.tournaments.receive(state, facts, out),
            Message::Lobby(listing) => {
                self.stage.hear_lobby(&listing, facts, out);
                self.lobby.receive(listing);
            }
            Message::Seeking { terms, bot_in_ms } => {
                self.stage.seeking(terms, bot_in_ms, facts, out);
                self.wishes.seeking();
            }
            Message::Cancelled { found: Some(game), .. } => {
                self.wishes.found(game, matches!(self.stage.scene(), Scene::Seeking(_)));
            }
            Message::Cancelled { game, replaced, declined, found: None } => {
                self.stage.cancelled(game, replaced, facts, out);
                game.into_iter()
                    .for_each(|id| self.stage.aside().tell_of_challenge(id, declined, out));
                self.games.cancelled(game);
            }
            Message::Created { game, invite, url } => self.hosting.created(game, invite, url),
            Message::Presence(presence) => self.stage.hear_presence(&presence, out),
            Message::Chat(game, line) => {
                self.stage.hear_chat(game, &line, self.absence.is_over(), facts, out)
            }
            Message::Hint { game, ply, cell } => self.stage.hear_hint(game, ply, cell, out),
            Message::Players(people) => self.people.found(people, out),
            Message::Handover { code, url } => self.hosting.handed_over(&code, url, out),
            Message::Renamed(player) => {
                self.link.renamed(player, out);
                self.naming.settle(out);
            }
            Message::Forgotten => out.fail("Your player has been deleted."),
            Message::Ok(reference) => self.link.confirmed(reference, out),
            Message::Error(refusal, reference) => self.link.refused(refusal, reference, facts, out),
            Message::Welcome(_) | Message::Other => {}
        }
    }

    fn route_action(&mut self, action: Action, vital: bool, out: &mut Cues) -> Result<(), Refused> {
        let (facts, here) = (self.facts(), self.link.address());
        let Some(action) = self.naming.screen(action, vital, here, facts, out) else {
            return Ok(());
        };
        match action {
            Action::Play(play) => self.wishes.play(play, facts, out)?,
            Action::Seek(terms) => self.wishes.seek(terms, facts, out)?,
            Action::Join(pasted) => self.wishes.go_to(Some(pasted), true, here, facts, out)?,
            Action::Watch(pasted) => self.wishes.go_to(pasted, false, here, facts, out)?,
            Action::Local(play) => self.stage.sit_locally(play, facts, out)?,
            Action::SignIn(link) => self.wishes.sign_in(link, facts, out)?,
            Action::Resume => self.stage.resume(facts, out)?,
            Action::Next => self.stage.next(facts, out)?,
            Action::Open(game) => self.stage.open(game, facts, out)?,
            Action::Home => {
                facts.check_several("several games at once")?;
                self.tournaments.show(None);
                self.clear_screen(out);
            }
            Action::Organise(plan) => {
                self.organising.wish(plan, vital, self.tournaments.own_ids(), facts)?
            }
            Action::Tournament(id, motion) => self.tournaments.act(id, motion, facts, out)?,
            Action::Sheet(sheet) => self.pages.turn_to(sheet)?,
            Action::WallRoom(room) => self.wall.iter_mut().for_each(|wall| wall.resize(room)),
            Action::Rewind(ply) => self.rewind.go_to(ply, self.stage.table())?,
            Action::Withdraw => self.stage.withdraw(facts, out)?,
            Action::Who(name) => self.people.search(name, None, facts, out)?,
            Action::About(whom, approach) => self.people.run(whom, approach, facts, out)?,
            Action::Hide(on) => self.people.hide(on, facts, out)?,
            Action::Handover => self.hosting.hand_over(facts, out)?,
            Action::Deed(deed) => {
                self.stage.act(deed, facts, out).unwrap_or_else(|why| out.refuse_for_now(why))
            }
            Action::Quit => self.stage.scene().quit(out),
            Action::Rename(name) => self.link.rename(name, facts, out)?,
            Action::Introduce(name) => self.naming.answer(name, facts, out),
            Action::Latest => self.pages.latest(self.stage.scene().exhibit(), facts, out)?,
            Action::Mute => self.preferences.toggle_mute(out),
            Action::ToggleBell => self.preferences.toggle_bell(out),
            Action::RowsUp(on) => self.preferences.count_rows(on, out),
            Action::Configure(settings) => self.preferences.configure(settings, out),
            Action::Fetch(Query::Csv(id, _)) if let Some(server) = &self.preferences.visited => {
                return Err(crate::words::download(server, &format!("tournaments/{id}.csv")));
            }
            Action::Fetch(query) => self.pages.fetch(query, facts, out)?,
            Action::Show { record, review } => {
                self.pages.replay(Exhibit::of_record(*record), review, out)?
            }
            Action::Shelve(shelf) => self.pages.open(Page::Shelf(shelf)),
            Action::Unshelve(index) => self.pages.unshelve(index, out)?,
            Action::Analyse(spot, then) => {
                self.pages.analyse(spot, then, self.stage.scene().exhibit(), out)?
            }
            Action::Probe(probe) => self.pages.probe(probe, self.stage.scene().exhibit(), out)?,
            Action::Replay => self.pages.replay(self.stage.scene().exhibit()?, false, out)?,
            Action::Review => self.pages.review(self.stage.scene().exhibit(), out)?,
            Action::Save { name, ending } => {
                let visited = self.preferences.visited.as_ref();
                self.pages.save(name, ending, self.stage.scene().exhibit(), visited, out)?
            }
            Action::Step(ply) => self.pages.step(ply)?,
            Action::OlderGames => self.pages.turn(true, facts, out)?,
            Action::NewerGames => self.pages.turn(false, facts, out)?,
            Action::Back => self.go_back(facts, out),
        }
        Ok(())
    }

    fn route_cue(&mut self, cue: Cue, out: &mut Cues) -> Option<Effect> {
        let facts = self.facts();
        match cue {
            Cue::Do(effect) => return Some(effect),
            Cue::Act(action) => self
                .route_action(action, false, out)
                .unwrap_or_else(|why| out.say(Tone::Refusal, why)),
            Cue::Begin(action) => {
                self.route_action(action, true, out).unwrap_or_else(|why| out.fail(why))
            }
            Cue::LeaveScene => {
                self.stage.back(facts, out).unwrap_or_else(|why| out.say(Tone::Refusal, why))
            }
            Cue::Ask(request) => self.link.send(request, out),
            // An action that waits for a name has made no request yet.
            Cue::Vital if self.naming.is_holding() => {}
            Cue::Vital => {
                self.link.make_vital();
                self.people.make_vital();
                self.tournaments.make_vital();
            }
            Cue::Confirmed(request) => {
                self.stage.confirmed(&request, facts, out);
                self.people.confirmed(&request, out);
                self.tournaments.confirmed(&request);
            }
            Cue::Refused(request, refusal) => {
                self.wishes.refused(&request);
                self.lobby.refused(&request);
                self.naming.refused(&request);
                self.people.refused(&request);
                self.tournaments.refused(&request);
                self.organising.refused(&request);
                self.wall.take_if(|wall| wall.depends_on(&request));
                self.stage.refused(&request, &refusal, self.facts(), out);
            }
            Cue::Wish(request) => self.wishes.make(request, out),
            Cue::CaughtUp(states) => {
                self.link.caught_up(&states, facts, out);
                self.wishes.caught_up(states, facts, out);
                self.absence.look_back(facts, out);
            }
            Cue::Renew(request) => self.wishes.renew(request, out),
            Cue::GaveUp => self.wishes.give_up(),
            Cue::Returned(states, wished) => self.stage.catch_up(&states, wished, facts, out),
            Cue::Missed(games) => self.stage.recall(games, facts, out),
            Cue::ShowPeople(roster) => self.pages.open(Page::People(roster)),
            Cue::ShowLink(link) => self.pages.open(Page::Link(link)),
            Cue::Guest(guest, name) => {
                let game = self.stage.game_with(guest, facts.now);
                self.hosting.ask_for_guest(guest, name, game, out);
            }
            Cue::Ended(id, end) => self.stage.ended(id, end, facts, out),
            Cue::Stranger => self.stage.clear_all(),
            Cue::Seated => {
                self.wishes.seated();
                self.pages.close();
            }
            Cue::Attend(tournament) => self.tournaments.show(Some(tournament)),
            Cue::ShowHall { tournament, to_enter } => {
                self.clear_screen(out);
                self.tournaments.open(tournament, to_enter, out);
            }
            Cue::ShowWall(tournament) => {
                self.clear_screen(out);
                self.wall = Some(Wall::new(tournament));
                tournament.into_iter().for_each(|id| self.tournaments.ask_for(id, out));
            }
            Cue::Uncover => self.pages.uncover(),
            Cue::OpponentHere => self.hosting.opponent_here(),
            Cue::NameAsked => self.absence.name_was_asked(out),
            Cue::Spoke => self.preferences.unmute(),
            Cue::Ring => self.preferences.ring(out),
        }
        None
    }
}

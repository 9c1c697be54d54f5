//! The model as a whole: it hands each event and cue to the parts, and has no rule of its own.

use std::time::Instant;

use super::cue::{Cue, Cues};
use super::event::{Action, Effect, Event, Refused, Tone};
use super::exhibit::Exhibit;
use super::facts::Facts;
use super::games::Games;
use super::hosting::{Hosting, Invitation};
use super::link::Link;
use super::lobby::{Entry, Lobby};
use super::pages::{Page, Pages};
use super::preferences::Preferences;
use super::stage::{Scene, Stage};
use super::table::Table;
use super::wishes::Wishes;
use crate::profile::Settings;
use crate::wire::{Game, Listing, Message};

pub(crate) struct Model {
    now: Instant,
    link: Link,
    games: Games,
    wishes: Wishes,
    lobby: Lobby,
    stage: Stage,
    pages: Pages,
    hosting: Hosting,
    preferences: Preferences,
}

impl Model {
    pub(crate) fn new(now: Instant, settings: Settings) -> Model {
        Model {
            now,
            link: Link::default(),
            games: Games::default(),
            wishes: Wishes::default(),
            lobby: Lobby::default(),
            stage: Stage::default(),
            pages: Pages::default(),
            hosting: Hosting::default(),
            preferences: Preferences::new(settings),
        }
    }

    /// A model for another server, with the preferences that outlast one.
    pub(crate) fn afresh(&self) -> Model {
        Model { preferences: self.preferences.afresh(), ..Model::new(self.now, self.settings()) }
    }

    /// From now on the bot's reply waits a moment, so that the eye can follow.
    pub(crate) fn pace(&mut self) {
        self.preferences.pace();
    }

    /// Takes in one event, and says what must be done about it.
    pub(crate) fn update(&mut self, now: Instant, event: Event) -> Vec<Effect> {
        self.now = now;
        let (out, mut effects) = (&mut Cues::default(), Vec::new());
        self.route_event(event, out);
        self.drain(out, &mut effects);
        self.lobby.follow(self.stage.needs_lobby(), self.facts(), out);
        self.drain(out, &mut effects);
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

    fn facts(&self) -> Facts {
        Facts {
            now: self.now,
            link: self.link.state(),
            me: self.link.me().map(|me| me.id),
            level: self.settings().level,
            muted: self.is_muted(),
            paced: self.preferences.is_paced(),
            arriving: self.is_arriving(),
            shown: self.table().map(|table| table.game().game),
            ended: self.table().and_then(Table::ended),
            bound: self.table().is_some_and(Table::is_binding),
        }
    }

    fn route_event(&mut self, event: Event, out: &mut Cues) {
        let facts = self.facts();
        match event {
            Event::Connecting(start) => {
                self.link.connecting(facts.now);
                self.wishes.start_with(start);
            }
            Event::Up { address, player, games } => {
                self.link.welcomed(address, player, out);
                self.games.expect(games, out);
            }
            Event::Down(why) => {
                self.link.dropped(facts.now, &why, out);
                self.lobby.dropped();
                self.stage.dropped();
            }
            Event::Message(message) => self.route_message(message, facts, out),
            Event::Action(action) => out.push(Cue::Act(action)),
            Event::Answered(query, answer) => self.pages.answered(query, answer, facts, out),
            Event::Verdicts(game, verdicts) => self.pages.judged(&game, verdicts),
            Event::Host(update) => self.hosting.hear(update, out),
            Event::Tick => {
                self.stage.tick(facts, out);
                self.wishes.tick(facts, out);
            }
        }
    }

    fn route_message(&mut self, message: Message, facts: Facts, out: &mut Cues) {
        match message {
            Message::Game(game) => {
                if let Some(state) = self.games.receive(game, facts, out) {
                    let wished = self.wishes.settle(&state, facts);
                    self.stage.receive(state, wished, self.facts(), out);
                }
            }
            Message::Lobby(listing) => {
                self.stage.hear_lobby(&listing, facts, out);
                self.lobby.receive(listing);
            }
            Message::Seeking { terms, bot_in_ms } => {
                self.stage.seeking(terms, bot_in_ms, facts, out);
                self.games.end_all();
                self.wishes.seeking();
            }
            Message::Cancelled { game, replaced } => {
                self.stage.cancelled(game, replaced, facts, out);
                self.games.cancelled(game);
            }
            Message::Created { game, invite, url } => self.hosting.created(game, invite, url),
            Message::Presence(presence) => self.stage.hear_presence(presence, out),
            Message::Chat(game, line) => self.stage.hear_chat(game, line, facts, out),
            Message::Hint { game, ply, cell } => self.stage.hear_hint(game, ply, cell, out),
            Message::Renamed(player) => self.link.renamed(player, out),
            Message::Forgotten => out.fail("Your player has been deleted."),
            Message::Ok(reference) => self.link.confirmed(reference, out),
            Message::Error(refusal, reference) => self.link.refused(refusal, reference, out),
            Message::Welcome(_) | Message::Other => {}
        }
    }

    fn route_action(&mut self, action: Action, out: &mut Cues) -> Result<(), Refused> {
        let (facts, here) = (self.facts(), self.link.address());
        match action {
            Action::Play(play) => self.wishes.play(play, facts, out)?,
            Action::Seek(terms) => self.wishes.seek(terms, facts, out)?,
            Action::Join(pasted) => self.wishes.go_to(Some(pasted), true, here, facts, out)?,
            Action::Watch(pasted) => self.wishes.go_to(pasted, false, here, facts, out)?,
            Action::Local(variant, starter) => {
                self.stage.sit_locally(variant, starter, facts, out)?
            }
            Action::Resume => {
                self.stage.resume(self.games.parked(facts.shown).next(), facts, out)?
            }
            Action::Deed(deed) => self.stage.act(deed, facts, out)?,
            Action::Quit => self.stage.quit(out),
            Action::Rename(name) => self.link.rename(name, facts, out)?,
            Action::Mute => self.preferences.toggle_mute(out),
            Action::ToggleBell => self.preferences.toggle_bell(out),
            Action::Configure(settings) => self.preferences.configure(settings, out),
            Action::Fetch(query) => self.pages.fetch(query, facts, out)?,
            Action::Show { record, review } => {
                self.pages.replay(Exhibit::of_record(*record), review, out)?
            }
            Action::Replay => self.pages.replay(self.stage.exhibit()?, false, out)?,
            Action::Review => self.pages.review(self.stage.exhibit(), out)?,
            Action::Save { name, ending } => {
                self.pages.save(name, ending, self.stage.exhibit(), out)?
            }
            Action::Step(ply) => self.pages.step(ply)?,
            Action::OlderGames => self.pages.turn(true, facts, out)?,
            Action::NewerGames => self.pages.turn(false, facts, out)?,
            Action::Back => self.pages.back(facts, out),
        }
        Ok(())
    }

    fn route_cue(&mut self, cue: Cue, out: &mut Cues) -> Option<Effect> {
        let facts = self.facts();
        match cue {
            Cue::Do(effect) => return Some(effect),
            Cue::Act(action) => {
                self.route_action(action, out).unwrap_or_else(|why| out.say(Tone::Refusal, why))
            }
            Cue::Begin(action) => {
                self.route_action(action, out).unwrap_or_else(|why| out.fail(why))
            }
            Cue::LeaveScene => {
                self.stage.back(facts, out).unwrap_or_else(|why| out.say(Tone::Refusal, why))
            }
            Cue::Ask(request) => self.link.send(request, out),
            Cue::Vital => self.link.make_vital(),
            Cue::Confirmed(request) => self.stage.confirmed(&request),
            Cue::Refused(request, refusal) => {
                self.wishes.refused(&request);
                self.lobby.refused(&request);
                self.stage.refused(&request, refusal.code, self.facts(), out);
            }
            Cue::Wish(request) => self.wishes.make(request, out),
            Cue::CaughtUp(states) => self.wishes.caught_up(states, out),
            Cue::Renew(request) => self.wishes.renew(request, out),
            Cue::GaveUp => self.wishes.give_up(),
            Cue::Returned(states) => self.stage.catch_up(states, facts, out),
            Cue::Ended(id, end) => self.stage.ended(id, end, facts, out),
            Cue::Stranger => self.stage.clear(),
            Cue::Seated => {
                self.wishes.seated();
                self.pages.close();
            }
            Cue::Uncover => self.pages.uncover(),
            Cue::OpponentHere => self.hosting.opponent_here(),
            Cue::Spoke => self.preferences.unmute(),
            Cue::Ring => self.preferences.ring(out),
        }
        None
    }
}

/// What the driver and the views read.
impl Model {
    pub(crate) fn now(&self) -> Instant {
        self.now
    }

    /// When the model next needs an `Event::Tick`. An idle client has no deadline.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        let table = self.table().and_then(|table| table.deadline(self.now));
        table.into_iter().chain(self.wishes.deadline(self.facts())).min()
    }

    /// Whether everything asked for has been answered.
    pub(crate) fn is_settled(&self) -> bool {
        self.link.is_settled()
            && self.games.is_settled()
            && !self.wishes.is_arriving()
            && self.lobby.is_settled()
            && self.table().is_none_or(Table::is_settled)
            && self.pages.is_settled()
    }

    /// Whether what the command line asked for has yet to come.
    pub(crate) fn is_starting(&self) -> bool {
        self.wishes.is_starting() || self.link.awaits_vital()
    }

    /// Whether the scene is about to give way to a game that was asked for.
    pub(crate) fn is_arriving(&self) -> bool {
        self.wishes.is_arriving()
    }

    pub(crate) fn is_channel(&self) -> bool {
        self.wishes.is_channel()
    }

    pub(crate) fn link(&self) -> &Link {
        &self.link
    }

    pub(crate) fn settings(&self) -> Settings {
        self.preferences.settings()
    }

    pub(crate) fn is_muted(&self) -> bool {
        self.preferences.is_muted()
    }

    pub(crate) fn scene(&self) -> &Scene {
        self.stage.scene()
    }

    pub(crate) fn table(&self) -> Option<&Table> {
        self.stage.table()
    }

    pub(crate) fn pages(&self) -> &[Page] {
        self.pages.pile()
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.pages.is_loading()
    }

    /// The player's unfinished games that are not on the table, latest first.
    pub(crate) fn parked(&self) -> impl Iterator<Item = &Game> {
        self.games.parked(self.facts().shown)
    }

    pub(crate) fn listing(&self) -> Option<&Listing> {
        self.lobby.listing()
    }

    pub(crate) fn entries(&self) -> Vec<Entry> {
        self.lobby.entries(&self.parked().map(|game| game.game).collect::<Vec<_>>())
    }

    /// Whether the server ends with this client, and others reach it by a link.
    pub(crate) fn is_hosting(&self) -> bool {
        self.hosting.is_hosting()
    }

    pub(crate) fn invitation(&self) -> Option<Invitation> {
        self.hosting.invitation(self.table()?.game())
    }

    pub(crate) fn new_address(&self) -> Option<&str> {
        self.table()?.absent_opponent().and(self.hosting.new_address())
    }

    pub(crate) fn obstacle(&self) -> Option<String> {
        self.hosting.obstacle(self.table()?.absent_opponent()?)
    }
}

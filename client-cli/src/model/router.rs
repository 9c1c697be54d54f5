//! The model as a whole: it hands each event and cue to the parts, and has no rule of its own.

use std::time::Instant;

use noughts_protocol::{PlayerId, Tally};

use super::absence::Absence;
use super::agenda::{self, Need};
use super::attention::Attention;
use super::cue::{Cue, Cues};
use super::event::{Action, Effect, Event, Query, Refused, Tone};
use super::exhibit::Exhibit;
use super::facts::Facts;
use super::games::Games;
use super::hosting::{Hosting, Invitation};
use super::link::Link;
use super::lobby::{Entry, Lobby};
use super::pages::{Page, Pages};
use super::people::People;
use super::preferences::Preferences;
use super::records::Records;
use super::stage::{Scene, Stage};
use super::table::Table;
use super::wishes::Wishes;
use crate::profile::Settings;
use crate::wire::{Listing, Message, Seat};

pub(crate) struct Model {
    now: Instant,
    link: Link,
    games: Games,
    wishes: Wishes,
    lobby: Lobby,
    stage: Stage,
    pages: Pages,
    hosting: Hosting,
    people: People,
    records: Records,
    absence: Absence,
    attention: Attention,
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
            people: People::default(),
            records: Records::default(),
            absence: Absence::default(),
            attention: Attention::new(now),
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
        self.stage.prune(|game| self.games.has(game));
        self.records.follow(self.stage.table().map(Table::game), self.facts(), out);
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
            several: self.link.has_several(),
            starting: self.wishes.is_starting(),
            attentive: self.attention.is_looking() && self.pages().is_empty(),
            level: self.settings().level,
            muted: self.is_muted(),
            paced: self.preferences.is_paced(),
            arriving: self.is_arriving(),
            shown: self.table().map(|table| table.game().game),
            ended: self.table().and_then(Table::ended),
            bound: !self.link.has_several() && self.table().is_some_and(Table::is_binding),
        }
    }

    fn route_event(&mut self, event: Event, out: &mut Cues) {
        let facts = self.facts();
        match event {
            Event::Connecting(start) => {
                self.link.connecting(facts.now);
                self.wishes.start_with(start);
            }
            Event::Up { address, account, told_ms } => {
                self.link.welcomed(address, &account, out);
                self.attention.report(self.facts(), out);
                self.people.welcomed(&account, out);
                self.absence.welcomed(told_ms);
                self.wishes.welcomed(account.current);
                self.games.expect(account.games, out);
            }
            Event::Down(why) => {
                self.link.dropped(facts.now, &why, out);
                self.lobby.dropped();
                self.stage.dropped(out);
            }
            Event::Message(message) => self.route_message(message, facts, out),
            Event::Action(action) => out.push(Cue::Act(action)),
            Event::Input => self.attention.input(facts, out),
            Event::Answered(Query::Missed(_), answer) => self.absence.answered(answer, facts, out),
            Event::Answered(Query::Versus(id), answer) => self.records.answered(id, answer),
            Event::Answered(Query::Guest(id), answer) => self.hosting.answered(id, answer, out),
            Event::Answered(query, answer) => self.pages.answered(query, answer, facts, out),
            Event::Verdicts(game, verdicts) => self.pages.judged(&game, verdicts),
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
                if self.games.awaits(game.game) {
                    self.stage.refresh(game.clone(), facts, out);
                }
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
                self.wishes.seeking();
            }
            Message::Cancelled { game, replaced, declined } => {
                self.stage.cancelled(game, replaced, facts, out);
                game.into_iter().for_each(|id| self.stage.tell_of_challenge(id, declined, out));
                self.games.cancelled(game);
            }
            Message::Created { game, invite, url } => self.hosting.created(game, invite, url),
            Message::Presence(presence) => self.stage.hear_presence(&presence, out),
            Message::Chat(game, line) => self.stage.hear_chat(game, &line, facts, out),
            Message::Hint { game, ply, cell } => self.stage.hear_hint(game, ply, cell, out),
            Message::Players(people) => self.people.found(people, out),
            Message::Handover { code, url } => self.hosting.handed_over(&code, url, out),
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
            Action::SignIn(link) => self.wishes.sign_in(link, facts, out)?,
            Action::Resume => self.stage.resume(facts, out)?,
            Action::Next => self.stage.next(facts, out)?,
            Action::Open(game) => self.stage.open(game, facts, out)?,
            Action::Home => {
                facts.check_several("several games at once")?;
                self.pages.close();
                out.push(Cue::LeaveScene);
            }
            Action::Withdraw => self.stage.withdraw(facts, out)?,
            Action::Who(name) => self.people.search(name, None, facts, out)?,
            Action::About(whom, errand) => self.people.run(whom, errand, facts, out)?,
            Action::Hide(on) => self.people.hide(on, facts, out)?,
            Action::Handover => self.hosting.hand_over(facts, out)?,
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
            Cue::Vital => {
                self.link.make_vital();
                self.people.make_vital();
            }
            Cue::Confirmed(request) => {
                self.stage.confirmed(&request, out);
                self.people.confirmed(&request, out);
            }
            Cue::Refused(request, refusal) => {
                self.wishes.refused(&request);
                self.lobby.refused(&request);
                self.people.refused(&request);
                self.stage.refused(&request, refusal.code, self.facts(), out);
            }
            Cue::Wish(request) => self.wishes.make(request, out),
            Cue::CaughtUp(states) => {
                self.wishes.caught_up(states, facts, out);
                self.absence.look_back(facts, out);
            }
            Cue::Renew(request) => self.wishes.renew(request, out),
            Cue::GaveUp => self.wishes.give_up(),
            Cue::Returned(states, wished) => self.stage.catch_up(&states, wished, facts, out),
            Cue::Missed(game, news) => self.stage.recall(game, news, facts, out),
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
        let facts = self.facts();
        [self.stage.deadline(self.now), self.wishes.deadline(facts), self.attention.deadline(facts)]
            .into_iter()
            .flatten()
            .min()
    }

    /// Whether everything asked for has been answered.
    pub(crate) fn is_settled(&self) -> bool {
        self.link.is_settled()
            && self.games.is_settled()
            && !self.wishes.is_arriving()
            && self.lobby.is_settled()
            && self.table().is_none_or(Table::is_settled)
            && self.pages.is_settled()
            && !self.people.is_searching()
            && self.records.is_settled()
            && self.absence.is_settled()
            && self.hosting.is_settled()
    }

    /// Whether what the command line asked for has yet to come.
    pub(crate) fn is_starting(&self) -> bool {
        self.wishes.is_starting() || self.link.awaits_vital() || self.people.awaits_vital()
    }

    /// Whether the scene is about to give way to a game that was asked for.
    pub(crate) fn is_arriving(&self) -> bool {
        self.wishes.is_arriving() || self.people.awaits_vital()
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
        self.pages.is_loading() || self.people.is_searching()
    }

    /// The player's own games, with the one on the table, the most pressing first.
    pub(crate) fn agenda(&self) -> Vec<&Table> {
        self.stage.agenda(self.now)
    }

    /// Whether the list of the player's games is whole.
    pub(crate) fn knows_agenda(&self) -> bool {
        self.games.is_settled() && self.absence.is_settled()
    }

    /// How many games need the player, beside the one on the table.
    pub(crate) fn due_elsewhere(&self) -> usize {
        let shown = self.facts().shown;
        let others = self.agenda().into_iter().filter(|table| Some(table.game().game) != shown);
        others.filter(|table| Need::of(table, self.now).is_due()).count()
    }

    /// Whether the bot's game stands while a person is sought in its place.
    pub(crate) fn has_stand_in(&self) -> bool {
        self.stage.stand_in().is_some()
    }

    /// The player's record against the person at the table.
    pub(crate) fn record(&self) -> Option<Tally> {
        self.records.tally()
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.people.is_hidden()
    }

    pub(crate) fn has_blocked(&self, player: PlayerId) -> bool {
        self.people.has_blocked(player)
    }

    pub(crate) fn listing(&self) -> Option<&Listing> {
        self.lobby.listing()
    }

    /// The player's own games, then the lobby's.
    pub(crate) fn entries(&self) -> Vec<Entry> {
        let own = self.agenda();
        let listed = self.lobby.entries(&Vec::from_iter(own.iter().map(|table| table.game().game)));
        own.into_iter().map(|table| agenda::entry(table, self.now)).chain(listed).collect()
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

    /// The opponent at the table, while they are away from a server that this client hosts.
    pub(crate) fn absent_guest(&self) -> Option<&Seat> {
        self.table()?.absent_opponent().filter(|_| self.is_hosting())
    }

    pub(crate) fn obstacle(&self) -> Option<String> {
        self.hosting.obstacle(&self.table()?.absent_opponent()?.label())
    }
}

//! All of the server's logic as one state machine with no sockets, no disk and no clock.
//!
//! It is handed messages, the time and the store's answers; it gives back [`Effect`]s, work for the
//! store and its next deadline. No rule lives in this file: it asks `decide`, hands each event to
//! every part, and has whatever they touched reviewed.

#![warn(clippy::wildcard_enum_match_arm)]

mod agenda;
mod billing;
mod calls;
mod cluster;
mod commit;
mod decide;
mod effect;
mod event;
mod following;
mod job;
mod lobby;
mod news;
mod notes;
mod parts;
mod players;
mod post;
mod pulse;
mod rare;
mod sessions;
mod settings;
mod subscribers;
mod tables;
#[cfg(test)]
mod tests;
mod tournaments;
mod view;

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use noughts_protocol::{
    self as wire, ErrorCode, GameId, Invite, PlayerId, Refusal, Request, TournamentId,
};
use rand::rngs::StdRng;

use self::agenda::{Agenda, Dirty, Timer};
use self::commit::{MOST_A_BATCH, Read, Round, Step};
use self::decide::Luck;
pub(crate) use self::effect::{Call, Effect, Frame, Line, Purpose, SocketId, Text, Thought, Topic};
use self::event::{Event, PlayerEvent, ServiceEvent, SocketEvent, TableEvent};
use self::job::{Course, Job, Sequel};
use self::parts::Parts;
use self::pulse::Pulse;
pub(crate) use self::settings::{FEATURES, Settings};
use self::view::View;
use crate::account::Hash;
use crate::base::metrics::Metrics;
use crate::base::time::{Now, Time};
use crate::game::Role;
use crate::store::{Answer, Batch, Chore, Curiosity, Key, NodeId, Receipt, Restored, Transaction};
use crate::tournament::Tournament;

pub(crate) struct Hub {
    parts: Parts,
    agenda: Agenda,
    pulse: Pulse,
    rng: StdRng,
    metrics: Arc<Metrics>,
}

impl Hub {
    /// `rng` makes tokens and invites, so outside tests it must be unpredictable.
    pub(crate) fn new(
        settings: Settings,
        metrics: Arc<Metrics>,
        rng: StdRng,
        restored: Restored,
        now: Now,
    ) -> Hub {
        let Restored { game_ids, games, tournaments, shared_as, .. } = restored;
        let parts = Parts::new(settings, &metrics, game_ids, shared_as);
        let mut hub =
            Hub { parts, agenda: Agenda::new(now), pulse: Pulse::default(), rng, metrics };
        hub.tell([Event::Service(ServiceEvent::Started)]);
        hub.tell(games.into_iter().flat_map(news::restored));
        hub.tell(tournaments.into_iter().map(news::held));
        hub
    }

    /// Moves the clock to `now`, makes one call, and then does whatever has fallen due.
    pub(crate) fn at<T>(&mut self, now: Now, call: impl FnOnce(&mut Hub) -> T) -> T {
        let time = self.agenda.advance(now);
        let stood_still = self.pulse.missed(time).map(|since| ServiceEvent::StoodStill { since });
        self.tell(stood_still.map(Event::Service));
        let answer = call(self);
        while let Some(timer) = self.agenda.pop_due() {
            self.ring(timer);
        }
        let Parts { tables, tournaments, .. } = &self.parts;
        self.pulse.beat(time, tables.unfinished() > 0 || tournaments.has_arena_in_play());
        self.metrics.games.set(self.view().census().games as i64);
        self.metrics.players.set(self.view().online() as i64);
        answer
    }

    /// When the hub must next be called, if nothing else happens.
    pub(crate) fn next_deadline(&self) -> Option<Time> {
        self.agenda.next_deadline().into_iter().chain(self.pulse.due()).min()
    }

    pub(crate) fn take_effects(&mut self) -> impl Iterator<Item = Effect> {
        self.agenda.take_effects()
    }

    pub(crate) fn connect(&mut self, socket: SocketId, base_url: Arc<str>) {
        self.parts.sessions.open(socket, base_url);
    }

    /// Says whether the socket may be read further. If not, [`Effect::Resume`] follows.
    pub(crate) fn receive(&mut self, socket: SocketId, request: Request) -> bool {
        let receipt = self.parts.commit.fresh_receipt();
        let queued = self.parts.sessions.enqueue(socket, request, self.agenda.time(), receipt);
        if queued.is_first {
            self.run(Job::Request(socket));
        }
        queued.has_room
    }

    /// What the socket sent before it closed is still carried out.
    pub(crate) fn disconnect(&mut self, socket: SocketId) {
        self.parts.sessions.close(socket, &mut self.agenda);
        self.work_off();
    }

    /// The socket is about to be closed, since nothing has been heard of it.
    pub(crate) fn went_silent(&mut self, socket: SocketId) {
        let session = self.parts.sessions.get(socket).filter(|session| session.is_looked_at());
        let Some(player) = session.and_then(|session| session.player()) else { return };
        calls::missed(&self.view(), player).into_iter().for_each(|call| self.agenda.post(call));
        self.tell([Event::Socket(socket, SocketEvent::LookedAt { player, on: false })]);
    }

    pub(crate) fn report_lag(&mut self, socket: SocketId, round_trip: Duration) {
        self.parts.sessions.measure_lag(socket, round_trip, &mut self.agenda);
        self.work_off();
    }

    /// Takes the bot's answer. `took` leaves out the wait for a thread.
    pub(crate) fn thought(&mut self, thought: Thought, step: noughts_bot::Step, took: Duration) {
        match (thought.purpose, step) {
            (Purpose::Move, _) => {
                if let Some(job) = Job::bot_move(&thought, step, took) {
                    self.run(job);
                }
            }
            // No hint is asked for in an opening.
            (Purpose::Hint(_), noughts_bot::Step::Take(_)) => {}
            (Purpose::Hint(socket), noughts_bot::Step::Lay(cell)) => {
                let found = TableEvent::HintFound { socket, position: thought.position, cell };
                self.tell([Event::Table(thought.game, found)]);
            }
        }
    }

    /// Takes what [`Effect::Inquire`] asked for, and goes on with that socket's request.
    pub(crate) fn answered(&mut self, socket: SocketId, answer: Result<Answer, Refusal>) {
        if self.parts.sessions.take_answer(socket, answer) {
            self.run(Job::Request(socket));
        }
    }

    /// Stores a sign-in code that the operator has made for a player. [`Effect::Obeyed`] follows.
    pub(crate) fn add_guest_code(&mut self, player: PlayerId, code: Hash) {
        self.run(Job::GuestCode { player, code });
    }

    /// Gives the player a made-up name. [`Effect::Obeyed`] follows.
    pub(crate) fn reset_name(&mut self, player: PlayerId, order: Hash) {
        self.run(Job::NameReset { player, order });
    }

    pub(crate) fn has_batch(&self) -> bool {
        self.parts
            .commit
            .has_batch(self.parts.cluster.owes_anything() || self.parts.following.needs_trip())
    }

    /// The work that has gathered for the store. Its [`Receipt`] goes to [`Hub::stored`].
    pub(crate) fn take_batch(&mut self) -> Option<Batch> {
        if !self.has_batch() {
            return None;
        }
        // Nothing is told while this node is in doubt about what it holds.
        let room = if self.parts.commit.is_stuck() { 0 } else { MOST_A_BATCH };
        let owed = self.parts.cluster.take_owed(room);
        let reports = notes::on(&self.view(), owed);
        let (Parts { commit, following, players, .. }, agenda) =
            (&mut self.parts, &mut self.agenda);
        following.take_loads().into_iter().for_each(|key| commit.load(key, agenda.time()));
        let batch = commit.take_batch(reports, agenda);
        let chores = following.take_chores(
            batch.writes(),
            MOST_A_BATCH,
            |key| commit.is_locked(key),
            agenda,
        );
        Some(Batch { chores, online: players.online(), ..batch })
    }

    pub(crate) fn stored(&mut self, receipt: Receipt) {
        let round = self.parts.commit.receive(receipt, &mut self.agenda);
        self.follow(round);
    }

    /// Asks for what other nodes have committed. Gives the receipt to wait for, if there is a point in waiting.
    pub(crate) fn catch_up(&mut self) -> Option<u64> {
        self.parts.commit.ask(Curiosity::News)
    }

    /// Says whether moves can be stored. If none has been lately, it finds out for the next time.
    pub(crate) fn check_health(&mut self) -> bool {
        self.parts.commit.check_health(self.agenda.time())
    }

    pub(crate) fn store_hangs(&self) -> bool {
        self.parts.commit.hangs()
    }

    pub(crate) fn receipts(&self) -> u64 {
        self.parts.commit.receipts()
    }

    pub(crate) fn player_on(&self, socket: SocketId) -> Option<PlayerId> {
        self.parts.sessions.get(socket)?.player()
    }

    /// Whether it is the server's fault that the socket has not been welcomed.
    pub(crate) fn owes_welcome(&self, socket: SocketId) -> bool {
        self.parts.sessions.get(socket).is_some_and(|session| session.is_owed_welcome())
    }

    pub(crate) fn is_playing(&self, player: PlayerId) -> bool {
        self.parts.players.current_game(player).is_some()
    }

    /// On a lone server these are always in memory, and its store does not list them.
    pub(crate) fn live_games(&self, player: PlayerId) -> Vec<GameId> {
        self.parts.players.games_with_role(player, Role::Live).collect()
    }

    /// The game as it would be sent now, if all that it takes is in memory.
    pub(crate) fn state_of(&self, id: GameId) -> Option<wire::Game> {
        let table = self.parts.tables.get(id).filter(|_| self.view().lacks(id).is_none());
        Some(self.view().state(table?))
    }

    /// Has a game of a shared store followed for a while. Gives the receipt after which to ask again.
    pub(crate) fn look_at(&mut self, id: GameId) -> Option<u64> {
        let lacking = self.view().lacks(id)?;
        let receipt = self.catch_up()?;
        self.parts.commit.load(lacking, self.agenda.time());
        Some(receipt)
    }

    /// Has a tournament read, or brought up to date. Gives the receipt after which it is, if one is needed.
    pub(crate) fn look_up(&mut self, id: TournamentId) -> Option<u64> {
        if self.view().venue(id).is_some() {
            return self.catch_up();
        }
        self.parts.commit.load(Key::Tournament(id), self.agenda.time());
        Some(self.parts.commit.fresh_receipt())
    }

    pub(crate) fn tournament(&self, id: TournamentId) -> Option<Tournament> {
        self.view().venue(id).map(|venue| venue.tournament().clone())
    }

    /// The game that has this invite, if it is in memory.
    pub(crate) fn game_invited_to(&self, invite: Invite) -> Option<GameId> {
        self.parts.tables.invited_to(invite)
    }

    fn view(&self) -> View<'_> {
        View::of(&self.parts, self.agenda.now())
    }

    fn ring(&mut self, timer: Timer) {
        match timer {
            Timer::Game(game) | Timer::GameAgain(game) => self.run(Job::Deadline(game)),
            Timer::Seek(player) => self.run(Job::Pairing(player)),
            Timer::Player(player) => self.agenda.touch(Dirty::Player(player)),
            Timer::Tournament(id) => self.run(Job::Tournament(id)),
            Timer::Standings(id) => self.agenda.touch(Dirty::Tournament(id)),
            Timer::Lobby => self.agenda.touch(Dirty::Lobby),
            Timer::Housekeeping => self.agenda.emit(Event::Service(ServiceEvent::Housekeeping)),
            Timer::Listing => self.agenda.emit(Event::Service(ServiceEvent::ListingDue)),
            Timer::Following => self.parts.following.press(&mut self.agenda),
            Timer::Busy => self.parts.commit.wake(&mut self.agenda),
            Timer::Store => {
                let round = self.parts.commit.look_after_store(&mut self.agenda);
                self.follow(round);
            }
        }
        self.work_off();
    }

    /// Runs a job; for a socket, also the requests behind it, until one has to wait.
    fn run(&mut self, job: Job) {
        loop {
            let luck = Luck::drawn_from(&mut self.rng);
            let decided = self.contained(job, |hub| decide::job(&hub.view(), job, luck));
            let decision = decided.unwrap_or_else(|| {
                let sentence = "The server failed at that. The fault is logged.";
                Err(Refusal::new(ErrorCode::Unavailable, sentence).into())
            });
            let admitted = self.parts.commit.admit(job, decision, &mut self.agenda);
            let Some((course, sequel)) = admitted else { return self.work_off() };
            match course {
                Course::Store(note) => self.install(note, self.parts.cluster.node(), true),
                Course::Tell { replies, events } => {
                    if let Some(to) = job.socket() {
                        self.agenda.reply(to, &replies);
                    }
                    self.tell(events);
                }
            }
            if !self.conclude(job, sequel) {
                return;
            }
        }
    }

    /// Acts on the store's answer. Jobs that waited come before the requests behind those that committed.
    fn follow(&mut self, Round { steps, mut resumed }: Round) {
        self.work_off();
        for step in steps {
            match step {
                Step::Foreign { node, transaction, followed } => {
                    self.install(*transaction, node, followed)
                }
                Step::NodeDown(node) => self.tell(news::obituary(&self.view(), node)),
                Step::Stored(transaction) => {
                    self.parts.commit.unlock(&transaction, &mut self.agenda);
                    self.install(transaction, self.parts.cluster.node(), true);
                }
                Step::Dropped { transaction, lost_race } => {
                    if lost_race {
                        self.parts.following.lost_race(&transaction);
                    }
                    self.parts.commit.unlock(&transaction, &mut self.agenda);
                    self.work_off();
                }
                Step::Concluded(job, sequel) => {
                    resumed.extend(self.conclude(job, sequel).then_some(job))
                }
                Step::Read(key, read) => self.take_in(key, read),
                Step::Undone(chore) => self.parts.following.put_off(chore, &mut self.agenda),
                Step::Listed(games) => self.tell([news::listing(&self.view(), games)]),
            }
        }
        resumed.into_iter().for_each(|job| self.run(job));
        self.parts.commit.end_round();
    }

    /// Says whether to run the job again, which for a socket may be for its next request.
    fn conclude(&mut self, job: Job, sequel: Sequel) -> bool {
        let goes_on = match (job.socket(), sequel) {
            (Some(socket), sequel) => {
                self.parts.sessions.conclude(socket, sequel, &mut self.agenda)
            }
            (None, Sequel::Again | Sequel::AgainAs(_)) => true,
            (None, Sequel::Reply(_) | Sequel::Inquire(_)) => false,
            (None, Sequel::Answer(answer)) => {
                job.end(answer, &mut self.agenda);
                false
            }
        };
        self.work_off();
        goes_on
    }

    /// The events of one read are all heard before anything is reviewed, since one alone leaves the parts at odds.
    fn take_in(&mut self, key: Key, read: Read) {
        let (following, agenda) = (&mut self.parts.following, &mut self.agenda);
        match (read, key) {
            (Read::Found(loaded), _) => {
                let revision = loaded.revision();
                news::loaded(&self.view(), loaded)
                    .into_iter()
                    .for_each(|event| self.agenda.emit(event));
                if let Some(at) = revision {
                    self.parts.following.learn(key, Some(at));
                }
            }
            (Read::Missing, _) if !following.found_missing(key) => {}
            (Read::Missing, Key::Player(id)) => {
                agenda.emit(Event::Player(id, PlayerEvent::Forgotten))
            }
            (Read::Failed, Key::Game(_) | Key::Player(_) | Key::Tournament(_))
                if !following.knows(key) =>
            {
                following.put_off(Chore::Release(key), agenda)
            }
            (Read::Missing | Read::Failed, _) => {}
        }
        self.work_off();
    }

    fn install(&mut self, transaction: Transaction, writer: NodeId, follows_new_rows: bool) {
        self.parts.following.advance(&transaction, follows_new_rows);
        let events = self.contained(writer, |hub| news::of(&hub.view(), transaction, writer));
        self.tell(events.into_iter().flatten());
    }

    /// Each event is worked off before the next, so that every stored state is shown, in order.
    fn tell(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.agenda.emit(event);
            self.work_off();
        }
    }

    fn work_off(&mut self) {
        loop {
            if let Some(event) = self.agenda.next_event() {
                self.contained("an event", |hub| hub.parts.hear(event, &mut hub.agenda));
            } else if let Some(dirty) = self.agenda.next_dirty() {
                self.contained(dirty, |hub| hub.review(dirty));
            } else {
                return;
            }
            post::deliver(&self.parts, &mut self.agenda);
        }
    }

    /// Tells the owner of what was touched how things stand in the other parts.
    fn review(&mut self, dirty: Dirty) {
        match dirty {
            Dirty::Game(id) => {
                let surroundings =
                    self.parts.tables.get(id).map(|table| self.view().surroundings(table));
                let is_held = surroundings
                    .is_some_and(|around| self.parts.tables.review(id, &around, &mut self.agenda));
                self.parts.following.align(Key::Game(id), is_held, &mut self.agenda);
            }
            Dirty::Player(id) => {
                if let Some(prospects) = self.view().prospects(id) {
                    self.parts.lobby.review_seek(id, prospects, &mut self.agenda);
                }
                let is_needed = self.view().needs(id);
                let is_held = self.parts.players.review(id, is_needed, &mut self.agenda);
                self.parts.following.align(Key::Player(id), is_held || is_needed, &mut self.agenda);
            }
            Dirty::Tournament(id) => {
                let (key, Parts { tournaments, players, commit, following, .. }) =
                    (Key::Tournament(id), &mut self.parts);
                let sight = |player| players.sight(player);
                let is_held =
                    tournaments.review(id, sight, commit.is_locked(key), &mut self.agenda);
                following.align(key, is_held, &mut self.agenda);
            }
            Dirty::Lobby => {
                let (online, Parts { lobby, tables, tournaments, .. }) =
                    (self.view().online(), &mut self.parts);
                let describe = |id| {
                    tables
                        .get(id)
                        .map(|table| tables::listed(table.game(), table.audience().count()))
                };
                lobby.review_listing(online, describe, || tournaments.listed(), &mut self.agenda);
            }
        }
    }

    /// Keeps a panic to the step that caused it.
    fn contained<T>(&mut self, step: impl Debug, work: impl FnOnce(&mut Hub) -> T) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
        if outcome.is_err() {
            self.metrics.panics.inc();
            tracing::error!(?step, "a panic was contained");
        }
        outcome.ok()
    }
}

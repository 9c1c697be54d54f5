//! Feeds the model what happens, and carries out its effects.

use std::future::pending;
use std::path::PathBuf;
use std::time::Instant;

use noughts_protocol::GameId;
use tokio::sync::mpsc;
use tokio::time::sleep_until;

use super::happening::Happening;
use super::judge::{Case, Judge};
use super::launch::{self, Arrival, Launch, Reader};
use super::{fetch, files};
use crate::console::Console;
use crate::engine::{Engine, Turn};
use crate::means::{Machine, Means};
use crate::model::{Action, Deed, Effect, Event, Model, Prompt, Sentence, Tone};
use crate::net::{Connection, Http, Report, SignGuestIn};
use crate::{Error, Server, Start, Update};

/// Results of background work that may wait to be taken in.
const QUEUE: usize = 16;
const ONLY_HERE: &str = "Over ssh, a link is looked up on this server only.";

pub(crate) struct Driver {
    pub model: Model,
    /// What the view has yet to show.
    pub sentences: Vec<Sentence>,
    pub bell: bool,
    /// What the view has yet to ask about.
    pub(crate) proposed: Option<Action>,
    /// Set once the run is over.
    pub outcome: Option<Result<(), Error>>,
    means: Means,
    connection: Option<Connection>,
    http: Option<Http>,
    guests: Option<SignGuestIn>,
    /// Absent without `--engine`, and while it thinks.
    engine: Option<Box<Engine>>,
    /// The game and state that the engine was last asked about.
    consulted: Option<(GameId, u64)>,
    /// One for whole games and one for positions, so that neither drops the other's case.
    /// Each starts on first use.
    judges: [Option<Judge>; 2],
    updates: Option<mpsc::Receiver<Update>>,
    results: mpsc::Receiver<Happening>,
    report: mpsc::Sender<Happening>,
}

impl Driver {
    pub(crate) async fn open(
        mut means: Means,
        server: Server,
        start: Start,
        updates: Option<mpsc::Receiver<Update>>,
    ) -> Result<Driver, Error> {
        if let Some(rows_up) = means.rows_up {
            means.folder.change(|profile| profile.settings.rows_up = rows_up)?;
        }
        let settings = means.folder.read()?.settings;
        let engine = means.machine().map_or(Ok(None), Engine::of)?.map(Box::new);
        means.name = means.name.or_else(|| engine.as_ref()?.name.clone());
        let launch = launch::prepare(&means, server, start).await?;
        let (report, results) = mpsc::channel(QUEUE);
        let mut driver = Driver {
            model: Model::new(Instant::now(), settings),
            sentences: Vec::new(),
            bell: false,
            proposed: None,
            outcome: None,
            means,
            connection: None,
            http: None,
            guests: None,
            engine,
            consulted: None,
            judges: [None, None],
            updates,
            results,
            report,
        };
        driver.model.serve_visitor(driver.means.visited().cloned());
        match launch {
            Launch::Alone(action) => driver.act(action),
            Launch::Reading(reader, action) => {
                driver.read_through(reader);
                driver.act(action);
            }
            Launch::Playing(arrival, start) => driver.arrive(arrival, start),
        }
        Ok(driver)
    }

    /// Waits for the next thing to happen, or until the view wants to `wake`. Safe to cancel.
    pub(crate) async fn next(&mut self, wake: Option<Instant>) -> Happening {
        let deadline = self.model.deadline().into_iter().chain(wake).min();
        let reported = async { self.connection.as_mut()?.next().await };
        let update = async { self.updates.as_mut()?.recv().await };
        let timer = async {
            match deadline {
                Some(deadline) => sleep_until(deadline.into()).await,
                None => pending().await,
            }
        };
        tokio::select! {
            biased;
            Some(update) = update => Happening::Event(Event::Host(update)),
            Some(result) = self.results.recv() => result,
            Some(report) = reported => Happening::Report(report),
            () = timer => Happening::Event(Event::Tick),
        }
    }

    pub(crate) fn take_in(&mut self, happening: Happening) {
        match happening {
            Happening::Event(event) => self.apply(event),
            Happening::Report(Report::Up(address, welcome, memory)) => {
                if let Some(http) = &mut self.http {
                    http.token = Some(welcome.token);
                }
                // A server that was restored from a backup uses the same `seq` again.
                self.consulted = None;
                let mut account = welcome.account;
                // A run with `--name` or an engine is not asked for a name.
                account.unnamed &= self.means.name.is_none() && !self.has_engine();
                self.apply(Event::Up { address, account, memory });
            }
            Happening::Report(Report::Message(message)) => self.apply(Event::Message(message)),
            Happening::Report(Report::Down(why)) => self.apply(Event::Down(why)),
            Happening::Report(Report::Notice(text)) => self.say(Tone::News, text),
            Happening::Report(Report::Failed(why)) => self.outcome = Some(Err(why)),
            Happening::Thought(mut engine, _, Err(why)) => {
                let warned = engine.take_warning().map(|it| Error::new(format!("{why} {it}")));
                self.outcome = Some(Err(warned.unwrap_or(why)));
            }
            Happening::Thought(mut engine, position, Ok(deed)) => {
                if let Some(warning) = engine.take_warning() {
                    self.say(Tone::Refusal, warning);
                }
                self.engine = Some(engine);
                match self.model.table() {
                    Some(table)
                        if table.is_my_turn() && table.board().position_to("") == Ok(&position) =>
                    {
                        self.act(Action::Deed(deed));
                    }
                    _ => self.consult_engine(),
                }
            }
            Happening::Arrived(Ok(arrival), start) => self.arrive(*arrival, start),
            Happening::Arrived(Err(why), _) => self.say(Tone::Refusal, why),
        }
    }

    pub(crate) fn act(&mut self, action: Action) {
        self.apply(Event::Action(action));
    }

    /// Notes that someone is at the keyboard.
    pub(crate) fn touch(&mut self) {
        self.apply(Event::Input);
    }

    /// Brings the model's time up to date.
    pub(crate) fn tick(&mut self) {
        self.apply(Event::Tick);
    }

    pub(crate) fn say(&mut self, tone: Tone, text: impl std::fmt::Display) {
        self.sentences.push(Sentence::new(tone, text));
    }

    pub(crate) fn is_spoken(&self) -> bool {
        self.means.spoken
    }

    pub(crate) fn has_engine(&self) -> bool {
        self.means.has_engine()
    }

    pub(crate) fn console(&self) -> &Console {
        &self.means.console
    }

    /// Says goodbye to the server and the engine, and gives the run's outcome.
    pub(crate) async fn close(self) -> Result<(), Error> {
        if let Some(connection) = self.connection {
            connection.close().await;
        }
        if let Some(engine) = self.engine {
            engine.end().await;
        }
        self.outcome.unwrap_or(Ok(()))
    }

    /// Starts afresh on a server that has just been reached.
    fn arrive(&mut self, arrival: Arrival, start: Start) {
        if self.connection.replace(arrival.connection).is_some() {
            self.updates = None;
            self.model = self.model.afresh();
        }
        self.read_through(arrival.reader);
        self.apply(Event::Connecting(start));
    }

    fn read_through(&mut self, reader: Reader) {
        (self.http, self.guests) = (Some(reader.http), reader.guests);
        reader.address.into_iter().for_each(|address| self.model.read_from(address));
        if let Some(notice) = reader.notice {
            self.say(Tone::News, notice);
        }
    }

    fn apply(&mut self, event: Event) {
        for effect in self.model.update(Instant::now(), event) {
            self.carry_out(effect);
        }
        self.consult_engine();
        self.claim_for_engine();
    }

    /// An engine has no user to claim a deserted game, and its tournament would wait for that game.
    fn claim_for_engine(&mut self) {
        let Some(table) = self.model.table().filter(|_| self.has_engine()) else { return };
        let (game, prompt) = (table.game(), table.prompt(self.model.now()));
        let is_due =
            game.tournament.is_some() && !table.is_my_turn() && prompt == Some(Prompt::Gone);
        let state = (game.game, game.seq);
        if is_due && self.consulted.replace(state) != Some(state) {
            self.act(Action::Deed(Deed::Claim));
        }
    }

    fn carry_out(&mut self, effect: Effect) {
        match effect {
            Effect::Send(reference, message) => {
                if let Some(connection) = &self.connection {
                    connection.send(reference, message);
                }
            }
            Effect::Fetch(query) => {
                let http = self.http.clone().ok_or_else(|| Error::new("That needs a server."));
                let guests = self.guests.clone();
                self.spawn(async move {
                    let answer = async { fetch::answer(&http?, guests, &query).await }.await;
                    Happening::Event(Event::Answered(query, answer))
                });
            }
            Effect::Judge(game) => self.ask_judge(Case::Game(game)),
            Effect::Examine(inquiry) => self.ask_judge(Case::Position(inquiry)),
            Effect::Save(path, record) => self.save(|machine| files::save(machine, &path, &record)),
            Effect::SaveFile(path, contents) => {
                self.save(|machine| files::save_file(machine, &path, &contents))
            }
            Effect::Remember(settings) => {
                if let Err(why) = self.means.folder.change(|profile| profile.settings = settings) {
                    self.say(Tone::Refusal, why);
                }
            }
            Effect::Memorise(memory) => {
                if let Some(token) = self.http.as_ref().and_then(|http| http.token.as_ref()) {
                    // At worst the player is told of a game twice.
                    let _ = self.means.folder.memorise(token, memory);
                }
            }
            Effect::Travel(address, start) => {
                if self.means.is_visit() && !matches!(start, Start::SignIn(_)) {
                    self.say(Tone::News, ONLY_HERE);
                }
                let means = self.means.clone();
                self.spawn(async move {
                    let arrival = launch::arrive(&means, Server::at(address), &start).await;
                    Happening::Arrived(arrival.map(Box::new), start)
                });
            }
            Effect::Propose(action) => self.proposed = Some(action),
            Effect::Say(sentence) => self.sentences.push(sentence),
            Effect::Bell => self.bell = true,
            Effect::Exit(outcome) => self.outcome = Some(outcome),
        }
    }

    fn save(&mut self, save: impl FnOnce(&Machine) -> Result<PathBuf, Error>) {
        match self.means.machine().and_then(save) {
            Ok(path) => self.say(Tone::News, format!("Saved as {}.", path.display())),
            Err(why) => self.say(Tone::Refusal, why),
        }
    }

    fn spawn(&self, work: impl Future<Output = Happening> + Send + 'static) {
        let report = self.report.clone();
        tokio::spawn(async move { report.send(work.await).await.is_ok() });
    }

    fn ask_judge(&mut self, case: Case) {
        let start = || Judge::start(self.report.clone(), self.means.is_visit());
        let judge = &mut self.judges[usize::from(matches!(case, Case::Position(_)))];
        if !judge.get_or_insert_with(start).ask(case) {
            self.say(Tone::Refusal, "Reviews have stopped working; start Noughts again.");
        }
    }

    fn consult_engine(&mut self) {
        let Some(table) = self.model.table().filter(|table| table.is_my_turn()) else { return };
        let state = Some((table.game().game, table.game().seq));
        let Some(mut engine) = self.engine.take_if(|_| self.consulted != state) else { return };
        self.consulted = state;
        let (game, seat) = (table.game(), table.mark());
        let (stage, clock) = (game.stage(), game.clock.zip(seat));
        let position = match table.board().position_to("seat an engine") {
            Ok(position) => position.clone(),
            Err(why) => {
                (self.engine, self.outcome) = (Some(engine), Some(Err(Error::new(why))));
                return;
            }
        };
        self.spawn(async move {
            let choice = engine.choose(&Turn { position: position.clone(), stage, clock }).await;
            Happening::Thought(engine, position, choice)
        });
    }
}

//! Line mode: lines in, lines out, and no escape codes.

mod aloud;
mod board;
pub(crate) mod command;
mod entrant;
mod hall;
mod help;
mod lobby;
mod pages;
pub(crate) mod printer;
mod readings;
mod rewind;
mod small_boards;
mod speech;
mod standings;
mod table;
mod tournament_command;
mod voice;
mod wall;

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use noughts_protocol::Offer;

use self::command::{Command, parse};
use self::entrant::Entrant;
use self::printer::Printer;
use super::caution;
use crate::Error;
use crate::driver::Driver;
use crate::model::{Action, Deed, LinkState, Model, Page, Role, Scene, Table, Tone};

/// How long a script whose input has ended waits for a lost server.
const OUTAGE: Duration = Duration::from_secs(60);
/// Lines read ahead of their turn.
const MAX_QUEUED: usize = 4096;

struct Lines {
    printer: Printer,
    queue: VecDeque<String>,
    /// A person is typing, so a line is answered at once; a script's waits for its turn.
    typed: bool,
    ended: bool,
    any_input: bool,
    /// What a typed line asked for, until the next says yes or no.
    in_question: Option<Action>,
    entrant: Entrant,
}

pub(crate) async fn run(mut driver: Driver) -> Result<(), Error> {
    let typed = driver.console().is_typed();
    if typed {
        driver.model.serve_person();
    }
    let mut lines = Lines {
        printer: Printer::new(driver.console().clone(), driver.is_spoken()),
        queue: VecDeque::new(),
        typed,
        ended: false,
        any_input: false,
        in_question: None,
        entrant: Entrant::default(),
    };
    let written = lines.converse(&mut driver).await;
    driver.close().await?;
    match written {
        // Whoever read the output has seen enough.
        Err(why) if why.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|why| Error::new(format!("Cannot write the output: {why}."))),
    }
}

impl Lines {
    async fn converse(&mut self, driver: &mut Driver) -> io::Result<()> {
        let console = driver.console().clone();
        let mut input = console.lines();
        loop {
            self.printer.show(driver)?;
            console.drain().await?;
            if driver.outcome.is_some() {
                return Ok(());
            }
            // The question comes last, below the lobby.
            if let Some(action) = driver.proposed.take_if(|_| driver.model.is_settled()) {
                self.act_or_ask(driver, action)?;
                continue;
            }
            self.entrant.follow(&driver.model);
            if self.take_line(driver)? {
                continue;
            }
            if !self.typed && self.entrant.is_done(&driver.model) {
                driver.act(Action::Quit);
                continue;
            }
            if self.ended && self.is_finished(driver) {
                if let (Some(Page::Replay(replay)), false) =
                    (driver.model.pages().last(), self.any_input)
                {
                    self.printer.rest_of(replay)?;
                }
                driver.act(Action::Quit);
                continue;
            }
            let give_up = match driver.model.link().state() {
                LinkState::Down { since } if self.ended => Some(since + OUTAGE),
                _ => None,
            };
            if give_up.is_some_and(|at| at <= Instant::now()) {
                driver.outcome = Some(Err(Error::new("The server has been away for a minute.")));
                continue;
            }
            tokio::select! {
                biased;
                happening = driver.next(give_up) => driver.take_in(happening),
                line = input.recv(), if !self.ended && self.queue.len() < MAX_QUEUED => match line {
                    Some(line) => {
                        self.any_input = true;
                        driver.touch();
                        self.queue.push_back(line);
                    }
                    None => self.ended = true,
                },
            }
        }
    }

    /// Carries out the next line if its time has come, and says whether it did.
    fn take_line(&mut self, driver: &mut Driver) -> io::Result<bool> {
        let Some(line) = self.queue.front() else { return Ok(false) };
        let model = &driver.model;
        let command = parse(line, model, self.printer.choices());
        let down = model.link().is_lost();
        if model.name_in_question().is_some() || self.in_question.is_some() || line.is_empty() {
            return self.take_answer(driver, command).map(|()| true);
        }
        let urgent = command == Ok(Command::Act(Action::Quit)) && (self.typed || down);
        let waits = if self.typed {
            (model.is_arriving() || model.awaits_name() || driver.proposed.is_some()) && !down
        } else {
            !model.is_settled() || command.as_ref().is_ok_and(|command| is_early(command, model))
        };
        if waits && !urgent {
            return Ok(false);
        }
        let line = self.queue.pop_front().unwrap_or_default();
        match command {
            Ok(Command::Act(Action::Quit)) if !(self.typed && model.hosts_tournament()) => {
                self.quit(driver, &line)?
            }
            // The moves that a script had left when its tournament ended.
            Ok(Command::Move(_)) if !self.typed && self.entrant.is_done(model) => {}
            Ok(Command::Move(_) | Command::Act(Action::Deed(_)))
                if self.typed && model.has_just_seated(Instant::now()) =>
            {
                let why = "A new game has just begun, so nothing was done.";
                driver.say(Tone::Refusal, format!("{line:.40}: {why}"))
            }
            Ok(Command::Act(action)) => self.act_or_ask(driver, action)?,
            Ok(Command::Read(reading)) => match reading.read(model, self.printer.voice()) {
                Ok(text) => self.printer.print(&text)?,
                Err(why) => driver.say(Tone::Refusal, why),
            },
            Ok(Command::Spoken(on)) => self.printer.speak(on),
            Ok(Command::Move(text)) => match command::cell(&text, model) {
                Ok(cell) => {
                    driver.act(Action::Deed(Deed::Move(cell)));
                    // A script's reader needs to know which of its moves it was.
                    for sentence in driver
                        .sentences
                        .iter_mut()
                        .filter(|sentence| sentence.tone == Tone::Refusal)
                    {
                        sentence.text = format!("{text}: {}", sentence.text);
                    }
                }
                Err(why) => driver.say(Tone::Refusal, format!("{line:.40}: {why}")),
            },
            Ok(Command::Several(words)) => {
                words.into_iter().rev().for_each(|word| self.queue.push_front(word))
            }
            Ok(Command::Help) => self.printer.print(&help::text(self.printer.voice()))?,
            Ok(Command::Again) => self.printer.forget(),
            Ok(Command::Games) => {
                self.printer.forget();
                driver.act(Action::Home);
            }
            Err(why) => driver.say(Tone::Refusal, why),
        }
        Ok(true)
    }

    fn quit(&self, driver: &mut Driver, line: &str) -> io::Result<()> {
        if self.printer.voice().is_personal() {
            self.printer.print(farewell(line))?;
        }
        driver.act(Action::Quit);
        Ok(())
    }

    fn act_or_ask(&mut self, driver: &mut Driver, action: Action) -> io::Result<()> {
        // Someone who listens cannot look a line over before it goes.
        let resigns = self.printer.voice().spoken
            && action == Action::Deed(Deed::Resign)
            && driver.model.table().is_some_and(Table::is_binding);
        let question =
            caution::before(&driver.model, &action).or(resigns.then_some("Resign this game?"));
        match question.filter(|_| self.typed) {
            Some(question) => {
                self.printer.print(&format!("{question} Type `yes` or `no`."))?;
                self.in_question = Some(action);
            }
            None => driver.act(action),
        }
        Ok(())
    }

    /// Takes the next line as the answer to a question. One that is a command is left to be that.
    fn take_answer(
        &mut self,
        driver: &mut Driver,
        command: Result<Command, String>,
    ) -> io::Result<()> {
        let line = self.queue.pop_front().unwrap_or_default();
        let word = line.to_lowercase();
        let is_no = matches!(word.as_str(), "no" | "n" | "");
        if let Some(action) = self.in_question.take() {
            if matches!(word.as_str(), "yes" | "y") {
                driver.act(action);
                return Ok(());
            }
            if !is_no {
                self.queue.push_front(line);
            }
            return self.printer.print("Nothing was done.");
        }
        if driver.model.name_in_question().is_none() {
            return Ok(());
        }
        let is_command = match &command {
            Ok(Command::Move(text)) => command::cell(text, &driver.model).is_ok(),
            other => other.is_ok(),
        };
        match (command, line.parse()) {
            _ if is_no => driver.act(Action::Introduce(None)),
            (Ok(Command::Act(Action::Quit)), _) => self.quit(driver, &line)?,
            (Ok(Command::Act(Action::Rename(name))), _) => {
                driver.act(Action::Introduce(Some(name)))
            }
            _ if is_command && !driver.model.awaits_name() => {
                driver.act(Action::Introduce(None));
                self.queue.push_front(line);
            }
            (_, Ok(name)) => driver.act(Action::Introduce(Some(name))),
            (_, Err(why)) => driver.say(Tone::Refusal, why),
        }
        Ok(())
    }

    /// Whether, with no more input to come, there is nothing left to wait for.
    fn is_finished(&self, driver: &Driver) -> bool {
        let model = &driver.model;
        if self.typed {
            return true;
        }
        let more_to_see = match model.scene() {
            Scene::Table(table) if table.game().is_over() => {
                let stays = table.role() == Role::Watcher || driver.has_engine();
                (table.is_against_bot() && table.awaits_rematch())
                    || (stays && table.is_between_games())
            }
            Scene::Table(table) => {
                let reply_due = table.is_against_bot() && !table.is_my_turn();
                reply_due || table.role() == Role::Watcher || driver.has_engine()
            }
            Scene::Seeking(_) => driver.has_engine(),
            Scene::Lobby | Scene::BetweenGames => false,
        };
        self.queue.is_empty() && model.is_settled() && !entrant::stays(model).unwrap_or(more_to_see)
    }
}

/// What a person is told as this line ends the run.
fn farewell(line: &str) -> &'static str {
    if line.to_lowercase().starts_with(['n', 'd']) {
        "No other game, so you have left Noughts. `noughts` opens it again."
    } else {
        "You have left Noughts."
    }
}

/// Whether a script's line must wait for the game to catch up with it.
fn is_early(command: &Command, model: &Model) -> bool {
    if entrant::is_early(command, model) {
        return true;
    }
    let (not_begun, their_turn) = match model.scene() {
        Scene::Seeking(_) => (true, true),
        Scene::Table(table) if table.mark().is_some() => {
            let not_begun = table.game().is_waiting() || table.awaits_rematch();
            (not_begun, table.game().is_playing() && !table.is_my_turn())
        }
        _ => (false, false),
    };
    let bot_thinks = their_turn && model.table().is_some_and(|table| table.is_against_bot());
    match command {
        Command::Move(_)
        | Command::Act(Action::Deed(Deed::Choose(_)))
        | Command::Act(Action::Deed(Deed::Offer(Offer::Rematch)) | Action::Deed(Deed::Hint)) => {
            not_begun || their_turn
        }
        Command::Act(Action::Deed(Deed::Propose(_))) => their_turn,
        Command::Act(Action::Deed(Deed::Resign) | Action::Deed(Deed::Offer(_))) => {
            not_begun || bot_thinks
        }
        Command::Act(Action::Deed(Deed::Chat(_))) => matches!(model.scene(), Scene::Seeking(_)),
        _ => bot_thinks,
    }
}

//! Printing what has changed in the model since the last look.

use std::io;

use super::voice::Voice;
use super::{hall, lobby, pages, rewind, table, wall};
use crate::console::Console;
use crate::driver::Driver;
use crate::model::{Action, LinkState, Model, Page, Replay, Scene, Seek, Table, Tone};
use crate::printable::printable;
use crate::views::chat;
use crate::wire::ChatLine;
use crate::words;

#[derive(Default)]
pub(crate) struct Printer {
    list: lobby::List,
    shown: Shown,
    greeted: bool,
    console: Console,
    voice: Voice,
    asked_name: bool,
    hall: hall::Told,
}

/// What the reader has last been told.
#[derive(Default)]
enum Shown {
    #[default]
    Nothing,
    Lobby,
    Text(String),
    Page(Page),
    Table(Box<table::Told>),
    Rewound(rewind::Told),
    Hall,
    Wall(wall::Told),
}

impl Printer {
    pub(super) fn new(console: Console, spoken: bool) -> Printer {
        let (typed, draws_codes) = (console.is_typed(), console.draws_codes());
        let voice = Voice { typed, spoken, draws_codes };
        Printer { console, voice, ..Printer::default() }
    }

    pub(super) fn print(&self, text: &str) -> io::Result<()> {
        self.console.print(&(self.voice.render(text) + "\n"))
    }

    pub(super) fn voice(&self) -> Voice {
        self.voice
    }

    /// What each number of the printed lobby stands for.
    pub(super) fn choices(&self) -> &[(usize, Action)] {
        self.list.choices()
    }

    pub(super) fn speak(&mut self, spoken: bool) {
        self.voice.spoken = spoken;
        self.forget();
    }

    fn chat(&self, table: &Table, line: &ChatLine) -> String {
        if self.voice.is_personal() {
            let width = self.console.size().ok().map(|(width, _)| width).filter(|&it| it > 0);
            self.voice.chat(&chat::sentence(table, line), width)
        } else {
            line.to_string()
        }
    }

    /// Makes the next look print everything.
    pub(super) fn forget(&mut self) {
        (self.shown, self.hall) = Default::default();
    }

    pub(super) fn rest_of(&self, replay: &Replay) -> io::Result<()> {
        let mut rest = (replay.ply() + 1..=replay.length()).filter(|_| replay.verdicts().is_none());
        rest.try_for_each(|ply| self.print(&pages::step(replay, ply, self.voice)))
    }

    pub(super) fn show(&mut self, driver: &mut Driver) -> io::Result<()> {
        let model = &driver.model;
        if let (Some(me), Some(address), false) =
            (model.link().me(), model.link().address(), self.greeted)
        {
            self.greeted = true;
            self.print(&format!(
                "You are {} on {address}. Type `help` for the commands.",
                me.name
            ))?;
        }
        for sentence in driver.sentences.drain(..) {
            match sentence.tone {
                Tone::Refusal => self.console.remark(&(sentence.text + "\n"))?,
                Tone::Chat
                    if let Some(table) = model.table().filter(|_| self.voice.is_personal())
                        && let Some(line) = table
                            .company()
                            .chat()
                            .iter()
                            .rfind(|line| printable(&line.to_string()) == sentence.text) =>
                {
                    self.print(&self.chat(table, line))?
                }
                Tone::News | Tone::Chat => self.print(&sentence.text)?,
                Tone::Call => self.print(&format!("{} Type `next`.", sentence.text))?,
            }
        }
        // Only a person at a terminal can hear it, and a script must not read it.
        if std::mem::take(&mut driver.bell) && self.console.is_shown() {
            self.console.print("\x07")?;
        }
        self.news(model).iter().try_for_each(|line| self.print(line))?;
        // The invite is made while a tunnel starts, and the question must be printed after it.
        let name = model.name_in_question().filter(|_| model.awaits_name() || !model.is_arriving());
        match (std::mem::replace(&mut self.asked_name, name.is_some()), name) {
            (false, Some(name)) => {
                model
                    .seat_in_question(|terms| self.voice.terms(terms))
                    .iter()
                    .try_for_each(|terms| self.print(terms))?;
                self.print(&format!("Type your name, or press Enter to be seen as {name}."))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn news(&mut self, model: &Model) -> Vec<String> {
        if let Some(page) = model.pages().last() {
            let before = if let Shown::Page(before) = &self.shown { Some(before) } else { None };
            let lines = if before == Some(page) {
                Vec::new()
            } else {
                pages::news(model, page, before, self.voice)
            };
            self.shown = Shown::Page(page.clone());
            return lines;
        }
        if let Some(lines) = self.spectacle(model) {
            return lines;
        }
        match model.scene() {
            Scene::Table(table) => self.table(model, table),
            _ if model.is_arriving()
                || model.is_in_hall()
                || model.is_organising()
                || model.awaits_name()
                || model.link().state() != LinkState::Up =>
            {
                Vec::new()
            }
            Scene::Lobby if model.listing().is_none() || !model.knows_agenda() => Vec::new(),
            Scene::Lobby => self.lobby(model),
            Scene::BetweenGames => {
                self.once(words::NO_LIVE_GAME.into(), words::NO_LIVE_GAME.into())
            }
            Scene::Seeking(seek) => self.seeking(model, seek),
        }
    }

    /// The news of an earlier board, a wall or a tournament, if one of those is on show.
    fn spectacle(&mut self, model: &Model) -> Option<Vec<String>> {
        if let Some((table, board)) = model.table().zip(model.rewound()) {
            let before = if let Shown::Rewound(told) = &self.shown { Some(told) } else { None };
            let (lines, told) = rewind::news(table, &board, before, self.voice);
            self.shown = Shown::Rewound(told);
            return Some(lines);
        }
        if let Some(wall) = model.wall() {
            let before = std::mem::take(&mut self.shown);
            let mut told =
                if let Shown::Wall(told) = before { told } else { wall::Told::default() };
            let lines = told.news(model, wall, self.voice);
            self.shown = Shown::Wall(told);
            return Some(lines);
        }
        let hall = model.hall()?;
        let is_back = !matches!(std::mem::replace(&mut self.shown, Shown::Hall), Shown::Hall);
        Some(self.hall.news(model, hall, is_back, self.voice))
    }

    fn once(&mut self, key: String, text: String) -> Vec<String> {
        let known = matches!(&self.shown, Shown::Text(shown) if *shown == key);
        self.shown = Shown::Text(key);
        if known { Vec::new() } else { vec![text] }
    }

    fn seeking(&mut self, model: &Model, seek: &Seek) -> Vec<String> {
        let terms = self.voice.terms(&words::terms(&seek.terms));
        let wait =
            seek.bot_at.map(|at| at.saturating_duration_since(model.now()).as_secs_f64().round());
        let advice = match wait {
            Some(0.0) => return Vec::new(),
            Some(wait) => format!(
                "The bot steps in after {wait} s; type `bot` for now, `wait` for never, or `cancel`."
            ),
            None if model.has_stand_in() => "Type `bot` to go back to your game against it.".into(),
            None => "Type `bot` to play the bot, or `cancel`.".into(),
        };
        self.once(
            format!("{terms} {}", wait.is_some()),
            format!("Looking for an opponent: {terms}.\n{advice}"),
        )
    }

    fn lobby(&mut self, model: &Model) -> Vec<String> {
        let fresh = !matches!(std::mem::replace(&mut self.shown, Shown::Lobby), Shown::Lobby);
        self.hall = hall::Told::default();
        self.list.news(model, fresh, self.voice)
    }

    fn table(&mut self, model: &Model, table: &Table) -> Vec<String> {
        let last = if let Shown::Table(told) = &self.shown { Some(&**told) } else { None };
        let (lines, told) =
            table::news(model, table, last, self.voice, |line| self.chat(table, line));
        self.shown = Shown::Table(Box::new(told));
        lines
    }
}

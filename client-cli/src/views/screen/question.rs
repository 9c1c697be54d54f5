//! A question on the message row: a line to type, or something to confirm.

use crossterm::event::KeyCode;
use noughts_protocol::{ChatText, Name, PlayerId, TournamentId};
use noughts_rules::Cell;

use super::layouts::latin;
use crate::model::{Action, Deed, Model, Motion, Probe, Role};
use crate::printable::printable;
use crate::profile::Settings;
use crate::views::{terms, tournament};
use crate::wire::Stakes;
use crate::{Opponent, Play, SignIn, words};

/// Enough for a link inside a short message.
const MAX_PASTED: usize = 500;
const MAX_TERMS: usize = 80;
const MAX_REPORT: usize = 1000;

pub(super) enum Question {
    Text(Wanted, String),
    /// Only `y` confirms, which is never the key that asked.
    Confirm(&'static str, Action),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Chat,
    /// With `at_once`, it is played as soon as it can be no other, without Enter.
    Cell {
        at_once: bool,
    },
    /// A cell at the analysis board.
    Probe,
    Invite,
    Name,
    /// The name, asked before a friend sees it.
    Introduction,
    Variant,
    TimeControl,
    Search,
    /// The terms of a challenge to this player.
    Challenge(PlayerId),
    Proposal,
    Report,
    /// The level of a bot to enter.
    Bot(TournamentId),
}

pub(super) enum Reply {
    Open,
    Dropped,
    Done(Action),
    Wrong(String),
}

impl Question {
    pub(super) fn text(wanted: Wanted, start: impl Into<String>) -> Question {
        Question::Text(wanted, start.into())
    }

    /// Asks for terms, starting from these.
    pub(super) fn terms(wanted: Wanted, play: Play) -> Question {
        Question::text(wanted, words::short_terms(&play.terms(), play.stakes()) + " ")
    }

    /// Whether it still makes sense once another game is on the table.
    pub(super) fn outlasts_game(&self) -> bool {
        matches!(self, Question::Text(Wanted::Chat | Wanted::Introduction, _))
    }

    /// The question, and what has been typed.
    pub(super) fn shown(&self) -> (&'static str, Option<&str>) {
        match self {
            Question::Confirm(question, _) => (question, None),
            Question::Text(wanted, typed) => (wanted.label(), Some(typed)),
        }
    }

    pub(super) fn add(&mut self, text: &str) {
        if let Question::Text(wanted, typed) = self {
            let room = wanted.longest().saturating_sub(typed.chars().count());
            typed.extend(printable(text).chars().take(room));
        }
    }

    /// The cell that has been typed so far, and whether it is to be played without Enter.
    pub(super) fn cell(&self, model: &Model) -> Option<(Cell, bool)> {
        let Question::Text(Wanted::Cell { at_once }, typed) = self else { return None };
        let (grid, name) =
            (model.table()?.board().grid(), String::from_iter(typed.chars().map(latin)));
        let cell = grid.parse_cell(&name).ok()?;
        Some((cell, *at_once && grid.parse_cell(&format!("{name}0")).is_err()))
    }

    /// A key for a line that is being typed.
    pub(super) fn key(&mut self, model: &Model, code: KeyCode) -> Reply {
        let has_chat = model.table().is_some_and(|table| table.role() != Role::Local);
        match (&mut *self, code) {
            (Question::Text(Wanted::Introduction, typed), KeyCode::Esc | KeyCode::Enter)
                if code == KeyCode::Esc || typed.trim().is_empty() =>
            {
                return Reply::Done(Action::Introduce(None));
            }
            (Question::Text(Wanted::Bot(id), typed), KeyCode::Enter)
                if typed.trim().is_empty()
                    && let Some(hall) = model.hall() =>
            {
                let level = tournament::free_level(hall.state());
                return Reply::Done(Action::Tournament(*id, Motion::AddBot(level)));
            }
            (Question::Confirm(..), _) | (_, KeyCode::Esc) => return Reply::Dropped,
            (Question::Text(_, typed), KeyCode::Enter) if typed.trim().is_empty() => {
                return Reply::Dropped;
            }
            // What began like a cell has turned out to be words.
            (
                Question::Text(wanted @ Wanted::Cell { at_once: true }, typed),
                KeyCode::Char(letter),
            ) if !letter.is_ascii_digit() => {
                *wanted = if has_chat { Wanted::Chat } else { Wanted::Cell { at_once: false } };
                typed.push(letter);
            }
            (Question::Text(wanted, typed), KeyCode::Enter) => {
                return wanted
                    .read(typed, model)
                    .map_or_else(|why| Reply::Wrong(why.to_string()), Reply::Done);
            }
            (Question::Text(_, typed), KeyCode::Backspace) => drop(typed.pop()),
            (_, KeyCode::Char(letter)) => self.add(&letter.to_string()),
            _ => {}
        }
        Reply::Open
    }
}

impl Wanted {
    fn label(self) -> &'static str {
        match self {
            Wanted::Chat => "Say:",
            Wanted::Cell { .. } | Wanted::Probe => "Move, such as b2:",
            Wanted::Introduction => "Your name, for your friend to see:",
            Wanted::Invite => "Invite code or link:",
            Wanted::Name => "Your name:",
            Wanted::Variant => "Rows x columns x line, such as 6x7x4:",
            Wanted::TimeControl => "Minutes + seconds, or days: 5+3 or 2d:",
            Wanted::Search => "Part of a name:",
            Wanted::Challenge(_) => "Challenge, such as gomoku 2d bo3 rated:",
            Wanted::Proposal => "Rematch, such as gomoku 3+2 bo3 rated:",
            Wanted::Bot(_) => "The bot's level, easy, medium, hard or master:",
            Wanted::Report => "Report this game. What happened?",
        }
    }

    fn longest(self) -> usize {
        match self {
            Wanted::Chat => ChatText::MAX_CHARS,
            Wanted::Invite => MAX_PASTED,
            Wanted::Challenge(_) | Wanted::Proposal => MAX_TERMS,
            Wanted::Report => MAX_REPORT,
            _ => Name::MAX_CHARS,
        }
    }

    fn read(self, typed: &str, model: &Model) -> Result<Action, Box<dyn std::error::Error>> {
        let settings = model.settings();
        Ok(match self {
            Wanted::Chat => Action::Deed(Deed::Chat(typed.parse()?)),
            Wanted::Invite => match SignIn::find(typed)? {
                Some(link) => Action::SignIn(link),
                None => Action::Join(typed.parse()?),
            },
            Wanted::Search => Action::Who(Some(typed.to_owned())),
            Wanted::Challenge(player) => Action::Play(terms::read(
                typed,
                Play { opponent: Opponent::Player(player), ..Play::default() },
            )?),
            Wanted::Proposal => Action::Deed(Deed::Propose(terms::read(typed, Play::default())?)),
            Wanted::Report => Action::Deed(Deed::Report(Some(typed.to_owned()))),
            Wanted::Bot(id) => Action::Tournament(id, Motion::AddBot(tournament::level(typed)?)),
            Wanted::Name => Action::Rename(typed.parse()?),
            Wanted::Variant => {
                let Play { variant, opening, .. } =
                    terms::read(typed, settings.play(Opponent::Anyone))?;
                Action::Configure(Settings { variant, opening, ..settings })
            }
            Wanted::Probe => {
                let grid = model.board().ok_or("The board is gone.")?.grid();
                Action::Probe(Probe::Play(
                    grid.parse_cell(&String::from_iter(typed.chars().map(latin)))?,
                ))
            }
            Wanted::TimeControl => {
                let (clock, days) = if typed.contains(['d', 'D']) {
                    (None, terms::read(typed, Play::default())?.days)
                } else {
                    (Some(typed.parse()?), None)
                };
                let stakes = Stakes { days, ..settings.stakes };
                Action::Configure(Settings { clock, stakes, ..settings })
            }
            Wanted::Introduction => Action::Introduce(Some(typed.parse()?)),
            Wanted::Cell { .. } => {
                let grid = model.table().ok_or("The game is over.")?.board().grid();
                Action::Deed(Deed::Move(
                    grid.parse_cell(&String::from_iter(typed.chars().map(latin)))?,
                ))
            }
        })
    }
}

//! Telling a key from the start of a cell's name or of a sentence, which begin with the same letters.
//!
//! A key's effect is held back for a moment. A digit in that time makes it a cell, and a letter chat.
//! Against a person a digit waits too, since "1 sec" begins like a move.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;

use super::keys::{Response, direction};
use super::layouts::latin;
use super::question::{Question, Wanted};
use crate::model::{Action, Deed, Role, Table};

/// Longer than the gap between two keys of a word.
const HOLD: Duration = Duration::from_millis(500);
/// Long enough for the space after a number, and short enough for a fast game.
const HOLD_DIGIT: Duration = Duration::from_millis(300);
/// People look for a cell's number after typing its letter.
const HOLD_COLUMN: Duration = Duration::from_secs(1);
/// "bye" and "cya" begin like the answers that end a game whose other player has just left.
const HOLD_FAREWELL: Duration = Duration::from_millis(2500);
/// After this pause, earlier letters are no part of what comes.
const MEMORY: Duration = Duration::from_secs(3);
const MAX_WORD: usize = 8;

#[derive(Default)]
pub(super) struct Typing {
    /// The latest letters, as they were typed.
    word: Vec<char>,
    /// How many of them have had their effect as keys, and so are no part of a sentence.
    spent: usize,
    last: Option<Instant>,
    held: Option<Held>,
}

struct Held {
    response: Response,
    until: Instant,
    /// It is the answer to a question.
    confirmed: bool,
}

impl Typing {
    pub(super) fn deadline(&self) -> Option<Instant> {
        self.held.as_ref().map(|held| held.until)
    }

    pub(super) fn is_confirmed(&self) -> bool {
        self.held.as_ref().is_some_and(|held| held.confirmed)
    }

    pub(super) fn held_action(&self) -> Option<&Action> {
        match &self.held.as_ref()?.response {
            Response::Act(action) | Response::Confirmed(action) => Some(action),
            _ => None,
        }
    }

    pub(super) fn due(&mut self, now: Instant) -> Option<Response> {
        let held = self.held.take_if(|held| held.until <= now)?;
        if held.confirmed || self.is_number() {
            self.break_word();
        }
        Some(held.response)
    }

    /// Ends the word, and gives what was held back.
    pub(super) fn end(&mut self) -> Option<Response> {
        self.break_word();
        self.held.take().map(|held| held.response)
    }

    /// Another kind of key has come, so the letters before it begin nothing.
    pub(super) fn break_word(&mut self) {
        (self.word, self.spent) = (Vec::new(), 0);
    }

    pub(super) fn hold(&mut self, response: Response, now: Instant) {
        let confirmed = matches!(response, Response::Confirmed(_));
        let is_farewell =
            matches!(response, Response::Confirmed(Action::Deed(Deed::BotNow | Deed::Claim)));
        let until = now + if is_farewell { HOLD_FAREWELL } else { HOLD };
        self.held = Some(Held { response, until, confirmed });
    }

    /// Reads a character at a table, where `as_key` is what it would do on its own.
    pub(super) fn read(
        &mut self,
        typed: char,
        table: &Table,
        now: Instant,
        as_key: impl FnOnce() -> Response,
    ) -> Response {
        if self.last.is_none_or(|last| now > last + MEMORY) {
            self.break_word();
        }
        if self.is_number() {
            let is_fresh = self.last.is_some_and(|last| now < last + HOLD_DIGIT);
            if is_fresh && !typed.is_ascii_digit() {
                self.word.push(typed);
                return self.sentence(table);
            }
            if let Some(held) = self.end() {
                return held;
            }
        }
        let (key, before) = (latin(typed), self.word.last().copied().map(latin));
        if let Some(held) = self.held.as_mut().filter(|held| before == Some(key) && !held.confirmed)
        {
            held.until = held.until.max(now + HOLD);
            self.note(typed, now);
            return Response::Nothing;
        }
        if self.held.is_some() {
            return self.go_on(typed, table);
        }
        if !key.is_alphabetic() {
            self.break_word();
            return match before.and_then(|letter| late_cell(letter, key, table)) {
                Some(cell) => cell,
                None if key.is_ascii_digit() && table.is_binding() => {
                    self.digit(key, as_key(), table, now)
                }
                None => as_key(),
            };
        }

        self.note(typed, now);
        let is_column = is_column(key, table);
        match as_key() {
            Response::Nothing if steers(key) => Response::Nothing,
            Response::Nothing if is_column && self.word.len() == 1 => {
                self.end();
                Response::Ask(Question::text(Wanted::Cell { at_once: true }, typed))
            }
            Response::Nothing if !is_column => self.sentence(table),
            asks @ Response::Ask(Question::Confirm(..)) => asks,
            chat @ Response::Ask(Question::Text(Wanted::Chat, _)) if !is_column => chat,
            // The letter before it has only just moved the cursor, as in "hi".
            _ if self.word.len() - self.spent > 1 && table.role() != Role::Local => {
                self.sentence(table)
            }
            response => {
                let until = now + if is_column { HOLD_COLUMN } else { HOLD };
                let response = if let Response::Nothing = response {
                    cell(key.to_string(), true)
                } else {
                    response
                };
                self.held = Some(Held { response, until, confirmed: false });
                Response::Nothing
            }
        }
    }

    /// Holds back the move that a digit makes on its own. One that completes a cell goes ahead.
    fn digit(&mut self, digit: char, response: Response, table: &Table, now: Instant) -> Response {
        let board = table.board();
        let takes_two = board.small_boards().is_some() && board.target().is_none();
        match response {
            Response::Act(_) if !takes_two => {
                self.note(digit, now);
                self.held = Some(Held { response, until: now + HOLD_DIGIT, confirmed: false });
                Response::Nothing
            }
            // It has picked a small board, where a space would play.
            Response::Nothing if takes_two && digit != '0' => {
                self.note(digit, now);
                response
            }
            _ => response,
        }
    }

    fn is_number(&self) -> bool {
        matches!(self.word[..], [digit] if digit.is_ascii_digit())
    }

    /// Reads a character that follows a question to confirm `action`.
    pub(super) fn answer(
        &mut self,
        typed: char,
        action: Action,
        table: Option<&Table>,
        now: Instant,
    ) -> Response {
        let (key, before) = (latin(typed), self.word.last().copied().map(latin));
        // "by" is a word, and one that is typed just when an opponent leaves.
        let is_farewell =
            action == Action::Deed(Deed::BotNow) && self.last.is_some_and(|last| now < last + HOLD);
        // Someone who types slowly has each letter taken for a key, but the last two are no answer.
        let follows_letters = self.word.iter().filter(|&&letter| !steers(letter)).count() > 1;
        let is_word = is_farewell
            || (follows_letters
                && table.is_some()
                && self.last.is_some_and(|last| now < last + MEMORY));
        match table.filter(|_| before.is_some()) {
            _ if key == 'y' && !is_word => {
                self.note(typed, now);
                self.hold(Response::Confirmed(action), now);
                Response::Nothing
            }
            Some(table) if key != 'n' && before != Some(key) => {
                self.spend(HOLD_COLUMN, now);
                self.go_on(typed, table)
            }
            Some(_) | None => {
                self.end();
                Response::Nothing
            }
        }
    }

    pub(super) fn note(&mut self, typed: char, now: Instant) {
        self.spend(HOLD, now);
        if self.word.len() == MAX_WORD {
            self.word.remove(0);
            self.spent = self.spent.saturating_sub(1);
        }
        self.word.push(typed);
        self.last = Some(now);
    }

    /// After such a pause, the letters so far have been taken for keys.
    fn spend(&mut self, pause: Duration, now: Instant) {
        if self.held.is_none() && self.last.is_some_and(|last| now >= last + pause) {
            self.spent = self.word.len();
        }
    }

    /// The last letter was no key after all.
    fn go_on(&mut self, typed: char, table: &Table) -> Response {
        let letter = self.word.last().copied().map(latin);
        if let Some(letter) =
            letter.filter(|_| typed.is_ascii_digit() && !self.is_confirmed() && plays(table))
        {
            self.end();
            return cell(format!("{letter}{typed}"), true);
        }
        if self.word[self.spent..] == ['t'] {
            self.break_word();
        }
        self.word.push(typed);
        self.sentence(table)
    }

    /// Opens a line that holds the word, and so takes the rest of what is being typed.
    fn sentence(&mut self, table: &Table) -> Response {
        let word = String::from_iter(&self.word[self.spent..]);
        self.end();
        let wanted = if table.role() == Role::Local {
            Wanted::Cell { at_once: false }
        } else {
            Wanted::Chat
        };
        Response::Ask(Question::text(wanted, word))
    }
}

/// A digit after a letter that has already had its effect as a key.
fn late_cell(letter: char, digit: char, table: &Table) -> Option<Response> {
    let (grid, name) = (table.board().grid(), format!("{letter}{digit}"));
    // Where a digit alone is a move it may be meant as one, so Enter must settle it.
    let is_sure = steers(letter) && !grid.takes_digits() && table.board().small_boards().is_none();
    (digit.is_ascii_digit() && plays(table) && grid.parse_cell(&name).is_ok())
        .then(|| cell(name, is_sure))
}

fn cell(name: String, at_once: bool) -> Response {
    Response::Ask(Question::text(Wanted::Cell { at_once }, name))
}

fn steers(letter: char) -> bool {
    direction(KeyCode::Char(latin(letter))).is_some()
}

pub(super) fn plays(table: &Table) -> bool {
    table.role() != Role::Watcher && table.game().is_playing()
}

pub(super) fn is_column(key: char, table: &Table) -> bool {
    plays(table) && ('a'..='z').take(table.board().grid().cols()).any(|letter| letter == key)
}

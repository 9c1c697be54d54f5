//! What the user is in the middle of: a question, an overlay, or a key whose effect is held back.

use std::time::Instant;

use crossterm::event::KeyCode;
use noughts_protocol::{GameId, Offer};

use super::foot::Message;
use super::guard::Guard;
use super::keys::Response;
use super::layouts::latin;
use super::overlay::{Overlay, Topic};
use super::question::{Question, Reply, Wanted};
use super::typing::Typing;
use crate::model::{Action, Deed, Model, Prompt, Query, Sentence, Table, Tone};
use crate::views::caution;
use crate::wire::Named;

#[derive(Default)]
pub(super) struct Dialogue {
    pub question: Option<Question>,
    pub overlay: Option<Overlay>,
    pub message: Message,
    pub typing: Typing,
    pub guard: Guard,
    /// A link for the clipboard.
    pub to_copy: Option<String>,
    situation: Option<Situation>,
}

/// As much of the table as gives an answer its meaning.
#[derive(PartialEq)]
struct Situation {
    game: GameId,
    /// Whether it waits, and whether it is over.
    status: (bool, bool),
    plies: usize,
    prompt: Option<Prompt>,
    is_between_games: bool,
}

impl Situation {
    fn of(table: &Table, now: Instant) -> Situation {
        let game = table.game();
        Situation {
            game: game.game,
            status: (game.is_waiting(), game.is_over()),
            plies: table.board().moves().len(),
            prompt: table.prompt(now),
            is_between_games: table.is_between_games(),
        }
    }
}

impl Dialogue {
    pub(super) fn is_free(&self) -> bool {
        self.overlay.is_none() && self.question.is_none()
    }

    /// Drops whatever was begun for a table that has since changed, and the keys that would finish it.
    pub(super) fn catch_up(&mut self, model: &Model) {
        let now = model.now();
        let after = model.table().map(|table| Situation::of(table, now));
        self.message.follow_table(self.situation != after);
        if let Some(before) = self.situation.take().filter(|before| Some(before) != after.as_ref())
        {
            let same = after
                .as_ref()
                .filter(|after| (after.game, after.status) == (before.game, before.status));
            let is_answer =
                |action: &Action| matches!(action, Action::Deed(Deed::Accept | Deed::Decline));
            let is_void = |action: &Action| match same {
                Some(after) if matches!(action, Action::Deed(Deed::Move(_))) => {
                    after.plies != before.plies
                }
                Some(after) => after.prompt != before.prompt && is_answer(action),
                None => matches!(action, Action::Deed(_) | Action::Withdraw | Action::Save { .. }),
            };
            let dropped = self.question.take_if(|question| match question {
                Question::Confirm(_, action) => is_void(action),
                Question::Text(Wanted::Cell { .. }, _) => same.is_none(),
                Question::Text(..) => {
                    !question.outlasts_game()
                        && after.as_ref().is_none_or(|after| after.game != before.game)
                }
            });
            let is_stopped =
                self.typing.held_action().is_some_and(is_void) && self.typing.end().is_some();
            if is_stopped || dropped.is_some() {
                self.refuse("The game has changed meanwhile, so nothing was done.", now);
            }
            // One question in place of another would get the answer to the first.
            let is_swapped = before.prompt.is_some()
                && same.is_some_and(|after| match &after.prompt {
                    Some(Prompt::Offered(what)) => {
                        *what != Named::Known(Offer::Rematch) && after.prompt != before.prompt
                    }
                    Some(Prompt::Proposed(_)) => after.prompt != before.prompt,
                    _ => false,
                });
            let moved_on = before.is_between_games && same.is_none();
            if is_stopped || dropped.is_some() || is_swapped || moved_on {
                self.guard.deafen(now);
            }
        }
        self.situation = after;
        if model.name_in_question().is_some() {
            self.question.get_or_insert(Question::text(Wanted::Introduction, ""));
        } else {
            self.question
                .take_if(|question| matches!(question, Question::Text(Wanted::Introduction, _)));
        }
    }

    /// The player has been taken to another screen, so nothing begun on the last goes on.
    pub(super) fn interrupt(&mut self, now: Instant) {
        let (question, overlay) = (self.question.take(), self.overlay.take());
        self.typing.end();
        if matches!(question, Some(Question::Text(..))) || matches!(overlay, Some(Overlay::Form(_)))
        {
            self.guard.deafen_until_pause(now);
        } else {
            self.guard.deafen(now);
        }
    }

    /// The action whose time has come.
    pub(super) fn due(&mut self, model: &Model) -> Option<Action> {
        let has_begun = model.table().is_some_and(|table| table.game().is_playing());
        if let Some(Question::Text(Wanted::Introduction, typed)) = &self.question
            && typed.is_empty()
            && has_begun
            && !model.awaits_name()
            && !model.is_arriving()
        {
            // The friend has come and seen the name, and the next key is for the board.
            return Some(Action::Introduce(None));
        }
        let response = self.typing.due(model.now())?;
        self.follow(model, response)
    }

    /// Takes a key that is for the overlay, the question or a held key. The error gives back any other.
    pub(super) fn key(
        &mut self,
        model: &Model,
        code: KeyCode,
        is_click: bool,
    ) -> Result<Option<Action>, KeyCode> {
        let (now, letter) = (model.now(), code.as_char().map(latin));
        let table = model.table().filter(|_| model.pages().is_empty());
        let response = match (self.overlay.take(), self.question.take(), code) {
            (Some(Overlay::Form(mut form)), ..) => match form.key(code) {
                Reply::Done(action) => Response::Act(action),
                Reply::Dropped => Response::Nothing,
                open => {
                    if let Reply::Wrong(why) = open {
                        self.refuse(&why, now);
                    }
                    self.overlay = Some(Overlay::Form(form));
                    Response::Nothing
                }
            },
            (Some(overlay), question, _) => {
                self.question = question;
                match (overlay, letter) {
                    (Overlay::Keys, Some('r')) => Response::Show(Topic::Rules),
                    (Overlay::Keys, Some('w')) => Response::Show(Topic::Link),
                    // The letter that opened it may have begun a word, which this one goes on with.
                    (_, Some(letter)) if letter.is_alphabetic() => {
                        self.typing.note(code.as_char().unwrap_or(letter), now);
                        Response::Nothing
                    }
                    _ => {
                        self.typing.break_word();
                        Response::Nothing
                    }
                }
            }
            (None, Some(Question::Confirm(_, action)), KeyCode::Char('y')) if is_click => {
                Response::Confirmed(action)
            }
            (None, Some(Question::Confirm(_, action)), KeyCode::Char(typed)) => {
                self.typing.answer(typed, action, table, now)
            }
            (None, Some(mut question), _) => match question.key(model, code) {
                Reply::Done(action) => {
                    self.typing.end();
                    Response::Act(action)
                }
                Reply::Dropped => {
                    self.typing.end();
                    Response::Nothing
                }
                Reply::Wrong(why) => {
                    self.refuse(&why, now);
                    Response::Ask(question)
                }
                Reply::Open => Response::Ask(question),
            },
            (None, None, _) if self.typing.deadline().is_none() => return Err(code),
            (None, None, KeyCode::Enter) => self.typing.end().unwrap_or(Response::Nothing),
            (None, None, KeyCode::Char(_)) if table.is_some() && !is_click => return Err(code),
            (None, None, KeyCode::Char(_) | KeyCode::Esc | KeyCode::Backspace) => {
                self.typing.end();
                Response::Nothing
            }
            (None, None, _) => return Err(code),
        };
        Ok(self.follow(model, response))
    }

    pub(super) fn follow(&mut self, model: &Model, response: Response) -> Option<Action> {
        match response {
            Response::Nothing => {}
            Response::Act(action) if let Some(question) = caution::before(model, &action) => {
                self.question = Some(Question::Confirm(question, action));
            }
            Response::Act(action) | Response::Confirmed(action) => return Some(action),
            Response::Ask(question) if let Some((cell, true)) = question.cell(model) => {
                self.guard.expect_enter(model.now());
                return Some(Action::Deed(Deed::Move(cell)));
            }
            Response::Ask(Question::Confirm(
                _,
                save @ (Action::Save { .. } | Action::Fetch(Query::Csv(..))),
            )) if !model.saves_files() => {
                return Some(save);
            }
            Response::Ask(question) => self.question = Some(question),
            Response::Show(topic) => match Overlay::open(topic, model) {
                Ok(overlay) => {
                    match &overlay {
                        Overlay::Link(link) => self.to_copy = Some(link.url.clone()),
                        Overlay::Invitation(links) => self.to_copy = Some(links.entry.clone()),
                        Overlay::Keys | Overlay::Rules(_) | Overlay::Form(_) => {}
                    }
                    self.overlay = Some(overlay);
                }
                Err(why) => self.refuse(&why, model.now()),
            },
            Response::Refuse(why) => self.refuse(why, model.now()),
        }
        None
    }

    fn refuse(&mut self, why: &str, now: Instant) {
        self.message.add(Sentence::new(Tone::Refusal, why), now);
    }
}

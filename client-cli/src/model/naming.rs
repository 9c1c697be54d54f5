//! Asking a player for their name, once, before a friend sees the one that the server made up.

use noughts_protocol::{ClientMessage, Name};

use super::cue::{Cue, Cues};
use super::event::{Action, Answer, Effect, Motion, Query, Tone};
use super::facts::Facts;
use crate::wire::{Game, Request};
use crate::{Address, Error, Opponent, Play};

#[derive(Default)]
pub(super) struct Naming {
    progress: Progress,
    /// What waits for the name, and whether the command line asked for it.
    held: Option<(Action, bool)>,
    /// The game that it would join, once that is known to have a free seat.
    seat: Option<Box<Game>>,
    /// A join that goes ahead unasked, since nobody waits there to see the name.
    exempt: Option<Action>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Settled,
    Unasked,
    /// The game to join is being looked up.
    Checking,
    Asking,
    /// The server has yet to take the answer.
    Renaming,
}

impl Naming {
    pub(super) fn is_asking(&self) -> bool {
        self.progress == Progress::Asking
    }

    /// Whether the player has been asked, and the server does not have the answer yet.
    pub(super) fn is_open(&self) -> bool {
        matches!(self.progress, Progress::Asking | Progress::Renaming)
    }

    pub(super) fn is_holding(&self) -> bool {
        self.held.is_some()
    }

    pub(super) fn seat(&self) -> Option<&Game> {
        self.seat.as_deref()
    }

    pub(super) fn welcomed(&mut self, is_due: bool, out: &mut Cues) {
        self.progress = match (self.progress, is_due) {
            (_, false) => return self.settle(out),
            (Progress::Asking | Progress::Renaming, true) => Progress::Asking,
            (Progress::Checking, true) => Progress::Checking,
            (Progress::Settled | Progress::Unasked, true) => Progress::Unasked,
        };
    }

    /// Gives the action back, unless it must wait for the answer.
    pub(super) fn screen(
        &mut self,
        action: Action,
        vital: bool,
        here: Option<&Address>,
        facts: Facts,
        out: &mut Cues,
    ) -> Option<Action> {
        let waits = match &action {
            _ if self.progress == Progress::Settled || !facts.personal => return Some(action),
            _ if self.exempt.take_if(|exempt| *exempt == action).is_some() => {
                return Some(action);
            }
            // Nobody can come while a tunnel starts, and the host must see how that goes.
            Action::Play(Play { opponent: Opponent::Friend, .. }) => !facts.unreachable,
            Action::Play(Play { opponent: Opponent::Listed | Opponent::Player(_), .. }) => true,
            // The player has another name on another server, and is asked there.
            Action::Join(pasted) if pasted.is_on(here) && pasted.ticket.is_one_game() => true,
            Action::Tournament(_, Motion::Enter) => true,
            _ => return Some(action),
        };
        match (&action, self.progress) {
            (Action::Join(pasted), Progress::Unasked | Progress::Checking) => {
                self.progress = Progress::Checking;
                out.effect(Effect::Fetch(Query::Seat(pasted.ticket)));
            }
            (_, Progress::Unasked | Progress::Checking) => self.progress = Progress::Asking,
            _ => {}
        }
        if !waits {
            return Some(action);
        }
        self.held = Some((action, vital));
        None
    }

    pub(super) fn looked_up(
        &mut self,
        answer: Result<Answer, Error>,
        facts: Facts,
        out: &mut Cues,
    ) {
        match answer {
            _ if self.progress != Progress::Checking => {}
            Ok(Answer::Game(game)) if game.is_waiting() && facts.mark_in(&game).is_none() => {
                (self.progress, self.seat) = (Progress::Asking, Some(game));
            }
            Ok(_) | Err(_) => {
                self.progress = Progress::Unasked;
                self.exempt = self.held.as_ref().map(|(action, _)| action.clone());
                self.release(out);
            }
        }
    }

    pub(super) fn answer(&mut self, name: Option<Name>, facts: Facts, out: &mut Cues) {
        match (name, facts.check_up()) {
            (Some(name), Ok(())) => {
                self.progress = Progress::Renaming;
                out.push(Cue::Act(Action::Rename(name)));
            }
            (Some(_), Err(why)) => out.say(Tone::Refusal, why),
            (None, _) => {
                out.push(Cue::NameAsked);
                self.settle(out);
            }
        }
    }

    pub(super) fn refused(&mut self, request: &Request) {
        let is_rename = matches!(request, Request::Plain(ClientMessage::Rename { .. }));
        if is_rename && self.progress == Progress::Renaming {
            self.progress = Progress::Asking;
        }
    }

    /// The name is as the player wants it, so what waited goes ahead.
    pub(super) fn settle(&mut self, out: &mut Cues) {
        (self.progress, self.seat) = (Progress::Settled, None);
        self.release(out);
    }

    fn release(&mut self, out: &mut Cues) {
        match self.held.take() {
            Some((action, true)) => {
                out.push(Cue::Begin(action));
                out.push(Cue::Vital);
            }
            Some((action, false)) => out.push(Cue::Act(action)),
            None => {}
        }
    }
}

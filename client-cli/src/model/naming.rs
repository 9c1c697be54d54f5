//! Asking a player for their name, once, before a friend sees the one that the server made up.

use noughts_protocol::{ClientMessage, Name};

use super::cue::{Cue, Cues};
use super::event::{Action, Tone};
use super::facts::Facts;
use crate::wire::Request;
use crate::{Address, Opponent, Play};

#[derive(Default)]
pub(super) struct Naming {
    progress: Progress,
    /// What waits for the name, and whether the command line asked for it.
    held: Option<(Action, bool)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Settled,
    Unasked,
    Asking,
    /// The server has yet to take the answer.
    Renaming,
}

impl Naming {
    pub(super) fn is_asking(&self) -> bool {
        self.progress == Progress::Asking
    }

    pub(super) fn is_holding(&self) -> bool {
        self.held.is_some()
    }

    pub(super) fn welcomed(&mut self, is_due: bool, out: &mut Cues) {
        self.progress = match (self.progress, is_due) {
            (_, false) => return self.settle(out),
            (Progress::Asking | Progress::Renaming, true) => Progress::Asking,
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
    ) -> Option<Action> {
        let waits = match &action {
            _ if self.progress == Progress::Settled || !facts.personal => return Some(action),
            // Nobody sees an invite before its link is sent, and a new name reaches its seat.
            Action::Play(Play { opponent: Opponent::Friend, .. }) => false,
            Action::Play(Play { opponent: Opponent::Listed | Opponent::Player(_), .. }) => true,
            // The player has another name on another server, and is asked there.
            Action::Join(pasted) if pasted.is_on(here) => true,
            _ => return Some(action),
        };
        if self.progress == Progress::Unasked {
            self.progress = Progress::Asking;
        }
        if !waits {
            return Some(action);
        }
        self.held = Some((action, vital));
        None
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
        self.progress = Progress::Settled;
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

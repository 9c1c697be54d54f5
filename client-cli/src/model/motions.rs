//! What the player has asked of a tournament, until it is known whether that happened.

use noughts_protocol::{ClientMessage, TournamentId};

use super::cue::Cues;
use super::event::{Motion, Refused, Tone};
use super::facts::Facts;
use super::hall::Hall;
use super::pending;
use crate::wire::Request;

#[derive(Default)]
pub(super) struct Motions {
    unanswered: Vec<(TournamentId, ClientMessage)>,
    /// Those that a drop left unanswered. The tournament's next state settles them.
    cut_off: Vec<(TournamentId, ClientMessage)>,
}

impl Motions {
    pub(super) fn is_settled(&self) -> bool {
        self.cut_off.is_empty()
    }

    pub(super) fn concerned(&self) -> impl Iterator<Item = TournamentId> {
        self.cut_off.iter().map(|(id, _)| *id)
    }

    pub(super) fn is_entering(&self) -> bool {
        self.unanswered.iter().any(|(_, it)| matches!(it, ClientMessage::Enter { bot: None, .. }))
    }

    pub(super) fn make(
        &mut self,
        tournament: TournamentId,
        motion: Motion,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        facts.check_up()?;
        let request = match motion {
            Motion::Enter => ClientMessage::enter(tournament, None),
            Motion::AddBot(level) => ClientMessage::enter(tournament, Some(level)),
            Motion::Withdraw => ClientMessage::withdraw(tournament, None),
            Motion::Remove(id) => ClientMessage::withdraw(tournament, Some(id)),
            Motion::Begin => ClientMessage::begin(tournament),
            Motion::Finish => ClientMessage::finish(tournament),
        };
        self.send(tournament, request, out);
        Ok(())
    }

    fn send(&mut self, id: TournamentId, request: ClientMessage, out: &mut Cues) {
        if self.unanswered.iter().all(|(_, asked)| *asked != request) {
            self.unanswered.push((id, request.clone()));
            out.ask(request);
        }
    }

    pub(super) fn answered(&mut self, request: &Request) {
        self.unanswered.retain(|(_, asked)| !matches!(request, Request::Plain(it) if it == asked));
    }

    pub(super) fn dropped(&mut self) {
        self.cut_off.append(&mut self.unanswered);
    }

    pub(super) fn forget(&mut self, tournament: TournamentId) {
        self.cut_off.retain(|(id, _)| *id != tournament);
    }

    /// An entry is made again, since the start would not wait for the player to notice.
    pub(super) fn settle(&mut self, hall: &Hall, out: &mut Cues) {
        let cut_off = Vec::from_iter(self.cut_off.extract_if(.., |(id, _)| *id == hall.id()));
        for (id, request) in cut_off.into_iter().filter(|(_, request)| !hall.shows(request)) {
            if matches!(request, ClientMessage::Enter { bot: None, .. }) {
                self.send(id, request, out);
            } else if let Some(news) = pending::undone(&request.into()) {
                out.say(Tone::Refusal, news);
            }
        }
    }
}

//! Owns the sockets: who each is, what it understands, and the requests that it has sent.

mod session;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use noughts_protocol::{Features, Refusal, Request, ServerMessage};

pub(super) use self::session::{Queued, Session};
use super::agenda::Agenda;
use super::effect::{Effect, SocketId};
use super::event::{Event, SocketEvent};
use super::job::Sequel;
use crate::base::metrics::Metrics;
use crate::base::time::Time;
use crate::store::Answer;

const NORMAL_CLOSURE: u16 = 1000;

pub(super) struct Sessions {
    open: HashMap<SocketId, Session>,
    metrics: Arc<Metrics>,
}

impl Sessions {
    pub(super) fn new(metrics: Arc<Metrics>) -> Sessions {
        Sessions { open: HashMap::default(), metrics }
    }

    pub(super) fn get(&self, socket: SocketId) -> Option<&Session> {
        self.open.get(&socket)
    }

    pub(super) fn features(&self, socket: SocketId) -> Features {
        self.get(socket).map_or(Features::NONE, Session::features)
    }

    pub(super) fn open(&mut self, socket: SocketId, base_url: Arc<str>) {
        self.open.insert(socket, Session::new(base_url));
    }

    /// `receipt` is the one after which this node knows all that the sender could.
    pub(super) fn enqueue(
        &mut self,
        socket: SocketId,
        request: Request,
        now: Time,
        receipt: u64,
    ) -> Queued {
        let session = self.open.get_mut(&socket);
        session.map_or(Queued::IGNORED, |session| session.enqueue(request, now, receipt))
    }

    /// The session ends once its inbox is empty.
    pub(super) fn close(&mut self, socket: SocketId, agenda: &mut Agenda) {
        if let Some(session) = self.open.get_mut(&socket) {
            session.close();
        }
        self.end_if_over(socket, agenda);
    }

    pub(super) fn measure_lag(
        &mut self,
        socket: SocketId,
        round_trip: Duration,
        agenda: &mut Agenda,
    ) {
        let Some(session) = self.open.get_mut(&socket) else { return };
        session.set_lag(round_trip);
        if let Some(player) = session.player() {
            agenda.emit(Event::Socket(socket, SocketEvent::LagMeasured { player, round_trip }));
        }
    }

    /// Moves the request in hand on, and says whether there is one to be decided.
    pub(super) fn conclude(
        &mut self,
        socket: SocketId,
        sequel: Sequel,
        agenda: &mut Agenda,
    ) -> bool {
        match sequel {
            Sequel::Answer(answer) => return self.answer(socket, answer, agenda),
            Sequel::Reply(message) => {
                agenda.reply(socket, &[*message]);
                return self.answer(socket, Ok(()), agenda);
            }
            Sequel::Inquire(question) => {
                agenda.ask(Effect::Inquire(socket, question));
                return false;
            }
            Sequel::Again => {}
            Sequel::AgainAs(message) => {
                if let Some(open) = self.open.get_mut(&socket) {
                    open.rewrite(&message);
                }
            }
        }
        true
    }

    /// Says whether a request is there to take it.
    pub(super) fn take_answer(
        &mut self,
        socket: SocketId,
        answer: Result<Answer, Refusal>,
    ) -> bool {
        self.open.get_mut(&socket).is_some_and(|session| session.take_answer(answer))
    }

    fn answer(
        &mut self,
        socket: SocketId,
        answer: Result<(), Refusal>,
        agenda: &mut Agenda,
    ) -> bool {
        let Some(session) = self.open.get_mut(&socket) else { return false };
        match (session.dequeue(&answer), answer) {
            (None, Ok(())) => {}
            (Some(reference), Ok(())) => agenda.reply(socket, &[ServerMessage::Ok { reference }]),
            (reference, Err(refusal)) => {
                tracing::debug!(socket = socket.0, code = ?refusal.code, "refused");
                self.metrics.count_refusal(refusal.code);
                agenda.reply(socket, &[ServerMessage::Error { refusal, reference }]);
            }
        }
        if session.in_hand().is_some() {
            return true;
        }
        if session.resume(agenda.time()) {
            agenda.ask(Effect::Resume(socket));
        }
        if session.is_dismissed() {
            agenda.ask(farewell(socket));
        }
        if session.is_over() {
            self.end_if_over(socket, agenda);
        }
        false
    }

    fn end_if_over(&mut self, socket: SocketId, agenda: &mut Agenda) {
        if let Some(player) = self.get(socket).filter(|open| open.is_over()).map(Session::player) {
            self.open.remove(&socket);
            agenda.emit(Event::Socket(socket, SocketEvent::Closed(player)));
        }
    }

    pub(super) fn hear(&mut self, event: &Event, agenda: &mut Agenda) {
        let Event::Socket(socket, event) = event else { return };
        let Some(session) = self.open.get_mut(socket) else { return };
        match *event {
            SocketEvent::Welcomed { player, features, .. } => session.welcome(player, features),
            SocketEvent::Recapped(ref lines) => agenda.recap(*socket, lines),
            SocketEvent::LookedAt { on, .. } => session.set_looked_at(on),
            SocketEvent::Dismissed(_) => {
                session.dismiss();
                agenda.reply(*socket, &[ServerMessage::Forgotten]);
                if session.in_hand().is_none() {
                    agenda.ask(farewell(*socket));
                }
            }
            SocketEvent::CameTo { .. }
            | SocketEvent::Subscribed(_)
            | SocketEvent::Unsubscribed
            | SocketEvent::LagMeasured { .. }
            | SocketEvent::Closed(_) => {}
        }
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.open.is_empty()
    }
}

fn farewell(socket: SocketId) -> Effect {
    Effect::Close(socket, NORMAL_CLOSURE, "the player was deleted")
}

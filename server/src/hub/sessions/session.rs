//! One socket, and its requests, which are handled strictly in the order sent.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use noughts_protocol::{
    ClientMessage, ErrorCode, Features, GameId, HandoverCode, Invite, PlayerId, Ref, Refusal,
    Request, ServerMessage,
};

use crate::base::time::Time;
use crate::hub::rare::Rare;
use crate::store::Answer;

/// A socket is not read while this many of its requests are unanswered.
pub(super) const MOST_QUEUED_REQUESTS: usize = 8;
/// What is read this soon after such a pause is taken to have waited through it.
const BACKLOG_READ_WITHIN: Duration = Duration::from_millis(50);

pub(in crate::hub) struct Session {
    admission: Admission,
    features: Features,
    base_url: Arc<str>,
    lag: Duration,
    inbox: VecDeque<Pending>,
    reading: Reading,
    is_looked_at: bool,
    /// The socket is gone.
    closed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Admission {
    Stranger,
    /// Its `hello` was refused for the server's own trouble.
    PutOff,
    Welcomed(PlayerId),
    /// Its player was deleted; it is closed once the request in hand is answered.
    Dismissed,
}

#[derive(Clone, Copy)]
enum Reading {
    Promptly,
    Paused { since: Time },
    Resumed { paused: Time, until: Time },
}

pub(in crate::hub) struct Pending {
    pub request: Request,
    pub arrived: Time,
    /// The receipt after which this node knows all that the sender could.
    pub receipt: u64,
    /// How often it has become another request.
    pub rewrites: u8,
    /// To the question that it has put to the store.
    pub answer: Option<Box<Result<Answer, Refusal>>>,
}

#[derive(Debug, PartialEq)]
pub(in crate::hub) struct Queued {
    pub is_first: bool,
    pub has_room: bool,
}

impl Queued {
    pub(super) const IGNORED: Queued = Queued { is_first: false, has_room: true };
}

impl Session {
    pub(super) fn new(base_url: Arc<str>) -> Session {
        Session {
            admission: Admission::Stranger,
            features: Features::NONE,
            base_url,
            lag: Duration::ZERO,
            inbox: VecDeque::with_capacity(1),
            reading: Reading::Promptly,
            is_looked_at: true,
            closed: false,
        }
    }

    pub(in crate::hub) fn player(&self) -> Option<PlayerId> {
        if let Admission::Welcomed(player) = self.admission { Some(player) } else { None }
    }

    pub(in crate::hub) fn features(&self) -> Features {
        self.features
    }

    pub(in crate::hub) fn base_url(&self) -> &str {
        &self.base_url
    }

    pub(in crate::hub) fn lag(&self) -> Duration {
        self.lag
    }

    pub(in crate::hub) fn is_looked_at(&self) -> bool {
        self.is_looked_at
    }

    pub(in crate::hub) fn in_hand(&self) -> Option<&Pending> {
        self.inbox.front()
    }

    pub(in crate::hub) fn is_owed_welcome(&self) -> bool {
        match self.admission {
            Admission::Stranger => !self.inbox.is_empty(),
            Admission::PutOff => true,
            Admission::Welcomed(_) | Admission::Dismissed => false,
        }
    }

    pub(in crate::hub) fn invitation(&self, game: GameId, invite: Invite) -> ServerMessage {
        ServerMessage::created(game, invite, format!("{}/join/{invite}", self.base_url))
    }

    /// A browser sends no fragment to any server, so the code reaches no log.
    pub(in crate::hub) fn sign_in_link(&self, code: &HandoverCode) -> String {
        format!("{}/#handover={}", self.base_url, code.expose())
    }

    /// When the oldest unanswered move in this game arrived, or may have while the socket was not read.
    pub(in crate::hub) fn waiting_move(&self, id: GameId, now: Time) -> Option<Time> {
        let is_move = |pending: &&Pending| matches!(pending.request.message, Ok(ClientMessage::Move { game, .. }) if game == id);
        self.inbox.iter().find(is_move).map(|pending| pending.arrived).or(self.unread_since(now))
    }

    fn unread_since(&self, now: Time) -> Option<Time> {
        match self.reading {
            Reading::Promptly => None,
            Reading::Paused { since } => Some(since),
            Reading::Resumed { paused, until } => (now <= until).then_some(paused),
        }
    }

    pub(super) fn enqueue(&mut self, request: Request, now: Time, receipt: u64) -> Queued {
        let backdated = self.unread_since(now).inspect(|_| Rare::RequestBackdated.reached());
        self.inbox.push_back(Pending {
            request,
            arrived: backdated.unwrap_or(now),
            receipt,
            rewrites: 0,
            answer: None,
        });
        if self.inbox.len() == MOST_QUEUED_REQUESTS {
            self.reading = Reading::Paused { since: now };
        }
        let has_room = !matches!(self.reading, Reading::Paused { .. });
        Queued { is_first: self.inbox.len() == 1, has_room }
    }

    /// Changes the request in hand, for the next time that it is decided.
    pub(super) fn rewrite(&mut self, message: &ClientMessage) {
        if let Some(pending) =
            self.inbox.front_mut().filter(|pending| pending.request.message.is_ok())
        {
            pending.request.message = Ok(message.clone());
            pending.rewrites = pending.rewrites.saturating_add(1);
        }
    }

    pub(super) fn take_answer(&mut self, answer: Result<Answer, Refusal>) -> bool {
        self.inbox.front_mut().map(|pending| pending.answer = Some(Box::new(answer))).is_some()
    }

    pub(super) fn set_looked_at(&mut self, on: bool) {
        self.is_looked_at = on;
    }

    /// Ends the request in hand with this answer, and gives its `ref`.
    pub(super) fn dequeue(&mut self, answer: &Result<(), Refusal>) -> Option<Ref> {
        let reference = self.inbox.pop_front()?.request.reference;
        let put_off = answer.as_ref().is_err_and(|refusal| refusal.code == ErrorCode::Unavailable);
        match self.admission {
            Admission::Stranger if put_off => self.admission = Admission::PutOff,
            Admission::Dismissed => self.inbox.clear(),
            Admission::Stranger | Admission::PutOff | Admission::Welcomed(_) => {}
        }
        reference
    }

    /// Says whether reading had been paused.
    pub(super) fn resume(&mut self, now: Time) -> bool {
        let Reading::Paused { since } = self.reading else { return false };
        self.reading = Reading::Resumed { paused: since, until: now + BACKLOG_READ_WITHIN };
        true
    }

    pub(super) fn welcome(&mut self, player: PlayerId, features: Features) {
        (self.admission, self.features) = (Admission::Welcomed(player), features);
    }

    pub(super) fn dismiss(&mut self) {
        self.admission = Admission::Dismissed;
    }

    pub(super) fn is_dismissed(&self) -> bool {
        self.admission == Admission::Dismissed
    }

    pub(super) fn set_lag(&mut self, round_trip: Duration) {
        self.lag = round_trip;
    }

    pub(super) fn close(&mut self) {
        self.closed = true;
    }

    pub(super) fn is_over(&self) -> bool {
        self.closed && self.inbox.is_empty()
    }
}

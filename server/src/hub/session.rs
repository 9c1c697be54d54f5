//! A socket's requests, handled strictly in the order sent.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use noughts_protocol::{
    ClientMessage, ErrorCode, GameId, Offer, PlayerId, Refusal, Request, ServerMessage,
};

use super::jobs::{Job, Step, Stop};
use super::play::Action;
use super::{Effect, Hub, SocketId};
use crate::base::refusal::not_allowed;
use crate::base::time::Time;
use crate::game::{Move, Terms};

/// A socket is not read while this many of its requests are unanswered.
const MOST_QUEUED_REQUESTS: usize = 8;
const NORMAL_CLOSURE: u16 = 1000;

pub(super) struct Session {
    pub player: Option<PlayerId>,
    pub watching: Option<GameId>,
    /// Rematches followed for the `watch` being handled.
    pub hops: u8,
    pub base_url: Arc<str>,
    pub lag: Duration,
    inbox: VecDeque<Queued>,
    paused: bool,
    /// Its player was deleted; it is closed once the request in hand is answered.
    dismissed: bool,
    /// The socket is gone; the session ends once its inbox is empty.
    closed: bool,
}

struct Queued {
    request: Request,
    at: Time,
    /// The receipt after which this node knows all that the sender could.
    receipt: u64,
}

/// Who sent the request being handled, and when it arrived.
#[derive(Clone, Copy)]
pub(super) struct Caller {
    pub socket: SocketId,
    pub player: PlayerId,
    pub at: Time,
}

impl Session {
    pub(super) fn arrival(&self) -> Option<Time> {
        self.inbox.front().map(|queued| queued.at)
    }

    /// Changes the request being handled, for the next time that it is run.
    pub(super) fn rewrite_request(&mut self, message: ClientMessage) {
        if let Some(queued) = self.inbox.front_mut() {
            queued.request.message = Ok(message);
        }
    }
}

impl Hub {
    pub(crate) fn connect(&mut self, socket: SocketId, base_url: Arc<str>) {
        let session = Session {
            player: None,
            watching: None,
            hops: 0,
            base_url,
            lag: Duration::ZERO,
            inbox: VecDeque::with_capacity(1),
            paused: false,
            dismissed: false,
            closed: false,
        };
        self.sessions.insert(socket, session);
    }

    /// Says whether the socket may be read further. If not, [`Effect::Resume`] follows.
    pub(crate) fn receive(&mut self, socket: SocketId, request: Request) -> bool {
        let Some(session) = self.sessions.get_mut(&socket) else { return true };
        session.inbox.push_back(Queued {
            request,
            at: self.now.time,
            receipt: self.storage.fresh_receipt(),
        });
        if session.inbox.len() == 1 {
            self.run(Job::Socket(socket));
            return true;
        }
        session.paused |= session.inbox.len() >= MOST_QUEUED_REQUESTS;
        !session.paused
    }

    /// What the socket sent before it closed is still carried out.
    pub(crate) fn disconnect(&mut self, socket: SocketId) {
        let Some(session) = self.sessions.get_mut(&socket) else { return };
        session.closed = true;
        if session.inbox.is_empty() {
            self.end_session(socket);
        }
    }

    pub(crate) fn player_on(&self, socket: SocketId) -> Option<PlayerId> {
        self.sessions.get(&socket)?.player
    }

    pub(crate) fn report_lag(&mut self, socket: SocketId, round_trip: Duration) {
        let Some(session) = self.sessions.get_mut(&socket) else { return };
        session.lag = round_trip;
        if let Some(player) = session.player.and_then(|id| self.players.get_mut(&id)) {
            player.lag = round_trip;
        }
    }

    /// Answers the request at the head of the inbox, and says whether another waits.
    pub(super) fn answer(&mut self, socket: SocketId, outcome: Result<(), Refusal>) -> bool {
        let Some(session) = self.sessions.get_mut(&socket) else { return false };
        let reference = session.inbox.pop_front().and_then(|queued| queued.request.reference);
        if session.dismissed {
            session.inbox.clear();
        }
        let (more, closed, dismissed) =
            (!session.inbox.is_empty(), session.closed, session.dismissed);
        session.hops = 0;
        if !more && std::mem::take(&mut session.paused) {
            self.effects.push(Effect::Resume(socket));
        }
        match (outcome, reference) {
            (Ok(()), None) => {}
            (Ok(()), Some(reference)) => self.send(socket, &ServerMessage::Ok { reference }),
            (Err(refusal), reference) => {
                tracing::debug!(socket = socket.0, code = ?refusal.code, "refused");
                self.metrics.count_refusal(refusal.code);
                self.send(socket, &ServerMessage::Error { refusal, reference });
            }
        }
        if dismissed {
            self.dismiss(socket);
        }
        if closed && !more {
            self.end_session(socket);
        }
        more
    }

    /// Closes a socket whose player was deleted.
    pub(super) fn dismiss(&mut self, socket: SocketId) {
        let Some(session) = self.sessions.get_mut(&socket) else { return };
        (session.player, session.dismissed) = (None, true);
        if session.inbox.is_empty() {
            self.effects.push(Effect::Close(socket, NORMAL_CLOSURE, "the player was deleted"));
        }
    }

    fn end_session(&mut self, socket: SocketId) {
        self.stop_watching(socket);
        self.listing.unsubscribe(socket);
        if let Some(player) = self.sessions.remove(&socket).and_then(|session| session.player) {
            self.detach(socket, player);
        }
    }

    pub(super) fn handle_next_request(&mut self, socket: SocketId) -> Step {
        let Some(session) = self.sessions.get(&socket) else { return Ok(None) };
        let Some(&Queued { ref request, at, receipt }) = session.inbox.front() else {
            return Ok(None);
        };
        let player = session.player;
        let message = if player.is_some() { request.message.clone() } else { request.as_first() };
        // A move is checked by its commit, so it waits for other nodes' news only if it would be refused.
        let is_move = matches!(message, Ok(ClientMessage::Move { .. }));
        if !is_move && self.is_behind(receipt) {
            return Err(Stop::Wait);
        }
        match self.handle(socket, player, message, at) {
            Err(Stop::Refuse(_)) if self.is_behind(receipt) => Err(Stop::Wait),
            step => step,
        }
    }

    fn handle(
        &mut self,
        socket: SocketId,
        player: Option<PlayerId>,
        message: Result<ClientMessage, Refusal>,
        at: Time,
    ) -> Step {
        match (message, player) {
            (Ok(ClientMessage::Hello { name, token, program, .. }), None) => {
                self.hello(socket, name, token, program)
            }
            (Ok(message), Some(player)) => self.dispatch(Caller { socket, player, at }, message),
            (Err(refusal), _) => Err(refusal.into()),
            (Ok(_), None) => Ok(None),
        }
    }

    fn dispatch(&mut self, caller: Caller, message: ClientMessage) -> Step {
        use ClientMessage as Message;
        match message {
            Message::Move { game, ply, cell, seq } => {
                self.act(caller, game, Action::Move(Move { ply, cell, seq }))
            }
            Message::Resign { game } => self.act(caller, game, Action::Resign),
            Message::Claim { game } => self.act(caller, game, Action::Claim),
            Message::Offer { game, what: Offer::Rematch } => {
                self.offer_rematch(caller, game, false)
            }
            Message::Accept { game, what: Offer::Rematch } => {
                self.offer_rematch(caller, game, true)
            }
            Message::Decline { game, what: Offer::Rematch } => self.decline_rematch(caller, game),
            Message::Offer { game, what } => self.act(caller, game, Action::Offer(what)),
            Message::Accept { game, what } => self.act(caller, game, Action::Accept(what)),
            Message::Decline { game, what } => self.act(caller, game, Action::Decline(what)),
            Message::Seek { variant, clock, bot, bot_after_ms, .. } => {
                self.seek(caller, (variant, clock), bot, bot_after_ms)
            }
            Message::Create { variant, clock, mark, private, bot, starter, .. } => self.create(
                caller,
                Terms { variant, clock, starter, private, quick: false },
                mark,
                bot,
            ),
            Message::Join { invite, game } => self.join(caller, invite, game),
            Message::AddBot { game, level } => self.add_bot(caller, game, level),
            Message::Cancel => self.cancel(caller),
            Message::Watch { game } => self.watch(caller, game),
            Message::Leave { game } => self.leave(caller, game),
            Message::Chat { game, text } => self.chat(caller, game, text),
            Message::Hint { game } => self.hint(caller, game),
            Message::Lobby { on } => self.subscribe(caller.socket, on),
            Message::Rename { name } => self.rename(caller, name),
            Message::Forget => self.forget(caller),
            Message::Ping => {
                self.send(caller.socket, &ServerMessage::Pong);
                Ok(None)
            }
            Message::Hello { .. } => Err(not_allowed("This socket has already said hello.").into()),
            _ => Err(Refusal::new(
                ErrorCode::BadMessage,
                "This server knows no message of that `type`.",
            )
            .into()),
        }
    }
}

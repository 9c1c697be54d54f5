//! A socket's link to the game service, behind the bans and the limits.

use std::cell::Cell;
use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use noughts_protocol::{
    ClientMessage, ErrorCode, HandoverCode, Invite, Offer, Request, ServerMessage, Token,
};
use tokio_tungstenite::tungstenite::Utf8Bytes;
use tracing::Span;

use super::Site;
use super::failure::Failure;
use super::quota::Permit;
use super::rate::Bucket;
use super::roster::RosterEntry;
use super::socket::{Ending, Handler, SILENT};
use crate::Network;
use crate::base::task::detach;
use crate::hub::{FEATURES, Frame};
use crate::service::{Link, Outgoing, Writer};
use crate::store::Subject;

pub(super) struct Gate<'a> {
    site: &'a Arc<Site>,
    link: Link,
    entry: RosterEntry<'a>,
    messages: Bucket,
    /// Held from the `hello` on.
    seat: Option<(Permit<Network>, Permit<()>)>,
    /// A `hello` that found no room, while the store is asked whether its player has a game to resume.
    inquiry: Option<BoxFuture<'static, (Request, bool)>>,
    /// Lent to the service once the welcome has passed through here.
    writer: Option<Arc<dyn Writer>>,
    /// The last words to a socket that may not stay.
    farewell: VecDeque<Outgoing>,
}

impl<'a> Gate<'a> {
    pub(super) fn new(
        site: &'a Arc<Site>,
        ip: IpAddr,
        base_url: Arc<str>,
        writer: Arc<dyn Writer>,
    ) -> Gate<'a> {
        let link = site.service.connect(base_url);
        let mut gate = Gate {
            site,
            entry: site.roster.enter(link.id(), ip),
            link,
            messages: Bucket::full(Instant::now()),
            seat: None,
            inquiry: None,
            writer: Some(writer),
            farewell: VecDeque::new(),
        };
        gate.check_standing();
        gate
    }

    pub(super) fn leave(self, ending: Ending) {
        let _span = self.span().entered();
        if ending == SILENT {
            self.link.went_silent();
        }
        match ending {
            Ending::Left => tracing::debug!("left"),
            Ending::Closed(code, reason) => tracing::debug!(code, reason, "closed"),
            Ending::Limited(limit, code, reason) => {
                self.site.metrics.limited(limit);
                tracing::info!(code, reason, "closed");
            }
        }
    }

    /// Made when there is something to log, so that a quiet socket pays nothing for it.
    fn span(&self) -> Span {
        let player = self.link.player().map(tracing::field::display);
        tracing::info_span!("socket", id = self.link.id(), address = %self.entry.ip(), player)
    }

    fn check_standing(&mut self) {
        if *self.site.stopping.borrow() {
            self.farewell.push_back(Outgoing::Close(1012, "The server is restarting."));
        } else if self.site.bans.covers(self.entry.ip(), self.entry.player()) {
            self.dismiss(Failure::banned(), None);
        }
    }

    /// Says why and closes, so that someone who may not stay holds no place while they wait.
    fn dismiss(&mut self, failure: Failure, request: Option<Request>) {
        let refusal = failure.refusal;
        self.span().in_scope(|| tracing::info!(reason = %refusal, "turned away"));
        let close = match refusal.code {
            ErrorCode::NotAllowed => Outgoing::Close(1008, "You are banned from this server."),
            _ => Outgoing::Close(1013, "There is no room now. Try again later."),
        };
        let reference = request.and_then(|request| request.reference);
        let error = Frame::of(ServerMessage::Error { refusal, reference });
        self.farewell.push_back(Outgoing::Text(error.text));
        self.farewell.push_back(close);
    }

    /// Decided anew for each attempt, since a token is only a claim until the service has seen it.
    /// `plays_elsewhere` is absent until the store has been asked.
    fn admit(&mut self, request: Request, plays_elsewhere: Option<bool>) {
        let Ok(ClientMessage::Hello { token, handover, .. }) = &request.message else { return };
        let claimed =
            handover.as_ref().map(HandoverCode::player).or(token.as_ref().map(Token::player));
        let (site, address) = (self.site, Network::subscriber(self.entry.ip()));
        if site.bans.covers(self.entry.ip(), claimed) {
            return self.dismiss(Failure::banned(), Some(request));
        }
        // With a shared store only that can say, and it is asked only if there is no room.
        let unasked = claimed.filter(|_| plays_elsewhere.is_none() && site.service.is_shared());
        let is_in_doubt = Cell::new(false);
        let resuming = || {
            let is_playing = claimed.is_some_and(|player| site.service.is_playing(player));
            is_in_doubt.set(!is_playing && unasked.is_some());
            is_playing || is_in_doubt.get() || plays_elsewhere == Some(true)
        };
        self.seat = None;
        match (site.limits.seat(address, resuming), unasked.filter(|_| is_in_doubt.get())) {
            (Err(failure), _) => self.dismiss(failure, Some(request)),
            (Ok(_), Some(player)) => {
                let site = site.clone();
                let inquiry = async move { (request, site.service.plays_elsewhere(player).await) };
                self.inquiry = Some(Box::pin(inquiry));
            }
            (Ok(seat), None) => {
                self.seat = Some(seat);
                self.submit(request, Instant::now());
            }
        }
    }

    fn submit(&mut self, mut request: Request, now: Instant) {
        if let Err(failure) = self.check_rates(&request, now) {
            self.span().in_scope(|| tracing::debug!(reason = %failure.refusal, "rate limited"));
            request.message = Err(failure.refusal);
        }
        if let Ok(ClientMessage::Notify { subscription: Some(subscription), .. }) = &request.message
            && let Err(refusal) = self.site.service.push().check(subscription)
            // Otherwise `hello_first` comes before it.
            && (refusal.code == ErrorCode::BadMessage || self.is_owed_greeting() || self.greeted())
        {
            request.message = Err(refusal);
        }
        self.link.submit(request);
    }

    fn check_rates(&mut self, request: &Request, now: Instant) -> Result<(), Failure> {
        use ClientMessage::*;
        let limits = &self.site.limits;
        limits.socket_message(&mut self.messages, now)?;
        // Nothing that a neighbour does keeps a player from moving, coming back or staying.
        if let Ok(Move { .. } | Ping | Look { .. } | Hello { token: Some(_), handover: None, .. }) =
            request.message
        {
            return Ok(());
        }
        let (address, player) = (Network::subscriber(self.entry.ip()), self.link.player());
        limits.messages.take(address, now)?;
        // What is sent right behind the `hello` has no player yet, and must count somewhere.
        let sender = player.map_or(Subject::Address(address), Subject::Player);
        match &request.message {
            Ok(Hello { handover: None, .. }) if player.is_none() => {
                limits.new_players.take(address, now)
            }

            Ok(Chat { .. } | Rename { .. }) => limits.chat.take(sender, now),
            Ok(
                Who { .. }
                | Block { .. }
                | Hide { .. }
                | Report { .. }
                | Handover
                | Notify { .. }
                | Enter { .. },
            ) => limits.people.take(sender, now),
            Ok(Hint { .. }) => {
                player.map_or(Ok(()), |player| limits.hints.take(player, now))?;
                limits.bot_work.take(address, now)
            }
            Ok(message) if starts_a_game(message) => {
                player.map_or(Ok(()), |player| limits.player_games.take(player, now))?;
                limits.address_games.take(address, now)?;
                match message {
                    Join { invite: Some(invite), .. } if self.site.config.rate_limits => {
                        self.try_invite(*invite, address, now)
                    }
                    _ => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    /// Every invite counts as wrong until shown to be right, so guesses in parallel gain nothing.
    fn try_invite(&self, invite: Invite, address: Network, now: Instant) -> Result<(), Failure> {
        self.site.limits.wrong_invites.take(address, now)?;
        let site = self.site.clone();
        detach(async move {
            if site.with_permit(site.service.invited(invite, FEATURES)).await.is_ok() {
                site.limits.wrong_invites.give_back(address);
            }
        });
        Ok(())
    }
}

fn starts_a_game(message: &ClientMessage) -> bool {
    matches!(
        message,
        ClientMessage::Seek { .. }
            | ClientMessage::Create { .. }
            | ClientMessage::Join { .. }
            | ClientMessage::Propose { .. }
            | ClientMessage::Organise { .. }
            | ClientMessage::Offer { what: Offer::Rematch, .. }
    )
}

impl Handler for Gate<'_> {
    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if let Some(inquiry) = &mut self.inquiry {
            let (request, plays_elsewhere) = ready!(inquiry.as_mut().poll(cx));
            self.inquiry = None;
            self.admit(request, Some(plays_elsewhere));
            // A refusal is written on the next round.
            cx.waker().wake_by_ref();
        }
        // The farewell waits for room to write, and that wakes the task.
        if self.farewell.is_empty() { self.link.poll_ready(cx) } else { Poll::Pending }
    }

    fn receive(&mut self, text: Utf8Bytes, now: Instant) {
        let request = Request::parse(&text);
        if matches!(request.message, Ok(ClientMessage::Hello { .. })) && !self.greeted() {
            self.admit(request, None);
        } else {
            self.submit(request, now);
        }
    }

    fn poll_next(&mut self, cx: &mut Context<'_>) -> Poll<Outgoing> {
        if let Poll::Ready(outgoing) = self.link.poll_next(cx) {
            if self.writer.is_some() && self.greeted() {
                self.link.write_through(self.writer.take());
                self.span().in_scope(|| tracing::info!("welcomed"));
                if let Some(player) = self.link.player() {
                    self.entry.name(player);
                }
                // A ban may have come between the `hello` and now.
                self.check_standing();
            }
            return Poll::Ready(outgoing);
        }
        if self.entry.was_alerted(cx) {
            self.check_standing();
        }
        self.farewell.pop_front().map_or(Poll::Pending, Poll::Ready)
    }

    fn greeted(&self) -> bool {
        self.link.player().is_some()
    }

    fn is_owed_greeting(&self) -> bool {
        self.inquiry.is_some() || self.link.is_owed_welcome()
    }

    fn report_lag(&mut self, round_trip: Duration) {
        self.link.report_lag(round_trip);
    }
}

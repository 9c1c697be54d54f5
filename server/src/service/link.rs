//! One socket's end of the service.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::task::{Context, Poll};
use std::time::Duration;

use noughts_protocol::{PlayerId, Request};

use super::outbox::{Outbox, Outgoing, Writer};
use super::{Service, Shared};
use crate::hub::SocketId;

/// Dropping it disconnects the socket from the hub.
pub(crate) struct Link {
    shared: Arc<Shared>,
    socket: SocketId,
    outbox: Arc<Outbox>,
}

impl Service {
    /// Invite links sent to this socket begin with `base_url`, which has no trailing slash.
    pub(crate) fn connect(&self, base_url: Arc<str>) -> Link {
        let shared = self.0.clone();
        let socket = SocketId(shared.sockets_opened.fetch_add(1, Ordering::Relaxed));
        let outbox = Arc::new(Outbox::default());
        shared.outboxes.insert(socket, outbox.clone());
        shared.with_hub(|hub| hub.connect(socket, base_url));
        if shared.is_stopping() {
            outbox.close_for_restart();
        }
        Link { shared, socket, outbox }
    }
}

impl Link {
    pub(crate) fn id(&self) -> u64 {
        self.socket.0
    }

    /// Known once the socket has been welcomed.
    pub(crate) fn player(&self) -> Option<PlayerId> {
        self.shared.core.lock().hub.player_on(self.socket)
    }

    /// Whether it is the server's fault that the socket has not been welcomed.
    pub(crate) fn is_owed_welcome(&self) -> bool {
        self.shared.core.lock().hub.owes_welcome(self.socket)
    }

    /// The answers come through [`Link::poll_next`], in the order of the requests.
    pub(crate) fn submit(&self, request: Request) {
        if !self.shared.is_stopping() {
            self.shared.with_hub(|hub| {
                if !hub.receive(self.socket, request) {
                    self.outbox.set_paused(true);
                }
            });
        }
    }

    /// Pending while too many requests are unanswered.
    pub(crate) fn poll_ready(&self, cx: &mut Context<'_>) -> Poll<()> {
        self.outbox.poll_unpaused(cx)
    }

    pub(crate) fn poll_next(&self, cx: &mut Context<'_>) -> Poll<Outgoing> {
        self.outbox.poll_next(cx)
    }

    /// Lets frames bypass [`Link::poll_next`] whenever that is pending.
    pub(crate) fn write_through(&self, writer: Option<Arc<dyn Writer>>) {
        self.outbox.set_writer(writer);
    }

    pub(crate) fn went_silent(&self) {
        self.shared.with_hub(|hub| hub.went_silent(self.socket));
    }

    pub(crate) fn report_lag(&self, round_trip: Duration) {
        self.shared.with_hub(|hub| hub.report_lag(self.socket, round_trip));
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        // Nothing may follow the socket's Close.
        self.outbox.set_writer(None);
        self.shared.outboxes.remove(&self.socket);
        if !self.shared.is_stopping() {
            self.shared.with_hub(|hub| hub.disconnect(self.socket));
        }
    }
}

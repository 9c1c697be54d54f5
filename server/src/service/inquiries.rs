//! Puts the questions of sockets' requests to the store, a few at a time.

use std::sync::Arc;
use std::time::Instant;

use futures::StreamExt;
use tokio::sync::mpsc;

use super::{LONGEST_READ, Shared};
use crate::hub::SocketId;
use crate::store::Question;

/// SQLite has one thread, on which a commit would wait behind them all.
const AT_ONCE_IF_EMBEDDED: usize = 2;
const AT_ONCE_IF_SHARED: usize = 32;

pub(super) struct Inquiry {
    socket: SocketId,
    question: Question,
    asked: Instant,
}

impl Inquiry {
    pub(super) fn new(socket: SocketId, question: Question) -> Inquiry {
        Inquiry { socket, question, asked: Instant::now() }
    }
}

pub(super) async fn answer(shared: Arc<Shared>, mut inquiries: mpsc::UnboundedReceiver<Inquiry>) {
    let at_once = if shared.store.is_shared() { AT_ONCE_IF_SHARED } else { AT_ONCE_IF_EMBEDDED };
    let shared = &shared;
    let answer = |Inquiry { socket, question, asked }| async move {
        let answer = shared
            .read_within(
                shared.store.answer(question),
                LONGEST_READ.saturating_sub(asked.elapsed()),
            )
            .await;
        shared.with_hub(|hub| hub.answered(socket, answer));
    };
    futures::stream::poll_fn(|cx| inquiries.poll_recv(cx))
        .for_each_concurrent(at_once, answer)
        .await;
}

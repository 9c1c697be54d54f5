//! Wakes spectators' sockets a slice at a time, so that a player's next move is read between slices.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::outbox::Outbox;

/// About a quarter of a millisecond of writing.
const SLICE: usize = 32;

#[derive(Default)]
pub(super) struct FanOut {
    /// Holds each outbox at most once.
    line: Mutex<VecDeque<Arc<Outbox>>>,
    line_formed: Notify,
}

impl FanOut {
    pub(super) fn add(&self, outbox: Arc<Outbox>) {
        let line = &mut *self.line.lock();
        if line.is_empty() {
            self.line_formed.notify_one();
        }
        line.push_back(outbox);
    }

    pub(super) async fn run(&self) {
        loop {
            self.line_formed.notified().await;
            while self.wake_a_slice() {
                tokio::task::yield_now().await;
            }
        }
    }

    /// Says whether any still wait.
    fn wake_a_slice(&self) -> bool {
        let line = &mut *self.line.lock();
        line.drain(..line.len().min(SLICE)).for_each(|outbox| outbox.take_turn());
        !line.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::task::{Context, Wake, Waker};

    use noughts_protocol::ServerMessage;

    use super::*;
    use crate::hub::Frame;

    #[derive(Default)]
    struct Wakes(AtomicUsize);

    impl Wake for Wakes {
        fn wake(self: Arc<Self>) {
            self.0.fetch_add(1, Ordering::Relaxed);
        }
    }

    #[test]
    fn a_crowd_is_woken_once_each_and_in_slices_but_an_answer_does_not_wait() {
        let (fan_out, wakes) = (FanOut::default(), Arc::new(Wakes::default()));
        let woken = || wakes.0.load(Ordering::Relaxed);
        let waker = Waker::from(wakes.clone());
        let outboxes: Vec<Arc<Outbox>> = (0..SLICE + 2).map(|_| Arc::default()).collect();
        let frame = Frame::of(&ServerMessage::Pong);
        for outbox in &outboxes {
            assert!(outbox.poll_next(&mut Context::from_waker(&waker)).is_pending());
            assert!(outbox.push(Frame { can_wait: true, ..frame.clone() }));
            assert!(!outbox.push(Frame { can_wait: true, ..frame.clone() }));
            fan_out.add(outbox.clone());
        }
        assert_eq!(woken(), 0);
        assert!(!outboxes[SLICE].push(frame));
        assert_eq!(woken(), 1);
        assert_eq!((fan_out.wake_a_slice(), woken()), (true, SLICE + 1));
        assert_eq!((fan_out.wake_a_slice(), woken()), (false, SLICE + 2));
    }
}

//! Gives each outbox its turn to write: every player's, then a slice of the spectators', so that a
//! player's next move is read between slices.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::task::{coop, yield_now};

use super::outbox::Outbox;
use crate::hub::{Frame, Line};

/// About a quarter of a millisecond of writing.
const SLICE: usize = 32;

#[derive(Default)]
pub(super) struct FanOut {
    /// One for each [`Line`], holding each outbox at most once.
    lines: Mutex<[VecDeque<Arc<Outbox>>; 2]>,
    line_formed: Notify,
}

impl FanOut {
    pub(super) fn send(&self, outbox: &Arc<Outbox>, frame: Frame) {
        let line = frame.line;
        if outbox.push(frame) {
            let line = &mut self.lines.lock()[line as usize];
            if line.is_empty() {
                self.line_formed.notify_one();
            }
            line.push_back(outbox.clone());
        }
    }

    pub(super) async fn run(&self) {
        loop {
            self.line_formed.notified().await;
            // Within tokio's budget for one task, most of a large commit's writes would be refused.
            while coop::unconstrained(async { self.serve_a_round() }).await {
                yield_now().await;
            }
        }
    }

    /// Says whether any spectators still wait.
    fn serve_a_round(&self) -> bool {
        self.serve(Line::Players, usize::MAX);
        self.serve(Line::Spectators, SLICE)
    }

    fn serve(&self, line: Line, most: usize) -> bool {
        let (served, more) = {
            let waiting = &mut self.lines.lock()[line as usize];
            (Vec::from_iter(waiting.drain(..most.min(waiting.len()))), !waiting.is_empty())
        };
        served.into_iter().for_each(|outbox| outbox.take_turn(line));
        more
    }
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Poll, Waker};

    use noughts_protocol::ServerMessage;
    use tokio_tungstenite::tungstenite::Utf8Bytes;

    use super::*;
    use crate::service::{Outgoing, Writer};

    /// Notes its number for each text.
    struct Socket(usize, Arc<Mutex<Vec<usize>>>);

    impl Writer for Socket {
        fn write(&self, _: &mut Context<'_>, texts: &mut dyn Iterator<Item = Utf8Bytes>) -> bool {
            self.1.lock().extend(texts.map(|_| self.0));
            true
        }
    }

    fn poll(outbox: &Outbox) -> Poll<Outgoing> {
        outbox.poll_next(&mut Context::from_waker(Waker::noop()))
    }

    fn idle_outbox(number: usize, written: &Arc<Mutex<Vec<usize>>>) -> Arc<Outbox> {
        let outbox = Arc::new(Outbox::default());
        outbox.set_writer(Some(Arc::new(Socket(number, written.clone()))));
        assert!(poll(&outbox).is_pending());
        outbox
    }

    fn pong(line: Line) -> Frame {
        Frame { line, ..Frame::of(&ServerMessage::Pong) }
    }

    #[test]
    fn players_come_first_and_spectators_a_slice_at_a_time() {
        let (fan_out, written) = (FanOut::default(), Arc::default());
        let outboxes: Vec<_> = (0..SLICE + 2).map(|number| idle_outbox(number, &written)).collect();
        outboxes[1..].iter().for_each(|outbox| fan_out.send(outbox, pong(Line::Spectators)));
        fan_out.send(&outboxes[0], pong(Line::Players));
        assert!(fan_out.serve_a_round());
        assert_eq!(*written.lock(), Vec::from_iter(0..=SLICE));
        assert!(!fan_out.serve_a_round());
        assert_eq!(*written.lock(), Vec::from_iter(0..SLICE + 2));
    }

    #[test]
    fn no_frame_overtakes_one_that_the_socket_s_task_has_taken() {
        let (fan_out, written) = (FanOut::default(), Arc::default());
        let outbox = idle_outbox(0, &written);
        (0..2).for_each(|_| fan_out.send(&outbox, pong(Line::Players)));
        assert!(poll(&outbox).is_ready());
        fan_out.serve_a_round();
        assert!(written.lock().is_empty());
        assert!(poll(&outbox).is_ready());
    }
}

//! What waits to be written to one socket. Nobody waits for a slow reader: it misses states instead.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use parking_lot::Mutex;

use crate::hub::{Frame, Line, Text, Topic};

/// A queue this long is thinned to the newest of each state.
const MOST_FRAMES: usize = 256;
/// Stored chat comes on top of that: a welcome may bring 50 lines for each of 60 games.
const MOST_RECAP_LINES: usize = 4000;
/// What thinning keeps: the states and presence of the latest games, and the latest chat.
const KEPT_STATES: usize = 160;
const KEPT_CHAT: usize = 8;
const SERVICE_RESTART: u16 = 1012;
const TRY_AGAIN_LATER: u16 = 1013;

#[derive(Debug)]
pub(crate) enum Outgoing {
    Text(Text),
    Close(u16, &'static str),
}

/// A socket's bytes. Writing to them here costs less than waking the socket's task to do so.
pub(crate) trait Writer: Send + Sync {
    /// Takes texts while it has room, and says whether all that it took has left.
    fn write(&self, cx: &mut Context<'_>, texts: &mut dyn Iterator<Item = Text>) -> bool;
}

#[derive(Default)]
pub(super) struct Outbox(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    frames: VecDeque<Frame>,
    /// How many of them may be stored chat, counted since the queue was last empty.
    recap_lines: usize,
    close: Option<(u16, &'static str)>,
    paused: bool,
    /// For each [`Line`], whether the crew has yet to write it.
    is_scheduled: [bool; 2],
    /// The socket's task, while it waits for a frame and so holds none that is still to be written.
    idle: Option<Waker>,
    /// The same task, while it waits to read on.
    held: Option<Waker>,
    writer: Option<Arc<dyn Writer>>,
}

impl Outbox {
    /// Wakes nobody. Says whether the caller must schedule [`Outbox::write_queued`].
    pub(super) fn push(&self, frame: Frame) -> bool {
        let (queue, line) = (&mut *self.0.lock(), frame.line);
        queue.push(frame);
        !std::mem::replace(&mut queue.is_scheduled[line as usize], true)
    }

    /// Writes what is queued, and leaves to the socket's task whatever that does not finish.
    pub(super) fn write_queued(&self, line: Line) {
        let Queue { frames, close, is_scheduled, idle, writer, .. } = &mut *self.0.lock();
        is_scheduled[line as usize] = false;
        let written = frames.is_empty()
            || idle.as_ref().zip(writer.as_ref()).is_some_and(|(task, writer)| {
                let mut texts = std::iter::from_fn(|| frames.pop_front().map(|frame| frame.text));
                writer.write(&mut Context::from_waker(task), &mut texts)
            });
        let needs_task = !written || !frames.is_empty() || close.is_some();
        if needs_task && let Some(task) = idle.take() {
            task.wake();
        }
    }

    pub(super) fn set_writer(&self, writer: Option<Arc<dyn Writer>>) {
        self.0.lock().writer = writer;
    }

    /// Frames already queued go first.
    pub(super) fn close(&self, code: u16, reason: &'static str) {
        let queue = &mut *self.0.lock();
        queue.close = queue.close.or(Some((code, reason)));
        if let Some(task) = queue.idle.take() {
            task.wake();
        }
    }

    pub(super) fn close_for_restart(&self) {
        self.close(SERVICE_RESTART, "the server is restarting");
    }

    pub(super) fn set_paused(&self, paused: bool) {
        let queue = &mut *self.0.lock();
        queue.paused = paused;
        if let Some(task) = queue.held.take() {
            task.wake();
        }
    }

    pub(super) fn poll_next(&self, cx: &mut Context<'_>) -> Poll<Outgoing> {
        let queue = &mut *self.0.lock();
        let next = match (queue.frames.pop_front(), queue.close) {
            (Some(frame), _) => Outgoing::Text(frame.text),
            (None, Some((code, reason))) => Outgoing::Close(code, reason),
            (None, None) => return wait(&mut queue.idle, cx),
        };
        queue.idle = None;
        Poll::Ready(next)
    }

    pub(super) fn poll_unpaused(&self, cx: &mut Context<'_>) -> Poll<()> {
        let queue = &mut *self.0.lock();
        if queue.paused { wait(&mut queue.held, cx) } else { Poll::Ready(()) }
    }
}

fn wait<T>(waker: &mut Option<Waker>, cx: &Context<'_>) -> Poll<T> {
    waker.get_or_insert_with(|| cx.waker().clone()).clone_from(cx.waker());
    Poll::Pending
}

impl Queue {
    fn push(&mut self, frame: Frame) {
        if self.close.is_some() {
            return;
        }
        if let Topic::Lobby | Topic::Tournament(_) = frame.topic {
            self.frames.retain(|queued| queued.topic != frame.topic);
        }
        if self.frames.is_empty() && std::mem::take(&mut self.recap_lines) > 0 {
            self.frames.shrink_to_fit();
        }
        self.recap_lines +=
            usize::from(frame.topic == Topic::Recap && self.recap_lines < MOST_RECAP_LINES);
        self.frames.push_back(frame);
        if self.frames.len() >= MOST_FRAMES + self.recap_lines {
            self.thin();
        }
        if self.frames.len() >= MOST_FRAMES + self.recap_lines {
            self.frames.clear();
            self.close = Some((TRY_AGAIN_LATER, "too far behind in reading"));
        }
    }

    fn thin(&mut self) {
        let (mut states, mut chat) = (Vec::new(), 0);
        for frame in std::mem::take(&mut self.frames).into_iter().rev() {
            match frame.topic {
                Topic::Answer | Topic::Recap | Topic::Lobby | Topic::Tournament(_) => {}
                Topic::Chat if chat < KEPT_CHAT => chat += 1,
                Topic::Chat => continue,
                state if states.len() < KEPT_STATES && !states.contains(&state) => {
                    states.push(state)
                }
                _ => continue,
            }
            self.frames.push_front(frame);
        }
    }
}

#[cfg(test)]
mod tests {
    use noughts_protocol::{GameId, TournamentId};

    use super::*;

    fn push(outbox: &Outbox, topic: Topic, text: impl ToString) {
        let text = text.to_string();
        outbox.push(Frame { text: Text::from_fn(|| text), topic, line: Line::Players });
    }

    fn drain(outbox: &Outbox) -> Vec<String> {
        let next = || match outbox.poll_next(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Outgoing::Text(text)) => Some(text.to_string()),
            _ => None,
        };
        std::iter::from_fn(next).collect()
    }

    impl Writer for Mutex<Vec<String>> {
        fn write(&self, _: &mut Context<'_>, texts: &mut dyn Iterator<Item = Text>) -> bool {
            self.lock().extend(texts.map(|text| text.to_string()));
            true
        }
    }

    #[test]
    fn frames_are_written_in_a_turn_but_none_overtakes_one_that_the_socket_s_task_has_taken() {
        let (outbox, written) = (Outbox::default(), Arc::new(Mutex::new(Vec::new())));
        outbox.set_writer(Some(written.clone()));
        assert!(drain(&outbox).is_empty());
        push(&outbox, Topic::Answer, "first");
        outbox.write_queued(Line::Players);

        ["second", "third"].into_iter().for_each(|text| push(&outbox, Topic::Answer, text));
        assert!(outbox.poll_next(&mut Context::from_waker(Waker::noop())).is_ready());
        outbox.write_queued(Line::Players);
        assert_eq!(*written.lock(), ["first"]);
        assert_eq!(drain(&outbox), ["third"]);
    }

    #[test]
    fn a_reader_that_keeps_up_misses_nothing() {
        let outbox = Outbox::default();
        (0..10).for_each(|state| push(&outbox, Topic::Game(GameId::from_bits(1)), state));
        assert_eq!(drain(&outbox).len(), 10);
    }

    #[test]
    fn a_reader_far_behind_keeps_its_answers_and_the_newest_state() {
        let outbox = Outbox::default();
        push(&outbox, Topic::Answer, "answer");
        for state in 0..10_000 {
            push(&outbox, Topic::Chat, "chat");
            push(&outbox, Topic::Lobby, "lobby");
            push(&outbox, Topic::Tournament(TournamentId::from_bits(state % 3)), "standings");
            push(&outbox, Topic::Game(GameId::from_bits(state / 9)), state);
        }
        let texts = drain(&outbox);
        assert!(texts.len() < MOST_FRAMES);
        assert_eq!(texts.iter().filter(|text| *text == "standings").count(), 3);
        assert_eq!((&*texts[0], &*texts[texts.len() - 1]), ("answer", "9999"));
    }

    #[test]
    fn a_reader_buried_in_answers_is_closed() {
        let outbox = Outbox::default();
        (0..MOST_FRAMES).for_each(|answer| push(&outbox, Topic::Answer, answer));
        let next = outbox.poll_next(&mut Context::from_waker(Waker::noop()));
        assert!(matches!(next, Poll::Ready(Outgoing::Close(TRY_AGAIN_LATER, _))));
    }
}

//! One WebSocket: the transport rules of the protocol, whatever the messages mean.

use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use futures::{SinkExt, StreamExt};
use noughts_protocol::MAX_CLIENT_MESSAGE;
use tokio::io::AsyncWrite;
use tokio::time::{Sleep, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::{Error, ProtocolError};
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};

use super::wire::Wire;
use crate::service::{Outgoing, Writer};

const PING_EVERY: Duration = Duration::from_secs(5);
/// Pings go out on ticks this far apart, so that many sockets share one wake-up.
const PING_TICK: Duration = Duration::from_millis(50);
/// A smaller change of the round trip is not worth the hub's attention.
const LAG_STEP: Duration = Duration::from_millis(5);
const HELLO_WITHIN: Duration = Duration::from_secs(10);
/// For a socket whose `hello` found the server in trouble.
const WELCOME_WITHIN: Duration = Duration::from_secs(60);
/// An alarm that rings later than this shows that the server stood still.
const LATE_ALARM: Duration = Duration::from_secs(1);
/// How long a peer may send nothing, or take nothing.
const PATIENCE: Duration = Duration::from_secs(15);
const CLOSE_WITHIN: Duration = Duration::from_secs(2);
/// After so many messages the socket gives way to the others.
const MOST_A_STINT: usize = 32;
/// Added to each message's size for the byte rate: a tiny one is as much work as a move.
const MESSAGE_COST: usize = 100;

/// What gives a socket's messages their meaning.
pub(super) trait Handler {
    /// Pending while no more should be read.
    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<()>;
    fn receive(&mut self, text: Utf8Bytes, now: Instant);
    /// Asked only while the socket can write.
    fn poll_next(&mut self, cx: &mut Context<'_>) -> Poll<Outgoing>;
    fn greeted(&self) -> bool;
    /// It has said hello, and the server could not take it.
    fn is_owed_greeting(&self) -> bool;
    fn report_lag(&mut self, round_trip: Duration);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    /// The peer closed the socket or lost it.
    Left,
    /// We close it, with a code and a reason.
    Closed(u16, &'static str),
    /// We close it because of a limit. The first field is that limit's label in the metrics.
    Limited(&'static str, u16, &'static str),
}

pub(super) const SILENT: Ending = Ending::Limited("silence", 1008, "Nothing was heard for 15 s.");
const STUCK: Ending = Ending::Limited("slow_reader", 1008, "Nothing was read for 15 s.");
const NO_HELLO: Ending = Ending::Limited("no_hello", 1008, "No hello within 10 s.");
const NO_WELCOME: Ending = Ending::Closed(1013, "The server cannot take you now. Try again later.");
const FLOOD: Ending = Ending::Limited("bytes", 1008, "Too much was sent too fast.");
const TOO_LONG: Ending = Ending::Limited("message_size", 1009, "A message has at most 4 KiB.");

impl From<Error> for Ending {
    fn from(error: Error) -> Ending {
        match error {
            Error::Capacity(_) => TOO_LONG,
            Error::Io(error) if error.kind() == io::ErrorKind::QuotaExceeded => FLOOD,
            Error::Utf8(_) => Ending::Closed(1007, "The text is not UTF-8."),
            Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => Ending::Left,
            Error::Protocol(_) => Ending::Closed(1002, "A frame broke the WebSocket protocol."),
            _ => Ending::Left,
        }
    }
}

pub(super) struct Socket {
    frames: WebSocketStream<Wire>,
    opened: Instant,
    greeted: bool,
    next_ping: Instant,
    /// The unanswered ping. Its payload is random, so that a pong cannot be sent ahead of it.
    ping: Option<([u8; 4], Instant)>,
    /// The round trip that was last reported.
    lag: Duration,
    /// Since when the peer has left output untaken.
    blocked: Option<Instant>,
}

impl Socket {
    pub(super) async fn new(wire: Wire, already_read: Vec<u8>) -> Socket {
        let config = WebSocketConfig::default()
            .read_buffer_size(512)
            .max_frame_size(Some(MAX_CLIENT_MESSAGE))
            .max_message_size(Some(MAX_CLIENT_MESSAGE))
            // tungstenite writes only its replies to pings and closes.
            .write_buffer_size(0)
            .max_write_buffer_size(512);
        let opened = wire.heard();
        let frames =
            WebSocketStream::from_partially_read(wire, already_read, Role::Server, Some(config));
        let next_ping = opened + PING_EVERY;
        Socket {
            frames: frames.await,
            opened,
            greeted: false,
            next_ping,
            ping: None,
            lag: Duration::ZERO,
            blocked: None,
        }
    }

    pub(super) fn writer(&self) -> Arc<dyn Writer> {
        self.frames.get_ref().writer()
    }

    /// Carries messages both ways until the socket is to end.
    pub(super) async fn converse(&mut self, handler: &mut impl Handler) -> Ending {
        self.greeted = handler.greeted();
        let mut alarm = pin!(sleep_until(self.next_ping.into()));
        poll_fn(|cx| match self.advance(cx, handler, alarm.as_mut()) {
            Ok(()) => Poll::Pending,
            Err(ending) => Poll::Ready(ending),
        })
        .await
    }

    /// Does all that can be done now, with one write at the end.
    fn advance(
        &mut self,
        cx: &mut Context<'_>,
        handler: &mut impl Handler,
        mut alarm: Pin<&mut Sleep>,
    ) -> Result<(), Ending> {
        for read in 0.. {
            self.take_output(cx, handler)?;
            if read == MOST_A_STINT {
                cx.waker().wake_by_ref();
                break;
            }
            if handler.poll_ready(cx).is_pending() {
                // The peer is not to blame while the server does not read.
                self.frames.get_ref().excuse_silence();
                break;
            }
            match self.frames.poll_next_unpin(cx) {
                Poll::Ready(message) => self.receive(message.ok_or(Ending::Left)??, handler)?,
                Poll::Pending => break,
            }
        }
        if !self.greeted && handler.greeted() {
            self.greeted = true;
            // So that the lag is known before the first move.
            self.send_ping(Instant::now());
        }
        // After the reading, so that a stalled server does not take its own delay for silence.
        while alarm.as_mut().poll(cx).is_ready() {
            let now = Instant::now();
            if now > alarm.deadline().into_std() + LATE_ALARM {
                self.excuse(now);
            }
            let next = self.keep_time(now, handler)?;
            alarm.as_mut().reset(next.into());
        }
        self.flush(cx).map(drop)
    }

    fn take_output(
        &mut self,
        cx: &mut Context<'_>,
        handler: &mut impl Handler,
    ) -> Result<(), Ending> {
        while self.frames.get_ref().has_room() || self.flush(cx)?.is_ready() {
            match handler.poll_next(cx) {
                Poll::Ready(Outgoing::Text(text)) => self.frames.get_mut().queue_text(&text),
                Poll::Ready(Outgoing::Close(code, why)) => return Err(Ending::Closed(code, why)),
                Poll::Pending => break,
            }
        }
        Ok(())
    }

    fn flush(&mut self, cx: &mut Context<'_>) -> Result<Poll<()>, Ending> {
        let flushed = Pin::new(self.frames.get_mut()).poll_flush(cx).map_err(|_| Ending::Left)?;
        self.blocked = flushed.is_pending().then(|| self.blocked.unwrap_or_else(Instant::now));
        Ok(flushed)
    }

    fn receive(&mut self, message: Message, handler: &mut impl Handler) -> Result<(), Ending> {
        let heard = self.frames.get_ref().charge(MESSAGE_COST).map_err(|_| FLOOD)?;
        match message {
            Message::Text(text) => handler.receive(text, heard),
            Message::Pong(payload) => {
                let answered = self.ping.take_if(|(nonce, _)| payload == nonce[..]);
                let lag = answered.map(|(_, sent)| heard.saturating_duration_since(sent));
                if let Some(lag) = lag.filter(|lag| lag.abs_diff(self.lag) >= LAG_STEP) {
                    self.lag = lag;
                    handler.report_lag(lag);
                }
            }
            Message::Binary(_) => return Err(Ending::Closed(1003, "Messages are JSON text.")),
            Message::Close(_) => return Err(Ending::Left),
            Message::Ping(_) | Message::Frame(_) => {}
        }
        Ok(())
    }

    /// A peer that was sent no ping had nothing to answer, so its deadlines start again.
    fn excuse(&mut self, now: Instant) {
        self.frames.get_ref().excuse_silence();
        (self.opened, self.blocked) = (now, self.blocked.map(|_| now));
    }

    /// Acts on the deadlines that have passed and names the next. Messages never move the timer.
    fn keep_time(&mut self, now: Instant, handler: &impl Handler) -> Result<Instant, Ending> {
        if now >= self.next_ping {
            self.send_ping(now);
        }
        let deadlines = [
            (!self.greeted).then(|| match handler.is_owed_greeting() {
                true => (self.opened + WELCOME_WITHIN, NO_WELCOME),
                false => (self.opened + HELLO_WITHIN, NO_HELLO),
            }),
            Some((self.frames.get_ref().heard() + PATIENCE, SILENT)),
            self.blocked.map(|since| (since + PATIENCE, STUCK)),
        ];
        deadlines.into_iter().flatten().try_fold(self.next_ping, |next, (deadline, ending)| {
            if now >= deadline { Err(ending) } else { Ok(next.min(deadline)) }
        })
    }

    fn send_ping(&mut self, now: Instant) {
        let nonce: [u8; 4] = rand::random();
        self.frames.get_mut().queue(Frame::ping(nonce.to_vec()));
        self.ping = Some((nonce, now));
        self.next_ping = tick_before(now + PING_EVERY);
    }

    pub(super) async fn close(&mut self, ending: Ending) {
        // Every error here means that the peer is gone, which is the aim.
        let _ = timeout(CLOSE_WITHIN, async {
            match ending {
                // Sends the reply to the peer's own Close, if there was one.
                Ending::Left => drop(self.frames.flush().await),
                Ending::Closed(code, reason) | Ending::Limited(_, code, reason) => {
                    let frame =
                        CloseFrame { code: code.into(), reason: Utf8Bytes::from_static(reason) };
                    self.frames.get_mut().queue(Frame::close(Some(frame)));
                }
            }
            self.frames.get_mut().hang_up().await
        })
        .await;
    }
}

fn tick_before(time: Instant) -> Instant {
    static FIRST_TICK: LazyLock<Instant> = LazyLock::new(Instant::now);
    let past_tick = time.duration_since(*FIRST_TICK).as_nanos() % PING_TICK.as_nanos();
    time - Duration::from_nanos(past_tick as u64)
}

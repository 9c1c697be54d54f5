//! The bytes under a WebSocket: metered on the way in, gathered into one write on the way out.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Instant;

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::frame::{Frame, FrameHeader};

use super::rate::{Bucket, Rate};
use crate::hub::Text;
use crate::service::Writer;

/// With this much unsent, nothing more is taken, so newer states can replace older ones upstream.
const FULL_OUTBOX: usize = 8 * 1024;
/// How much of what a peer still sends is read and dropped while hanging up.
const MAX_DISCARDED: u64 = 1024 * 1024;

pub(super) trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

/// TCP, or TLS over it.
pub(super) type Stream = Box<dyn Duplex>;

/// Shared by the socket's task and the service, which writes to it without waking that task.
#[derive(Clone)]
pub(super) struct Wire(Arc<Mutex<State>>);

struct State {
    stream: Stream,
    /// Whole frames. Texts come here directly, since tungstenite's own buffer never shrinks, and
    /// one long lobby list would be paid for as long as the socket lives.
    outbox: Vec<u8>,
    /// Whether the stream itself may hold unsent bytes, as TLS does.
    unflushed: bool,
    byte_rate: Option<Rate>,
    allowance: Bucket,
    heard: Instant,
}

impl Wire {
    pub(super) fn new(stream: Stream, byte_rate: Option<Rate>) -> Wire {
        let heard = Instant::now();
        let allowance = Bucket::full(heard);
        let state =
            State { stream, outbox: Vec::new(), unflushed: false, byte_rate, allowance, heard };
        Wire(Arc::new(Mutex::new(state)))
    }

    /// When bytes last arrived.
    pub(super) fn heard(&self) -> Instant {
        self.0.lock().heard
    }

    pub(super) fn excuse_silence(&self) {
        self.0.lock().heard = Instant::now();
    }

    /// Counts bytes against the rate, and says when they arrived.
    pub(super) fn charge(&self, bytes: usize) -> io::Result<Instant> {
        let state = &mut *self.0.lock();
        state.charge(bytes).map(|()| state.heard)
    }

    pub(super) fn has_room(&self) -> bool {
        self.0.lock().has_room()
    }

    pub(super) fn queue_text(&self, text: &str) {
        self.0.lock().queue_text(text);
    }

    pub(super) fn queue(&self, frame: Frame) {
        self.0.lock().queue(frame);
    }

    pub(super) fn writer(&self) -> Arc<dyn Writer> {
        self.0.clone()
    }

    /// Sends what is queued and ends the connection.
    pub(super) async fn hang_up(&mut self) -> io::Result<()> {
        self.0.lock().byte_rate = None;
        hang_up(self).await
    }
}

impl State {
    fn charge(&mut self, bytes: usize) -> io::Result<()> {
        let Some(rate) = self.byte_rate else { return Ok(()) };
        let taken = self.allowance.take(rate, bytes.try_into().unwrap_or(u32::MAX), self.heard);
        taken.map_err(|_| io::ErrorKind::QuotaExceeded.into())
    }

    fn has_room(&self) -> bool {
        self.outbox.len() < FULL_OUTBOX
    }

    fn queue_text(&mut self, text: &str) {
        let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
        self.outbox.reserve(header.len(text.len() as u64) + text.len());
        header.format(text.len() as u64, &mut self.outbox).expect("a vector takes any write");
        self.outbox.extend_from_slice(text.as_bytes());
    }

    fn queue(&mut self, frame: Frame) {
        self.outbox.reserve(frame.len());
        frame.format(&mut self.outbox).expect("a vector takes any write");
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let State { stream, outbox, unflushed, .. } = self;
        while !outbox.is_empty() {
            match ready!(Pin::new(&mut *stream).poll_write(cx, outbox))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                written => drop(outbox.drain(..written)),
            }
            *unflushed = true;
        }
        if *unflushed {
            // Most sockets are idle, and the next to write finds this memory still in the cache.
            *outbox = Vec::new();
            ready!(Pin::new(stream).poll_flush(cx))?;
            *unflushed = false;
        }
        Poll::Ready(Ok(()))
    }
}

impl Writer for Mutex<State> {
    fn write(&self, cx: &mut Context<'_>, texts: &mut dyn Iterator<Item = Text>) -> bool {
        let state = &mut *self.lock();
        while state.has_room()
            && let Some(text) = texts.next()
        {
            state.queue_text(&text);
        }
        matches!(state.poll_flush(cx), Poll::Ready(Ok(())))
    }
}

/// Ends our half and waits for the peer's: a close with unread input would be a reset,
/// which can destroy our last words before the peer reads them.
pub(super) async fn hang_up(stream: &mut impl Duplex) -> io::Result<()> {
    stream.shutdown().await?;
    tokio::io::copy(&mut stream.take(MAX_DISCARDED), &mut tokio::io::sink()).await.map(drop)
}

impl AsyncRead for Wire {
    /// The only place that sees empty fragments, so the rate is charged here.
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let (state, before) = (&mut *self.0.lock(), buffer.filled().len());
        ready!(Pin::new(&mut state.stream).poll_read(cx, buffer))?;
        state.heard = Instant::now();
        let charged = state.charge(buffer.filled().len() - before);
        Poll::Ready(charged.inspect_err(|_| buffer.set_filled(before)))
    }
}

impl AsyncWrite for Wire {
    /// Takes all or nothing, so that tungstenite's pongs never land inside another frame.
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let state = &mut *self.0.lock();
        if !state.has_room() {
            ready!(state.poll_flush(cx))?;
        }
        state.outbox.extend_from_slice(bytes);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.0.lock().poll_flush(cx)
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let state = &mut *self.0.lock();
        ready!(state.poll_flush(cx))?;
        Pin::new(&mut state.stream).poll_shutdown(cx)
    }
}

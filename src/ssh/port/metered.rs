//! A connection that is read no faster than anyone types or pastes, whatever its packets hold.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, ReadBuf};
use tokio::time::{Instant, Sleep, sleep_until};

/// That is 32 KB a second.
const TIME_A_BYTE: Duration = Duration::from_nanos(31_250);
/// So much unused time is saved up, which is 256 KB.
const BURST: Duration = Duration::from_secs(8);

pub(super) struct Metered<R> {
    reader: R,
    /// When all that has been read is paid for.
    paid: Instant,
    pause: Option<Pin<Box<Sleep>>>,
}

impl<R> Metered<R> {
    pub(super) fn new(reader: R) -> Metered<R> {
        Metered { reader, paid: Instant::now(), pause: None }
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for Metered<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if let Some(pause) = &mut self.pause {
            ready!(pause.as_mut().poll(cx));
            self.pause = None;
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.reader).poll_read(cx, buffer))?;
        let now = Instant::now();
        self.paid = self.paid.max(now) + TIME_A_BYTE * (buffer.filled().len() - before) as u32;
        self.pause = (self.paid > now + BURST).then(|| Box::pin(sleep_until(self.paid - BURST)));
        Poll::Ready(Ok(()))
    }
}

#[cfg(test)]
#[tokio::test]
async fn a_burst_is_read_at_once_and_more_must_wait() {
    use tokio::io::AsyncReadExt;

    let mut flood = Metered::new(tokio::io::repeat(0));
    flood.read_exact(&mut vec![0; 250_000]).await.unwrap();
    assert!(flood.pause.is_none());
    flood.read_exact(&mut vec![0; 4_000_000]).await.unwrap();
    assert!(flood.pause.is_some());
}

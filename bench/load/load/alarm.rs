//! Waking at a given moment. Tokio's timers ring on whole milliseconds, which would send moves in
//! bursts and add up to a millisecond to every server's latency.

use anyhow::Result;
use tokio::time::Instant;

#[cfg(target_os = "linux")]
pub(crate) struct Alarm {
    timer: nix::sys::timerfd::TimerFd,
    /// A timer is read as a pipe is.
    rings: tokio::net::unix::pipe::Receiver,
}

#[cfg(target_os = "linux")]
impl Alarm {
    pub(crate) fn new() -> Result<Alarm> {
        use nix::sys::timerfd::{ClockId, TimerFd, TimerFlags};
        let timer = TimerFd::new(ClockId::CLOCK_MONOTONIC, TimerFlags::all())?;
        let handle = std::os::fd::AsFd::as_fd(&timer).try_clone_to_owned()?;
        Ok(Alarm {
            timer,
            rings: tokio::net::unix::pipe::Receiver::from_owned_fd_unchecked(handle)?,
        })
    }

    pub(crate) async fn ring_at(&mut self, moment: Instant) -> Result<()> {
        use nix::sys::timerfd::{Expiration, TimerSetTimeFlags};
        let wait = moment.saturating_duration_since(Instant::now());
        if !wait.is_zero() {
            self.timer.set(Expiration::OneShot(wait.into()), TimerSetTimeFlags::empty())?;
            // With room to spare, tokio knows that one read has taken all.
            tokio::io::AsyncReadExt::read(&mut self.rings, &mut [0; 16]).await?;
        }
        Ok(())
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) enum Alarm {}

#[cfg(not(target_os = "linux"))]
impl Alarm {
    pub(crate) fn new() -> Result<Alarm> {
        anyhow::bail!("the benchmark needs Linux")
    }

    pub(crate) async fn ring_at(&mut self, _: Instant) -> Result<()> {
        match *self {}
    }
}

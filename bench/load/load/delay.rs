//! A proxy that makes a server on loopback seem far away. It adds latency and limits no rate.
//!
//! Plain threads carry the bytes, since tokio's timers round up to a millisecond.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::net::TcpListener;

use crate::tasks::Tasks;

/// Stops listening when dropped. A connection lasts until its ends close it.
pub(crate) struct Delay {
    pub address: SocketAddr,
    _accepting: Tasks,
}

impl Delay {
    pub(crate) async fn start(server: SocketAddr, round_trip: Duration) -> Result<Delay> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let (address, mut accepting) = (listener.local_addr()?, Tasks::default());
        accepting.0.spawn(async move {
            loop {
                let client = listener.accept().await?.0.into_std()?;
                client.set_nonblocking(false)?;
                let server = TcpStream::connect(server)?;
                carry(client.try_clone()?, server.try_clone()?, round_trip / 2)?;
                carry(server, client, round_trip / 2)?;
            }
        });
        Ok(Delay { address, _accepting: accepting })
    }
}

/// One thread reads while another waits, so that bytes in flight do not hold up those behind them.
fn carry(mut from: TcpStream, mut to: TcpStream, delay: Duration) -> io::Result<()> {
    to.set_nodelay(true)?;
    let (send, in_flight) = mpsc::channel();
    thread::spawn(move || {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            if send.send((Instant::now() + delay, buffer[..length].to_vec())).is_err() {
                break;
            }
        }
    });
    thread::spawn(move || {
        let _ = in_flight.iter().try_for_each(|(due, bytes)| {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            to.write_all(&bytes)
        });
        let _ = to.shutdown(Shutdown::Write);
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;
    use crate::client::PATIENCE;

    #[tokio::test]
    async fn an_echo_comes_whole_and_no_sooner_than_the_round_trip() {
        const ROUND_TRIP: Duration = Duration::from_millis(200);
        let echo = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let delay = Delay::start(echo.local_addr().unwrap(), ROUND_TRIP).await.unwrap();
        tokio::spawn(async move {
            let (mut from, mut to) = echo.accept().await.unwrap().0.into_split();
            tokio::io::copy(&mut from, &mut to).await.unwrap();
        });
        let mut client = tokio::net::TcpStream::connect(delay.address).await.unwrap();
        let (began, mut echoed) = (Instant::now(), Vec::new());
        client.write_all(b"b2 a1 c3").await.unwrap();
        client.shutdown().await.unwrap();
        client.read_to_end(&mut echoed).await.unwrap();
        assert_eq!(echoed, b"b2 a1 c3");
        assert!(began.elapsed() >= ROUND_TRIP);
    }

    #[tokio::test]
    async fn bytes_in_flight_do_not_hold_up_those_behind_them() {
        let server = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let delay =
            Delay::start(server.local_addr().unwrap(), Duration::from_secs(3600)).await.unwrap();
        let mut client = tokio::net::TcpStream::connect(delay.address).await.unwrap();
        // The kernel buffers less, so this write ends only if the proxy reads on while it waits.
        let flood = vec![0; 128 << 20];
        tokio::time::timeout(PATIENCE, client.write_all(&flood)).await.unwrap().unwrap();
    }
}

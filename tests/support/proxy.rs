//! A TCP proxy on loopback whose links can stall, lag or be cut. It runs on a thread of its own,
//! so it serves blocking tests too.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

#[derive(Clone, Copy, Default, PartialEq)]
struct Orders {
    stalled: bool,
    /// Each cut ends the links that were made before it.
    cuts: u32,
    /// Each way.
    delay: Duration,
    /// How often each of PostgreSQL's notifications is passed on. Absent for any other target.
    notice_copies: Option<usize>,
}

/// It stops on drop.
pub struct Proxy {
    pub addr: SocketAddr,
    orders: watch::Sender<Orders>,
}

impl Proxy {
    pub fn to(target: SocketAddr) -> Proxy {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let addr = listener.local_addr().unwrap();
        let (orders, mut heard) = watch::channel(Orders::default());
        let serve = async move {
            let listener = TcpListener::from_std(listener).unwrap();
            loop {
                tokio::select! {
                    Ok((near, _)) = listener.accept() => {
                        tokio::spawn(link(near, target, heard.clone()));
                    }
                    changed = heard.changed() => if changed.is_err() { return },
                }
            }
        };
        std::thread::spawn(|| {
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .unwrap()
                .block_on(serve)
        });
        Proxy { addr, orders }
    }

    /// For links without TLS, whose messages it can tell apart.
    pub fn to_postgres(target: SocketAddr) -> Proxy {
        let proxy = Proxy::to(target);
        proxy.orders.send_modify(|orders| orders.notice_copies = Some(1));
        proxy
    }

    /// Forwards nothing and closes nothing, on old and new links, until `resume`.
    pub fn stall(&self) {
        self.orders.send_modify(|orders| orders.stalled = true);
    }

    pub fn resume(&self) {
        self.orders.send_modify(|orders| orders.stalled = false);
    }

    /// Closes every link, losing what it holds. New ones may be made.
    pub fn cut(&self) {
        self.orders.send_modify(|orders| orders.cuts += 1);
    }

    pub fn lag(&self, round_trip: Duration) {
        self.orders.send_modify(|orders| orders.delay = round_trip / 2);
    }

    /// From now on each of PostgreSQL's notifications arrives so many times.
    pub fn pass_notices(&self, copies: usize) {
        self.orders.send_modify(|orders| *orders.notice_copies.as_mut().unwrap() = copies);
    }
}

async fn link(mut near: TcpStream, target: SocketAddr, mut orders: watch::Receiver<Orders>) {
    let Orders { cuts, notice_copies, .. } = *orders.borrow();
    let Ok(mut far) = TcpStream::connect(target).await else { return };
    for stream in [&near, &far] {
        stream.set_nodelay(true).ok();
    }
    let ((from_near, to_near), (from_far, to_far)) = (near.split(), far.split());
    // One future for the link's life, so that a stall loses no bytes.
    let mut copy = std::pin::pin!(futures::future::try_join(
        carry(from_near, to_far, false, orders.clone()),
        carry(from_far, to_near, notice_copies.is_some(), orders.clone()),
    ));
    loop {
        let now = *orders.borrow_and_update();
        if now.cuts != cuts {
            return;
        }
        tokio::select! {
            biased;
            changed = orders.changed() => if changed.is_err() { return },
            _ = &mut copy, if !now.stalled => return,
        }
    }
}

/// One direction of a link, until its sender ends it.
async fn carry(
    from: ReadHalf<'_>,
    mut to: WriteHalf<'_>,
    is_from_postgres: bool,
    orders: watch::Receiver<Orders>,
) -> io::Result<()> {
    let (on_the_way, mut arriving) = mpsc::channel(256);
    let read = async move {
        let mut from = BufReader::new(from);
        while !from.fill_buf().await?.is_empty() {
            let mut bytes = Vec::new();
            while !from.buffer().is_empty() {
                if is_from_postgres {
                    let message = postgres_message(&mut from).await?;
                    let copies = orders.borrow().notice_copies.filter(|_| message[0] == b'A');
                    bytes.extend(message.repeat(copies.unwrap_or(1)));
                } else {
                    from.read_buf(&mut bytes).await?;
                }
            }
            let delay = Some(orders.borrow().delay).filter(|delay| !delay.is_zero());
            on_the_way.send((delay.map(|delay| Instant::now() + delay), bytes)).await.ok();
        }
        Ok(())
    };
    let write = async {
        while let Some((due, bytes)) = arriving.recv().await {
            futures::future::OptionFuture::from(due.map(sleep_until)).await;
            to.write_all(&bytes).await?;
        }
        to.shutdown().await
    };
    tokio::try_join!(read, write).map(drop)
}

/// A letter for its kind, then a length that counts itself.
async fn postgres_message(from: &mut BufReader<ReadHalf<'_>>) -> io::Result<Vec<u8>> {
    let (kind, length) = (from.read_u8().await?, from.read_u32().await?);
    let mut message = [&[kind][..], &length.to_be_bytes()].concat();
    message.resize(1 + length as usize, 0);
    from.read_exact(&mut message[5..]).await?;
    Ok(message)
}

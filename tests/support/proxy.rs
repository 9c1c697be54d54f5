//! A TCP proxy on loopback whose links can stall or be cut. It runs on a thread of its own,
//! so it serves blocking tests too.

use std::net::SocketAddr;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

#[derive(Clone, Copy, Default, PartialEq)]
struct Orders {
    stalled: bool,
    /// Each cut ends the links that were made before it.
    cuts: u32,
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
                .enable_io()
                .build()
                .unwrap()
                .block_on(serve)
        });
        Proxy { addr, orders }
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
}

async fn link(mut near: TcpStream, target: SocketAddr, mut orders: watch::Receiver<Orders>) {
    let cuts = orders.borrow().cuts;
    let Ok(mut far) = TcpStream::connect(target).await else { return };
    for stream in [&near, &far] {
        stream.set_nodelay(true).ok();
    }
    // One future for the link's life, so that a stall loses no bytes.
    let mut copy = std::pin::pin!(tokio::io::copy_bidirectional(&mut near, &mut far));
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

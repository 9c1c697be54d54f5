//! A connection that heals itself: it says hello, keeps the token, and comes back after a drop.

use std::time::Duration;

use noughts_protocol::Refusal;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};

use super::dial::Dialer;
use super::socket::Socket;
use crate::profile::Memory;
use crate::profile::player::{Greeting, Me};
use crate::wire::{Message, Request, Welcome};
use crate::{Address, Error};

const FIRST_WAIT: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const GOODBYE_TIME: Duration = Duration::from_millis(500);
/// Messages that may wait in each direction.
const QUEUE: usize = 64;

pub(crate) enum Report {
    Up(Address, Box<Welcome>, Memory),
    Message(Message),
    /// The link is lost and is being made again; what was sent meanwhile is dropped.
    Down(Error),
    Notice(String),
    /// The server will not have this client back.
    Failed(Error),
}

pub(crate) struct Connection {
    outgoing: mpsc::Sender<(i64, Request)>,
    incoming: mpsc::Receiver<Report>,
    task: JoinHandle<()>,
}

impl Connection {
    /// Says hello on a fresh socket. Only this first attempt can fail; later ones are repeated.
    pub(crate) async fn open(
        dialer: Dialer,
        mut socket: Socket,
        me: Me,
    ) -> Result<Connection, Error> {
        let (outgoing, requests) = mpsc::channel(QUEUE);
        let (reports, incoming) = mpsc::channel(QUEUE);
        let mut keeper = Keeper { dialer, me, requests, reports };
        keeper.greet(&mut socket).await?.map_err(Error::new)?;
        Ok(Connection { outgoing, incoming, task: tokio::spawn(keeper.keep(socket)) })
    }

    pub(crate) fn send(&self, reference: i64, request: Request) {
        // The queue fills only on a dead link, and the model asks again once that is mended.
        let _ = self.outgoing.try_send((reference, request));
    }

    pub(crate) async fn next(&mut self) -> Option<Report> {
        self.incoming.recv().await
    }

    /// Sends what is queued and says goodbye.
    pub(crate) async fn close(self) {
        let Connection { outgoing, incoming, mut task } = self;
        drop((outgoing, incoming));
        if timeout(GOODBYE_TIME, &mut task).await.is_err() {
            task.abort();
        }
    }
}

struct Keeper {
    dialer: Dialer,
    me: Me,
    requests: mpsc::Receiver<(i64, Request)>,
    reports: mpsc::Sender<Report>,
}

impl Keeper {
    async fn keep(mut self, mut socket: Socket) {
        let mut wait = FIRST_WAIT;
        loop {
            let since = Instant::now();
            let Err(why) = self.relay(&mut socket).await else { return socket.close().await };
            drop(socket);
            self.report(Report::Down(why)).await;
            // A server that drops each connection at once gets no faster retries than a dead one.
            if since.elapsed() > LONGEST_WAIT {
                wait = FIRST_WAIT;
            }
            let reports = self.reports.clone();
            socket = tokio::select! {
                () = reports.closed() => return,
                mended = self.reconnect(&mut wait) => match mended {
                    Ok(socket) => socket,
                    Err(refusal) => return self.report(Report::Failed(Error::new(refusal))).await,
                },
            };
        }
    }

    /// Passes messages both ways until the client is done or the link fails.
    async fn relay(&mut self, socket: &mut Socket) -> Result<(), Error> {
        loop {
            tokio::select! {
                request = self.requests.recv() => match request {
                    Some((reference, request)) => socket.send(Some(reference), &request).await?,
                    None => return Ok(()),
                },
                message = socket.receive() => {
                    let message = message?;
                    self.note_identity(&message).await;
                    self.report(Report::Message(message)).await;
                }
            }
        }
    }

    async fn reconnect(&mut self, wait: &mut Duration) -> Result<Socket, Refusal> {
        loop {
            // The jitter keeps a restarted server's clients from all calling at once.
            sleep(wait.mul_f64(rand::random_range(0.5..1.0))).await;
            *wait = (*wait * 2).min(LONGEST_WAIT);
            let Ok(mut socket) = self.dialer.socket().await else { continue };
            while self.requests.try_recv().is_ok() {}
            match self.greet(&mut socket).await {
                Ok(Ok(())) => return Ok(socket),
                Ok(Err(refusal)) if refusal.retry_after_ms.is_none() => return Err(refusal),
                _ => {}
            }
        }
    }

    async fn greet(&mut self, socket: &mut Socket) -> Result<Result<(), Refusal>, Error> {
        let welcome = match socket.hello(self.me.hellos()).await? {
            Ok(welcome) => Box::new(welcome),
            Err(refusal) => return Ok(Err(refusal)),
        };
        let saved = self.me.remember(welcome.account.player.name.clone(), welcome.token.clone());
        let memory = saved.as_ref().map(|greeting| greeting.memory.clone()).unwrap_or_default();
        self.report(Report::Up(socket.address.clone(), welcome, memory)).await;
        if let Ok(Greeting { notice: Some(notice), .. }) = saved {
            self.report(Report::Notice(notice.into())).await;
        }
        self.report_unsaved(saved.map(drop)).await;
        Ok(Ok(()))
    }

    async fn note_identity(&mut self, message: &Message) {
        let saved = match (message, self.me.token.clone()) {
            (Message::Renamed(player), Some(token)) => {
                self.me.remember(player.name.clone(), token).map(drop)
            }
            (Message::Forgotten, _) => self.me.forget(),
            _ => Ok(()),
        };
        self.report_unsaved(saved).await;
    }

    async fn report_unsaved(&mut self, saved: Result<(), Error>) {
        if let Err(why) = saved {
            self.report(Report::Notice(why.to_string())).await;
        }
    }

    async fn report(&mut self, report: Report) {
        // Nobody listens once the client is leaving.
        let _ = self.reports.send(report).await;
    }
}

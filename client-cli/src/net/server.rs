//! Choosing the server, and reaching it for the first time.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use noughts_protocol::{HandoverCode, PlayerId};

use super::dial::{Dialer, Locate};
use super::socket::Socket;
use crate::means::Means;
use crate::{Address, Error};

/// How long the last server gets to answer before this machine's own is used.
const PATIENCE: Duration = Duration::from_secs(4);

pub(crate) type SignGuestIn =
    Arc<dyn Fn(PlayerId) -> BoxFuture<'static, Result<HandoverCode, Error>> + Send + Sync>;

/// Which server to use, and what its tokens are filed under.
#[derive(Clone)]
pub struct Server {
    pub(crate) key: String,
    locate: Locate,
    /// What becomes the last server; nothing for one on this machine.
    remembered: Option<Address>,
    prefers_last: bool,
    guests: Option<SignGuestIn>,
}

pub(crate) struct Reached {
    pub dialer: Dialer,
    pub socket: Socket,
    pub key: String,
    /// It is this computer's own.
    pub is_own: bool,
    /// What the profile should keep as the last server.
    remembered: Option<Address>,
    /// Says that the last server is down, if it is.
    pub notice: Option<String>,
    pub guests: Option<SignGuestIn>,
}

impl Reached {
    /// Makes this the server that the next start tries first.
    pub(crate) fn remember(&self, means: &Means) -> Result<(), Error> {
        let last = self.remembered.as_ref().map(Address::to_string);
        means.folder.change(|profile| profile.last_server = last)
    }
}

impl Server {
    /// The server at this address.
    pub fn at(address: Address) -> Server {
        let remembered = Some(address.clone());
        Server {
            remembered,
            ..Server::own(address.key(), move || std::future::ready(Ok(address.clone())))
        }
    }

    /// A server on this machine, known by `key` whatever port it has.
    /// `locate` is asked before each connection, and may start the server.
    pub fn own<F>(key: String, locate: impl Fn() -> F + Send + Sync + 'static) -> Server
    where
        F: Future<Output = Result<Address, Error>> + Send + 'static,
    {
        let locate = Arc::new(move || locate().boxed());
        Server { key, locate, remembered: None, prefers_last: false, guests: None }
    }

    /// The last server used if there is one and it answers, else `fallback`.
    pub fn last_or(fallback: Server) -> Server {
        Server { prefers_last: true, ..fallback }
    }

    /// A server that this program runs, and for whose guests `code` makes a sign-in code.
    #[must_use]
    pub fn with_guests<F>(self, code: impl Fn(PlayerId) -> F + Send + Sync + 'static) -> Server
    where
        F: Future<Output = Result<HandoverCode, Error>> + Send + 'static,
    {
        Server { guests: Some(Arc::new(move |guest| code(guest).boxed())), ..self }
    }

    /// The server with no fallback, for commands that must not act on the player of another.
    pub(crate) fn meant(self, means: &Means) -> Result<Server, Error> {
        Ok(self.last(means)?.map_or(self, Server::at))
    }

    fn last(&self, means: &Means) -> Result<Option<Address>, Error> {
        let last = means.folder.read()?.last_server;
        Ok(last.filter(|_| self.prefers_last).and_then(|last| last.parse().ok()))
    }

    /// Where it is, in words.
    pub(crate) fn place(&self) -> String {
        self.remembered.as_ref().map_or("this computer's server".into(), Address::to_string)
    }

    pub(crate) async fn reach(self, means: &Means) -> Result<Reached, Error> {
        let Some(last) = self.last(means)? else { return self.connect(means).await };
        let attempt = tokio::time::timeout(PATIENCE, Server::at(last.clone()).connect(means));
        let why = match attempt.await {
            Ok(Ok(reached)) => return Ok(reached),
            Ok(Err(why)) => why.to_string(),
            Err(_) => format!("{last} does not answer."),
        };
        let notice =
            Some(format!("The last server is down, so this computer's own is used. {why}"));
        Ok(Reached { notice, remembered: Some(last), ..self.connect(means).await? })
    }

    /// The way to this very server, with no socket opened yet.
    pub(crate) fn dialer(&self, means: &Means) -> Result<Dialer, Error> {
        Dialer::new(self.locate.clone(), means)
    }

    async fn connect(self, means: &Means) -> Result<Reached, Error> {
        let dialer = self.dialer(means)?;
        let socket = dialer.socket().await?;
        Ok(Reached {
            dialer,
            socket,
            key: self.key,
            is_own: self.remembered.is_none(),
            remembered: self.remembered,
            notice: None,
            guests: self.guests,
        })
    }
}

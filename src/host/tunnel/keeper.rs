//! Keeping the tunnel up, and the link true to it.

use std::time::Duration;

use futures::{StreamExt, stream};
use noughts_client_cli::{Options, Update};
use noughts_server::PublicUrl;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep, sleep_until};

use super::preset::Preset;
use super::probe::{self, Reply};
use super::process::Process;
use super::{Source, Tunnel};
use crate::host::link::Announcer;

const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// A program that gives no sign of being ready is believed once it has lasted this long.
const SETTLING_TIME: Duration = Duration::from_secs(2);
/// How long cloudflared's address is held back for its connection, and then its first check. A visit
/// that comes too early can leave "no such name" in a DNS cache.
const CONNECTING_TIME: Duration = Duration::from_secs(4);
/// After this long without an address, the host is shown what the program last said.
const PATIENCE: Duration = Duration::from_secs(15);
/// Characters of the program's words that are shown, and of each line that are logged.
const MAX_QUOTED: usize = 200;
const MAX_LOGGED: usize = 4096;
const UNCHECKED: &str = "The link is being checked. A new one can take a minute to start working.";

pub(in crate::host) struct Keeper {
    tunnel: Tunnel,
    process: Process,
    options: Options,
    /// The program's last line in this run.
    said: String,
    /// Whether the host has a link to send.
    linked: bool,
    /// Whether the host was last told that the tunnel is down.
    down: bool,
    has_worked: bool,
}

impl Keeper {
    pub(super) fn new(tunnel: Tunnel, process: Process, options: Options) -> Keeper {
        let (said, linked, down, has_worked) = Default::default();
        Keeper { tunnel, process, options, said, linked, down, has_worked }
    }

    /// Starts the program again whenever it exits, and ends it once `stop` is dropped.
    pub(in crate::host) async fn keep_up(
        mut self,
        announcer: &mut Announcer,
        stop: oneshot::Receiver<()>,
    ) {
        tokio::select! {
            _ = stop => {}
            () = self.run_for_ever(announcer) => {}
        }
        self.process.end().await;
    }

    async fn run_for_ever(&mut self, announcer: &mut Announcer) {
        announcer.send(Update::NoLink("Starting the tunnel. The link will follow.".into())).await;
        let mut wait = FIRST_WAIT;
        loop {
            let since = Instant::now();
            self.follow(announcer).await;
            if since.elapsed() > LONGEST_WAIT {
                wait = FIRST_WAIT;
            }
            tracing::warn!(?wait, "the tunnel has stopped, and will be started again");
            let why =
                format!("The tunnel has stopped, and is being started again.{}", self.quote());
            announcer.send(Update::NoLink(why)).await;
            if std::mem::take(&mut self.linked) {
                self.down = true;
                announcer.send(Update::Notice("The tunnel is down. Restarting it...".into())).await;
            }
            sleep(wait).await;
            wait = (wait * 2).min(LONGEST_WAIT);
            self.said = match self.tunnel.spawn() {
                Ok(process) => {
                    self.process = process;
                    String::new()
                }
                Err(error) => error.to_string(),
            };
        }
    }

    /// Reads one run's output until it exits.
    async fn follow(&mut self, announcer: &mut Announcer) {
        let (mut address, wait) = match &self.tunnel.source {
            Source::Given(url) => (Some(url.clone()), SETTLING_TIME),
            _ => (None, PATIENCE),
        };
        let (mut deadline, mut shown) = (Some(Instant::now() + wait), None);
        let mut replies = stream::pending().boxed();
        loop {
            let is_due = tokio::select! {
                biased;
                line = self.process.line() => {
                    let Some(line) = line else { return };
                    tracing::info!("tunnel: {line:.MAX_LOGGED$}");
                    self.said = line;
                    // Other programs keep their first address, and may later quote what visitors sent.
                    let may_move = matches!(self.tunnel.source, Source::Preset(Preset::LocalhostRun));
                    if (address.is_none() || may_move)
                        && let Some(found) = self.tunnel.source.address_in(&self.said)
                    {
                        (address, deadline) = (Some(found), Some(Instant::now() + CONNECTING_TIME));
                    }
                    address.is_some() && self.tunnel.source.is_ready(&self.said)
                }
                () = sleep_until(deadline.unwrap_or_else(Instant::now)), if deadline.is_some() => true,
                Some(reply) = replies.next() => {
                    if let Some(link) = &shown {
                        self.judge(announcer, link, reply).await;
                    }
                    false
                }
            };
            if is_due && deadline.take().is_some() && (address.is_none() || address != shown) {
                let Some(link) = address.clone() else {
                    let why = format!("The tunnel has given no address yet.{}", self.quote());
                    announcer.send(Update::NoLink(why)).await;
                    continue;
                };
                self.linked = true;
                self.down &= !announcer.link(link.to_string(), UNCHECKED.into()).await;
                let is_new_name = matches!(self.tunnel.source, Source::Preset(Preset::Cloudflared));
                let delay = if is_new_name { CONNECTING_TIME } else { Duration::ZERO };
                replies = probe::replies(self.options.clone(), link.clone(), delay);
                shown = Some(link);
            }
        }
    }

    /// A host who is playing does not see the link, so a change is also a notice.
    async fn judge(&mut self, announcer: &mut Announcer, link: &PublicUrl, reply: Reply) {
        let advice = match (&reply, &self.tunnel.source) {
            (Ok(()), Source::Preset(_)) => "The link works from anywhere while this runs.".into(),
            (Ok(()), _) => "The link works through your tunnel while this runs.".into(),
            (Err(why), _) => {
                format!("The link does not answer from here, and is being tried again. {why}")
            }
        };
        announcer.link(link.to_string(), advice).await;
        let news = match (reply.is_ok(), self.down) {
            (true, true) => Some("The tunnel is up again."),
            (false, false) if self.has_worked => Some("The link has stopped working."),
            _ => None,
        };
        if let Some(news) = news {
            self.down = reply.is_err();
            announcer.send(Update::Notice(news.into())).await;
        }
        self.has_worked |= reply.is_ok();
    }

    fn quote(&self) -> String {
        if self.said.is_empty() {
            String::new()
        } else {
            format!(" It said: {:.MAX_QUOTED$}", self.said)
        }
    }
}

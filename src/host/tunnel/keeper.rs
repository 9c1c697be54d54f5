//! Keeping the tunnel up, and the link true to it.

use std::time::Duration;

use noughts_client_cli::Update;
use noughts_server::PublicUrl;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep, sleep_until};

use super::process::Process;
use super::{Source, Tunnel};
use crate::host::link::Announcer;

const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// A program that gives no sign of being ready is believed once it has lasted this long.
const SETTLING_TIME: Duration = Duration::from_secs(2);
/// How long cloudflared's address is held back for its connection. A visit that comes too early
/// can leave "no such name" in the friend's DNS cache.
const CONNECTING_TIME: Duration = Duration::from_secs(4);
/// After this long without an address, the host is shown what the program last said.
const PATIENCE: Duration = Duration::from_secs(15);
/// Characters of the program's words that are shown; the log has them all.
const MAX_QUOTED: usize = 200;

pub(in crate::host) struct Keeper {
    tunnel: Tunnel,
    process: Process,
    /// The program's last line in this run.
    said: String,
    /// Whether the host has a link to send.
    linked: bool,
    /// Whether the host was last told that the tunnel is down.
    down: bool,
}

impl Keeper {
    pub(super) fn new(tunnel: Tunnel, process: Process) -> Keeper {
        Keeper { tunnel, process, said: String::new(), linked: false, down: false }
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
        let (mut deadline, mut ready) = (Some(Instant::now() + wait), false);
        loop {
            tokio::select! {
                biased;
                line = self.process.line() => {
                    let Some(line) = line else { return };
                    tracing::info!("tunnel: {line}");
                    self.said = line;
                    // Only the first address counts: later lines may quote what visitors sent.
                    if address.is_none() {
                        address = self.tunnel.source.address_in(&self.said);
                        if address.is_some() {
                            deadline = Some(Instant::now() + CONNECTING_TIME);
                        }
                    }
                    if let Some(address) = &address
                        && !ready
                        && self.tunnel.source.is_ready(&self.said)
                    {
                        (deadline, ready) = (None, true);
                        self.announce(announcer, address, true).await;
                    }
                }
                () = sleep_until(deadline.unwrap_or_else(Instant::now)), if deadline.is_some() => {
                    deadline = None;
                    if let Some(address) = &address {
                        self.announce(announcer, address, false).await;
                    } else {
                        let why = format!("The tunnel has given no address yet.{}", self.quote());
                        announcer.send(Update::NoLink(why)).await;
                    }
                }
            }
        }
    }

    async fn announce(&mut self, announcer: &mut Announcer, address: &PublicUrl, ready: bool) {
        let advice = match self.tunnel.source {
            Source::Cloudflared(_) if ready => {
                "The link works from anywhere while this runs. \
                 A new one can take a minute to start working."
            }
            Source::Cloudflared(_) => {
                "The tunnel has not connected yet, so the link may not work. \
                 If this stays, a firewall may be blocking cloudflared."
            }
            _ => "The link leads through your tunnel while this runs.",
        };
        self.linked = true;
        let changed = announcer.link(address.to_string(), advice.into()).await;
        if std::mem::take(&mut self.down) && !changed {
            announcer.send(Update::Notice("The tunnel is up again.".into())).await;
        }
    }

    fn quote(&self) -> String {
        if self.said.is_empty() {
            String::new()
        } else {
            format!(" It said: {:.MAX_QUOTED$}", self.said)
        }
    }
}

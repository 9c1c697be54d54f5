//! Web Push: telling a player's browsers of a game while nobody is looking.
//!
//! The queues live beside the hub. Encryption, signing and TLS happen on the courier's own thread.

mod contact;
mod courier;
mod hosts;
mod lane;
mod recipient;
mod vapid;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use noughts_protocol::{PlayerId, Refusal, Subscription};
use parking_lot::Mutex;
use rustls::pki_types::CertificateDer;
use tokio::sync::{Semaphore, mpsc};
use tokio::time::{Instant, sleep, timeout};

pub use self::contact::PushContact;
use self::courier::{Answer, Courier};
pub use self::hosts::PushHost;
use self::hosts::Services;
use self::lane::{Lane, Place, Placing};
use self::recipient::Recipient;
use self::vapid::Vapid;
use crate::Config;
use crate::base::metrics::Metrics;
use crate::hub::Call;
use crate::store::Store;

/// Calls whose subscriptions have yet to be looked up.
const MOST_CALLS: usize = 10_000;
/// The wait after each try of a message. The last matters only as a pause of the service.
const WAITS: [Duration; 5] = [
    Duration::from_secs(2),
    Duration::from_secs(10),
    Duration::from_secs(60),
    Duration::from_secs(300),
    Duration::from_secs(300),
];
/// A message that has waited longer is sent only if its subscription still stands.
const FRESH: Duration = Duration::from_millis(500);
const LONGEST_STORE_WAIT: Duration = Duration::from_secs(5);

/// Text that is no [`PushHost`] or no [`PushContact`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadPushSetting(&'static str);

/// The operator's choices, with the file among them read.
pub(crate) struct PushSettings {
    services: Services,
    own_roots: Vec<CertificateDer<'static>>,
    contact: PushContact,
}

impl PushSettings {
    pub(crate) fn load(config: &Config) -> io::Result<PushSettings> {
        let own_roots = config.push_ca_cert.as_deref().map(courier::read_roots).transpose()?;
        let usual_contact = || PushContact::usual(config.public_url.as_ref());
        Ok(PushSettings {
            services: Services::with(&config.push_hosts),
            own_roots: own_roots.unwrap_or_default(),
            contact: config.push_contact.clone().unwrap_or_else(usual_contact),
        })
    }
}

pub(crate) struct Push {
    services: Services,
    /// One for each service.
    lanes: Vec<Lane>,
    vapid: Arc<Vapid>,
    courier: Courier,
    calls: mpsc::Sender<Call>,
    /// Taken by [`Push::run`].
    inbox: Mutex<Option<mpsc::Receiver<Call>>>,
    /// One query at a time, so that a commit waits behind no more than that.
    store_permit: Semaphore,
    metrics: Arc<Metrics>,
}

/// A message on its way to one browser.
struct Delivery<'a> {
    player: PlayerId,
    recipient: Recipient,
    place: Place<'a>,
    looked_up: Instant,
}

/// How a message ended.
#[derive(Clone, Copy)]
enum Outcome {
    Sent,
    Gone,
    Refused,
    Failed,
    Overflow,
    Replaced,
    Unsubscribed,
    NotAllowed,
}

impl Outcome {
    fn name(self) -> &'static str {
        match self {
            Outcome::Sent => "sent",
            Outcome::Gone => "gone",
            Outcome::Refused => "refused",
            Outcome::Failed => "failed",
            Outcome::Overflow => "overflow",
            Outcome::Replaced => "replaced",
            Outcome::Unsubscribed => "unsubscribed",
            Outcome::NotAllowed => "not_allowed",
        }
    }
}

impl Push {
    pub(crate) fn new(settings: PushSettings, seed: [u8; 32], metrics: Arc<Metrics>) -> Push {
        let PushSettings { services, own_roots, contact } = settings;
        let vapid = Arc::new(Vapid::new(seed, contact));
        let (calls, inbox) = mpsc::channel(MOST_CALLS);
        Push {
            lanes: (0..services.count())
                .map(|_| Lane::new(metrics.pushes_waiting.clone()))
                .collect(),
            services,
            courier: Courier::new(own_roots, vapid.clone()),
            vapid,
            calls,
            inbox: Mutex::new(Some(inbox)),
            store_permit: Semaphore::new(1),
            metrics,
        }
    }

    /// What browsers subscribe with, in base64url.
    pub(crate) fn public_key(&self) -> String {
        self.vapid.public_key()
    }

    /// Whether anything could ever be posted to this subscription.
    pub(crate) fn check(&self, subscription: &Subscription) -> Result<(), Refusal> {
        Recipient::of(subscription, &self.services).map(drop)
    }

    /// Never waits, since the hub's lock is held.
    pub(crate) fn call(&self, call: Call) {
        if self.calls.try_send(call).is_err() {
            self.metrics.count_push(Outcome::Overflow.name());
        }
    }

    /// Delivers calls until it is dropped.
    pub(crate) async fn run(&self, store: &Store) {
        let Some(mut inbox) = self.inbox.lock().take() else { return };
        stream::poll_fn(|cx| inbox.poll_recv(cx))
            .then(|call| self.queue(call, store))
            .flat_map(stream::iter)
            .for_each_concurrent(None, |delivery| self.deliver(delivery, store))
            .await;
    }

    /// Finds a place in a lane for each of the player's subscriptions.
    async fn queue(&self, call: Call, store: &Store) -> Vec<Delivery<'_>> {
        let Some(subscriptions) = self.subscriptions(call.player, store).await else {
            self.metrics.count_push(Outcome::Failed.name());
            return Vec::new();
        };
        let enter = |subscription: &Subscription| {
            // The operator may have taken the service off the list since.
            let recipient =
                Recipient::of(subscription, &self.services).map_err(|_| Outcome::NotAllowed)?;
            match self.lanes[recipient.service].enter(&recipient.endpoint, call.game, &call.payload)
            {
                Placing::Placed(place) => Ok(Delivery {
                    player: call.player,
                    recipient,
                    place,
                    looked_up: Instant::now(),
                }),
                Placing::Replaced => Err(Outcome::Replaced),
                Placing::Full => Err(Outcome::Overflow),
            }
        };
        let count = |outcome: Outcome| self.metrics.count_push(outcome.name());
        subscriptions.iter().filter_map(|it| enter(it).map_err(count).ok()).collect()
    }

    /// Sends a message, and any that takes its place meanwhile.
    async fn deliver(&self, delivery: Delivery<'_>, store: &Store) {
        loop {
            let outcome = self.send(&delivery, store).await;
            self.metrics.count_push(outcome.name());
            if matches!(outcome, Outcome::Gone | Outcome::Unsubscribed)
                || !delivery.place.is_overtaken()
            {
                return;
            }
        }
    }

    async fn send(&self, delivery: &Delivery<'_>, store: &Store) -> Outcome {
        let Delivery { player, recipient, place, looked_up } = delivery;
        let (lane, service) =
            (&self.lanes[recipient.service], self.services.name(recipient.service));
        for (attempt, wait) in (1..).zip(WAITS) {
            let permit = lane.permit().await;
            if looked_up.elapsed() > FRESH && self.has_ended(*player, recipient, store).await {
                return Outcome::Unsubscribed;
            }
            let own_wait =
                match self.courier.post(recipient.clone(), place.game(), place.newest()).await {
                    Answer::Taken => return Outcome::Sent,
                    Answer::Gone => {
                        self.ask(store.drop_subscription(recipient.endpoint.clone())).await;
                        return Outcome::Gone;
                    }
                    Answer::Refused(status) => {
                        tracing::warn!(service, %status, "a push service refused a message");
                        return Outcome::Refused;
                    }
                    Answer::Busy(asked) => {
                        tracing::info!(service, ?asked, "a push service asks for a pause");
                        lane.pause(asked.unwrap_or(wait));
                        Duration::ZERO
                    }
                    Answer::Failed(cause) => {
                        tracing::info!(service, cause, attempt, "a push failed");
                        wait
                    }
                };
            drop(permit);
            if attempt < WAITS.len() {
                self.metrics.push_retries.inc();
                sleep(own_wait).await;
            }
        }
        Outcome::Failed
    }

    /// If the store cannot say, the subscription is taken to stand.
    async fn has_ended(&self, player: PlayerId, recipient: &Recipient, store: &Store) -> bool {
        let standing = self.subscriptions(player, store).await;
        standing.is_some_and(|all| all.iter().all(|it| it.endpoint != recipient.endpoint))
    }

    async fn subscriptions(&self, player: PlayerId, store: &Store) -> Option<Vec<Subscription>> {
        self.ask(store.subscriptions(player)).await
    }

    /// The error is not logged, since a database may quote the endpoint in it.
    async fn ask<T, E>(&self, query: impl Future<Output = Result<T, E>>) -> Option<T> {
        let _permit = self.store_permit.acquire().await;
        timeout(LONGEST_STORE_WAIT, query).await.ok()?.ok()
    }
}

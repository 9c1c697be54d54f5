//! The caps and rates. The table in docs/operating.md states each of them.

mod limit;

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::Arc;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use noughts_protocol::{ErrorCode, PlayerId, Refusal};

use self::limit::{Limit, Maker};
use super::Site;
use super::failure::Failure;
use super::quota::{Permit, Quota};
use super::rate::{Bucket, Buckets, Rate};
use crate::base::metrics::Metrics;
use crate::base::time::MINUTE;
use crate::store::Subject;
use crate::{Config, Network};

const SECOND: Duration = Duration::from_secs(1);
const HOUR: Duration = Duration::from_secs(3600);

const SOCKET_MESSAGES: Rate = Rate::new(200, 50, SECOND);
const SOCKET_BYTES: Rate = Rate::new(256 * 1024, 32 * 1024, SECOND);

const PLAYER_CHAT: Rate = Rate::new(10, 1, SECOND);
const PLAYER_PEOPLE: Rate = Rate::new(30, 2, SECOND);
const PLAYER_GAMES: Rate = Rate::new(30, 30, MINUTE);
const PLAYER_HINTS: Rate = Rate::new(10, 30, MINUTE);

// By address, for each of the people who may share one.
const ADDRESS_SOCKETS: usize = 4;
const ADDRESS_CONNECTIONS: usize = 12;
const ADDRESS_CONNECTS: Rate = Rate::new(40, 2, SECOND);
const ADDRESS_REQUESTS: Rate = Rate::new(30, 2, SECOND);
const ADDRESS_MESSAGES: Rate = Rate::new(50, 5, SECOND);
const ADDRESS_PLAYERS: Rate = Rate::new(3, 3, HOUR);
const ADDRESS_GAMES: Rate = Rate::new(20, 12, MINUTE);
const ADDRESS_WRONG_INVITES: Rate = Rate::new(2, 6, HOUR);
const ADDRESS_BOT_WORK: Rate = Rate::new(10, 6, MINUTE);
const ADDRESS_CHORES: Rate = Rate::new(3, 3, MINUTE);

/// Uploads and QR codes in work at once.
const CHORES: usize = 64;
/// Asking the coach the same again, as a client does to follow a review's progress, is free this long.
const SAME_REVIEW: Rate = Rate::new(1, 1, MINUTE);

/// File descriptors kept for the database, the certificate and the listeners.
const SPARE_FILES: usize = 64;

pub(crate) struct Limits {
    rates_on: bool,
    metrics: Arc<Metrics>,
    pub(super) connections: Quota<()>,
    pub(super) sockets: Quota<()>,
    address_connections: Quota<Network>,
    address_sockets: Quota<Network>,
    connects: Limit<Network>,
    pub(super) requests: Limit<Network>,
    pub(super) messages: Limit<Network>,
    pub(super) new_players: Limit<Network>,
    pub(super) address_games: Limit<Network>,
    pub(super) wrong_invites: Limit<Network>,
    pub(super) bot_work: Limit<Network>,
    address_chores: Limit<Network>,
    chores: Quota<()>,
    /// By the hash of the question, which itself may be long.
    reviews_asked: Buckets<(Network, u64)>,
    pub(super) player_games: Limit<PlayerId>,
    pub(super) hints: Limit<PlayerId>,
    pub(super) chat: Limit<Subject>,
    pub(super) people: Limit<Subject>,
}

impl Limits {
    pub(crate) fn new(config: &Config, open_files: usize, metrics: Arc<Metrics>) -> Limits {
        let people = config.people_per_address.get();
        let cap = |each: usize| match config.rate_limits {
            true => Quota::new(each.saturating_mul(people as usize)),
            false => Quota::new(usize::MAX),
        };
        // What lies between the two caps is the room for pages and for players who come back.
        let wanted = config.max_sockets.saturating_add(config.max_sockets / 2).saturating_add(256);
        let connections = wanted.min(open_files.saturating_sub(SPARE_FILES));
        let sockets = config.max_sockets.min(connections - connections / 8);
        if sockets < config.max_sockets {
            tracing::info!(open_files, sockets, "the limit on open files lowers --max-sockets");
        }
        let make = Maker { on: config.rate_limits, people, metrics: &metrics };
        Limits {
            rates_on: config.rate_limits,
            connections: Quota::new(connections),
            sockets: Quota::new(sockets),
            address_connections: cap(ADDRESS_CONNECTIONS),
            address_sockets: cap(ADDRESS_SOCKETS),
            connects: make.shared(
                "connects",
                "new connections from your address",
                ADDRESS_CONNECTS,
            ),
            requests: make.shared("requests", "requests from your address", ADDRESS_REQUESTS),
            messages: make.shared(
                "address_messages",
                "messages from your address",
                ADDRESS_MESSAGES,
            ),
            new_players: make.shared(
                "new_players",
                "new players from your address",
                ADDRESS_PLAYERS,
            ),
            address_games: make.shared(
                "address_games",
                "new games from your address",
                ADDRESS_GAMES,
            ),
            wrong_invites: make.shared(
                "wrong_invites",
                "wrong invites from your address",
                ADDRESS_WRONG_INVITES,
            ),
            bot_work: make.shared(
                "bot_work",
                "hints and reviews from your address",
                ADDRESS_BOT_WORK,
            ),
            address_chores: make.shared(
                "address_chores",
                "uploads and QR codes from your address",
                ADDRESS_CHORES,
            ),
            chores: Quota::new(CHORES),
            reviews_asked: Buckets::new(SAME_REVIEW),
            player_games: make.own("player_games", "new games", PLAYER_GAMES),
            hints: make.own("hints", "hints", PLAYER_HINTS),
            chat: make.own("chat", "chat lines and changes of name", PLAYER_CHAT),
            people: make.own("people", "searches, reports and changes of settings", PLAYER_PEOPLE),
            metrics,
        }
    }

    /// A place among all connections.
    pub(super) fn connect(&self) -> Result<Permit<()>, Failure> {
        self.connections.enter((), || false).ok_or_else(|| self.full("connections"))
    }

    /// A place among the connections of one address.
    pub(super) fn connect_from(&self, address: Network) -> Result<Permit<Network>, Failure> {
        self.connects.take(address, Instant::now())?;
        let place = self.address_connections.enter(address, || false);
        place.ok_or_else(|| self.crowded("address_connections"))
    }

    /// A place among the sockets that have said hello. One who is `resuming` a game always gets it.
    pub(super) fn seat(
        &self,
        address: Network,
        resuming: impl Fn() -> bool,
    ) -> Result<(Permit<Network>, Permit<()>), Failure> {
        let here = self.address_sockets.enter(address, &resuming);
        let here = here.ok_or_else(|| self.crowded("address_sockets"))?;
        Ok((here, self.sockets.enter((), &resuming).ok_or_else(|| self.full("sockets"))?))
    }

    /// A place for an upload or a QR code.
    pub(super) fn chore(&self, address: Network) -> Result<Permit<()>, Failure> {
        self.address_chores.take(address, Instant::now())?;
        self.chores.enter((), || false).ok_or_else(|| self.full("chores"))
    }

    pub(super) fn coach(&self, address: Network, question: &impl Hash) -> Result<(), Failure> {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        let (now, asked) = (Instant::now(), (address, HASHER.hash_one(question)));
        if self.reviews_asked.take(asked, now).is_err() {
            return Ok(());
        }
        self.bot_work.take(address, now).inspect_err(|_| self.reviews_asked.give_back(asked))
    }

    pub(super) fn socket_message(&self, bucket: &mut Bucket, now: Instant) -> Result<(), Failure> {
        let taken = if self.rates_on { bucket.take(SOCKET_MESSAGES, 1, now) } else { Ok(()) };
        taken.map_err(|wait| {
            self.metrics.limited("messages");
            Failure::too_many("messages", wait)
        })
    }

    pub(super) fn socket_bytes(&self) -> Option<Rate> {
        self.rates_on.then_some(SOCKET_BYTES)
    }

    fn full(&self, name: &'static str) -> Failure {
        self.metrics.limited(name);
        let sentence = "The server is full. Try again in a minute.";
        Refusal::new(ErrorCode::Unavailable, sentence).retry_after(MINUTE).into()
    }

    fn crowded(&self, name: &'static str) -> Failure {
        self.metrics.limited(name);
        let sentence = "Too many connections are open from your address. Close some and try again.";
        Refusal::new(ErrorCode::RateLimited, sentence).into()
    }
}

/// Forgets idle buckets, so that their memory follows recent use.
pub(crate) async fn sweep_limits(site: Arc<Site>) {
    let limits = &site.limits;
    loop {
        tokio::time::sleep(10 * SECOND).await;
        let now = Instant::now();
        let Limits { connects, requests, messages, new_players, .. } = limits;
        let Limits { address_games, wrong_invites, bot_work, .. } = limits;
        for limit in
            [connects, requests, messages, new_players, address_games, wrong_invites, bot_work]
        {
            limit.sweep(now);
        }
        limits.address_chores.sweep(now);
        limits.reviews_asked.sweep(now);
        limits.player_games.sweep(now);
        limits.hints.sweep(now);
        limits.chat.sweep(now);
        limits.people.sweep(now);
    }
}

//! All of the server's logic as one state machine with no sockets, no disk and no clock.
//!
//! It is handed messages, the time and the store's answers; it gives back [`Effect`]s, work for the
//! store and its next deadline. A handler changes nothing that is stored: it returns a transaction,
//! which locks the games and players in it, and is installed and shown once it is durable.

mod announce;
mod bots;
mod broadcast;
mod cache;
mod chat;
mod cluster;
mod effect;
mod identity;
mod install;
mod jobs;
mod listing;
mod matchmaking;
mod notes;
mod outage;
mod play;
mod player;
mod presence;
mod rematch;
mod results;
mod seating;
mod session;
mod spectate;
mod storage;
mod table;
#[cfg(test)]
mod tests;
mod timers;

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use noughts_protocol::{GameId, Invite, PlayerId};
use rand::rngs::StdRng;

use self::announce::Subject;
pub(crate) use self::bots::{Purpose, Thought};
use self::cluster::Cluster;
pub(crate) use self::effect::{Effect, Frame, Line, SocketId, Topic};
use self::jobs::Job;
use self::listing::Listing;
use self::player::Player;
use self::session::Session;
use self::storage::Storage;
use self::table::Table;
use self::timers::{Timer, Timers};
use crate::base::metrics::Metrics;
use crate::base::time::{Now, Time};
use crate::lobby::Pools;
use crate::store::{GameIds, NodeId, Restored};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub bot_after: Duration,
    pub grace: Duration,
    pub bot_think: Duration,
    pub chat: bool,
    /// Unfinished games, beyond which only rematches begin.
    pub max_games: usize,
    /// Unfinished games against the bot, which bounds the work queued for it.
    pub max_bot_games: usize,
    pub max_sockets_a_player: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            bot_after: Duration::from_secs(10),
            grace: Duration::from_secs(30),
            bot_think: Duration::from_millis(100),
            chat: true,
            max_games: 100_000,
            max_bot_games: 20_000,
            max_sockets_a_player: 16,
        }
    }
}

pub(crate) struct Hub {
    settings: Settings,
    metrics: Arc<Metrics>,
    rng: StdRng,
    now: Now,
    node: NodeId,
    /// Absent where no other process can share the store.
    cluster: Option<Cluster>,
    sessions: HashMap<SocketId, Session>,
    /// Everyone connected or seated in an unfinished game, and some who just were.
    players: HashMap<PlayerId, Player>,
    /// Every unfinished game, and the finished ones that someone is still at.
    tables: HashMap<GameId, Box<Table>>,
    invites: HashMap<Invite, GameId>,
    game_ids: GameIds,
    census: Census,
    pools: Pools,
    listing: Listing,
    storage: Storage,
    /// Jobs that need a commit or a load to finish first.
    parked: Vec<Job>,
    timers: Timers,
    effects: Vec<Effect>,
}

#[derive(Default)]
struct Census {
    online: usize,
    games: usize,
    bot_games: usize,
}

impl Hub {
    /// `rng` makes tokens and invites, so outside tests it must be unpredictable.
    pub(crate) fn new(
        settings: Settings,
        metrics: Arc<Metrics>,
        rng: StdRng,
        restored: Restored,
        now: Now,
    ) -> Hub {
        let mut hub = Hub {
            settings,
            metrics,
            rng,
            now,
            node: restored.node,
            cluster: restored.peers.map(|peers| Cluster {
                nodes: peers.into_iter().chain([restored.node]).collect(),
                owed: [Subject::Node].into(),
            }),
            sessions: HashMap::default(),
            players: HashMap::default(),
            tables: HashMap::default(),
            invites: HashMap::default(),
            game_ids: restored.game_ids,
            census: Census::default(),
            pools: Pools::default(),
            listing: Listing::new(),
            storage: Storage::default(),
            parked: Vec::new(),
            timers: Timers::default(),
            effects: Vec::new(),
        };
        hub.restore(restored.games);
        hub.timers.arm(Timer::Housekeeping, now.time + storage::HOUSEKEEPING_INTERVAL);
        hub
    }

    /// Moves the clock to `now`, makes one call, and then does whatever has fallen due.
    pub(crate) fn at<T>(&mut self, now: Now, call: impl FnOnce(&mut Hub) -> T) -> T {
        self.now =
            Now { time: now.time.max(self.now.time), unix_ms: now.unix_ms.max(self.now.unix_ms) };
        self.notice_freeze();
        let answer = call(self);
        while let Some(timer) = self.timers.pop_due(self.now.time) {
            self.run(Job::Timer(timer));
        }
        answer
    }

    pub(crate) fn next_deadline(&self) -> Option<Time> {
        self.timers.next()
    }

    pub(crate) fn take_effects(&mut self) -> impl Iterator<Item = Effect> {
        self.effects.drain(..)
    }
}

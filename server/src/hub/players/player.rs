//! One player in memory: where they are connected, where they sit, and when they count as gone.

use std::time::Duration;

use noughts_protocol::{GameId, Name};
use smallvec::SmallVec;

use super::seats::Seats;
use crate::account::{Account, Identity, Standing};
use crate::base::time::{DAY, Time};
use crate::hub::effect::SocketId;
use crate::store::{FollowedPlayer, NodeId, StoredPlayer};

/// Small, with the usual few sockets and games inline, since every move reads two from a cold cache.
#[derive(Default)]
pub(in crate::hub) struct Player {
    /// Loaded when first needed.
    account: Option<Box<Account>>,
    sockets: SmallVec<[SocketId; 2]>,
    /// Where else they have a socket.
    other_nodes: Vec<NodeId>,
    /// Those of them that have said that nobody looks.
    unwatched_nodes: Vec<NodeId>,
    lag: Duration,
    /// When their grace period ends, if they have no socket.
    gone_from: Time,
    /// They lost their socket through a server's fault, so their clock waits until they are gone.
    excused: bool,
    seats: Seats,
    last_game: Option<GameId>,
    /// No turn of theirs counts from before this, for a server's fault that this node has only read of.
    cut_off: Time,
    /// When the store last noted their presence. It may have a later time.
    seen: Time,
    keep_until: Time,
    forgotten: bool,
}

impl Player {
    pub(super) fn forgotten() -> Player {
        Player { forgotten: true, ..Player::default() }
    }

    pub(in crate::hub) fn account(&self) -> Option<&Account> {
        self.account.as_deref()
    }

    pub(in crate::hub) fn sockets(&self) -> &[SocketId] {
        &self.sockets
    }

    /// The nodes that they are connected to, of which `own` is this one.
    pub(in crate::hub) fn nodes(&self, own: NodeId) -> impl Iterator<Item = NodeId> {
        self.other_nodes.iter().copied().chain((!self.sockets.is_empty()).then_some(own))
    }

    pub(in crate::hub) fn lag(&self) -> Duration {
        self.lag
    }

    /// Absent while they are online.
    pub(in crate::hub) fn gone_from(&self) -> Option<Time> {
        (!self.is_online()).then_some(self.gone_from)
    }

    pub(in crate::hub) fn is_excused(&self) -> bool {
        self.excused
    }

    /// No turn of theirs counts from before this.
    pub(in crate::hub) fn hindered_until(&self, now: Time) -> Time {
        if self.excused && self.gone_from <= now { self.gone_from } else { self.cut_off }
    }

    pub(in crate::hub) fn seats(&self) -> &Seats {
        &self.seats
    }

    pub(super) fn seats_mut(&mut self) -> &mut Seats {
        &mut self.seats
    }

    /// The name by which strangers can find them on this node.
    pub(super) fn public_name(&self) -> Option<Name> {
        let identity = &self.account().filter(|_| !self.sockets.is_empty())?.identity;
        (!identity.hidden).then(|| identity.name.clone())
    }

    pub(in crate::hub) fn last_game(&self) -> Option<GameId> {
        self.last_game
    }

    pub(in crate::hub) fn is_online(&self) -> bool {
        !self.sockets.is_empty() || !self.other_nodes.is_empty()
    }

    pub(in crate::hub) fn is_looking_elsewhere(&self) -> bool {
        self.other_nodes.iter().any(|node| !self.unwatched_nodes.contains(node))
    }

    pub(super) fn is_on(&self, other_node: NodeId) -> bool {
        self.other_nodes.contains(&other_node)
    }

    /// With a shared store, nothing else that is held of them counts until this is so.
    pub(in crate::hub) fn is_known(&self) -> bool {
        self.account.is_some() || self.forgotten
    }

    pub(super) fn counts_on(&self, own: NodeId) -> bool {
        !self.sockets.is_empty() && self.other_nodes.iter().all(|&other| own < other)
    }

    /// When time alone next changes something about them.
    pub(super) fn next_change(&self, now: Time) -> Option<Time> {
        let changes = self.gone_from().into_iter().chain([self.keep_until]);
        changes.filter(|&at| at > now && self.sockets.is_empty()).min()
    }

    /// What is already in memory is at least as new.
    pub(super) fn load(&mut self, stored: &StoredPlayer, keep_until: Time) {
        self.seen = self.seen.max(stored.account.identity.seen);
        self.keep_until = keep_until;
        self.last_game = self.last_game.or(stored.last_game);
        if self.account.is_none() {
            self.account = Some(Box::new(stored.account.clone()));
            self.seats.recall(&stored.games, stored.last_game);
        }
    }

    pub(super) fn follow(&mut self, followed: &FollowedPlayer, own: NodeId, keep_until: Time) {
        let FollowedPlayer { stored, lingering, nodes, cut_off, .. } = followed;
        (self.account, self.last_game) = (None, None);
        self.load(stored, keep_until);
        (self.seats, self.cut_off) = (Seats::new(&stored.games, lingering), *cut_off);
        self.other_nodes = nodes.iter().copied().filter(|&node| node != own).collect();
    }

    /// Works out the grace period of someone who left before this node knew of them.
    pub(super) fn recall_absence(
        &mut self,
        followed: &FollowedPlayer,
        own: NodeId,
        now: Time,
        grace: Duration,
    ) {
        let FollowedPlayer { left, cut_off, ref nodes, .. } = *followed;
        if nodes.contains(&own) {
            // This node has yet to say that they have left it.
            self.begin_grace(now + grace);
        } else if left <= cut_off && self.seats.current().is_some() {
            self.excuse(cut_off.min(now) + grace);
        } else if left > Time::ZERO {
            self.begin_grace(left.min(now) + grace);
        }
    }

    /// Says whether the name has changed.
    pub(super) fn update(&mut self, identity: &Identity) -> bool {
        let Some(account) = &mut self.account else { return false };
        std::mem::replace(&mut account.identity, identity.clone()).name != identity.name
    }

    pub(super) fn rate(&mut self, standing: Standing) {
        if let Some(account) = &mut self.account {
            account.set_standing(standing);
        }
    }

    /// Says whether the store should be told, which is once a day.
    pub(super) fn see(&mut self, now: Time) -> bool {
        let is_due = self.seen + DAY <= now;
        if is_due {
            self.seen = now;
        }
        is_due
    }

    pub(super) fn attach(&mut self, socket: SocketId, lag: Duration) {
        self.sockets.push(socket);
        self.lag = lag;
    }

    pub(super) fn detach(&mut self, socket: SocketId) {
        self.sockets.retain(|other| *other != socket);
    }

    pub(super) fn set_node(&mut self, node: NodeId, online: bool, is_looking: bool) {
        self.unwatched_nodes.retain(|&other| other != node);
        self.unwatched_nodes.extend((online && !is_looking).then_some(node));
        self.other_nodes.retain(|&other| other != node);
        self.other_nodes.extend(online.then_some(node));
    }

    pub(super) fn set_lag(&mut self, round_trip: Duration) {
        self.lag = round_trip;
    }

    pub(super) fn begin_grace(&mut self, until: Time) {
        self.gone_from = until;
    }

    pub(super) fn excuse(&mut self, until: Time) {
        if !self.is_online() {
            (self.excused, self.gone_from) = (true, until);
        }
    }

    pub(super) fn stop_excusing(&mut self) {
        self.excused = false;
    }

    pub(super) fn finish(&mut self, game: GameId, closes: Time) {
        self.seats.finish(game, closes);
        self.last_game = Some(game);
    }
}

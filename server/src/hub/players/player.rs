//! One player in memory: where they are connected, where they sit, and when they count as gone.

use std::time::Duration;

use noughts_protocol::GameId;
use smallvec::SmallVec;

use crate::account::{Account, Identity, Standing};
use crate::base::time::{DAY, Time};
use crate::hub::effect::SocketId;
use crate::store::{FollowedPlayer, NodeId, StoredPlayer};

/// Small, with the usual few sockets and seats inline, since every move reads two from a cold cache.
#[derive(Default)]
pub(in crate::hub) struct Player {
    /// Loaded when first needed.
    account: Option<Box<Account>>,
    sockets: SmallVec<[SocketId; 2]>,
    /// Where else they have a socket.
    other_nodes: Vec<NodeId>,
    lag: Duration,
    /// When their grace period ends, if they have no socket.
    gone_from: Time,
    /// They lost their socket through a server's fault, so their clock waits until they are gone.
    excused: bool,
    /// In the order in which they sat down.
    seats: SmallVec<[Seat; 1]>,
    last_game: Option<GameId>,
    /// When that game closes.
    lingers_until: Time,
    /// No turn of theirs counts from before this, for a server's fault that this node has only read of.
    cut_off: Time,
    /// What the store holds, or less.
    seen: Time,
    keep_until: Time,
    forgotten: bool,
}

/// A game that they have not got up from.
struct Seat {
    game: GameId,
    is_over: bool,
}

impl Player {
    /// Someone who is new to memory has no unfinished game, but may still sit at their last.
    pub(super) fn sitting_at(finished: Option<GameId>) -> Player {
        let seats = finished.map(|game| Seat { game, is_over: true }).into_iter().collect();
        Player { seats, ..Player::default() }
    }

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

    /// Those of their games in which something can still happen.
    pub(in crate::hub) fn open_games(&self, now: Time) -> impl Iterator<Item = GameId> {
        let open = self.seats.iter().filter(move |seat| !seat.is_over || now < self.lingers_until);
        open.map(|seat| seat.game)
    }

    pub(in crate::hub) fn games(&self) -> impl DoubleEndedIterator<Item = GameId> {
        self.seats.iter().map(|seat| seat.game)
    }

    pub(in crate::hub) fn sits_at(&self, game: GameId) -> bool {
        self.games().any(|own| own == game)
    }

    pub(in crate::hub) fn last_game(&self) -> Option<GameId> {
        self.last_game
    }

    pub(super) fn unfinished_games(&self) -> impl DoubleEndedIterator<Item = GameId> {
        self.seats.iter().filter(|seat| !seat.is_over).map(|seat| seat.game)
    }

    pub(super) fn is_online(&self) -> bool {
        !self.sockets.is_empty() || !self.other_nodes.is_empty()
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
        self.account.get_or_insert_with(|| Box::new(stored.account.clone()));
    }

    pub(super) fn follow(&mut self, followed: &FollowedPlayer, own: NodeId, keep_until: Time) {
        let FollowedPlayer { stored, playing, lingers_until, nodes, cut_off, .. } = followed;
        (self.account, self.last_game) = (None, None);
        self.load(stored, keep_until);
        let finished = stored.last_game.filter(|_| lingers_until.is_some() && playing.is_empty());
        self.seats = Player::sitting_at(finished).seats;
        playing.iter().for_each(|&game| self.sit_down(game));
        (self.lingers_until, self.cut_off) = (lingers_until.unwrap_or_default(), *cut_off);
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
        let FollowedPlayer { left, cut_off, ref nodes, ref playing, .. } = *followed;
        if nodes.contains(&own) {
            // This node has yet to say that they have left it.
            self.begin_grace(now + grace);
        } else if left <= cut_off && !playing.is_empty() {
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
        self.account.iter_mut().for_each(|account| account.set_standing(standing));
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

    pub(super) fn set_node(&mut self, node: NodeId, online: bool) {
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

    /// They get up from their finished games, and keep the others.
    pub(super) fn sit_down(&mut self, game: GameId) {
        self.seats.retain(|seat| !seat.is_over && seat.game != game);
        self.seats.push(Seat { game, is_over: false });
    }

    pub(super) fn finish(&mut self, game: GameId, closes: Time) {
        self.seats.iter_mut().filter(|seat| seat.game == game).for_each(|seat| seat.is_over = true);
        (self.last_game, self.lingers_until) = (Some(game), closes);
    }

    pub(super) fn get_up(&mut self, game: GameId) {
        self.seats.retain(|seat| seat.game != game);
    }
}

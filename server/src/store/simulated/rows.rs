//! The model of `postgres/routines.sql`: revisions, followers, and all else that is kept around a row.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use noughts_protocol::{GameId, PlayerId, Status};
use noughts_rules::Mark;

use crate::base::time::Time;
use crate::game::{Game, Role};
use crate::store::order::{Edit, Order};
use crate::store::sqlite::Database;
use crate::store::{
    Aside, Census, Chore, FollowedGame, FollowedPlayer, Key, Listed, Loaded, MOST_LINGERING,
    NodeId, Note, PlayerChange, Rank, Revision, Seek, Verdict,
};

const DIBS_LAST: Duration = Duration::from_secs(2);
const DUE_TAKEN_EARLY: Duration = Duration::from_secs(1);
const DUE_LEFT_TO_TAKER: Duration = Duration::from_secs(6);

#[derive(Default)]
pub(super) struct Rows {
    pub locked: BTreeSet<Key>,
    pub resumed: Time,
    guards: BTreeMap<Key, Guard>,
    games: BTreeMap<GameId, AroundGame>,
    players: BTreeMap<PlayerId, AroundPlayer>,
    unfinished: BTreeMap<GameId, Game>,
    due: BTreeMap<GameId, Time>,
    /// With each one's share of those online.
    alive: BTreeMap<NodeId, usize>,
    /// Of every node there has been.
    troubled: BTreeMap<NodeId, Time>,
}

#[derive(Default)]
struct Guard {
    revision: Revision,
    followers: BTreeSet<NodeId>,
    dibs: Option<(NodeId, Rank, Time)>,
}

#[derive(Default)]
struct AroundGame {
    turn_started: Time,
    offer: Option<(Mark, Time)>,
    unlisted: bool,
    closes: Time,
    watchers: BTreeMap<NodeId, u32>,
}

#[derive(Default)]
struct AroundPlayer {
    playing: Vec<(GameId, Role)>,
    lingering: Vec<GameId>,
    seek: Option<Seek>,
    online_at: BTreeSet<NodeId>,
    left: Time,
    cut_off: Time,
}

impl AroundPlayer {
    fn get_up(&mut self, game: GameId) {
        self.playing.retain(|&(own, _)| own != game);
        self.lingering.retain(|&own| own != game);
    }
}

impl Rows {
    pub(super) fn enlist(&mut self, node: NodeId, now: Time) {
        if self.alive.is_empty() {
            self.resumed = now;
        }
        self.alive.insert(node, 0);
        self.troubled.insert(node, Time::ZERO);
    }

    /// Says whether it was alive.
    pub(super) fn bury(&mut self, node: NodeId, now: Time) -> bool {
        let was_alive = self.alive.remove(&node).is_some();
        if was_alive {
            self.troubled.insert(node, now);
            let in_play = Vec::from_iter(self.unfinished.keys().copied());
            in_play.into_iter().for_each(|game| self.mark_if_unattended(game));
        }
        was_alive
    }

    pub(super) fn revive(&mut self, node: NodeId, now: Time) {
        if self.alive.insert(node, self.alive.get(&node).copied().unwrap_or(0)).is_none() {
            self.troubled.insert(node, now);
        }
    }

    pub(super) fn count_online(&mut self, node: NodeId, online: usize) {
        self.alive.insert(node, online);
    }

    pub(super) fn followed_by(&self, node: NodeId) -> impl Iterator<Item = Key> {
        self.guards
            .iter()
            .filter(move |(_, row)| row.followers.contains(&node))
            .map(|(&key, _)| key)
    }

    pub(super) fn next_due(&self) -> Option<Time> {
        let free = self.due.iter().filter(|&(&game, _)| !self.locked.contains(&Key::Game(game)));
        free.map(|(_, at)| at.saturating_sub(DUE_TAKEN_EARLY)).min()
    }

    pub(super) fn take_due(&mut self, now: Time) -> Vec<GameId> {
        let mut taken = Vec::new();
        for (&game, at) in &mut self.due {
            if *at <= now + DUE_TAKEN_EARLY && !self.locked.contains(&Key::Game(game)) {
                *at = now + DUE_LEFT_TO_TAKER;
                taken.push(game);
            }
        }
        taken
    }

    pub(super) fn census(&self, own: NodeId) -> Census {
        Census {
            online_elsewhere: self
                .alive
                .iter()
                .filter(|&(&node, _)| node != own)
                .map(|(_, online)| online)
                .sum(),
            games: self.unfinished.values().filter(|game| !game.is_slow()).count(),
            bot_games: self.unfinished.values().filter(|game| game.bot().is_some()).count(),
        }
    }

    pub(super) fn listing(&self) -> Vec<Listed> {
        let listed = self.unfinished.values().filter(|game| !self.games[&game.id].unlisted);
        let watchers = |game| self.watchers(game).map(|(_, count)| count).sum();
        listed.map(|game| Listed { game: game.clone(), watchers: watchers(game.id) }).collect()
    }

    /// Gives the verdict, and each node that is to be told with whether it follows one of the rows.
    pub(super) fn carry_out(
        &mut self,
        order: &Order,
        me: NodeId,
        now: Time,
    ) -> (Verdict, Vec<(NodeId, bool)>) {
        let verdict = self.judge(order, me, now);
        let (mut audience, mut is_public) = (BTreeSet::from([me]), order.is_public());
        for &(key, revision) in order.rows.iter().filter(|_| verdict != Verdict::Busy) {
            let Some(guard) = self.guards.get_mut(&key) else { continue };
            audience.extend(guard.followers.iter().filter(|_| !matches!(key, Key::Tournament(_))));
            if let (Key::Player(id), Some(_)) = (key, revision) {
                is_public |= self.players[&id].seek.is_some();
            }
            if revision.is_some() && order.rank > Rank::Report {
                guard.revision += Revision::from(verdict == Verdict::Stored);
                guard.dibs =
                    (verdict == Verdict::Conflict).then_some((me, order.rank, now + DIBS_LAST));
            }
        }
        if verdict == Verdict::Stored {
            for key in order.transaction.iter().flat_map(|transaction| transaction.new_keys()) {
                self.guards
                    .insert(key, Guard { revision: 1, followers: audience.clone(), dibs: None });
            }
            order.edits.iter().for_each(|edit| self.edit(edit, me, now));
        }
        let others = self.troubled.keys().filter(|&&node| node != me);
        let told = others.map(|&node| (node, audience.contains(&node)));
        (verdict, told.filter(|&(_, follows)| follows || is_public).collect())
    }

    fn judge(&self, order: &Order, me: NodeId, now: Time) -> Verdict {
        let mut verdict = Verdict::Stored;
        for &(key, revision) in &order.rows {
            let guard = self.guards.get(&key);
            let is_promised =
                guard.and_then(|guard| guard.dibs).is_some_and(|(node, rank, until)| {
                    node != me && now < until && (Rank::Ordinary..=rank).contains(&order.rank)
                });
            if guard.is_some() && self.locked.contains(&key) || revision.is_some() && is_promised {
                return Verdict::Busy;
            }
            if revision.is_some() && revision != guard.map(|guard| guard.revision) {
                verdict = Verdict::Conflict;
            }
        }
        verdict
    }

    fn edit(&mut self, edit: &Edit, me: NodeId, now: Time) {
        match *edit {
            Edit::Game(game) => self.put(game, now),
            Edit::Player(PlayerChange::Enrol(identity)) => {
                _ = self.players.entry(identity.id).or_default()
            }
            Edit::Player(&PlayerChange::Forget(id)) => {
                self.players.remove(&id);
                self.guards.remove(&Key::Player(id));
            }
            Edit::Player(PlayerChange::Update(_) | PlayerChange::Rate(..)) => {}
            Edit::MoveOn(id) => {
                self.player(id, |player| (player.seek, player.lingering) = (None, Vec::new()))
            }
            Edit::Sit(id, game, role) => self.player(id, |player| {
                if !player.playing.contains(&(game, role)) {
                    player.get_up(game);
                    player.playing.push((game, role));
                }
            }),
            Edit::Finish(id, game) => self.player(id, |player| {
                player.get_up(game);
                player.lingering.push(game);
                player.lingering.drain(..player.lingering.len().saturating_sub(MOST_LINGERING));
            }),
            Edit::GetUp(id, game) => self.player(id, |player| player.get_up(game)),
            Edit::Filing(_) | Edit::Amendment(_) | Edit::Bout(_) => {}
            Edit::Note(note) => self.note(note, me, now),
            Edit::Follow(key) => {
                self.guards.entry(key).and_modify(|guard| _ = guard.followers.insert(me));
                self.due.retain(|&game, _| Key::Game(game) != key);
            }
            Edit::Chore(Chore::Release(key)) => {
                self.guards.entry(key).and_modify(|guard| _ = guard.followers.remove(&me));
                if let Key::Game(game) = key {
                    self.mark_if_unattended(game);
                }
            }
            Edit::Chore(Chore::Concede(key)) => {
                self.guards
                    .entry(key)
                    .and_modify(|guard| _ = guard.dibs.take_if(|dibs| dibs.0 == me));
            }
        }
    }

    fn put(&mut self, game: &Game, now: Time) {
        let around = self.games.entry(game.id).or_default();
        (around.offer, around.unlisted, around.closes) = (None, false, game.closes());
        if game.turn_began == game.touched {
            around.turn_started = now;
        }
        self.due.remove(&game.id);
        match game.is_over() {
            true => self.unfinished.remove(&game.id),
            false => self.unfinished.insert(game.id, game.clone()),
        };
    }

    fn note(&mut self, note: &Note, me: NodeId, now: Time) {
        match *note {
            Note::Seek { player, seek } => self.player(player, |player| player.seek = seek),
            Note::GotUp { player, game } => self.player(player, |player| player.get_up(game)),
            Note::RematchOffer { game, offer } => self.game(game, |game| game.offer = offer),
            Note::Watchers { game, count } => {
                self.game(game, |game| _ = game.watchers.insert(me, count))
            }
            Note::Listed { game, listed } => self.game(game, |game| game.unlisted = !listed),
            Note::Turn { game, started } => {
                self.game(game, |game| game.turn_started = game.turn_started.max(started))
            }
            Note::Presence { player, online, excused, .. } => {
                let Some(player) = self.players.get_mut(&player) else { return };
                let troubles = player.online_at.iter().map(|node| self.troubled[node]);
                player.cut_off =
                    troubles.chain(excused.then_some(now)).fold(player.cut_off, Time::max);
                player.online_at.retain(|node| *node != me && self.alive.contains_key(node));
                player.online_at.extend(online.then_some(me));
                player.left = if online { player.left } else { now };
            }
            Note::Chat { .. } | Note::NodeUp => {}
        }
    }

    fn player(&mut self, id: PlayerId, change: impl FnOnce(&mut AroundPlayer)) {
        self.players.entry(id).and_modify(change);
    }

    fn game(&mut self, id: GameId, change: impl FnOnce(&mut AroundGame)) {
        self.games.entry(id).and_modify(change);
    }

    fn mark_if_unattended(&mut self, id: GameId) {
        let Some(game) = self.unfinished.get(&id) else { return };
        if self.guards[&Key::Game(id)].followers.iter().all(|node| !self.alive.contains_key(node)) {
            let is_listed = game.status() == Status::Waiting
                && !game.terms.private
                && !self.games[&id].unlisted;
            self.due.insert(id, if is_listed { Time::ZERO } else { game.due() });
        }
    }

    fn watchers(&self, game: GameId) -> impl Iterator<Item = (NodeId, u32)> {
        let watchers = self.games[&game].watchers.iter().map(|(&node, &count)| (node, count));
        watchers.filter(|(node, count)| *count > 0 && self.alive.contains_key(node))
    }

    pub(super) fn read(&self, database: &Database, key: Key, own: NodeId) -> Option<Loaded> {
        let revision = self.guards.get(&key)?.revision;
        Some(match database.load(key).unwrap()? {
            Loaded::Game(game) => {
                let AroundGame { turn_started, offer, unlisted, .. } = self.games[&game.id];
                let aside = Aside { turn_started, rematch_offer: offer, is_listed: !unlisted };
                let watchers = self.watchers(game.id).filter(|&(node, _)| node != own).collect();
                Loaded::FollowedGame(Box::new(FollowedGame {
                    game: *game,
                    revision,
                    aside,
                    watchers,
                }))
            }
            Loaded::Player(mut stored) => {
                let player = &self.players[&stored.account.identity.id];
                stored.games.clone_from(&player.playing);
                let troubles = player.online_at.iter().map(|node| self.troubled[node]);
                Loaded::FollowedPlayer(Box::new(FollowedPlayer {
                    revision,
                    lingering: player
                        .lingering
                        .iter()
                        .map(|&game| (game, self.games[&game].closes))
                        .collect(),
                    seek: player.seek.filter(|seek| self.alive.contains_key(&seek.node)),
                    nodes: player
                        .online_at
                        .iter()
                        .copied()
                        .filter(|node| self.alive.contains_key(node))
                        .collect(),
                    left: player.left,
                    cut_off: troubles.chain([self.resumed]).fold(player.cut_off, Time::max),
                    stored: *stored,
                }))
            }
            Loaded::Tournament(tournament, _) => Loaded::Tournament(tournament, Some(revision)),
            followed @ (Loaded::FollowedGame(_) | Loaded::FollowedPlayer(_)) => followed,
        })
    }
}

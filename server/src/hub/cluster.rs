//! Being one of several nodes. Each holds every game in play, and applies the same commits in the same order.

use std::collections::BTreeSet;

use noughts_protocol::{Attendance, GameId, PlayerId};
use noughts_rules::Mark;

use super::Hub;
use super::announce::Subject;
use super::player::Player;
use super::table::Table;
use crate::base::time::Time;
use crate::store::NodeId;

pub(super) struct Cluster {
    /// Those alive, this one included.
    pub nodes: BTreeSet<NodeId>,
    pub owed: BTreeSet<Subject>,
}

impl Hub {
    pub(super) fn heard_from(&mut self, node: NodeId) {
        if let Some(cluster) = &mut self.cluster {
            cluster.nodes.insert(node);
        }
    }

    /// The node that watches a game's time and runs its bot: the one that the player to move is
    /// connected to, so that its death cannot run their clock out. Any node may take a move.
    fn steward(&self, table: &Table) -> NodeId {
        let Some(cluster) = &self.cluster else { return self.node };
        let person =
            table.game.person(table.game.position.turn()).or_else(|| table.game.people().next());
        let connected = person.and_then(|person| self.players.get(&person)).and_then(|player| {
            player
                .other_nodes
                .iter()
                .copied()
                .chain((!player.sockets.is_empty()).then_some(self.node))
                .min()
        });
        connected.or_else(|| cluster.nodes.first().copied()).unwrap_or(self.node)
    }

    pub(super) fn is_steward(&self, table: &Table) -> bool {
        self.steward(table) == self.node
    }

    /// Takes the steward's word for when a turn started, unless this node saw it start.
    pub(super) fn learn_turn(&mut self, id: GameId, seq: u64, started: Time) {
        let Some(table) =
            self.tables.get_mut(&id).filter(|table| table.game.seq == seq && table.restored)
        else {
            return;
        };
        (table.turn_started, table.restored) = (started.min(self.now.time), false);
        self.settle_table(id);
    }

    pub(super) fn node_went_down(&mut self, node: NodeId) {
        if node == self.node {
            return self.come_back();
        }
        tracing::info!(node = node.0, "a node has gone");
        let games = self.games_in_order();
        for &id in &games {
            let Some(table) = self.tables.get(&id) else { continue };
            let was_there = self.mover(table).map(|mover| mover.other_nodes.contains(&node));
            if was_there.unwrap_or(self.steward(table) == node) {
                self.restart_turn(id);
            }
        }
        if let Some(cluster) = &mut self.cluster {
            cluster.nodes.remove(&node);
        }
        let mut players: Vec<PlayerId> = self.players.keys().copied().collect();
        players.sort_unstable();
        players.into_iter().for_each(|id| self.cut_off(id, node));
        for id in games {
            self.set_remote_watchers(id, node, 0);
            self.settle_table(id);
        }
    }

    /// Gives the time back that the other nodes have promised to this one's players. Those who are
    /// away may have left while it was out of touch.
    fn come_back(&mut self) {
        tracing::warn!("the other nodes took this one for dead; joining them again");
        for id in self.games_in_order() {
            let Some(table) = self.tables.get(&id) else { continue };
            let is_away = |mark: &Mark| self.attendance(table, *mark) == Some(Attendance::Away);
            let away = Mark::BOTH.into_iter().filter(is_away);
            let away: Vec<_> = away.filter_map(|mark| table.game.person(mark)).collect();
            if self.mover(table).is_none_or(|mover| !mover.sockets.is_empty()) {
                self.restart_turn(id);
            }
            away.into_iter().for_each(|person| self.excuse(person));
            self.settle_table(id);
        }
        self.announce(Subject::Node);
        self.announce_everything();
    }

    fn mover(&self, table: &Table) -> Option<&Player> {
        self.players.get(&table.game.person(table.game.position.turn())?)
    }

    fn cut_off(&mut self, id: PlayerId, node: NodeId) {
        let Some(player) = self.players.get(&id) else { return };
        let was_there = player.other_nodes.contains(&node);
        if player.seek.is_some_and(|seek| seek.node == node) {
            self.cancel_seek(id, false);
            self.settle_player(id);
        }
        if was_there {
            self.set_remote_presence(id, node, false, None);
            self.excuse(id);
        }
    }
}

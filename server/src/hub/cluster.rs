//! Being one of several nodes. Each holds every game in play, and applies the same commits in the same order.

use std::collections::BTreeSet;

use noughts_protocol::{GameId, PlayerId};

use super::Hub;
use super::announce::Subject;
use super::table::Table;
use crate::store::NodeId;
use crate::time::Time;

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
            tracing::warn!("the other nodes took this one for dead; joining them again");
            self.announce(Subject::Node);
            return self.announce_everything();
        }
        tracing::info!(node = node.0, "a node has gone");
        let mut games: Vec<GameId> = self.tables.keys().copied().collect();
        games.sort_unstable();
        for &id in &games {
            let Some(table) = self.tables.get(&id) else { continue };
            let mover = table
                .game
                .person(table.game.position.turn())
                .and_then(|person| self.players.get(&person));
            if mover.map_or(self.steward(table) == node, |mover| mover.other_nodes.contains(&node))
            {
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

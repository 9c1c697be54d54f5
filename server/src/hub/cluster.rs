//! Owns what is known of the other nodes, and what they have yet to be told.

use std::collections::BTreeSet;

use super::event::{Event, Fact, ServiceEvent, SocketEvent, TableEvent};
use crate::store::NodeId;

pub(super) struct Cluster {
    node: NodeId,
    /// The others that are alive. Absent where no other process can share the store.
    peers: Option<BTreeSet<NodeId>>,
    owed: Owed,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Owed {
    pub facts: BTreeSet<Fact>,
    /// All that this node holds, for one that knows nothing of it.
    pub everything: bool,
}

impl Cluster {
    pub(super) fn new(node: NodeId, peers: Option<Vec<NodeId>>) -> Cluster {
        Cluster { node, peers: peers.map(BTreeSet::from_iter), owed: Owed::default() }
    }

    pub(super) fn node(&self) -> NodeId {
        self.node
    }

    pub(super) fn is_alone(&self) -> bool {
        self.peers.is_none()
    }

    pub(super) fn oldest(&self) -> NodeId {
        self.peers.iter().filter_map(BTreeSet::first).copied().fold(self.node, NodeId::min)
    }

    pub(super) fn owes_anything(&self) -> bool {
        self.owed.everything || !self.owed.facts.is_empty()
    }

    /// Nothing is told while this node is `in_doubt` about what it holds.
    pub(super) fn take_owed(&mut self, in_doubt: bool) -> Owed {
        if in_doubt { Owed::default() } else { std::mem::take(&mut self.owed) }
    }

    pub(super) fn hear(&mut self, event: &Event) {
        let Some(peers) = &mut self.peers else { return };
        let Owed { facts, everything } = &mut self.owed;
        match *event {
            Event::Socket(_, ref event) => facts.extend(presence_touched_by(event)),
            Event::Table(game, TableEvent::WatchersChanged) => {
                _ = facts.insert(Fact::Watchers(game))
            }
            Event::Service(ref event) => match *event {
                ServiceEvent::Started => _ = facts.insert(Fact::Node),
                ServiceEvent::Untold(fact) => _ = facts.insert(fact),
                ServiceEvent::NodeHeard(node) => _ = peers.insert(node),
                ServiceEvent::NodeLeft(node) => _ = peers.remove(&node),
                ServiceEvent::NodeJoined => *everything = true,
                ServiceEvent::Rejoined => {
                    facts.insert(Fact::Node);
                    *everything = true;
                }
                ServiceEvent::StoodStill { .. }
                | ServiceEvent::StoreFailed
                | ServiceEvent::StoreRecovered { .. }
                | ServiceEvent::Housekeeping => {}
            },
            // Every node has these from the commit that caused them.
            Event::Game(_) | Event::Table(..) | Event::Player(..) => {}
        }
    }
}

fn presence_touched_by(event: &SocketEvent) -> Option<Fact> {
    match *event {
        SocketEvent::Welcomed { player, .. } | SocketEvent::Dismissed(player) => {
            Some(Fact::Presence(player))
        }
        SocketEvent::Closed(player) => player.map(Fact::Presence),
        SocketEvent::CameTo { .. }
        | SocketEvent::StoppedWatching
        | SocketEvent::Subscribed(_)
        | SocketEvent::Unsubscribed
        | SocketEvent::LagMeasured { .. } => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::ADA;
    use crate::hub::SocketId;

    const ADA_LEAVES: Event = Event::Socket(SocketId(1), SocketEvent::Closed(Some(ADA)));

    #[test]
    fn a_lone_server_owes_nothing() {
        let mut cluster = Cluster::new(NodeId(0), None);
        [Event::Service(ServiceEvent::Started), ADA_LEAVES].iter().for_each(|e| cluster.hear(e));
        assert!(!cluster.owes_anything());
    }

    #[test]
    fn a_fact_is_owed_once_and_kept_while_in_doubt() {
        let mut cluster = Cluster::new(NodeId(2), Some(Vec::new()));
        let events = [ADA_LEAVES, Event::Service(ServiceEvent::Rejoined), ADA_LEAVES];
        events.iter().for_each(|event| cluster.hear(event));
        assert_eq!(cluster.take_owed(true), Owed::default());
        let facts = [Fact::Node, Fact::Presence(ADA)].into();
        assert_eq!(cluster.take_owed(false), Owed { facts, everything: true });
        assert!(!cluster.owes_anything());
    }

    #[test]
    fn the_oldest_node_is_one_that_lives() {
        let mut cluster = Cluster::new(NodeId(3), Some(vec![NodeId(1), NodeId(4)]));
        assert_eq!(cluster.oldest(), NodeId(1));
        cluster.hear(&Event::Service(ServiceEvent::NodeLeft(NodeId(1))));
        assert_eq!(cluster.oldest(), NodeId(3));
        cluster.hear(&Event::Service(ServiceEvent::NodeHeard(NodeId(1))));
        assert_eq!(cluster.oldest(), NodeId(1));
    }
}

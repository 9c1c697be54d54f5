//! Owns what is known of the whole service, and what the other nodes have yet to be told.

use std::collections::BTreeSet;

use super::event::{Debt, Event, ServiceEvent, SocketEvent, TableEvent};
use crate::store::{Census, NodeId};

pub(super) struct Cluster {
    /// This node, if others can use the store too.
    shared_as: Option<NodeId>,
    census: Census,
    owed: BTreeSet<Debt>,
}

impl Cluster {
    pub(super) fn new(shared_as: Option<NodeId>) -> Cluster {
        Cluster { shared_as, census: Census::default(), owed: BTreeSet::new() }
    }

    pub(super) fn node(&self) -> NodeId {
        self.shared_as.unwrap_or_default()
    }

    pub(super) fn is_alone(&self) -> bool {
        self.shared_as.is_none()
    }

    /// As last read. A lone server counts for itself.
    pub(super) fn census(&self) -> Option<Census> {
        self.shared_as.map(|_| self.census)
    }

    pub(super) fn owes_anything(&self) -> bool {
        !self.owed.is_empty()
    }

    pub(super) fn take_owed(&mut self, most: usize) -> Vec<Debt> {
        std::iter::from_fn(|| self.owed.pop_first()).take(most).collect()
    }

    pub(super) fn hear(&mut self, event: &Event) {
        if self.is_alone() {
            return;
        }
        match *event {
            Event::Socket(_, ref event) => self.owed.extend(presence_touched_by(event)),
            Event::Table(game, TableEvent::WatchersChanged) => {
                _ = self.owed.insert(Debt::Watchers(game))
            }
            Event::Service(ServiceEvent::Started) => _ = self.owed.insert(Debt::Node),
            Event::Service(ServiceEvent::Untold(debt)) => _ = self.owed.insert(debt),
            Event::Service(ServiceEvent::Counted(census)) => self.census = census,
            // Whoever follows the rest has it from the commit that caused it.
            Event::Game(_)
            | Event::Table(..)
            | Event::Player(..)
            | Event::Tournament(..)
            | Event::Service(_) => {}
        }
    }
}

fn presence_touched_by(event: &SocketEvent) -> Option<Debt> {
    match *event {
        SocketEvent::Welcomed { player, .. } | SocketEvent::LookedAt { player, .. } => {
            Some(Debt::Presence(player))
        }
        SocketEvent::Closed(player) => player.map(Debt::Presence),
        SocketEvent::CameTo { .. }
        | SocketEvent::Recapped(_)
        | SocketEvent::Subscribed(_)
        | SocketEvent::Unsubscribed
        | SocketEvent::LagMeasured { .. } => None,
        // They have no row left to say it in, but the count of those online has changed.
        SocketEvent::Dismissed(player) => Some(Debt::Presence(player)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::ADA;
    use crate::hub::SocketId;

    const ADA_LEAVES: Event = Event::Socket(SocketId(1), SocketEvent::Closed(Some(ADA)));
    const STARTED: Event = Event::Service(ServiceEvent::Started);

    #[test]
    fn a_lone_server_owes_nothing() {
        let mut cluster = Cluster::new(None);
        [STARTED, ADA_LEAVES].iter().for_each(|event| cluster.hear(event));
        assert!(!cluster.owes_anything());
    }

    #[test]
    fn a_fact_is_owed_once_and_kept_until_a_batch_has_room() {
        let mut cluster = Cluster::new(Some(NodeId(2)));
        [ADA_LEAVES, STARTED, ADA_LEAVES].iter().for_each(|event| cluster.hear(event));
        let taken = [0, 1, 9].map(|most| cluster.take_owed(most));
        assert_eq!(taken, [vec![], vec![Debt::Node], vec![Debt::Presence(ADA)]]);
    }
}

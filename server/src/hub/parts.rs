//! The parts that own the hub's state. None knows of another: they meet on events.

use std::sync::Arc;

use super::agenda::Agenda;
use super::cluster::Cluster;
use super::commit::Commit;
use super::event::Event;
use super::lobby::Lobby;
use super::players::Players;
use super::sessions::Sessions;
use super::settings::Settings;
use super::tables::Tables;
use crate::base::metrics::Metrics;
use crate::store::{GameIds, NodeId};

pub(super) struct Parts {
    pub settings: Settings,
    pub sessions: Sessions,
    pub players: Players,
    pub tables: Tables,
    pub lobby: Lobby,
    pub commit: Commit,
    pub cluster: Cluster,
}

impl Parts {
    /// `peers` are the other nodes, if the store can be shared.
    pub(super) fn new(
        settings: Settings,
        metrics: &Arc<Metrics>,
        game_ids: GameIds,
        node: NodeId,
        peers: Option<Vec<NodeId>>,
    ) -> Parts {
        Parts {
            settings,
            sessions: Sessions::new(metrics.clone()),
            players: Players::new(settings.grace),
            tables: Tables::new(settings),
            lobby: Lobby::new(settings.vocabulary),
            commit: Commit::new(metrics.clone(), game_ids, peers.is_some().then_some(node)),
            cluster: Cluster::new(node, peers),
        }
    }

    pub(super) fn hear(&mut self, event: Event, agenda: &mut Agenda) {
        let Parts { settings: _, sessions, players, tables, lobby, commit, cluster } = self;
        sessions.hear(&event, agenda);
        players.hear(&event, agenda);
        lobby.hear(&event, agenda);
        commit.hear(&event, agenda);
        cluster.hear(&event);
        // Last, since it keeps a game's state.
        tables.hear(event, agenda);
    }
}
